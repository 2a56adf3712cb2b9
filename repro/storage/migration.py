"""The one step that brings what earlier releases stored up to today's versions.

docs/formats.md says what changed. Only version 1's unnamed weights are left to their reader, since
it takes a network to name them.
"""

from collections.abc import Callable
from typing import Any

from repro.storage.weights_by_name import written

State = dict[str, Any]
_WEIGHED = ("genia", "craft", "ewt", "gum", "masc", "masc-full", "unlabelled")


def _name_the_scorer_and_joiners(state: State) -> State:
    if state["system"] != "spans":
        return state
    joiners = dict.fromkeys(("learned", "on"), ["and", "or", "but", "nor"])
    return {"scorer": "bilstm", "joiners": joiners} | state


def _name_the_graph(state: State) -> State:
    if state["system"] != "spans" or state.get("scorer") != "onnx":
        return _name_the_scorer_and_joiners(state)
    places = {name: place | {"graph": "single"} for name, place in state["places"].items()}
    others = {key: value for key, value in state.items() if key != "graph"}
    return others | {"graphs": {"single": state["graph"]}, "places": places}


def _add_coarse_tags(state: State) -> State:
    return {"coarse_tags": {}} | state


def _add_no_lists(state: State) -> State:
    none = {"rows": state["sites"]["rows"][:0], "counts": 0 * state["sites"]["counts"]}
    return state | {"lists": none}


# By kind, and by the version that each step starts from.
_STEPS: dict[str, dict[int, Callable[[State], State]]] = {
    "coordination model": {1: _name_the_scorer_and_joiners, 2: _name_the_graph},
    "dependency model": {1: _add_coarse_tags},
    "teacher's labels": {1: _add_no_lists},
}


def upgraded(state: State, kind: str, version: int) -> State:
    for start, step in _STEPS.get(kind, {}).items():
        if version <= start:
            state = step(state)
    return state


def settings(stored: State) -> State:
    """Each corpus's weight was once a setting of its own, such as `genia_weight`."""
    corpus_of = {f"{corpus.replace('-', '_')}_weight": corpus for corpus in _WEIGHED}
    weights = {corpus: stored[key] for key, corpus in corpus_of.items() if key in stored}
    others = {key: value for key, value in stored.items() if key not in corpus_of}
    return others | {"weights": written(weights)} if weights else stored
