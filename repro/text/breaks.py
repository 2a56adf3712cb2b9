"""Where sentences start in a paragraph.

Each full stop is judged by the word on either side. The likelier the first is an abbreviation, the
plainer it must be that the second starts a sentence.
"""

import re
from enum import IntEnum

from repro.text import abbreviations
from repro.text.lexicon import lexicon

_CANDIDATE = re.compile(
    r"""(?P<mark> [.!?…] (?<![.!?…].) (?:[.!?…]|[ ]\.(?!\w))* )
        (?P<closing> ["'”’»)\]*_]* )
        (?: (?:\s?\[\d[\d,\s–-]{0,20}\]){1,20}              # a citation, or a footnote's number
          | [⁰¹²³⁴-⁹]+ (?:[,⁻–-][ ]?[⁰¹²³⁴-⁹]+){0,20}
          | (?: (?<=[a-zA-Z]{2}\.) | (?<=[)\]%”]\.) | (?<=\.[”")]) )
            (?P<number> \d{1,3} (?:[,–-][ ]?\d{1,3}){0,20} ) (?=\s+["“(]?[A-Z]) )?
        \s+ (?! \[\d[\d,\s–-]{0,20}\] | \d{1,3}\s*$ ) (?=\S)
      | (?P<wide> [。！？] ) \s* (?=[^\s。！？」』）])
    """,
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"[\w.&'’°/]*$")
_NEXT_WORD = re.compile(r"""["'“‘«(\[*_`¿¡]{0,5}(?P<word>\w{0,40})(?P<after>.?)""", re.DOTALL)
_LABEL = re.compile(r"[\s#*•-]*(?:\d{1,3}(?:\.\d{1,2})*|[a-zA-Z]|[ivxIVX]{2,4})")
_LATER_LABEL = re.compile(rf"(?:[:;,]|\band|\bor)[ \t]*[\r\n]{_LABEL.pattern}$")
_ITEM = re.compile(r"\((?:[a-z]|[ivx]{2,4})\)\s")
_NUMBER = re.compile(r"[(\[~#]?(?:[A-Z]{0,2}-?\d|[IVX]+\b|[A-Z]\b(?! [a-z]))")
_BEFORE_NAMES = frozenset("and as at by for from in of or see to with".split())
_BEFORE_LETTERS = frozenset(
    "annex appendix attachment category class exhibit factor figure grade group hepatitis model "
    "option part phase plan protein schedule section series table type vitamin war".split()
)
_LOWER_CASE_OPENER = re.compile(r"(?:i|it|we|you|he|she|they|my|this|there)\b")
# A word before what may be its verb, as a program's name is: *git stores*, *make can*.
_SUBJECT = re.compile(r"[a-z]+\s+(?:is|was|has|can|will|may|also|[a-z]{2,}[^\Wsu]s)\s")
_LOWER_CASE_WORD = re.compile(r"[a-z]+\b")


class Evidence(IntEnum):
    """How plainly a word starts a sentence."""

    NONE = 0  # a comma, a closing bracket
    LOWER_CASE = 1
    SYMBOL = 2  # a number, a sign, or a word such as mRNA or ripgrep
    NAME = 3  # a capital that the word would have anyway
    CAPITAL = 4  # a capital on a common word that is also in names: Young, Framework
    COMMON = 5  # a capital on a common word that is not
    OPENER = 6  # a capital on a word that often starts a sentence: The, However
    IMPOSSIBLE = 7


def _evidence(later: re.Match[str]) -> Evidence:
    word, after = later["word"], later["after"]
    if not word:
        return Evidence.NONE if after in ",;:)]&”’—" else Evidence.SYMBOL
    if _ITEM.match(later.string, later.start()):
        return Evidence.CAPITAL
    if not word[0].isupper():
        is_plain = word.isalpha() and word.islower() and lexicon().knows(word)
        is_subject = word not in lexicon().openers and _SUBJECT.match(later.string, later.start())
        return Evidence.LOWER_CASE if is_plain and not is_subject else Evidence.SYMBOL
    if len(word) == 1:
        return Evidence.OPENER if word in "AI" and after in " \r\n'’" else Evidence.NAME
    if word.lower() in lexicon().openers and after != "." and (word.istitle() or len(word) > 2):
        return Evidence.OPENER
    if not (word.istitle() and word.lower() in lexicon().words):
        return Evidence.NAME
    return Evidence.CAPITAL if word.lower() in lexicon().names else Evidence.COMMON


