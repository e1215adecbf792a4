"""Pieces to a number: sums, products and the functions that everyone knows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from ltsym.syntax.latex_in import derivatives, integrals, operators, symbols, typed
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.atoms import (
    EXPECTATION,
    INNER,
    NORM,
    TRANSPOSE,
    atom,
    letter,
    pattern,
    unexplained,
)
from ltsym.syntax.latex_in.ellipses import with_ellipsis
from ltsym.syntax.latex_in.numerals import doubt_about
from ltsym.syntax.latex_in.pieces import BLOCK, DOUBTFUL, TEXT, Piece, Pieces, spell, split, walk
from ltsym.syntax.latex_in.readings import POWER, REACH, STRAINED
from ltsym.syntax.latex_in.tokens import Unreadable
from ltsym.terms.build import INFINITY, ONE, ZERO, add, mul
from ltsym.terms.clock import tick
from ltsym.terms.tree import Term, node, num

if TYPE_CHECKING:
    from ltsym.syntax.latex_in.grammar import Reader

MAX_DEPTH = 60
END = Piece("")
_ELSE = re.compile(r"otherwise|\belse\b|\bo\.?[w/]\b")
_NULL = ("\\mathbf{0}", "\\vec{0}")
_FENCES = {"\\lvert": "abs", "\\lfloor": "floor", "\\lceil": "ceiling"}


class Cursor:
    """A place in a row of pieces."""

    def __init__(self, reader: Reader, pieces: Sequence[Piece]) -> None:
        self.reader, self.pieces, self.at = reader, pieces, 0
        self._products: dict[int, tuple[list[Term], int]] = {}  # big operators look ahead

    @property
    def next(self) -> Piece:
        return self.ahead(0)

    def ahead(self, count: int) -> Piece:
        return self.pieces[self.at + count] if self.at + count < len(self.pieces) else END

    def pop(self) -> Piece:
        self.at += 1
        return self.ahead(-1)

    def take(self, *texts: str) -> Piece | None:
        return self.pop() if self.next.text in texts else None

    def script(self, mark: str) -> Pieces:
        return found.inside if (found := self.take(mark)) else ()

    def unusual(self, kind: str, start: int, beyond: int = 1) -> bool:
        return self.reader.choices.unusual(kind, spell(self.pieces[start : self.at + beyond]))

    def unexpected(self) -> Unreadable:
        piece = self.next
        if piece is END:
            return Unreadable(f"something is missing after {spell(self.pieces[-3:])}" if self.pieces else "it is empty")
        if piece.is_stray or piece.text in ("{", "}", *tex.BARS):
            return Unreadable(f"{piece.text} has no clear partner")
        if piece.text == TEXT:
            return Unreadable(f"it holds the words {piece.words.strip()!r}")
        if piece.text == DOUBTFUL:
            return Unreadable(doubt_about(piece.words))
        if piece.text == BLOCK:
            return Unreadable(f"it holds the environment {piece.words}")
        return Unreadable(f"{piece.text} is not understood here")

    def at_factor(self) -> bool:
        text = self.next.text
        return bool(text) and text not in tex.INFIX and text not in tex.RELATIONS and text not in tex.BARS

    def sum(self) -> Term:
        terms = [self.summand()]
        while self.next.text in ("+", "-"):
            if (self.next.text, self.ahead(1).text, self.ahead(2).text) == ("+", "\\dots", "+"):
                self.at += 2
                *terms, last = (
                    typed.with_entries([*terms, self.summand()]) if self.reader.alone else [*terms, self.summand()]
                )
                terms = with_ellipsis("sum", terms, last)
            else:
                terms.append(self.summand())
        return add(terms)

    def summand(self) -> Term:
        minus = False
        while sign := self.take("+", "-"):
            minus ^= sign.text == "-"
        return -mul(self.product()) if minus else mul(self.product())

    def product(self) -> list[Term]:
        start = self.at
        if start not in self._products:
            self._products[start] = self._product(), self.at
        factors, self.at = self._products[start]
        return list(factors)

    def _product(self) -> list[Term]:
        factors = [self.factor()]
        while True:
            start = self.at
            if self.take("/"):
                below = [self._signed_factor()]
                is_strained = not self.reader.alone and mul(factors).free and letter(self.next)
                if self.at_factor() and not self.unusual(STRAINED if is_strained else REACH, start):
                    while self.at_factor():
                        below.append(self.factor())
                factors = [mul(factors) / mul(below)]
            elif not self.reader.alone and self._takes_dots():
                factors = with_ellipsis("prod", factors, self.factor())
            elif self.take("\\cdot", "*"):
                factors.append(self._signed_factor())
            elif self.at_factor():
                if factors[-1].op == "num" and self.next.text == "\\frac" and _is_mixed_number(self.next):
                    if self.reader.alone:
                        written = spell(self.pieces[start - 1 : start + 1])
                        raise Unreadable(f"{written} can be read in two ways, as a mixed number or as a product")
                    if self.unusual(REACH, start - 1):
                        factors[-1] += self.factor()
                        continue
                factors.append(self.factor())
                if factors[-1].op == "factorial" and factors[-2].op == "num" and self.unusual(STRAINED, start - 1, 0):
                    factors[-2:] = [node("factorial", factors[-2] * factors[-1].args[0])]  # 2m! for (2m)!
            elif self.next.text in ("|", "\\rvert") and (difference := integrals.between_limits(self, mul(factors), 1)):
                return [difference]
            else:
                return factors

    def _takes_dots(self) -> bool:
        """Between two factors."""
        start = self.at
        self.take("\\cdot")
        if self.take("\\dots") and (self.take("\\cdot") or self.at_factor()):
            return True
        self.at = start
        return False

    def _signed_factor(self) -> Term:
        return -self.factor() if self.take("-") else self.factor()

    def factor(self) -> Term:
        tick()
        self.reader.depth += 1
        try:
            if self.reader.depth > MAX_DEPTH:
                raise Unreadable(f"it is nested more than {MAX_DEPTH} deep")
            return self._with_suffixes(self.at, self._primary())
        finally:
            self.reader.depth -= 1

    def _with_suffixes(self, start: int, term: Term) -> Term:
        while suffix := self.take("^", "_", "!", "'"):
            texts = [piece.text for piece in suffix.inside] if suffix.parts else []
            if suffix.text == "!" and self.next.text != "!":
                term = node("factorial", term)
            elif suffix.text in "!'":
                raise Unreadable(f"{spell(self.pieces[start : self.at + 1])} has no single meaning")
            elif (suffix.text, texts) == ("_", ["+"]) or (suffix.text, texts) == ("^", ["+"]):
                term = node("max", term, 0)
            elif term is ZERO and not self.reader.alone and (suffix.text == "_" or texts in (["\\top"], ["T"])):
                continue  # a vector of zeros, with its length
            elif suffix.text == "^" and (texts == ["\\top"] or texts == ["T"] and self._transposes(start)):
                term = atom(TRANSPOSE, [term])
            elif suffix.text == "^" and (not symbols.is_label(suffix.inside) or self.reader.alone and texts == ["("]):
                term = term ** self.reader.expression(suffix.inside)
            else:
                term = unexplained(self.pieces[start : self.at])
        return term

    def _transposes(self, start: int) -> bool:
        """Whether (...)^T is a transpose. In (1 - η)^T it is a power."""
        own = self.pieces[start]
        summands = split(own.inside, ("+", "-")) if own.closing else [(own,)]
        has_number = any(_is_a_number(summand) for summand in summands if summand)
        return not self.reader.alone and not has_number and self.at_factor()

    def _primary(self) -> Term:
        piece, read = self.next, self.reader.expression
        text = piece.text
        if term := operators.read(self):
            return term
        if (
            self.reader.alone
            and piece.words in tex.TRACES
            and self.ahead(1).text not in ("", "_", "^", *tex.INFIX)
            and piece.words not in self.reader.numbers | self.reader.functions
        ):
            self.pop()
            return self._function("trace")
        is_partial = text == "\\partial" and self.ahead(1).text == "_" and not self.reader.alone
        if letter(piece) or text == "\\nabla" or is_partial:
            return symbols.read(self)
        if not self.at_factor() or piece.is_stray:
            raise self.unexpected()
        self.pop()
        if text.isascii() and text[-1].isdigit():
            return num(Fraction(text), text if "." in text else "")
        if piece.closing:
            return self._bracketed(piece)
        match text, piece.parts:
            case "\\frac", (top, bottom):
                if not self.reader.alone and derivatives.is_one(top, bottom, "d" not in self.reader.numbers):
                    return derivatives.read(self, piece)
                return read(top) / read(bottom)
            case "\\binom", (top, bottom):
                if not self.reader.alone and len(split(bottom, ",")) > 1:  # a multinomial coefficient
                    return unexplained([piece])
                return node("binomial", read(top), read(bottom))
            case "\\sqrt", (inside,):
                return node("sqrt", read(inside))
            case "\\sqrt", (inside, degree):
                return read(inside) ** (1 / read(degree))
            case "\\infty", _:
                return INFINITY
        if text in tex.FUNCTIONS:
            return self._function(text[1:])
        if text == BLOCK and piece.words.lstrip("d").startswith("cases"):
            return self._cases(piece.inside)
        if text in tex.FONTS | tex.ACCENTS:
            return ZERO if spell([piece]) in _NULL else unexplained([piece])
        self.at -= 1
        raise self.unexpected()

    def _bracketed(self, piece: Piece) -> Term:
        reader, parts = self.reader, split(piece.inside, ",")
        if reader.alone and piece.text in ("\\lVert", "\\langle") and (weighted := typed.weighted(self, piece)):
            return weighted
        if piece.text == "\\lVert":
            label, letters = pattern(self.script("_"))
            is_marked = self.next.text == "^" and symbols.is_label(self.next.inside)  # as a dual norm is
            power = self.script("^") if not label and not is_marked else ()
            label, letters = (label, letters) if label else pattern(self.script("_"))
            norm = atom(f"{NORM}_{{{label}}}" if label else NORM, [*letters, reader.argument(piece.inside)])
            return norm ** reader.expression(power) if power else norm
        if piece.text == "\\langle" and len(parts) == 2:
            label, letters = pattern(self.script("_"))
            return atom(f"{INNER}_{{{label}}}" if label else INNER, [*letters, *map(reader.argument, parts)])
        if piece.text == "\\langle" and len(parts) == 1 and not reader.alone:  # a mean, or a quadratic variation
            start, law = self.at - 1, self.script("_")
            if law[-1:] and law[-1].closing == ")":  # a density, as in ⟨f⟩_{p(x)}
                label, letters = pattern(law)
                return atom(f"{EXPECTATION}_{{{label}}}", [*letters, reader.expression(piece.inside)])
            return unexplained(self.pieces[start : self.at])
        if piece.text == "\\lvert":
            return node("abs", reader.argument(piece.inside))
        if piece.text + piece.closing == "[]" and not reader.alone and operators.holds_a_relation(piece):
            return node("indicator", reader.event(piece.inside))
        if piece.text == "\\langle" or tex.BRACKETS[piece.text] != piece.closing or len(parts) > 1:
            raise Unreadable(f"{spell([piece])} is not a number")
        term = reader.expression(piece.inside)
        if piece.text in "([" and (difference := integrals.between_limits(self, term)):
            return difference
        if self.next.text == "(" and self.next.closing and term.free and self._is_applied(piece):
            self.at += 1
            return unexplained(self.pieces[self.at - 2 : self.at])
        return node(_FENCES[piece.text], term) if piece.text in _FENCES else term

    def _is_applied(self, bracket: Piece) -> bool:
        """Whether this is (f + g)(x), not a product."""
        inside = self.next.inside
        is_point = len(inside) == 1 and bool(letter(inside[0])) or len(split(inside, ",")) > 1
        return not self.reader.alone and bracket.text == "(" and is_point

    def _function(self, name: str) -> Term:
        start, name = self.at - 1, "log" if name == "ln" else name
        base, power = self.script("_"), self.script("^")
        base = base or self.script("_")
        if self.next.text in ("(", "[", "\\{") and self.next.closing:
            inside = self.reader.expression(self.pop().inside)
            if self.next.text == "^" and self.unusual(POWER, start):
                inside = inside ** self.reader.expression(self.script("^"))
        else:
            inside = self._bare_argument(start)
        if base and name != "log" or power[:1] == (Piece("-"),) or power[:1] and power[0].closing:
            raise Unreadable(f"{spell(self.pieces[start : self.at])} has no single meaning")
        if name == "lg":
            if self.reader.alone:
                raise Unreadable(
                    "\\lg is to base 2 for some authors and to base 10 for others; write \\log_2 or \\log_{10}"
                )
            value = node("logb", inside, 10 if self.reader.choices.unusual(REACH, "\\lg") else 2)
        elif name == "log" and base:
            value = node("logb", inside, self.reader.expression(base))
        else:
            op = tex.KNOWN_FUNCTIONS.get(f"\\{name}")
            value = node(op, inside) if op else atom(f"{name}(#)", [inside])
        return value ** self.reader.expression(power) if power else value

    def _bare_argument(self, start: int) -> Term:
        """Usually one factor, but all of 2n and en."""
        factors = [self._signed_factor()]
        while self.at_factor() and self.next.text not in tex.OPERATORS and not operators.is_average(self):
            usual = len(factors) == 1 and factors[0].op in ("num", "e") and bool(letter(self.next))
            if usual == self.unusual(STRAINED if usual else REACH, start):
                return mul(factors)
            factors.append(self.factor())
        is_divided = self.next.text == "/" and self.ahead(1).text not in tex.OPERATORS
        if is_divided and (factors == [ONE] or self.unusual(REACH, start, 2)):  # no one writes log 1 for 0
            self.pop()
            return mul(factors) / self._bare_argument(start)
        return mul(factors)

    def _cases(self, pieces: Pieces) -> Term:
        rows = [split([p for p in row if p.text not in ",."], "&") for row in split(pieces, ["\\\\"]) if row]
        if not rows or any(len(row) != 2 for row in rows):
            raise Unreadable("each of its cases needs a value and a condition")
        if any(_ELSE.search(p.words) for p in rows[-1][1]):
            term = self.reader.expression(rows.pop()[0])
        elif self.reader.alone:
            raise Unreadable("its cases do not end with 'otherwise'")
        else:
            tests = [piece for _, test in rows for piece in (Piece(","), *test) if piece.words.strip() != "if"]
            term = unexplained([Piece(TEXT, words="no case of "), *tests[1:]])
        for value, test in reversed(rows):
            condition = self.reader.statement([piece for piece in test if piece.words.strip() != "if"])
            term = node("ite", condition, self.reader.expression(value), term)
        return term


def _is_a_number(pieces: Pieces) -> bool:
    """Or a fraction of which one is a part. The 1 of x_1 or of 1_n is none."""
    plain = [piece for piece in pieces if piece.text not in "_^"]
    has_digit = any(piece.text[0].isdigit() for piece in walk(plain))
    return has_digit and (len(pieces) == 1 or not any(map(letter, plain)) and pieces[1].text != "_")


def _is_mixed_number(fraction: Piece) -> bool:
    return all(len(part) == 1 and part[0].text.isdigit() for part in fraction.parts)
