"""A form of a symbol that stands once, in a passage that has the same symbol in a form one character away."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from ltsym.documents.judging.echoes import sides_around
from ltsym.documents.prose.in_force import prose_of
from ltsym.documents.prose.passages import Task
from ltsym.documents.prose.wording import letters_in
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.atoms import letter
from ltsym.syntax.latex_in.pieces import Pieces, pieces_of, spell, split
from ltsym.terms.errors import InputError

NORM = "\\lVert"
_MEMBERS = "ij"  # they count the members of a sample, where t and k count rounds that follow each other
_SHIFTED = re.compile(rf"([{_MEMBERS}])\+1")
_EXPONENTIAL = re.compile(r"(?:\\exp|e\^).*\^\{3\}")
_SORTED = re.compile(r"\b(?:sort|order|consecutive|next|adjacent|neighbo)|[<e] ?\\dots", re.IGNORECASE)


@dataclass(frozen=True)
class Scripted:
    base: str
    index: str
    power: str
    coefficient: str = ""  # a fraction, if that is all that its term has beside it


def stray(task: Task, step: int) -> tuple[str, str] | None:
    """A part of the step's right side, and what the passage has in its place."""
    own = task.sides[step + 1]
    if not any(sign in own for sign in ("+", "^{3}", NORM)):
        return None
    others = [*[side for k, side in enumerate(task.sides) if k != step + 1], *sides_around(task)]
    finders = [_cubed, _added, *([] if _SORTED.search(prose_of(task)) else [_shifted])]
    has_lengths = any(x.base.startswith(NORM) and not x.power for x in _scripted(task.sides[step]))
    finders += [_unsquared] if len(split(pieces_of(own), "+-")) > 1 and not has_lengths else []
    return next((found for find in finders for found in find(own, others)), None)


def _shifted(own: str, others: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The x_{i+1} of a sum over i = 1, ..., n lies beyond the sample."""
    mine, theirs = _scripted(own), [x for side in others for x in _scripted(side)]
    for x, i in ((x, found[1]) for x in mine if (found := _SHIFTED.fullmatch(x.index))):
        shifted = [y for y in (*mine, *[y for y in theirs if y.base == x.base]) if re.search(f"{i}[+-]", y.index)]
        is_compared = any((y.base, y.index) == (x.base, i) for y in mine) or f"_{{{i}=0" in own
        is_summed = f"_{{{i}=1}}" in own and any(y.index == i for y in (*mine, *theirs))
        if shifted == [x] and not is_compared and (is_summed or any((y.base, y.index) == (x.base, i) for y in theirs)):
            yield f"{x.base}_{{{x.index}}}", f"{x.base}_{{{i}}}"


def _cubed(own: str, others: Sequence[str]) -> Iterator[tuple[str, str]]:
    """In the exponent of a tail bound. Elsewhere a lone cube is as often meant."""
    mine, theirs = _scripted(own), [x for side in others for x in _scripted(side)]
    high = [x for x in (*mine, *theirs) if x.power in ("3", "4")]
    for x in high if len(high) == 1 and high[0] in mine and _EXPONENTIAL.search(own) else ():
        squared = [any((y.base, y.index, y.power) == (x.base, x.index, "2") for y in ys) for ys in (theirs, mine)]
        if x.power == "3" and squared == [True, False] and re.fullmatch(r"\\[a-z].*|[a-lo-z]", x.base):
            name = x.base + (f"_{{{x.index}}}" if x.index else "")
            yield f"{name}^{{3}}", f"{name}^{{2}}"


def _unsquared(own: str, others: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The (α/2)‖x − y‖ among terms (α/2)‖·‖²."""
    norms = [x for side in (own, *others) for x in _scripted(side) if x.base.startswith(NORM)]
    for x in _scripted(own):
        powers = Counter(y.power for y in norms if (y.coefficient, y.index) == (x.coefficient, x.index))
        is_halved = re.search(r"\{2[^{}]*\}$", x.coefficient) and letters_in(x.coefficient)
        if x in norms and is_halved and not x.power and powers[""] == 1 <= powers["2"]:
            yield x.coefficient + x.base, f"{x.coefficient}{x.base}^{{2}}"


def _added(own: str, others: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Two things that the passage only ever subtracts. Plain letters, and the halves of a mean, are as often added."""
    mine, theirs = Counter(_pairs(own)), Counter(pair for side in others for pair in _pairs(side))
    for a, sign, b in mine:
        added, subtracted = ([(a, each, b), (b, each, a)] for each in "+-")
        is_alone = sum(mine[pair] + theirs[pair] for pair in added) == 1 and not any(map(mine.get, subtracted))
        is_mean = own == f"{a}+{b}" or f"{{{a}+{b}}}" in own or not re.search(r"[_^({]", a + b)
        if sign == "+" and is_alone and sum(theirs[pair] for pair in subtracted) > 1 and not is_mean:
            yield f"{a}+{b}", f"{a}-{b}" if theirs[a, "-", b] else f"{b}-{a}"


@lru_cache(maxsize=4096)
def _levels(latex: str) -> list[Pieces]:
    """The formula, and all that its brackets, fractions and scripts hold."""

    def inside(pieces: Pieces) -> Iterator[Pieces]:
        yield pieces
        yield from (level for piece in pieces for part in piece.parts for level in inside(part))

    with suppress(InputError):
        return list(inside(pieces_of(latex)))
    return []


@lru_cache(maxsize=4096)
def _scripted(latex: str) -> list[Scripted]:
    """Its letters and norms."""

    def at(level: Pieces, k: int) -> Scripted:
        scripts = list(takewhile(lambda piece: piece.text in ("_", "^"), level[k + 1 :]))
        spelt = {piece.text: spell(piece.inside) for piece in scripts}
        beside = [*level[max(0, k - 2) : max(0, k - 1)], *level[k + 1 + len(scripts) :][:1]]
        is_scaled = k and level[k - 1].text == "\\frac" and all(piece.text in ("+", "-") for piece in beside)
        coefficient = spell([level[k - 1]]) if is_scaled else ""
        return Scripted(spell([level[k]]), spelt.get("_", ""), spelt.get("^", ""), coefficient)

    places = [(level, k, piece) for level in _levels(latex) for k, piece in enumerate(level)]
    return [at(level, k) for level, k, piece in places if letter(piece) or piece.text == NORM]


@lru_cache(maxsize=4096)
def _pairs(latex: str) -> list[tuple[str, str, str]]:
    """The sums and differences of just two things, neither of them a number."""
    found = []
    for level in _levels(latex):
        signs = [k for k, piece in enumerate(level) if piece.text in ("+", "-", ",", *tex.RELATIONS)]
        if len(signs) == 1 and level[k := signs[0]].text in ("+", "-"):
            found.append((spell(level[:k]), level[k].text, spell(level[k + 1 :])))
    return [(a, sign, b) for a, sign, b in found if a and b and not a.isdigit() and not b.isdigit()]
