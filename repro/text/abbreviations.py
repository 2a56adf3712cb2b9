"""Abbreviations, in lower case and without their last full stop, by what may follow them."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache

from repro.text.lexicon import lexicon

# These lead up to something, so they never end a sentence.
LEADING = frozenset("aka approx c.f ca cf e.g eg esp excl i.e ie incl v viz vs".split())
TITLES = frozenset(
    "adm amb atty brig capt cdr cmdr col cpl det dr drs fr gen gov hon insp lt maj messrs mlle mme "
    "mr mrs ms mt mx pres prof profs pvt rep reps rev sen sens sgt supt".split()
)
# These follow what they belong to, so a capital after one starts a sentence.
TRAILING = frozenset(
    "cc cm etc ft g h hr hrs hz kg km l m mb mg mi min mins ml mm mo mos mph s sec secs wk wks yd "
    "yds yr yrs".split()
)
# So do these, but a name may follow: *2 oz. Parmesan*, *9 a.m. Monday*, *Acme Inc. Europe*.
BEFORE_NAME = frozenset("a.m corp gal inc lb lbs ltd oz p.m plc pt qt tbs tbsp tsp".split())
# These stand before a number or a label. Many are words too.
NUMBERING = frozenset(
    "app art arts c cat ch chap chs cl eq eqn eqns eqs ex exh ext fig figs fn n no nos op p par "
    "para paras pat pg pp pt ref refs reg regs rm sch sec secs sect stat ste supp suppl tab tabs "
    "tel ver vol vols jan feb mar apr jun jul aug sep sept oct nov dec".split()
)
# These may stand anywhere.
GENERAL = frozenset(
    "abbr acct addl al ann appt apr apt assn assoc asst attn aug ave avg bldg blvd bros cir co "
    "coll comm conc ct ctr dec dept depts dist div dr ed eds esq est feb fri ft govt hosp hwy "
    "ibid inst intl jan jr jul jun lab max mfg min misc mon natl nov oct orig pkg pty qty "
    "rd resp sci sep sept seq soc sp spp sq sr st subsp thu thur thurs tue tues univ var "
    "admin am amer app auth cal cert comp cong const ctrl def dev div econ eng exec exp fed fin "
    "ind int lib lit mech med mgr nat phil pol proc pub res rev ser serv stat supp sys tech "
    "anal calc diam elev equiv info prep prob spec temp "
    "ala ariz calif colo conn fla ga kan ky md mich minn mont neb nev okla ore pa tenn tex va vt "
    "wis wyo".split()
)
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]{1,2}")  # U.S, Ph.D, p.m
_SHORT_WORD = re.compile("[A-Za-z][a-z]{1,7}")
_VOWEL = re.compile("[aeiouy]")


def users_abbreviations(listed: Iterable[str]) -> frozenset[str]:
    """In an entry of several words, such as *op. cit.*, each word with a full stop counts."""
    if isinstance(listed, str):
        raise TypeError("abbreviations must be a list of strings, not one string")
    words = (word for entry in listed for word in f"{entry.strip()}.".lower().split())
    return frozenset(word.rstrip(".") for word in words if word.endswith(".")) - {""}


def is_dotted(word: str) -> bool:
    return bool(_DOTTED.fullmatch(word))


@cache
def _sorted_words() -> list[str]:
    return sorted(lexicon().words)


def looks_shortened(word: str, is_expected: bool) -> bool:
    """Whether an unknown word has no vowel, or is a known one cut short: *Mgmt*, *Geol*.

    Where an abbreviation `is_expected`, a known word counts too: the *Mass* of *Mass. Gen.*
    """
    if not _SHORT_WORD.fullmatch(word):
        return False
    word = word.lower()
    if lexicon().knows(word) and not is_expected:
        return False
    words = _sorted_words()
    index = bisect_left(words, word)
    longer = (known for known in words[index : index + 5] if known.startswith(word))
    return not _VOWEL.search(word) or any(len(known) > len(word) + 1 for known in longer)
