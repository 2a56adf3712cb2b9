"""The baseline of §6.1: the coordinator's siblings in the parser's 1-best tree."""

from coord_rank.gold.trees import annotate, without_marks
from coord_rank.lists.coordination import Coordination
from coord_rank.pcfg.chart import Chart


def one_best(chart: Chart | None) -> list[Coordination]:
    return annotate(without_marks(chart.tree())).coordinations if chart else []
