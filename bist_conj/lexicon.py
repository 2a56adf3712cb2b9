"""Lemmas and sentiment, from one compact file that needs neither NLTK's data nor a download.

`python -m bist_conj.lexicon` rebuilds the file from NLTK's `wordnet` and `opinion_lexicon`.
"""

from functools import cache
from pathlib import Path

from repro.storage import model_file
from repro.storage.model_file import State

PATH = Path(__file__).parent / "english.lexicon"
CREDIT = (
    "Lemmas: WordNet 3.0, Copyright 2006 by Princeton University, under the WordNet licence. "
    "Sentiment: the opinion lexicon of Minqing Hu and Bing Liu (KDD 2004), CC BY 4.0."
)
_PARTS = {"NN": "n", "NO": "n", "VB": "v", "VE": "v", "AU": "v", "JJ": "a", "ADJ": "a", "RB": "r",
          "ADV": "r"}  # fmt: skip


class LemmasAndSentiment:
    def __init__(self, state: State) -> None:
        self.state = state
        self._lemmas = {part: set(words.split()) for part, words in state["lemmas"].items()}
        self._sentiment = dict.fromkeys(state["positive"].split(), 1)
        for word in state["negative"].split():
            self._sentiment[word] = self._sentiment.get(word, 0) - 1

    def lemma(self, word: str, tag: str) -> str:
        """What NLTK's WordNetLemmatizer gives for the lower-case word and a Penn or UD tag."""
        word = word.lower()
        part = _PARTS.get(tag[:2]) or _PARTS.get(tag, "n")
        forms = self.state["exceptions"][part].get(word) or [
            word.removesuffix(old) + new
            for old, new in self.state["endings"][part]
            if word.endswith(old)
        ]
        return min((f for f in [word, *forms] if f in self._lemmas[part]), key=len, default=word)

    def sentiment(self, word: str) -> int:
        """1, -1 or 0. The few words on both lists are neutral."""
        return self._sentiment.get(word.lower(), 0)


@cache
def built_in() -> LemmasAndSentiment:
    return model_file.read(PATH, "lexicon", LemmasAndSentiment)


def build() -> State:
    from nltk.corpus import opinion_lexicon, wordnet

    def exceptions(name: str) -> dict[str, list[str]]:
        with wordnet.open(f"{name}.exc") as file:
            return {word: forms for word, *forms in map(str.split, file) if "_" not in word}

    files = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
    irregular = {part: exceptions(name) for part, name in files.items()}
    lemmas = {}
    for part in files:
        targets = {form for forms in irregular[part].values() for form in forms}
        names = (n for n in wordnet.all_lemma_names(part) if "_" not in n or n in targets)
        lemmas[part] = " ".join(sorted(names))
    return {
        "credit": CREDIT,
        "wordnet_licence": wordnet.license(),
        "lemmas": lemmas,
        "exceptions": irregular,
        "endings": {part: wordnet.MORPHOLOGICAL_SUBSTITUTIONS[part] for part in files},
        "positive": " ".join(sorted(set(opinion_lexicon.positive()))),
        "negative": " ".join(sorted(set(opinion_lexicon.negative()))),
    }


if __name__ == "__main__":
    model_file.write(PATH, "lexicon", build())
