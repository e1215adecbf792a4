"""An event of a document that is made of named ones: A ∩ B, the complement of A, a union over an index."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ltsym.syntax.latex_in import operators
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.pieces import Pieces, spell, split
from ltsym.terms.build import all_of, any_of
from ltsym.terms.tree import Term, node

if TYPE_CHECKING:
    from ltsym.syntax.latex_in.grammar import Reader

_BIG = {"\\bigcup": "exists", "\\cup": "exists", "\\bigcap": "forall", "\\cap": "forall"}
_COMPLEMENTS = ("c", "C", "\\complement")


def compound(reader: Reader, pieces: Pieces) -> Term | None:
    """None if it is of one piece, or if it is not plain how its parts are grouped."""
    texts = [piece.text for piece in pieces]
    if not texts:
        return None
    if texts[0] in ("\\exists", "\\forall"):
        return _quantified(reader, pieces)
    if not tex.RELATIONS.isdisjoint(texts):
        return None
    joining = {"\\cup", "\\cap", "\\setminus"}.intersection(texts[1:])
    if texts[0] in _BIG and texts[1:2] == ["_"] and not joining:
        upper = pieces[2].inside if texts[2:3] == ["^"] else ()
        head = operators.bound_by(reader, _BIG[texts[0]], texts[0], pieces[1].inside, upper)
        return _bound(_BIG[texts[0]], head, reader.event(pieces[3 if upper else 2 :]))
    if len(joining) == 1 and texts[0] not in _BIG:
        parts = split(pieces, joining)
        return _joined(joining.pop(), *map(reader.event, parts))
    if len(pieces) == 1 and texts[0] in ("(", "[") and pieces[0].closing:
        return compound(reader, pieces[0].inside)
    marks = [at for at, piece in enumerate(pieces) if piece.text == "^" and spell(piece.inside) in _COMPLEMENTS]
    if not joining and marks in ([1], [2]) and all(text in ("_", "^", "(") for text in texts[1:]):
        return node("not", reader.event((*pieces[: marks[0]], *pieces[marks[0] + 1 :])))
    return None


def in_parts(reader: Reader, x: Term, pieces: Pieces) -> Term | None:
    """That x lies in a union, an intersection or a difference."""
    joining = {"\\cup", "\\cap", "\\setminus"}.intersection(piece.text for piece in pieces)
    parts = split(pieces, joining)
    if len(joining) != 1 or x.op != "var" or any(not part or part[0].text in ("_", "\\dots") for part in parts):
        return None
    return _joined(joining.pop(), *[reader.membership(x, part) for part in parts])


def _joined(sign: str, first: Term, *rest: Term) -> Term:
    if sign == "\\setminus":
        return all_of([first, *[node("not", part) for part in rest]])
    return any_of([first, *rest]) if sign == "\\cup" else all_of([first, *rest])


def _quantified(reader: Reader, pieces: Pieces) -> Term | None:
    """As in "∃h ∈ H: ...", with a colon or a comma."""
    texts = [piece.text for piece in pieces]
    end = next((texts.index(mark) for mark in (":", ",") if mark in texts), 0)
    if not end:
        return None
    op = texts[0].removeprefix("\\")
    return _bound(op, operators.bound_by(reader, op, texts[0], pieces[1:end], ()), reader.event(pieces[end + 1 :]))


def _bound(op: str, head: operators.Head, event: Term) -> Term:
    for x, domain in reversed(head):
        event = node(op, x, domain, event)
    return event
