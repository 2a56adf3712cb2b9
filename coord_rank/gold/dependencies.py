"""Conjunct spans from Universal Dependencies, following the Penn Treebank's shared modifiers."""

from collections.abc import Collection, Iterator

from coord_rank.gold.trees import Annotated
from coord_rank.lists.coordination import Coordination, Span
from coord_rank.lists.joiners import PAPER_JOINERS, SEPARATORS, Coordinator, coordinators
from repro.corpora.conll import UPOS, ConllSentence
from repro.text.tokens import plain

_ENHANCED = 8
_EDGE_MARKS = ",;:.!?-*"
_SUBJECTS = {"nsubj", "csubj", "expl"}
_AUXILIARIES = {"aux", "cop"}
_FUNCTION_WORDS = {"case", "det", "nmod:poss", *_AUXILIARIES}
_FINITE = {"VBD", "VBP", "VBZ", "MD"}
_NOT = {"not", "n't", "nt"}
_PREMODIFIERS = {"amod", "compound", "nummod"}
_TYPES = {"VERB": "VP", "AUX": "VP", "ADJ": "ADJP", "ADV": "ADVP", "ADP": "PP"}


class _Graph:
    def __init__(self, sentence: ConllSentence) -> None:
        self.words, self.labels = [plain(word) for word in sentence.words], sentence.labels
        self.upos, self.tags = sentence.column(UPOS), sentence.tags
        self.kinds = [x if x == "nmod:poss" else x.partition(":")[0] for x in self.labels]
        self.enhanced = [
            {edge.partition(":")[0] for edge in edges.split("|")}
            for edges in sentence.column(_ENHANCED)
        ]
        self.below: list[list[int]] = [[] for _ in self.words]
        for word, head in enumerate(sentence.heads):
            if head:
                self.below[head - 1].append(word)

    def span(self, head: int, dependents: list[int]) -> Span:
        """From the head and some of its dependents, less the punctuation at either edge."""
        covered, pending = [head], list(dependents)
        while pending:
            covered.append(pending.pop())
            pending += self.below[covered[-1]]
        kept = [word for word in covered if word == head or self.words[word].strip(_EDGE_MARKS)]
        return min(kept), max(kept) + 1

    def left_kinds(self, head: int) -> set[str]:
        return {self.kinds[word] for word in self.below[head] if word < head} - {"cc", "punct"}

    def joiners(self, head: int) -> list[int]:
        return [word for word in self.below[head] if word < head and self.labels[word] == "cc"]

    def has_subject(self, head: int) -> bool:
        """After its head, an expletive is an object: `worth it`."""
        dependents = (w for w in self.below[head] if w < head or self.kinds[w] != "expl")
        return any(self.kinds[word] in _SUBJECTS for word in dependents)

    def is_finite(self, head: int) -> bool:
        """An imperative's `do` is finite too, though it is tagged as a bare verb."""
        auxiliaries = [word for word in self.below[head] if self.kinds[word] in _AUXILIARIES]
        has_do = any(self.words[word].lower() == "do" for word in auxiliaries)
        return has_do or any(self.tags[verb] in _FINITE for verb in (head, *auxiliaries))

    def is_not(self, word: int) -> bool:
        return self.words[word].lower() in _NOT

    def is_shared(self, word: int, first: int, others: list[int]) -> bool:
        """Whether a left dependent of the first conjunct belongs to them all."""
        second = others[0]
        kind, own = self.kinds[word], self.left_kinds(second)
        if kind == "cc" or any(str(other + 1) in self.enhanced[word] for other in others):
            return True
        if kind == "mark":
            return kind not in own and not (self.tags[word] == "TO" and self.is_finite(second))
        if self.has_subject(second):
            return False
        if kind in _AUXILIARIES:
            return self.shares_auxiliary(word, second)
        if self.is_not(word):
            return self.shares_negation(word, first, second)
        if kind in own:
            return False
        if kind in (*_PREMODIFIERS, "det", "nmod:poss") and not self.takes_modifier(first, second):
            return False
        if kind in _PREMODIFIERS:  # a flat noun phrase: water [uptake] and [loss]
            is_flat = not own and len(others) == 1 and not self.has_complement(first, second)
            return is_flat and not self.is_in_a_name(word, first)
        if kind == "det":
            disagrees = self.words[word].lower() in ("a", "an") and self.tags[second] == "NNS"
            return not own & {"nmod:poss", "case"} and not disagrees
        return kind in _SUBJECTS or kind in _FUNCTION_WORDS

    def shares_auxiliary(self, word: int, second: int) -> bool:
        """`will [go] and [be seen]` and `is [tall] and [growing]`, but `[is tall] and [runs]`."""
        if self.is_finite(second):
            return False
        if self.left_kinds(second) & _AUXILIARIES:
            return self.tags[word] in _FINITE
        return self.kinds[word] == "aux" or self.tags[second] != "VB"

    def shares_negation(self, word: int, first: int, second: int) -> bool:
        """It goes with its auxiliary, `does not [eat] or [drink]`, unless the second has one."""
        auxiliaries = [w for w in self.below[first] if w < word and self.kinds[w] in _AUXILIARIES]
        return (
            bool(auxiliaries)
            and self.shares_auxiliary(auxiliaries[-1], second)
            and not any(map(self.is_not, self.below[second]))
        )

    def takes_modifier(self, first: int, second: int) -> bool:
        """An adjective takes a noun's modifiers only beside another: `the [rich] and [famous]`."""
        if self.upos[second] == "ADJ":
            return self.upos[first] not in ("NOUN", "PROPN")
        return self.upos[second] not in ("VERB", "PRON")

    def is_in_a_name(self, word: int, head: int) -> bool:
        return self.upos[head] == "PROPN" and self.words[word][:1].isupper()

    def has_complement(self, first: int, second: int) -> bool:
        return any(
            first < word < second and self.kinds[word] != "punct" for word in self.below[first]
        )

    def first_conjunct(self, head: int, others: list[int], limit: int) -> Span:
        last_shared = -1
        for word in self.below[head]:
            if word < head and self.is_shared(word, head, others):
                last_shared = word
            elif self.kinds[word] in _FUNCTION_WORDS:
                break  # whatever follows the conjunct's own function word is its own too
        own = [word for word in self.below[head] if last_shared < word < limit]
        return self.span(head, [w for w in own if w > head or self.kinds[w] != "punct"])

    def later_conjunct(self, head: int) -> Span:
        """`but not` and `but also` are joiners, except before a verb phrase or a clause."""
        joiners = [word for word in self.below[head] if word < head and self.kinds[word] == "cc"]
        own = [word for word in self.below[head] if word > max(joiners, default=-1)]
        opening = self.words[own[0]].lower() if joiners and own and own[0] < head else ""
        if opening in ("not", "also") and self.type(head) not in ("VP", "S", "SBAR"):
            own = own[1:]
        return self.span(head, own)

    def levels(self, others: list[int]) -> Iterator[list[int]]:
        """The later conjuncts of each list that one head opens, from the innermost.

        UD gives `[[A] and [B]] but [C]` the arcs of one flat list. A list has ended if the next
        joiner is another word, or if a clause follows what had no subject.
        """
        spelled = [[self.words[word].lower() for word in self.joiners(other)] for other in others]
        start = 0
        for end in range(1, len(others)):
            joiner, following = spelled[end - 1], next(filter(None, spelled[end:]), None)
            opens_clause = self.has_subject(others[end]) and not self.has_subject(others[end - 1])
            if joiner and following and (following != joiner or opens_clause):
                yield others[start:end]
                start = end
        if others:
            yield others[start:]

    def type(self, second: int) -> str:
        own = self.left_kinds(second)
        if "mark" in own and self.has_subject(second):
            return "SBAR"
        if self.has_subject(second):
            return "S"
        if own & _AUXILIARIES:
            return "VP"
        return "PP" if "case" in own else _TYPES.get(self.upos[second], "NP")


