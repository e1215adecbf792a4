"""What follows an integral sign and its limits: a body, then a differential.

Between two limits it is the kernel's integral. In a document any other stands as a sum over a range named `INTEGRAL`.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ltsym.letters import MEASURE_LETTERS, SUBSCRIPT_LETTERS, VARIABLE_LETTERS
from ltsym.syntax.latex_in.atoms import INTEGRAL, SET, atom, head, letter, pattern, stems, subscripts
from ltsym.syntax.latex_in.pieces import Piece, Pieces, spell, split
from ltsym.syntax.latex_in.tokens import Unreadable
from ltsym.terms.definedness import is_infinite
from ltsym.terms.errors import SortError
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, node, subterms, var

if TYPE_CHECKING:
    from ltsym.syntax.latex_in.expressions import Cursor


@dataclass(frozen=True)
class Differential:
    variable: str
    length: int  # in pieces
    measure: Pieces = ()


def read(cursor: Cursor, lower: Pieces, upper: Pieces) -> Term | None:
    reader, depth = cursor.reader, 0
    rest = _with_differential_last(own := cursor.pieces[cursor.at :])
    for count, piece in enumerate(rest):
        found = _differential(rest[count:])
        depth += (piece.text == "\\int") - (bool(found) or _is_d(rest[count:]))
        if depth < 0:
            break
    if depth >= 0 or not found:
        return None
    x, end = var(found.variable), count + found.length
    lower, upper = (_without_name(limit, found.variable) for limit in (lower, upper))
    length = end - len(rest) + len(own)
    if lower and upper and not found.measure:
        cursor.at += length
        domain = node("interval", *map(reader.expression, (lower, upper)))
        return node("integral", x, domain, reader.expression(rest[:count] or (Piece("1"),)))
    may_run_backwards = upper and spell(upper).lstrip("+") != "\\infty" and spell(lower) != "-\\infty"
    if reader.alone or may_run_backwards or _is_d(rest[end:]) or [piece.text for piece in rest[end : end + 1]] == ["^"]:
        return None
    with suppress(Unreadable, SortError):
        if x.name in stems(body := reader.expression(rest[:count])):
            cursor.at += length
            return node("sum", x, _range(lower, upper, found), body)
    return None


def _without_name(limit: Pieces, variable: str) -> Pieces:
    """The 0 of t = 0."""
    return limit[2:] if len(limit) > 2 and (letter(limit[0]), limit[1].text) == (variable, "=") else limit


def _with_differential_last(pieces: Sequence[Piece]) -> Pieces:
    """(1/x) dx for dx/x."""
    if not pieces or pieces[0].text != "\\frac" or not _is_d((top := pieces[0].inside)[-2:]):
        return tuple(pieces)
    if _is_d(pieces[0].parts[1]):  # a derivative
        return tuple(pieces)
    return replace(pieces[0], parts=(top[:-2] or (Piece("1"),), pieces[0].parts[1])), *top[-2:], *pieces[1:]


def between_limits(cursor: Cursor, primitive: Term, gap: int = 0) -> Term | None:
    """F(b) − F(a), if limits stand `gap` pieces ahead: [F]_a^b. Its variable is named, or is its one usual one."""
    scripts = {piece.text: piece for piece in (cursor.ahead(gap), cursor.ahead(gap + 1))}
    if cursor.reader.alone or scripts.keys() != {"_", "^"}:
        return None
    (*named, low), (*_, high) = (split(scripts[mark].inside, "=") for mark in "_^")
    with suppress(Unreadable, SortError):
        a, b = map(cursor.reader.expression, (low, high))
        usual = [x for x in primitive.free - a.free - b.free if x.name in VARIABLE_LETTERS]
        xs = list(map(cursor.reader.expression, named)) or usual
        is_entry = gap == 0 and (a.op == "var" and a.name in SUBSCRIPT_LETTERS or b.op == "num" and b.value == 2)
        is_indexed = any(x.free & set(xs) for t in subterms(primitive) if "_{" in head(t) for x in subscripts(t))
        if len(xs) == 1 and xs[0].op == "var" and not (is_entry or is_indexed or is_infinite(a) or is_infinite(b)):
            cursor.at += gap + 2
            return substitute(primitive, {xs[0]: b}) - substitute(primitive, {xs[0]: a})
    return None


def _range(lower: Pieces, upper: Pieces, found: Differential) -> Term:
    """With no set and no measure, the variable says which space is meant."""
    (below, first), (above, second), (measure, third) = map(pattern, (lower, upper, found.measure))
    space = "" if lower or measure else f" {found.variable}"
    name = f"{INTEGRAL}_{{{below}}}" + (f"^{{{above}}}" if above else "")
    return atom(f"{name}[d{measure}{space}]", [*first, *second, *third], SET)


def _is_d(pieces: Sequence[Piece]) -> bool:
    return len(pieces) > 1 and pieces[0].text == "d" and bool(letter(pieces[1]))


def _differential(pieces: Sequence[Piece]) -> Differential | None:
    """dx, dP(x) or P(dx). The dW_t and dB(t) of a process are none."""
    has_d = _is_d(pieces)
    padded = [*pieces[int(has_d) :], Piece(""), Piece("")]
    first, rest = padded[0], padded[1:]
    if has_d and rest[0].text not in ("(", "_"):
        is_primed = rest[0].text == "'"
        return Differential(letter(first) + "'", 3) if is_primed else Differential(letter(first), 2)
    measure = (first, rest[0]) if rest[0].text == "_" else (first,)
    bracket = rest[len(measure) - 1]
    if letter(first) not in MEASURE_LETTERS or (bracket.text, bracket.closing) != ("(", ")"):
        return None
    *before, last = bracket.inside or (Piece(""),)
    is_point = [piece.text for piece in before] == ([] if has_d else ["d"]) and bool(letter(last))
    return Differential(letter(last), has_d + len(measure) + 1, measure) if is_point else None
