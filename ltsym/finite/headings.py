"""Whether a row or a column of a file holds names. A doubt is never settled by guessing."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

_MISSING = frozenset("nan na n/a inf -inf +inf infinity -infinity null none ?".split())
_HEADINGS = frozenset("id index name names label function hypothesis model classifier point points".split())
SUMMARIES = frozenset(["total", "totals", "sum", "mean", "average", "grand total", "subtotal"])

Numbers = Sequence[Fraction | None]


def is_name(text: str) -> bool:
    """Of a cell that is no number. `$5`, `-` and `#DIV/0!` are values that cannot be read."""
    is_error = re.fullmatch(r"#[A-Z/0]+[!?]|#N/A", text)
    return any(map(str.isalpha, text)) and text.lower() not in _MISSING and not is_error


def shape(name: str) -> str:
    """The same for h1 and h12, and for f and g."""
    return "a" if len(name) == 1 else re.sub(r"[0-9]+", "0", name)


def counts_up(line: Numbers) -> bool:
    return len(line) > 2 and line[0] in (0, 1) and all(x == k for k, x in enumerate(line, int(line[0] or 0)))


def could_be_names(line: Numbers, others: Sequence[Numbers], names: Sequence[str]) -> bool:
    """For a first row or column of numbers. `names`, if there are any, are its own and then those of the others."""
    values = [x for x in line if x is not None]
    if counts_up(line):
        return True
    if not others or len(line) < 2 or len(set(values)) < len(line):
        return False
    if names and names[0].lower() in _HEADINGS:
        return True
    shapes = set(map(shape, names[1:]))
    if _is_monotone(line) and len(others) > 1 and len(shapes) == 1 and shape(names[0]) not in shapes:
        return True
    levels = {x for other in others for x in other}
    if None in levels or 2 * sum(x not in levels for x in values) < len(values):
        return False
    scores = [x for x in levels if x is not None and x.denominator > 1]
    if 2 * len(scores) > len(levels) and len(values) > 2 and all(x.denominator == 1 for x in values):
        return True  # years or serial numbers, beside measurements
    if len(levels) <= 2 < len(line) or 3 * len(levels) <= len(others) * len(line):
        return True  # the others draw on a few labels
    is_even = len(values) > 2 and len({b - a for a, b in pairwise(values)}) == 1
    return (is_even or len(line) > 4 and _is_monotone(line)) and 2 * sum(map(_is_monotone, others)) < len(others)


def _is_monotone(line: Numbers) -> bool:
    steps = [0 if a is None or b is None else b - a for a, b in pairwise(line)]
    return all(step > 0 for step in steps) or all(step < 0 for step in steps)
