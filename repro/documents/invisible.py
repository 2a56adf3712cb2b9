"""The characters that a reader does not see."""

import re

# Unicode's format characters (Cf), the others that it says to ignore by default, and the control
# characters that are not white space, which some PDF readers leave for a soft hyphen.
_INVISIBLE = (
    "\x00-\x08\x0e-\x1b\x7f\ufffe"
    "\u00ad\u034f\u0600-\u0605\u061c\u06dd\u070f\u0890\u0891\u08e2\u115f\u1160\u17b4\u17b5"
    "\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0"
    "\ufff9-\ufffb\U000110bd\U000110cd\U00013430-\U0001343f\U0001bca0-\U0001bca3"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1b\x7f]")
_COLOUR_CODE = r"\x1b\[[\d;]{0,20}m"
MARK = f"(?:{_COLOUR_CODE}|[{_INVISIBLE}])+"
_MARKS = re.compile(MARK)


def is_printed_ascii(text: str) -> bool:
    return text.isascii() and not _CONTROL.search(text)


def visible(text: str) -> str:
    return text if is_printed_ascii(text) else _MARKS.sub("", text)
