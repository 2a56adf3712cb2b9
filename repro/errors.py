"""The error that a user can mend."""


class InputError(Exception):
    """Bad input. The message is one line that names the place and the cause."""
