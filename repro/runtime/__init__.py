"""Processes, pipes, files, logs and the commands' error handling."""

__all__: list[str] = []
