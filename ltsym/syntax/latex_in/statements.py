r"""A whole formula that is typed alone: a number, or a statement with `\forall` before or after it."""

import re
from collections.abc import Sequence

from ltsym.syntax.latex_in import operators
from ltsym.syntax.latex_in.grammar import Reader, has_relation
from ltsym.syntax.latex_in.pieces import Piece, Pieces, split
from ltsym.syntax.latex_in.tokens import Unreadable
from ltsym.terms.build import INTEGERS
from ltsym.terms.tree import Term, node

_FOR_ALL = re.compile(r"[\s,~]*for (all|every|each|any)?[\s~]*")
_GAPS = (",", "\\quad", ";", ".", ":")


def formula(reader: Reader, pieces: Sequence[Piece]) -> Term:
    pieces = _trimmed([Piece("\\forall") if _FOR_ALL.fullmatch(piece.words) else piece for piece in pieces])
    if len(pieces) == 2 and pieces[1].words.strip() == "integer":
        return node("in", reader.expression(pieces[:1]), INTEGERS)
    if pieces and pieces[0].text in ("\\forall", "\\exists"):
        marks = [[at for at, piece in enumerate(pieces) if piece.text in gaps] for gaps in (":", _GAPS[1:], ",")]
        end = next(iter(marks[0] or marks[1] or [at for at in marks[2] if has_relation(pieces[:at])] or marks[2]), 0)
        if not end:
            raise Unreadable(f"a colon must stand between {pieces[0].text} and its claim")
        return _quantified(reader, pieces[0].text[1:], pieces[1:end], formula(reader, pieces[end:]))
    claim, *heads = split(pieces, ["\\forall"])
    if not heads:
        return (
            reader.statement(claim)
            if has_relation(claim)
            else reader.expression([p for p in claim if p.text != "\\quad"])
        )
    claim = _trimmed(claim)
    if len([part for part in split(claim, _GAPS) if has_relation(part)]) > 1:
        raise Unreadable("it is not clear which statements \\forall belongs to; give each on its own")
    term = reader.statement(claim)
    for head in reversed(heads):
        term = _quantified(reader, "forall", head, term)
    return term


def _trimmed(pieces: Sequence[Piece]) -> Pieces:
    kept = [at for at, piece in enumerate(pieces) if piece.text not in _GAPS]
    return tuple(pieces[kept[0] : kept[-1] + 1]) if kept else ()


def _quantified(reader: Reader, op: str, head: Sequence[Piece], claim: Term) -> Term:
    for x, domain in reversed(operators.quantified(reader, _trimmed(head))):
        claim = node(op, x, domain, claim)
    return claim
