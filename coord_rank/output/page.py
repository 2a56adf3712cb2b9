"""Analyses as HTML. The brackets and labels are text, so a page reads without its colours."""

from collections.abc import Sequence
from html import escape

from coord_rank.analysis import Analyses, Analysis
from coord_rank.logic.formula import Logic
from coord_rank.output import legend, logic
from coord_rank.output.render import Bracket, Expansions, brackets_of, crosses, marked, one_line
from coord_rank.rewriting.results import Expansion, SimpleSentence

_STYLE = """
.conjuncts { font: 17px/2.1 system-ui, sans-serif; margin: .7em 0; }
.conjuncts span { padding: .12em .1em; border-radius: .3em; background: rgb(var(--c) / .16);
  border-bottom: 2px solid rgb(var(--c)); }
.conjuncts small { font-size: .62em; margin-left: .3em; opacity: .75; white-space: nowrap; }
.conjuncts b { white-space: nowrap; } .conjuncts b small { font-weight: normal; }
.conjuncts ul { margin: 0; font-size: .88em; line-height: 1.5; }
.conjuncts .phrases { font-style: italic; list-style: circle; }
h2.conjuncts { font-weight: bold; margin-top: 1.5em; border-bottom: 1px solid; }
.conjuncts .c1 { --c: 0 114 178; } .conjuncts .c2 { --c: 213 94 0; }
.conjuncts .c3 { --c: 0 158 115; } .conjuncts .c0 { --c: 204 121 167; }"""
STYLE = f"<style>{_STYLE}\n</style>"
OPENING = f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Coordinations</title>
<style>{_STYLE}{logic.STYLE}{legend.STYLE}
</style>
<body style="max-width: 56em; margin: 1em auto; padding: 0 1em">
{legend.LEGEND}"""
CLOSING = "</body>\n</html>"


def _text(text: str) -> str:
    return escape(one_line(text))


def _line(analysis: Analysis, found: list[Bracket]) -> str:
    shown = {bracket.span for bracket in found}
    labels = {c.coordinator: c for c in analysis.coordinations if shown.issuperset(c.conjuncts)}

    def marks(bracket: Bracket) -> tuple[str, str]:
        if bracket.number:
            return f'<span class="c{bracket.number % 4}">[', "]</span>"
        phrase = labels[bracket.span]
        label = f"{phrase.type} {phrase.score:.2f} {phrase.reading or ''}".strip()
        label += ", denied" * bool(phrase.denied)
        return f'<b title="group {phrase.group}">', f"<small>{_text(label)}</small></b>"

    return marked(analysis.text, [*found, *(Bracket(span, 0) for span in labels)], marks, _text)


def _list(items: Sequence[SimpleSentence | Expansion], kind: str) -> str:
    rows = (f"<li>{_text(item.text)}<small>{item.score:.2f}</small></li>" for item in items)
    return f'<ul class="{kind}">{"".join(rows)}</ul>'


def heading(document: object) -> str:
    return f'<h2 class="conjuncts">{_text(str(document))}</h2>'


def as_html(
    analysis: Analysis,
    splits: Sequence[SimpleSentence] | None = None,
    expansions: Expansions | None = None,
    trees: Sequence[Logic] | None = None,
) -> str:
    """Conjuncts that cross cannot nest, so each of their coordinations gets a line of its own."""
    found = brackets_of(analysis)
    numbers = sorted({bracket.number for bracket in found})
    layers = [[b for b in found if b.number == n] for n in numbers] if crosses(found) else [found]
    body = "<br>".join(_line(analysis, layer) for layer in layers)
    if analysis.skipped:
        body += f"<small>skipped: {_text(analysis.skipped)}</small>"
    if splits and len(splits) > 1:
        body += _list(splits, "splits")
    body += "".join(_list(group, "phrases") for group in (expansions or {}).values() if group)
    body += logic.as_html(trees or (), _text)
    readings = sorted({f" reads-{c.reading}" for c in analysis.coordinations if c.reading})
    return f'<div class="conjuncts{escape("".join(readings))}">{body}</div>'


def for_notebook(analyses: Sequence[Analysis]) -> str:
    return STYLE + "".join(map(as_html, analyses))


Analyses.draw = for_notebook