def _last_separator(graph: _Graph, others: list[int], gap: range) -> int | None:
    """For a list of three or more with no joining word."""
    has_word = any(graph.kinds[word] == "cc" for other in others for word in graph.below[other])
    if has_word or len(others) < 2:
        return None
    return next((word for word in gap if graph.words[word] in SEPARATORS), None)


def _one_list(
    graph: _Graph, spelled: dict[int, Coordinator], head: int, others: list[int], inner_start: int
) -> list[Coordination] | None:
    """One for each joiner. The first conjunct holds any inner list, from `inner_start`."""
    joined = [
        (spelled[word], other)
        for other in others
        for word in graph.below[other]
        if word < other and graph.kinds[word] == "cc" and word in spelled
    ]
    later = [graph.later_conjunct(other) for other in others]
    limit = min([later[0][0], *(joiner.start for joiner, _ in joined[:1])])
    first = graph.first_conjunct(head, others, limit)
    spans = ((min(first[0], inner_start), first[1]), *later)
    gaps = [range(end, start) for (_, end), (start, _) in zip(spans, spans[1:])]
    if (separator := _last_separator(graph, others, gaps[-1])) in spelled:
        joined.append((spelled[separator], others[-1]))
    if joined and any(gap.start > gap.stop for gap in gaps):
        return None
    found = []
    for (start, end, _), other in joined:
        if not any(start in gap and end - 1 in gap for gap in gaps):
            return None
        kind = "ADJP" if graph.kinds[head] == "amod" else graph.type(other)
        found.append(Coordination(start, spans, kind, width=end - start))
    return found


def from_dependencies(
    sentence: ConllSentence, joiners: Collection[str] = PAPER_JOINERS
) -> Annotated | None:
    """None if a coordination's conjuncts would overlap, as non-projective arcs can make them."""
    graph, found = _Graph(sentence), []
    spelled = {joiner.start: joiner for joiner in coordinators(graph.words, joiners)}
    for head, below in enumerate(graph.below):
        inner_start = head
        for others in graph.levels([w for w in below if w > head and graph.kinds[w] == "conj"]):
            listed = _one_list(graph, spelled, head, others, inner_start)
            if listed is None:
                return None
            inner_start = listed[0].conjuncts[0][0] if listed else inner_start
            found += listed
    return Annotated(graph.words, sentence.tags, sorted(found, key=lambda c: c.coordinator))
