"""A network and its tagger, filling in the columns of CoNLL sentences."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bist_conj import coarse_tags, greedy
from bist_conj.network import Network, Tagged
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


@dataclass(frozen=True)
class Annotator:
    network: Network
    tagger: Tagger | None
    tag_column: int
    split_hyphens: bool
    coarse: coarse_tags.Table

    def _with_tags(self, sentence: ConllSentence) -> ConllSentence:
        words, given = tagged(sentence, self.tag_column)
        if BLANK not in given:
            return sentence
        if self.tagger is None:
            raise InputError(f"{sentence.place()}: needs tags, since this model has no tagger")
        tags = [new if old == BLANK else old for old, new in zip(given, self.tagger.tag(words))]
        return sentence.with_columns({self.tag_column: tags})

    def _flat(self, sentence: ConllSentence) -> greedy.Arcs:
        excess = f"{len(sentence)} tokens, over the limit of {greedy.MAX_TOKENS}"
        log.warning("warning: %s: %s; writing a flat tree", sentence.place(), excess)
        rest = len(sentence) - 1
        return greedy.Arcs(
            [0] + [1] * rest, self.network.inventory.root_labels[:1] + ["dep"] * rest
        )

    def annotate(self, sentences: Iterable[ConllSentence]) -> Iterator[ConllSentence]:
        """Lazily. Heads and labels are replaced, and tags are filled in where they are `_`."""
        for chunk in chunks(sentences, 1000):
            short = [n for n, s in enumerate(chunk) if 0 < len(s) <= greedy.MAX_TOKENS]
            for n in short:
                chunk[n] = self._with_tags(chunk[n])
            inputs = [tagged(chunk[n], self.tag_column) for n in short]
            parsed = dict(zip(short, greedy.parse(self.network, inputs)))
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
        }

    @classmethod
    def restore(cls, state: State) -> "Annotator":
        tagger = Tagger(state["tagger"]) if state["tagger"] else None
        coarse = dict(state.get("coarse_tags", {}))  # version 1 has none
        network = Network.restore(state)
        return cls(network, tagger, state["tag_column"], state["split_hyphens"], coarse)
