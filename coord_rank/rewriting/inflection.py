"""The little English inflection that splitting needs. Words are in lower case unless it says so.

The `inflect` library takes seconds to import, which is longer than splitting a book takes.
"""

import re

FIRST, SINGULAR, PLURAL = range(3)  # the subjects that a verb tells apart: I, it, they
PAST_ONLY = re.compile(r"was|were|did|went|.*(ew|ank|ang|ook|oke|ote|ose|ove|ame|ave)|saw|ate|fell")
_IRREGULAR_VERBS = (
    ("am", "is", "are"),
    ("'m", "'s", "'re"),
    ("was", "was", "were"),
    ("have", "has", "have"),
    ("'ve", "'s", "'ve"),
)
_IRREGULAR_NOUNS = {
    "people": "person",
    "children": "child",
    "series": "series",
    "species": "species",
    "movies": "movie",
    "heroes": "hero",
    "viruses": "virus",
    "analyses": "analysis",
    "criteria": "criterion",
    "appendices": "appendix",
    "wives": "wife",
}
_IRREGULAR_PASTS = dict(
    pair.split(">")
    for pair in """ate>eat became>become began>begin bent>bend bled>bleed bought>buy bound>bind
    broke>break brought>bring built>build came>come caught>catch chose>choose cost>cost cut>cut
    did>do drank>drink drew>draw drove>drive fed>feed fell>fall felt>feel fled>flee flew>fly
    forgot>forget fought>fight found>find gave>give got>get grew>grow had>have heard>hear
    held>hold hit>hit hurt>hurt kept>keep knew>know led>lead left>leave let>let lost>lose
    made>make meant>mean met>meet paid>pay pled>plead put>put ran>run read>read rose>rise
    said>say sang>sing sat>sit saw>see sent>send set>set slept>sleep sold>sell sought>seek
    spent>spend spoke>speak stood>stand taught>teach thought>think threw>throw told>tell
    took>take understood>understand underwent>undergo went>go withdrew>withdraw won>win
    wore>wear wrote>write""".split()
)
# The first ending that fits gives a regular verb's base. C is a consonant and V a vowel.
_REGULAR_ENDINGS = (
    (r"(\b.ie|(un|hog)tie|\bowe|\beye|.ype|cache|shoe|[rt]ee|(pe|tra)dite)[sd]", r"\1"),
    (r"(..)ie[sd]", r"\1y"),
    (r"(ss|ch|sh|zz|x|Co|focus|bias)es|(?<!s)s", r"\1"),
    (r"((?:CV|qui)([bdgmnprt]))\2ed", r"\1"),
    (r"(trol|..[cpv]el(?<!spel))led", r"\1"),
    (r"(ss|ff|dd|gg|rr|[cs]h|(\bC+V|[aio])ll|V[wxy]|C[bdfkmnpt](?<!ast))ed", r"\1"),
    (r"(.Ce[nr](?<![fh]er)(?<!ven)|ion|[bdm]it|isit|elop|ffer|get|itor|focus|bias|long)ed", r"\1"),
    (r"((ai|e[ae]|o[aiou])[dklmnprt](?<![cln]eat)(?<!creat))ed", r"\1"),
    (r"([cvzu]|[^n]g|[hr]ang|[^s]s|[^aeioulrw]l|[^o]at|quir|\bC+VC|[ep]let|[muv]ot)ed", r"\1e"),
    (r"(C(ut|[aiou][bdk]|in|[au]m|[iu]l|[aiu]r))ed", r"\1e"),
)
_VOWEL_SOUND = re.compile(
    r"(?!e[uw]|onc?e\b|uni(?![mnd])|u[bcfklmrstv][aeiou])[aeiou]|h(our|onest|onou?r|eir)"
    r"|8|1[18](\d\d)?(?!\d)"
)


def agreeing(verb: str, subject: int) -> str:
    """The form for this subject of a verb that is tensed, and not a regular third person."""
    for forms in _IRREGULAR_VERBS:
        if verb in forms:
            return forms[subject]
    if subject != SINGULAR:
        return verb
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"([sxz]|[cs]h|[^o]o)$", verb) else "s")


def base_form(verb: str) -> str | None:
    """Of a verb in the past or the third person. None if its spelling leaves a doubt."""
    if verb in _IRREGULAR_PASTS or verb == "has":
        return _IRREGULAR_PASTS.get(verb, "have")
    for ending, replacement in _REGULAR_ENDINGS:
        pattern = ending.replace("C", "[^aeiou]").replace("V", "[aeiou]")
        base, found = re.subn(f"(?:{pattern})$", replacement, verb, count=1)
        if found:
            return base
    return None


def singular(noun: str) -> str | None:
    """None if the plural is not of a known pattern."""
    if noun in _IRREGULAR_NOUNS:
        return _IRREGULAR_NOUNS[noun]
    for ending, replacement in (("men", "man"), ("(?<=..)ies", "y"), ("(?<=ss|ch|sh|.x)es", "")):
        if re.search(f"{ending}$", noun):
            return re.sub(f"{ending}$", replacement, noun)
    return noun[:-1] if re.search(r"(?<!s)(?<![la]ve)(?<!oe)s$", noun) else None


def article(word: str) -> str:
    """*a* or *an*, for a word as it was typed. Short words in capitals are spelled out."""
    if re.match(r"[A-Z]{1,3}(?![A-Za-z])|[A-Z][^AEIOUa-z]+\b|[a-z](?![a-z])", word):
        return "an" if word[0].upper() in "AEFHILMNORSX" else "a"
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"
