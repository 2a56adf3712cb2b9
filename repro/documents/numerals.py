"""The number of a list's item, in the list's own style."""

from string import ascii_lowercase

_ROMAN = tuple(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        "m cm d cd c xc l xl x ix v iv i".split(),
    )
)


def _roman(number: int) -> str:
    letters = ""
    for value, name in _ROMAN:
        times, number = divmod(number, value)
        letters += name * times
    return letters


def numeral(number: int, style: str) -> str:
    """`style` is the first numeral of its kind: `1`, `a`, `A`, `i` or `I`."""
    if style.lower() not in ("a", "i") or not 0 < number < 4000:
        return str(number)
    rounds, letter = divmod(number - 1, 26)
    name = _roman(number) if style.lower() == "i" else ascii_lowercase[letter] * (rounds + 1)
    return name.upper() if style.isupper() else name
