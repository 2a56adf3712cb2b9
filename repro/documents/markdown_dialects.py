"""What Markdown files hold beyond CommonMark: front matter and MkDocs' admonitions."""

import re

_FRONT_MATTER = re.compile(
    r"(?:---[ \t]*\r?\n(?P<yaml>(?:.*\n)*?)(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*\r?\n(?:.*\n)*?\+\+\+)[ \t]*(?:\r?\n|\Z)"
)
_FIRST_KEY = re.compile(r"""[\w"'$@.:/-]+ ?:(?:\s|$)""")
_YAML_LINE = re.compile(r"[\s\]}]|-(?:\s|$)|\S+(?: \S+){0,2} ?:(?:\s|$)")
_ADMONITION = re.compile(
    r"(?<![^\r\n])(?P<indent>[ \t]*)"
    r"""(?:(?:!!!|\?\?\?\+?) ?[\w-]+(?: [\w-]+){0,3}|===(?= +"))"""
    r"""(?:[ \t]+"(?P<title>[^\r\n]*)")?[ \t]*(?![^\r\n])"""
)
ADMONITION_MARKS = ("!!!", "???", "===")


def front_matter_length(text: str) -> int:
    """Two rules may just as well have prose between them, so that must look like YAML."""
    matter = _FRONT_MATTER.match(re.sub(r"\r(?!\n)", "\n", text))
    if not matter:
        return 0
    if matter["yaml"] is not None:
        lines = [line for line in matter["yaml"].splitlines() if line.strip() and line[0] != "#"]
        if not (lines and _FIRST_KEY.match(lines[0]) and all(map(_YAML_LINE.match, lines))):
            return 0
    return matter.end()


def _as_item(line: re.Match[str]) -> str:
    opening = line["indent"] + "-  #"
    if line["title"]:
        opening = opening.ljust(line.start("title") - line.start()) + line["title"]
    return opening.ljust(len(line[0]))


def admonitions_as_items(text: str) -> str:
    """An admonition's body is indented as a list item's is. Every character keeps its place.

    !!! note "Care"        -  #      Care
        Oil it.                Oil it.
    """
    return _ADMONITION.sub(_as_item, text)
