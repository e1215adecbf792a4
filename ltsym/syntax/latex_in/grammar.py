"""Pieces to statements, sets and events."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ltsym.syntax.latex_in import events, symbols, typed
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.atoms import (
    NAMED_EVENT,
    as_set,
    atom,
    head,
    letter,
    unexplained,
)
from ltsym.syntax.latex_in.expressions import END, Cursor
from ltsym.syntax.latex_in.pieces import DOUBTFUL, Piece, Pieces, split, walk
from ltsym.syntax.latex_in.readings import Choices
from ltsym.syntax.latex_in.tokens import Unreadable
from ltsym.terms.build import INTEGERS, REALS, all_of, any_of, le, lt, member
from ltsym.terms.definedness import is_infinite
from ltsym.terms.errors import SortError
from ltsym.terms.sorts import EVENT
from ltsym.terms.tree import Term, node

NUMBER_SETS = {"bbR": REALS, "bfR": REALS, "bbZ": INTEGERS, "bfZ": INTEGERS}


@dataclass
class Reader:
    """What stays the same throughout one reading of a formula."""

    choices: Choices = field(default_factory=Choices)
    numbers: frozenset[str] = frozenset()  # names known to be numbers, so that a bracket after one is a factor
    alone: bool = False  # a formula typed with no document around it
    # What formulas that are typed together show of a name: it is called, is computed with, or has an index above it.
    functions: frozenset[str] = frozenset()
    operands: frozenset[str] = frozenset()
    numbered: frozenset[str] = frozenset()
    depth: int = 0

    def expression(self, pieces: Sequence[Piece]) -> Term:
        if not self.alone and (extreme := self._extreme(pieces)):
            return extreme
        cursor = Cursor(self, symbols.with_words(pieces))
        term = cursor.sum()
        if cursor.next is not END:
            raise cursor.unexpected()
        return term

    def _extreme(self, pieces: Sequence[Piece]) -> Term | None:
        """1 ∨ n is the larger. Between two letters it may be logic, and beside a sum its reach is not clear."""
        signs = {piece.text for piece in pieces} & {"\\vee", "\\wedge"}
        if len(signs) != 1 or any(piece.text in ("+", "-", *tex.OPERATORS) for piece in pieces):
            return None
        parts = [self.expression(part) for part in split(pieces, signs)]
        return None if all(map(head, parts)) else node("max" if "\\vee" in signs else "min", *parts)

    def statement(self, pieces: Sequence[Piece]) -> Term:
        """Relations, in chains and lists."""
        pieces = [_connective(piece) for piece in pieces if piece.text not in ("&", "\\\\")]
        if len(parts := split(pieces, ["\\implies"])) == 2:
            return node("implies", *map(self.statement, parts))
        for signs, joined in ((["\\vee", "\\cup"], any_of), (["\\wedge", "\\cap", "\\quad", ";"], all_of)):
            parts = [part for part in split(pieces, signs) if part]
            if len(parts) > 1 and all(map(has_relation, parts)):
                return joined(map(self.statement, parts))
        if len(pieces) == 1 and pieces[0].text in ("(", "[", "\\{") and pieces[0].closing:
            return self.statement(pieces[0].inside)
        if self.alone and len(pieces) == 2 and pieces[0].text == "\\neg":
            return node("not", self.statement(pieces[1:]))
        claims, waiting = [], []
        for part in split(pieces, [","]):
            waiting.append(part)
            first = next((at for at, piece in enumerate(part) if piece.text in tex.RELATIONS), None)
            if first is None and has_relation(part) and len(waiting) == 1 and len(part) < len(pieces):  # in brackets
                claims.append(self.statement(waiting.pop()))
            elif first is not None:  # a, b > 0
                subjects = [*waiting[:-1], part[:first]]
                if len(subjects) > 1 and not all(len(s) < 4 and s and letter(s[0]) for s in subjects):
                    raise Unreadable("a comma stands between two formulas")
                if any(part[0] in piece.inside for s in subjects[:-1] for piece in s if piece.text == "_"):
                    subjects = subjects[-1:]  # X_i, i ≤ n
                claims += [self._chain((*subject, *part[first:])) for subject in subjects]
                waiting = []
        if any(waiting) or not claims:
            raise Unreadable("a relation is missing")
        return all_of(claims)

    def _chain(self, pieces: Pieces) -> Term:
        signs = [piece.text for piece in pieces if piece.text in tex.RELATIONS]
        sides = split(pieces, tex.RELATIONS)
        if signs == ["\\in"]:
            return self.membership(self.expression(sides[0]), sides[1])
        if self.alone and tex.LOEWNER.keys() & signs and {*tex.LOEWNER, "="}.issuperset(signs):
            terms = [self.expression(side) for side in sides]
            links = zip([tex.LOEWNER.get(sign, "eq") for sign in signs], terms, terms[1:], strict=False)
            return all_of(typed.form(op, *pair, sort=EVENT) for op, *pair in links)
        if unknown := [sign for sign in signs if sign not in tex.COMPARISONS]:
            raise Unreadable(f"{unknown[0]} is not a comparison of numbers")
        terms = [self.expression(side) for side in sides]
        return all_of(node(tex.COMPARISONS[sign], *pair) for sign, *pair in zip(signs, terms, terms[1:], strict=False))

    def membership(self, x: Term, pieces: Pieces) -> Term:
        """An interval with a closed end becomes a chain of comparisons."""
        if not self.alone and (joined := events.in_parts(self, x, pieces)):
            return joined
        if len(pieces) == 1 and pieces[0].text in "([" and len(ends := split(pieces[0].inside, ",;")) == 2:
            low, high = map(self.expression, ends)
            below, above = (le if sign in "[]" else lt for sign in (pieces[0].text, pieces[0].closing))
            if below is above is lt:
                return member(x, node("interval", low, high))
            return all_of(node(f.args[0], a, b) for f, a, b in ((below, low, x), (above, x, high)) if _finite(a, b))
        if len(pieces) == 1 and pieces[0].text == "\\{" and (values := self._listed(pieces[0].inside)):
            if self.alone:
                return member(x, node("listed", *values))
            return any_of(node("eq", x, value) for value in values)
        return member(x, self.set(pieces))

    def _listed(self, pieces: Pieces) -> list[Term]:
        """The members of {0, 1} or {±1}."""
        is_plain = self.alone and not any(piece.text in ("\\dots", ":", "\\mid", "|") for piece in pieces)
        if not is_plain and not all(
            piece.text in ("\\pm", "+", "-", ",") or piece.text[0].isdigit() for piece in pieces
        ):
            return []
        if pieces and pieces[0].text == "\\pm":
            return [-self.expression(pieces[1:]), self.expression(pieces[1:])]
        return [self.expression(part) for part in split(pieces, ",")]

    def set(self, pieces: Pieces) -> Term:
        only = pieces[0] if len(pieces) == 1 else END
        if letter(only) in NUMBER_SETS:
            return NUMBER_SETS[letter(only)]
        if only.text == "[" and only.closing and len(split(only.inside, ",")) == 1:
            return node("range", 1, self.expression(only.inside))
        if span := self.span(only.inside if only.text == "\\{" and only.closing else pieces):
            return span
        if not pieces:
            raise Unreadable("a set is missing")
        return as_set(self.argument(pieces) if letter(pieces[0]) else unexplained(pieces))

    def span(self, pieces: Pieces) -> Term | None:
        """The integers 1, 2, ..., n."""
        items = [item for item in split(pieces, [",", "\\dots"]) if item]
        if [piece.text for piece in pieces].count("\\dots") != 1 or len(items) < 2 or pieces[-1].text == "\\dots":
            return None
        *first, last = map(self.expression, items)
        counted = all(t.op == "num" and t.value == first[0].value + k for k, t in enumerate(first))
        return node("range", first[0], last) if counted or len(first) == 1 else None

    def argument(self, pieces: Sequence[Piece]) -> Term:
        """An argument of an unknown function, which need not be a number."""
        try:
            term = self.expression(pieces)
            return unexplained(pieces) if is_infinite(term) else term
        except (Unreadable, SortError):
            if self.alone or any(piece.is_stray or piece.text == DOUBTFUL for piece in walk(pieces)):
                raise
            return unexplained(pieces)

    def event(self, pieces: Sequence[Piece]) -> Term:
        try:
            return self.statement(pieces)
        except (Unreadable, SortError):
            if self.alone or any(piece.is_stray or piece.text == DOUBTFUL for piece in walk(pieces)):
                raise
        with suppress(Unreadable, SortError):
            if event := events.compound(self, tuple(pieces)):
                return event
            if pieces and letter(pieces[0]) and all(piece.text == "_" for piece in pieces[1:]):
                return atom(NAMED_EVENT, [self.expression(pieces)], EVENT)  # so that A_1 is one of the A_i
        return unexplained(pieces, EVENT)


def has_relation(pieces: Sequence[Piece]) -> bool:
    if len(pieces) == 1 and pieces[0].text in ("(", "[", "\\{") and pieces[0].closing:
        return has_relation(pieces[0].inside)
    if len(pieces) == 2 and pieces[0].text == "\\neg":
        return has_relation(pieces[1:])
    return any(piece.text in tex.RELATIONS for piece in pieces)


def _finite(*ends: Term) -> bool:
    return not any(map(is_infinite, ends))


def _connective(piece: Piece) -> Piece:
    sign = {"and": "\\wedge", "or": "\\vee"}.get(piece.words.strip())
    return Piece(sign) if sign else piece
