"""A form of a symbol that stands once, in a passage that has the same symbol in a form one character away."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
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
_SHIFTED = re.compile(r"([ijkst])\+1")
_LOSSES = ("f", "g", "l", "\\ell")
_REMAINDER = re.compile(r"\b[Oo]\}?\(.*\^\{3|\\nabla\^\{3|''|\}\{(?:[36]|3!)\}")  # of Taylor's expansion
_OPTIMUM = re.compile(r"\\?[A-Za-z]+(?:\{\w\})?[_^]\{\*\}")
_EXPONENTIAL = re.compile(r"(?:\\exp|e\^).*\^\{3\}")
_SORTED = re.compile(r"\b(?:sort|order|consecutive|next|adjacent|neighbo)|[<e] ?\\dots", re.IGNORECASE)

Finder = Callable[[str, Sequence[str]], Iterator[tuple[str, str]]]  # from a side and the others around it


@dataclass(frozen=True)
class Scripted:
    base: str
    index: str
    power: str
    coefficient: str = field(default="", compare=False)  # a fraction, if that is all that its term has beside it
    argument: str = field(default="", compare=False)


def stray(task: Task, step: int) -> tuple[str, str] | None:
    """A part of the step's right side, and what the passage has in its place."""
    left, own = task.sides[step : step + 2]
    if not any(sign in own for sign in ("+", "^{3}", NORM)):
        return None
    others = [*[side for k, side in enumerate(task.sides) if k != step + 1], *sides_around(task)]
    finders: list[Finder] = [_cubed, _added, partial(_added_in_a_distance, left)]
    finders += [] if _SORTED.search(prose_of(task)) else [_shifted]
    has_lengths = any(x.base.startswith(NORM) and not x.power for x in _scripted(left))
    finders += [_unsquared] if len(split(pieces_of(own), "+-")) > 1 and not has_lengths else []
    return next((found for find in finders for found in find(own, others)), None)


