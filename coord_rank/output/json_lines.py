"""Analyses as JSON Lines."""

import json
import re
from collections.abc import Sequence

from coord_rank.analysis import Analysis
from coord_rank.logic.formula import Logic
from coord_rank.output.render import Expansions
from coord_rank.rewriting.results import SimpleSentence


def as_json(
    analysis: Analysis,
    splits: Sequence[SimpleSentence] | None = None,
    expansions: Expansions | None = None,
    trees: Sequence[Logic] | None = None,
) -> str:
    """Characters that some readers take for line ends are escaped."""
    record = analysis.to_dict()
    if splits is not None:
        record["splits"] = [vars(split) for split in splits]
    if expansions is not None:
        for coordination in record["coordinations"]:
            coordination["expansions"] = [vars(one) for one in expansions[coordination["group"]]]
    if trees is not None:
        record["logic"] = [tree.to_dict() for tree in trees]
    line = json.dumps(record, ensure_ascii=False)
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line)
