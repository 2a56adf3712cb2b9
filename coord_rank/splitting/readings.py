"""Whether a sentence says of each conjunct alone what it says of them together.

There is no parse to go by, so the rules read the words around a phrase, and when in doubt keep
it whole.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile

from coord_rank.splitting import cues
from coord_rank.splitting.phrases import Phrase

_YEAR = re.compile(r"(19|20)\d\d[a-z]?")


def _up_to(stops: Collection[str], words: Iterable[str]) -> list[str]:
    return list(takewhile(lambda word: word not in stops, words))


def _depth(words: Sequence[str]) -> int:
    return words.count("(") + words.count("[") - words.count(")") - words.count("]")


class Reading:
    """A phrase among its words. `words` are the `tokens` in lower case, and `outer` the phrases
    around this one. `before` runs backwards, and leaves out the outer phrases' other conjuncts."""

    def __init__(
        self, tokens: Sequence[str], words: Sequence[str], phrase: Phrase, outer: Sequence[Phrase]
    ) -> None:
        self.tokens, self.words, self.phrase = tokens, words, phrase
        self.conjuncts = [tuple(words[start:end]) for start, end in phrase.conjuncts]
        self.joiners = {words[k] for k in phrase.coordinators}
        self.is_clause = phrase.type in ("S", "SBAR")
        skipped: set[int] = set()
        for above in outer:
            home = max(start for start, _ in above.conjuncts if start <= phrase.start)
            skipped.update(range(above.start, home))
        self.before = [words[i] for i in reversed(range(phrase.start)) if i not in skipped]
        self.after = _up_to(cues.NEW_CLAUSE, words[phrase.end :])
        self.clause = _up_to({*cues.NEW_CLAUSE, ","}, self.before)

    def distributes(self) -> bool:
        if self.excludes() or self.is_aside() or self.is_one_expression():
            return False
        if self.refers_back() or self.is_gapped() or self.cuts_a_quotation():
            return False
        if self.joiners <= {"or", "and/or"}:
            return self.is_denied() and "between" not in self.clause and not self.narrows()
        if self.joiners - {"and", "but"} or cues.NEGATION.intersection(self.clause):
            return False
        return not (self.narrows() or self.is_counted() or self.is_collective())

    def excludes(self) -> bool:
        """*but not* and *nor*."""
        spans = self.phrase.conjuncts
        gaps = (self.words[end:start] for (_, end), (start, _) in zip(spans, spans[1:]))
        inside = self.conjuncts[-1][0] == "not" and self.phrase.type != "S"
        return "nor" in self.joiners or inside or any("not" in gap for gap in gaps)

    def is_aside(self) -> bool:
        """In parentheses inside a sentence, or cut across by them."""
        whole_sentence = self.words[0] == "(" and ")" not in self.words[:-2]
        opened = _depth(self.words[: self.phrase.start]) > whole_sentence
        enclosed = {words[0] == "(" and ")" not in words[:-1] for words in self.conjuncts}
        parts = [self.words[self.phrase.start : self.phrase.end], *self.conjuncts]
        return opened or len(enclosed) > 1 or any(map(_depth, parts))

    def cuts_a_quotation(self) -> bool:
        """A split would keep one quotation mark of a pair."""
        edges = [edge for span in self.phrase.conjuncts for edge in span]
        return any(self.words[start:end].count('"') % 2 for start, end in zip(edges, edges[1:]))

    def is_one_expression(self) -> bool:
        """A name such as *Food and Drug Administration*, or an idiom such as *more and more*."""
        tokens, phrase, last = self.tokens, self.phrase, self.conjuncts[-1]
        if len(set(self.conjuncts)) < len(self.conjuncts):
            return True
        if len(last) <= 2 and last[-1] in cues.REPEATED and not self.is_clause:
            return True
        following = tokens[phrase.end : phrase.end + 5]
        initials = "".join(words[0][0].upper() for words in self.conjuncts)
        if max(map(len, self.conjuncts)) == 1 and any(
            a == "(" and b.isupper() and initials in b for a, b in zip(following, following[1:])
        ):
            return True  # spinal and bulbar atrophy (SBA)
        edges = [tokens[at] for start, end in phrase.conjuncts for at in (start, end - 1)]
        if not all(word[0].isupper() for word in edges):
            return False
        if phrase.start == 0 and following[:1] == [":"] or any(map(_YEAR.fullmatch, following[:2])):
            return True  # a heading that runs into its text, or a citation
        beside = [*tokens[max(1, phrase.start - 1) : phrase.start], *following[:1]]
        named = any(len(word) > 1 and word.istitle() and word.isalpha() for word in beside)
        return len(self.conjuncts) == 2 and all(map(str.istitle, edges)) and named

    def refers_back(self) -> bool:
        """In *the drug and its dose*, the second conjunct cannot do without the first."""
        owned = [c[0] in cues.POSSESSIVES or c[:2] == ("the", "other") for c in self.conjuncts]
        return self.phrase.type == "NP" and not owned[0] and any(owned)

    def is_gapped(self) -> bool:
        """A conjunct lacks what cannot be restored: the verb in *had tea at noon and a cake at
        four*, or the half word in *pre- and postwar* and in *short- and long-term-care*."""
        model = self.tokens[self.phrase.end - 1]
        for half in (c[-1] for c in self.conjuncts if c[-1].endswith("-")):
            hyphens = model[:-1].count("-")
            if not hyphens or (hyphens > half.count("-") and model[0].islower()):
                return True
        openers = {words[0] for words in self.conjuncts[1:]}
        return self.phrase.type == "VP" and bool(openers & cues.NO_VERB)

    def is_denied(self) -> bool:
        """Under exactly one negation, an *or* denies each conjunct."""
        last, opener = self.conjuncts[-1], self.before[len(self.clause) :][:1]
        asked = cues.CONDITION.intersection(self.clause + opener) or self.words[-1] == "?"
        places = [at for at, word in enumerate(self.clause) if word in cues.NEGATION]
        single = len(places) == 1 and self.reaches(places[0])
        amount = len(last) <= 2 and last[0] in cues.AMOUNTS
        return single and not (asked or amount or self.phrase.type == "S" or "only" in self.clause)

    def reaches(self, place: int) -> bool:
        """Whether the negation at this place in `clause` covers the phrase."""
        word, between = self.clause[place], self.clause[:place][::-1]
        if word in cues.NEGATION_BEFORE:
            if between[:1] != [cues.NEGATION_BEFORE[word]]:
                return False
            between = between[1:]
        ended = (cues.PREPOSITIONS | cues.AUXILIARIES).intersection(between)
        return not (word in cues.LOCAL_NEGATION and ended)

    def narrows(self) -> bool:
        """A condition, a full list, or what narrows down a noun, says more when it is cut."""
        stretch, kind = _up_to({*",;:"}, self.before), self.phrase.type
        if (cues.CONDITION | cues.EXHAUSTIVE).intersection(stretch):
            return True
        if cues.CONDITION.intersection(_up_to({*";:"}, self.before)) and "," in self.after:
            return True  # the main clause may be still to come
        if self.words[-1] == "?" and kind != "S":
            return True
        next_is_verb = cues.AUXILIARIES.intersection(self.after[:1])
        has_verb = kind == "VP" or "who" in stretch or cues.AUXILIARIES.intersection(self.clause)
        if next_is_verb and has_verb and cues.RELATIVE.intersection(stretch[:8]):
            return True
        if kind == "VP":
            return False
        verb_follows = cues.AUXILIARIES.intersection(self.after) or any(
            word.endswith("ed") for word in self.after[:4]
        )
        in_subject = verb_follows and not cues.AUXILIARIES.intersection(self.clause)
        return bool(in_subject and not self.is_clause and cues.HAVING.intersection(self.clause[:2]))

    def is_counted(self) -> bool:
        """*two proteins, A and B*; *A and B, two proteins*; a list that a clause announces."""
        if self.before[:1] == [":"] and len(self.before) > 4:
            return True
        if self.is_clause or self.phrase.type == "VP":
            return False
        listed = self.before[:1] in ([","], [":"], ["--"])
        near = _up_to({";"}, self.before)[:8] if listed else self.clause[:5]
        summed_up = self.after[:1] == [","] and cues.COUNTS.intersection(self.after[1:3])
        return bool(summed_up or cues.COUNTS.intersection(near))

    def is_collective(self) -> bool:
        phrase, after = self.phrase, self.after
        if self.is_clause:  # "A is X and B is Y, a difference that ..."
            return after[:1] == [","] and after[1:2] in (["a"], ["an"])
        if "between" in _up_to({";", "and"}, self.before):
            return True
        if self.words[phrase.start] == "both":
            return after[:1] == ["share"]
        if {"together", "simultaneously"}.intersection(after):
            return True
        if phrase.type == "VP":
            return False
        if phrase.type == "NP" and self.before[:1] in (["are"], ["were"]):
            return True  # the winners were A and B
        if all(len(c) > 2 and c[0][0].isdigit() and c[1] in cues.UNITS for c in self.conjuncts):
            return True  # a recipe
        if after == [","] and self.words[phrase.end + 1 : phrase.end + 2] == ["which"]:
            after = _up_to({*",;"}, self.words[phrase.end + 2 :])
            if any(map(cues.GROUP_AFTER.fullmatch, after)):
                return True
        if len(self.words) - phrase.end > 2 and self.words[-3] in cues.BE:
            after = [*after[:6], *self.words[-3:]]  # however long the subject: "... were similar."
        pairs = [" ".join(pair) for pair in zip(after, after[1:])]
        predicate = next(
            (after[i + 1 : i + 4] for i, w in enumerate(after[:8]) if w in cues.BE), []
        )
        return (
            any(map(cues.GROUP_BEFORE.fullmatch, _up_to({*",;"}, self.before)[:5]))
            or any(map(cues.GROUP_AFTER.fullmatch, after[:6] + pairs))
            or any(map(cues.SYMMETRIC.fullmatch, predicate))
            or any(word.startswith("compar") for word in self.clause)
            or (self.before[:1] in (["in"], ["for"]) and bool(cues.LIKENESS & set(self.clause[:4])))
        )
