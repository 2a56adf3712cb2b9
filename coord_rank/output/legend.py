"""The page's legend, whose list of readings is also a filter. It needs no script."""

from coord_rank.lists import meanings

_MEANINGS = {
    meanings.EACH: "holds of each",
    meanings.RESPECTIVELY: "pairs with another list",
    meanings.TOGETHER: "holds only of them jointly",
    meanings.ALTERNATIVES: "holds of one or another",
    meanings.EXCLUDED: "rules a conjunct out",
    meanings.NAME: "is one name or term",
    meanings.DEPENDENT: "has a conjunct that needs the others",
}
_HIDDEN = ",\n".join(
    f"body:has(#only-{reading}:checked) div.conjuncts:not(.reads-{reading})"
    for reading in meanings.READINGS
)
STYLE = f"""
.conjuncts.legend {{ font-size: 14px; line-height: 1.9; border-bottom: 1px solid #999; }}
.legend p {{ margin: 0; }} .legend fieldset {{ border: 0; margin: 0; padding: .2em 0 .6em; }}
.legend legend {{ padding: 0; }} .legend label {{ white-space: nowrap; margin-right: .9em; }}
.legend label small {{ font-size: .85em; }}
{_HIDDEN} {{ display: none; }}"""


def _choice(name: str, meaning: str) -> str:
    state = " checked" * (name == "all")
    button = f'<input type="radio" name="reading" id="only-{name}"{state}>'
    return f"<label>{button}{name}<small>{meaning}</small></label>"


_CHOICES = "\n".join([_choice("all", ""), *(_choice(r, _MEANINGS[r]) for r in meanings.READINGS)])
LEGEND = f"""<header class="conjuncts legend">
<p><span class="c1">[conjunct]</span> <b>joiner<small>type, score, reading</small></b>
<span class="c1">[conjunct]</span>. Each list has a colour. It is <i>denied</i> if the sentence has
its conjuncts absent, untrue or forbidden.</p>
<fieldset><legend>Show the sentences with a list that reads:</legend>
{_CHOICES}
</fieldset></header>"""
