"""The Genia Treebank's XML, read into the same trees as Penn brackets."""

from pathlib import Path
from xml.etree import ElementTree

from nltk import Tree

from repro.corpora.penn import MAX_DEPTH, ROOT
from repro.errors import InputError

_PENN_TAGS = {
    "PERIOD": ".", "COMMA": ",", "COLON": ":", "LRB": "-LRB-", "RRB": "-RRB-",
    "LQT": "``", "RQT": "''", "PRPP": "PRP$", "WPP": "WP$",
}  # fmt: skip


def _children(element: ElementTree.Element, place: str, depth: int = 1) -> list[Tree]:
    if depth > MAX_DEPTH:
        raise InputError(f"{place}: the tree is over {MAX_DEPTH} levels deep")
    nodes = []
    for child in element:
        label = child.get("cat")
        if not label:
            raise InputError(f"{place}: a <{child.tag}> has no cat attribute")
        if child.tag == "tok":
            if word := "_".join((child.text or "").split()):
                nodes.append(Tree(_PENN_TAGS.get(label, label), [word]))
        elif below := _children(child, place, depth + 1):
            nodes.append(Tree(f"{label}-COOD" if child.get("syn") == "COOD" else label, below))
    return nodes


def read_genia(path: str | Path) -> list[Tree]:
    """One abstract's trees. A space inside a token becomes `_`."""
    try:
        document = ElementTree.parse(path)
    except ElementTree.ParseError as error:
        raise InputError(f"{path}:{error.position[0]}: not well-formed XML: {error}") from None
    sentences = (
        _children(sentence, f"{path}: sentence {sentence.get('id', number)}")
        for number, sentence in enumerate(document.iter("sentence"), 1)
    )
    return [Tree(ROOT, children) for children in sentences if children]