def _after_letter(earlier: str) -> Evidence:
    """A capital letter is an initial (*by J. Smith*, *Jo B. Young*) or a name (*vitamin D.*)."""
    if earlier.lower() in _BEFORE_LETTERS:
        return Evidence.NAME
    follows_a_noun = earlier.isalpha() and earlier.islower() and earlier not in _BEFORE_NAMES
    return Evidence.CAPITAL if follows_a_noun else Evidence.COMMON


def _is_in_name(earlier: str, later: re.Match[str]) -> bool:
    """Whether a capitalised word stands where a name is not over: after *The* or an abbreviation,
    or before one."""
    before = earlier.lower().removesuffix(".")
    if earlier in ("The", "A", "An", "&"):
        return True
    if earlier.istitle() and earlier.endswith("."):
        return len(before) > 1 and before not in abbreviations.TITLES
    word = later["word"]
    if later["after"] != "." or not word.istitle() or word.lower() in {*abbreviations.TITLES, "st"}:
        return False
    return word.lower() in abbreviations.GENERAL or abbreviations.looks_shortened(word, False)


def _needed(word: str, earlier: str, later: re.Match[str]) -> Evidence:
    """The evidence that it takes to start a sentence after this word and its full stop."""
    lower = word.lower()
    if len(word) == 1 and word.isupper():
        return _after_letter(earlier)
    if lower in abbreviations.LEADING and not word.isupper():
        return Evidence.IMPOSSIBLE
    if lower in abbreviations.TITLES and (word.istitle() or word in ("MR", "MRS", "DR")):
        return Evidence.OPENER if lower == "dr" else Evidence.IMPOSSIBLE
    if lower in abbreviations.NUMBERING and _NUMBER.match(later.string, later.start()):
        return Evidence.IMPOSSIBLE
    if lower in abbreviations.TRAILING and (word.islower() or earlier[-1:].isdigit()):
        return Evidence.NAME
    if lower in abbreviations.BEFORE_NAME:
        return Evidence.COMMON
    if abbreviations.is_dotted(word):
        return Evidence.OPENER
    if lower in abbreviations.GENERAL:
        return Evidence.OPENER if word.istitle() or lower == "al" else Evidence.NAME
    if abbreviations.looks_shortened(word, word.istitle() and _is_in_name(earlier, later)):
        return Evidence.OPENER if word.istitle() else Evidence.NAME
    if len(word) == 1 and word.islower():
        return Evidence.NAME
    is_common = word.islower() and len(word) > 3 and word in lexicon().words
    return Evidence.LOWER_CASE if is_common and not earlier.isdigit() else Evidence.SYMBOL


def _ends_sentence(text: str, start: int, match: re.Match[str], users: frozenset[str]) -> bool:
    if match["wide"]:
        return True
    later = _NEXT_WORD.match(text, match.end())
    assert later
    stop, following = match.start(), _evidence(later)
    if following == Evidence.LOWER_CASE and not match["closing"]:
        uses_no_capitals = _LOWER_CASE_WORD.match(text, start)
        if uses_no_capitals or _LOWER_CASE_OPENER.match(text, match.end()):
            following = Evidence.SYMBOL
    if match["mark"] != ".":
        is_ellipsis = match["mark"][-1] in ".…"
        is_quoted = bool(match["closing"])  # "Why?" Ann asked.
        return following >= (Evidence.CAPITAL if is_ellipsis or is_quoted else Evidence.SYMBOL)
    if stop - start < 20 and _LABEL.fullmatch(text, start, stop):
        return False
    if _LATER_LABEL.search(text, max(start, stop - 30), stop) and following <= Evidence.SYMBOL:
        return False
    *_, earlier, last = ["", "", *text[max(start, stop - 40) : stop].split()]
    (word,) = _LAST_WORD.findall(last)[:1]
    if word.lower() in users or last.lower() in users:
        return bool(match["closing"]) and following == Evidence.OPENER
    if re.fullmatch(r"\([a-z]", last):  # (b. 1931)
        return False
    if match["number"] and word.lower() in abbreviations.NUMBERING:  # Fig.2 Growth
        return False
    needed = _needed(word, earlier, later)
    if match["closing"]:
        needed = min(max(needed, Evidence.SYMBOL), Evidence.OPENER)
    return following >= needed


def sentence_starts(text: str, users: frozenset[str] = frozenset()) -> list[int]:
    """Where each sentence but the first starts. `users` are abbreviations that end none."""
    starts = [0]
    for match in _CANDIDATE.finditer(text):
        if _ends_sentence(text, starts[-1], match, users):
            starts.append(match.end())
    return starts[1:]