def _shifted(own: str, others: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The x_{i+1} of a sum over i = 1, ..., n lies beyond the sample, as does the loss f_{t+1}(w_t) of a sum over t."""
    mine, theirs = _scripted(own), _scripted_in(others)
    for x, i in ((x, found[1]) for x in mine if (found := _SHIFTED.fullmatch(x.index))):
        shifted = [y for y in (*mine, *[y for y in theirs if y.base == x.base]) if re.search(f"{i}[+-]", y.index)]
        if shifted != [x] or _count(x.base, i, mine) or f"_{{{i}=0" in own:  # it is compared with the one before
            continue
        is_summed, is_known = f"_{{{i}=1}}" in own, _count(x.base, i, theirs)
        is_a_member = i in _MEMBERS and (is_summed and _count("", i, [*mine, *theirs]) or is_known)
        if is_a_member or is_summed and is_known and x.base in _LOSSES and _count("", i, _scripted(x.argument)):
            yield f"{x.base}_{{{x.index}}}", f"{x.base}_{{{i}}}"


def _count(base: str, index: str, symbols: Sequence[Scripted]) -> int:
    """An empty base stands for any."""
    return sum(base in ("", x.base) and x.index == index for x in symbols)


def _cubed(own: str, others: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Of a length among squared ones, or in the exponent of a tail bound. Elsewhere a lone cube is as often meant."""
    mine, theirs = _scripted(own), _scripted_in(others)
    high = [x for x in (*mine, *theirs) if x.power in ("3", "4")]
    if len(high) != 1 or (x := high[0]) not in mine or x.power != "3" or replace(x, power="2") in mine:
        return
    is_small = re.fullmatch(r"\\[a-z].*|[a-lo-z]", x.base) or any(x.base == f"({a}-{b})" for a, _, b in _pairs(own))
    is_a_rate = is_small and _EXPONENTIAL.search(own) and replace(x, power="2") in theirs
    is_among_squares = _is_halved(x) or any(y.base.startswith(NORM) and y.power == "2" for y in mine)
    is_taylors = any(map(_REMAINDER.search, (own, *others)))
    if is_among_squares and not is_taylors if x.base.startswith(NORM) else is_a_rate:
        name = x.base + (f"_{{{x.index}}}" if x.index else "")
        yield f"{name}^{{3}}", f"{name}^{{2}}"


def _is_halved(x: Scripted) -> bool:
    return bool(re.search(r"\{2[^{}]*\}$", x.coefficient) and letters_in(x.coefficient))


def _unsquared(own: str, others: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The (α/2)‖x − y‖ among terms (α/2)‖·‖²."""
    norms = [x for x in _scripted_in([own, *others]) if x.base.startswith(NORM)]
    for x in _scripted(own):
        powers = Counter(y.power for y in norms if (y.coefficient, y.index) == (x.coefficient, x.index))
        if x in norms and _is_halved(x) and not x.power and powers[""] == 1 <= powers["2"]:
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


def _added_in_a_distance(left: str, own: str, others: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The ‖x + x*‖ of an optimum, and the ‖u + v‖ that bounds a difference such as f(u) − f(v)."""
    pairs = [pair for side in (own, *others) for pair in _pairs(side)]
    differences = [(x, y) for x, sign, y in _pairs(left) if sign == "-" and "^{2}" not in x]
    for a, sign, b in _pairs(own):
        is_a_length = sign == "+" and re.search(rf"(?:\\lVert ?|,){re.escape(f'{a}+{b}')} ?\\r(?:Vert|angle)", own)
        is_alone = sum(s == "+" and {x, y} == {a, b} for x, s, y in pairs) == 1
        if not is_a_length or not is_alone or any(s == "-" and {x, y} == {a, b} for x, s, y in _pairs(own)):
            continue
        has_its_optimum = letters_in(a)[:1] == letters_in(b)[:1] and sum(bool(_OPTIMUM.fullmatch(x)) for x in (a, b))
        is_lipschitz = any(x != y and y in (x.replace(a, b, 1), x.replace(b, a, 1)) for x, y in differences)
        if has_its_optimum == 1 or is_lipschitz:
            yield f"{a}+{b}", f"{a}-{b}"


def _scripted_in(sides: Sequence[str]) -> list[Scripted]:
    return [x for side in sides for x in _scripted(side)]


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
    """Its letters, norms and round brackets."""

    def at(level: Pieces, k: int) -> Scripted:
        scripts = list(takewhile(lambda piece: piece.text in ("_", "^"), level[k + 1 :]))
        spelt = {piece.text: spell(piece.inside) for piece in scripts}
        beside = [*level[max(0, k - 2) : max(0, k - 1)], *level[k + 1 + len(scripts) :][:1]]
        is_scaled = k and level[k - 1].text == "\\frac" and all(piece.text in ("+", "-") for piece in beside)
        coefficient = spell([level[k - 1]]) if is_scaled else ""
        argument = "".join(spell(piece.inside) for piece in level[k + 1 + len(scripts) :][:1] if piece.closing)
        return Scripted(spell([level[k]]), spelt.get("_", ""), spelt.get("^", ""), coefficient, argument)

    places = [(level, k, piece) for level in _levels(latex) for k, piece in enumerate(level)]
    return [at(level, k) for level, k, piece in places if letter(piece) or piece.text in (NORM, "(")]


@lru_cache(maxsize=4096)
def _pairs(latex: str) -> list[tuple[str, str, str]]:
    """The sums and differences of just two things, neither of them a number."""
    found = []
    for level in (item for listed in _levels(latex) for item in split(listed, ",")):
        signs = [k for k, piece in enumerate(level) if piece.text in ("+", "-", *tex.RELATIONS)]
        if len(signs) == 1 and level[k := signs[0]].text in ("+", "-"):
            found.append((spell(level[:k]), level[k].text, spell(level[k + 1 :])))
    return [(a, sign, b) for a, sign, b in found if a and b and not a.isdigit() and not b.isdigit()]
