"""A network and its tagger, filling in the columns of CoNLL sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bist_conj import coarse_tags, greedy, lstm_tagger
from bist_conj.architecture import CONJ, Tagged
from bist_conj.attachment import PLAIN_LISTS, is_chained
from bist_conj.constraints import Conjuncts, Constraints
from bist_conj.frozen import FrozenNetwork
from bist_conj.lstm_tagger import LSTMTagger
from repro.corpora.conll import BLANK, ConllSentence
from repro.errors import InputError
from repro.runtime import logs
from repro.runtime.batching import chunks
from repro.storage.model_file import State
from repro.text.tagger import Tagger
from repro.text.tokens import plain

log = logs.logger(__name__)


def tagged(sentence: ConllSentence, tag_column: int) -> Tagged:
    return Tagged([plain(word) for word in sentence.words], sentence.column(tag_column))


def restore_tagger(state: State) -> Tagger | LSTMTagger:
    return LSTMTagger(state) if state.get("kind") == lstm_tagger.KIND else Tagger(state)


@dataclass(frozen=True)
class Annotator:
    """`chained` says whether the treebank attaches each conjunct to the one before, if known."""

    network: FrozenNetwork
    tagger: Tagger | LSTMTagger | None
    tag_column: int
    split_hyphens: bool
    coarse: coarse_tags.Table
    chained: bool | None

    def _with_tags(self, sentences: list[ConllSentence]) -> list[ConllSentence]:
        column, filled = self.tag_column, list(sentences)
        lacking = [n for n, sentence in enumerate(sentences) if BLANK in sentence.column(column)]
        if not lacking:
            return sentences
        if self.tagger is None:
            place = sentences[lacking[0]].place()
            raise InputError(f"{place}: needs tags, since this model has no tagger")
        inputs = [tagged(sentences[n], column) for n in lacking]
        predicted = self.tagger.tag_all([words for words, _ in inputs])
        for n, (_, given), found in zip(lacking, inputs, predicted):
            tags = [new if old == BLANK else old for old, new in zip(given, found)]
            filled[n] = sentences[n].with_columns({column: tags})
        return filled

    def _flat(self, sentence: ConllSentence) -> greedy.Arcs:
        excess = f"{len(sentence)} tokens, over the limit of {greedy.MAX_TOKENS}"
        log.warning("warning: %s: %s; writing a flat tree", sentence.place(), excess)
        rest = len(sentence) - 1
        return greedy.Arcs(
            [0] + [1] * rest, self.network.inventory.root_labels[:1] + ["dep"] * rest
        )

    @cached_property
    def _chains_conjuncts(self) -> bool:
        """A model that was stored without `chained` shows it by how it parses some plain lists."""
        if self.chained is not None:
            return self.chained
        words = [text.split() for text in PLAIN_LISTS]
        tags = self.tagger.tag_all(words) if self.tagger else [[BLANK] * len(one) for one in words]
        return is_chained(greedy.parse(self.network, list(map(Tagged, words, tags))))

    def _constraints(self, length: int, lists: Sequence[Conjuncts]) -> Constraints | None:
        if not lists:
            return None
        if CONJ not in map(str.lower, self.network.inventory.other_labels):
            raise InputError("this model's treebank has no conj label, so it cannot take conjuncts")
        return Constraints(length, lists, self._chains_conjuncts)

    def annotate(
        self, sentences: Iterable[ConllSentence], lists: Iterable[Sequence[Conjuncts]] = ()
    ) -> Iterator[ConllSentence]:
        """Lazily. Heads and labels are replaced, and tags are filled in where they are `_`.
        `lists` has, for each sentence, those that its tree is to keep."""
        lists = iter(lists)
        for chunk in chunks(sentences, 1000):
            constraints = [self._constraints(len(s), next(lists, ())) for s in chunk]
            short = [n for n, s in enumerate(chunk) if 0 < len(s) <= greedy.MAX_TOKENS]
            for n, sentence in zip(short, self._with_tags([chunk[n] for n in short])):
                chunk[n] = sentence
            inputs = [tagged(chunk[n], self.tag_column) for n in short]
            trees = greedy.parse(self.network, inputs, [constraints[n] for n in short])
            parsed = dict(zip(short, trees))
            for n, sentence in enumerate(chunk):
                if sentence.rows:
                    sentence = sentence.with_tree(*(parsed.get(n) or self._flat(sentence)))
                    sentence = coarse_tags.fill(self.coarse, sentence)
                yield sentence

    def state(self) -> State:
        return self.network.state() | {
            "tagger": self.tagger and self.tagger.state,
            "tag_column": self.tag_column,
            "split_hyphens": self.split_hyphens,
            "coarse_tags": self.coarse,
            "chained_conjuncts": self.chained,
        }

    @classmethod
    def restore(cls, state: State) -> "Annotator":
        tagger = restore_tagger(state["tagger"]) if state["tagger"] else None
        coarse = dict(state["coarse_tags"])
        network, chained = FrozenNetwork.restore(state), state.get("chained_conjuncts")
        return cls(network, tagger, state["tag_column"], state["split_hyphens"], coarse, chained)
