"""A derivative in a document, as an atom of its variable's indices, a point and a function. It is worked out later."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.atoms import DERIVATIVE, arguments, atom, head, kind, letter, stems, unexplained
from ltsym.syntax.latex_in.pieces import Piece, Pieces, spell, split
from ltsym.syntax.latex_in.readings import REACH
from ltsym.syntax.latex_in.tokens import Unreadable
from ltsym.terms.build import add, mul
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, node, var

if TYPE_CHECKING:
    from ltsym.syntax.latex_in.expressions import Cursor

_SIGNS = ("d", "\\partial", "\\delta", "\\Delta")


def is_one(top: Pieces, bottom: Pieces, may_be_d: bool) -> bool:
    """Of a fraction. A letter d that is known to be a number starts none, unless it is all that stands above."""
    is_alike = len(bottom) > 1 and bool(top) and top[0].text == bottom[0].text and bool(letter(bottom[1]))
    return is_alike and top[0].text in _SIGNS[not (may_be_d or len(top) == 1 and len(bottom) == 2) :]


def read(cursor: Cursor, fraction: Piece) -> Term:
    """After its fraction."""
    (sign, *top), (_, *bottom) = fraction.parts
    if sign.text == "\\Delta":  # a quotient of differences, in which no Δ cancels
        return unexplained([fraction, *([] if top else [cursor.pop() for _ in cursor.pieces[cursor.at :]])])
    is_second = bool(top) and top[0].text == "^" and spell(top[0].inside) == "2"
    variables = split(bottom, [sign.text])
    if is_second and len(variables) == 1 and bottom[-1] == top[0]:
        variables = [tuple(bottom[:-1])] * 2
    if len(variables) != 1 + is_second or not all(variables) or not is_second and top[:1] and top[0].text == "^":
        raise Unreadable("the order of its derivative is not understood")
    if top[is_second:] and _is_point(cursor.next):  # df/dx (a)
        return unexplained([fraction, cursor.pop()])
    points = [cursor.reader.expression(pieces) for pieces in variables]
    term = cursor.reader.expression(top[is_second:]) if top[is_second:] else _operand(cursor, stems(*points))
    for point in points:
        symbol = point.base if point.op == "pow" and not point.exponent.free else point  # as σ² is a variable
        if not head(symbol)[:1].isalpha():
            raise Unreadable("the variable of its derivative is not understood")
        x = var(DERIVATIVE + kind(symbol))
        args = [*arguments(symbol), point, node("lambda", x, substitute(term, {point: x}))]
        term = atom(f"{DERIVATIVE}({head(symbol)}{'' if symbol is point else ' raised'})", args)
    return term


def _is_point(piece: Piece) -> bool:
    is_bracket = (piece.text, piece.closing) == ("(", ")")
    return is_bracket and not any(held.text in tex.INFIX - {","} for held in piece.inside)


def _operand(cursor: Cursor, letters: set[str]) -> Term:
    """A bracket, or the rest of the product. Either may be meant to run on."""
    start = cursor.at
    is_negated = cursor.take("-")
    if cursor.next.text in ("(", "[") and not is_negated:
        bracket = cursor.factor()
        if not cursor.at_factor() and cursor.next.text not in ("\\cdot", "/"):
            return bracket
        if cursor.unusual(REACH, start):
            return bracket
        cursor.at = start
    terms = [-mul(cursor.product()) if is_negated else mul(cursor.product())]
    if cursor.next.text in ("+", "-") and not any(_has_one(piece) for piece in cursor.pieces[cursor.at :]):
        end = cursor.at
        if letters & stems(rest := cursor.sum()) and cursor.reader.choices.unusual(REACH, spell(cursor.pieces[start:])):
            return add([*terms, rest])
        cursor.at = end
    return terms[0]


def _has_one(piece: Piece) -> bool:
    return piece.text == "\\frac" and is_one(piece.parts[0], piece.parts[1], may_be_d=True)
