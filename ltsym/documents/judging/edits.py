"""The small edits that undo a slip of the pen: a constant, a sign, an exponent, a factor, a symbol, an index."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction
from itertools import accumulate, combinations

from ltsym.documents.judging.rewriting import unsigned
from ltsym.documents.judging.showing import shown
from ltsym.documents.prose.islands import is_symbol
from ltsym.syntax.latex_in.atoms import (
    AVERAGES,
    DERIVATIVE,
    EXPECTATION,
    GRADIENT,
    INNER,
    NORM,
    TRANSPOSE,
    arguments,
    head,
    is_unexplained,
    kind,
)
from ltsym.syntax.layout import factors
from ltsym.terms.build import ONE, ZERO, E, absolute, add, mul, sqrt
from ltsym.terms.sorts import BINDERS, NUMBER
from ltsym.terms.tree import Term, lift, subterms

MAX_EDITS, MAX_PLACES, MAX_SYMBOLS = 2_000, 100, 8
COPIED = 6  # a part of this size that stands on both sides was copied, and has no slip inside
_OPPOSITE = {"sum": "prod", "prod": "sum", "sup": "inf", "inf": "sup", "min": "max", "max": "min"}
_OPPOSITE |= {"floor": "ceiling", "ceiling": "floor"}
Path = tuple[int, ...]


class Slip(Enum):
    CONSTANT, SIGN, EXPONENT, FACTOR, SYMBOL, INDEX, LAW = range(7)


Variants = Iterator[tuple[Term, Slip]]  # what a part may have been meant to be


@dataclass(frozen=True)
class Edit:
    old: Term
    new: Term
    step: Term  # as it stands
    path: Path  # to `old`
    slip: Slip  # that it undoes
    again: tuple[Path, ...] = ()  # where the same slip was made once more

    @property
    def result(self) -> Term:
        result = self.step
        for path in (self.path, *self.again):
            result = _replaced(result, path, self.new)
        return result

    @property
    def plainness(self) -> tuple[int, Fraction]:
        """Less for an edit that leaves fewer parts, or smaller numbers."""
        is_number = self.old.op == self.new.op == "num"
        return self.result.size, self.new.value - self.old.value if is_number else Fraction(0)

    @property
    def is_a_copy(self) -> bool:
        """Whether it restores a power that both sides have elsewhere."""
        return (
            self.new.op == "pow" and self.new.base is self.old and all(self.new in subterms(s) for s in self.step.args)
        )

    @property
    def side(self) -> int:
        return self.path[0]

    @property
    def holders(self) -> list[Term]:
        """The side, and each part of it that holds the next, down to the one that holds `old`."""
        return _holders(self.step, self.path)

    def advice(self) -> str:
        """A part is quoted with as much around it as tells it from the others on its side."""
        path, side = self.path, self.step.args[self.side]
        while len(path) > 1 and (not (old := _at(self.step, path)).args or _count(old, side) > 1 + len(self.again)):
            path = path[:-1]
        if len(path) > 1 and _at(self.step, path[:-1]).op == "add" and self.new.op == "neg" and self.slip is Slip.SIGN:
            return f"write {shown(self.new)} for +{shown(self.old)} on the {_SIDES[self.side]}"
        where = f"on the {_SIDES[self.side]}" + (", and likewise in the next such term" if self.again else "")
        return f"write {shown(_at(self.result, path))} for {shown(_at(self.step, path))} {where}"


_SIDES = ("left", "right")


def _at(term: Term, path: Path) -> Term:
    return _at(term.args[path[0]], path[1:]) if path else term


def _count(part: Term, term: Term) -> int:
    return 1 if term is part else sum(_count(part, arg) for arg in term.args)


def _replaced(term: Term, path: Path, new: Term) -> Term:
    if not path:
        return new
    args = list(term.args)
    args[path[0]] = _replaced(args[path[0]], path[1:], new)
    return Term(term.op, tuple(args), term.data)


def is_unknown_function(term: Term) -> bool:
    return term.op == "apply" and kind(term) not in (*AVERAGES, NORM, INNER, TRANSPOSE, DERIVATIVE)


def edits(step: Term) -> Iterator[Edit]:
    """Characters retyped before factors lost; the right side before the left, and small parts before large."""
    parts = list(subterms(step))
    bound = {t.variable for t in parts if t.op in BINDERS}
    named = [t for t in parts if t.sort == NUMBER and (is_symbol(t) or is_unknown_function(t))]
    alphabet = _Alphabet(
        list(dict.fromkeys([*[t for t in parts if t.op == "num" and t.value], *map(lift, (1, 2, 4))])),
        sorted(named, key=lambda t: not bound.isdisjoint(t.free))[: 2 * MAX_SYMBOLS],
        [t for t in parts if _is_one_off(t)],
    )

    def at(side: int, variants: Callable[[Term, list[Term]], Variants]) -> Iterator[Edit]:
        places = _places(step.args[side], (side,), set(subterms(step.args[1 - side])))
        for old, path in sorted(places, key=lambda place: place[0].size)[:MAX_PLACES]:
            holders = _holders(step, path)
            inner = {t.variable for t in holders if t.op in BINDERS}
            for new, slip in variants(old, holders):
                if new is not old and (new.free - old.free) & bound <= inner:
                    yield Edit(old, new, step, path, slip)

    for side in (1, 0):
        yield from at(side, _by_a_false_law)
        yield from at(side, _by_a_lost_plus) if side and step.op != "eq" else ()  # pq = p + q is a common equation
        yield from (retyped := list(at(side, alphabet.retyped)))
        yield from _repeated(retyped)
        yield from at(side, alphabet.lettered)
    for side in (1, 0):
        yield from at(side, alphabet.scaled)
        yield from at(side, alphabet.respelt)


def _holders(step: Term, path: Path) -> list[Term]:
    return list(accumulate(path[:-1], lambda term, k: term.args[k], initial=step))[1:]


def _places(term: Term, path: Path, other: set[Term]) -> Iterator[tuple[Term, Path]]:
    if term.sort == NUMBER:
        yield term, path
    if term.size >= COPIED and term in other or is_unexplained(term):
        return
    is_operator = term.op in BINDERS or kind(term) in (*AVERAGES, DERIVATIVE)
    for k in range(len(term.args) - 1 if is_operator else int(term.op == "apply"), len(term.args) if term.args else 0):
        yield from _places(term.args[k], (*path, k), other)


def _repeated(single: list[Edit]) -> Iterator[Edit]:
    """The same slip in two or three terms of a side."""
    alike = defaultdict(list)
    for edit in single:
        if edit.old.args and edit.slip is not Slip.SIGN:
            alike[edit.old, edit.new, edit.side].append(edit)
    for found in alike.values():
        for first, *others in [*combinations(found[:4], 2), *combinations(found[:4], 3)]:
            yield replace(first, again=tuple(other.path for other in others))


def _is_one_off(term: Term) -> bool:
    return term.op == "add" and term.args[1:] in ((ONE,), (-ONE,)) and is_symbol(term.args[0])


def _is_denominator(term: Term, holders: list[Term]) -> bool:
    return bool(holders) and holders[-1].op == "div" and holders[-1].denominator is term


def _is_index(holders: list[Term]) -> bool:
    """Whether the part stands in a subscript, or in a superscript that counts rounds."""
    return any(is_unknown_function(t) and "(#" not in head(t).replace("^{({#", "") for t in holders)


def _labels(call: Term) -> tuple[Term, ...]:
    """The t of f_t(x), and of its gradient."""
    is_gradient = head(call).startswith(GRADIENT)
    return arguments(call)[is_gradient:-1] if is_unknown_function(call) and "}(#)" in head(call) else ()


@dataclass(frozen=True)
class _Alphabet:
    """What else the step is written with."""

    numbers: list[Term]
    symbols: list[Term]
    shifted: list[Term]  # such as n − 1

    def retyped(self, term: Term, holders: list[Term]) -> Variants:
        """One sign or digit is wrong, missing or too many."""
        parent = holders[-1].op if holders else ""
        if _is_index(holders) or parent == "apply" and term in _labels(holders[-1]):
            if parent == "apply" and term.free:
                yield from ((new, Slip.INDEX) for new in _shifted(term))
            return
        is_exponent = parent == "pow" and holders[-1].exponent is term
        if term.op == "num":
            near = [2 * term.value, term.value / 2, term.value**2, term.value + 1, term.value - 1]
            for number in dict.fromkeys([*map(lift, near), *self.numbers]):
                is_better_dropped = number is ONE and (parent in ("mul", "pow") or _is_denominator(term, holders))
                if number.value > 0 and (number.value.denominator == 1 or term.data[1]) and not is_better_dropped:
                    yield number, Slip.EXPONENT if is_exponent else Slip.CONSTANT
            if not holders and term.value in (1, 2):
                yield ZERO, Slip.CONSTANT
            if not is_exponent and term.value in (2, 3):
                yield sqrt(term), Slip.CONSTANT
        if holders and unsigned(holders[-1]) is ONE and not is_exponent:
            pass  # its sign does not matter
        elif term.op == "neg":
            yield term.operand, Slip.SIGN
        elif parent not in ("mul", "neg", "div", "sum") and not (parent == "pow" and not is_exponent):
            yield _negated(term), Slip.SIGN
        if parent in ("sup", "inf"):
            yield absolute(term), Slip.SIGN
        if term.op in ("sqrt", "pow"):
            yield term.args[0], Slip.EXPONENT
        elif term.op not in ("num", "neg") and parent != "pow":
            yield from ((new, Slip.EXPONENT) for new in (term**2, sqrt(term)))
        if parent == "div" and _is_one_off(term):
            yield term.args[0], Slip.CONSTANT
        elif parent == "div":
            yield from ((new, Slip.CONSTANT) for new in self.shifted if new.args[0] is term)
        if term.op == "div":
            yield term.numerator, Slip.FACTOR if term.denominator.free else Slip.CONSTANT
        if term.op == "mul":
            parts = factors(term.args)
            for k, part in enumerate(parts):
                yield mul(parts[:k] + parts[k + 1 :]), Slip.FACTOR if part.free else Slip.CONSTANT
        if is_exponent and term.free:
            yield from ((new, Slip.EXPONENT) for new in _shifted(term))

    def scaled(self, term: Term, holders: list[Term]) -> Variants:
        """A factor is lost."""
        parent = holders[-1].op if holders else ""
        if term.op == "num" and parent not in ("add", "div") or parent in ("mul", "sum") or _is_index(holders):
            return
        is_linear = parent == "apply" and not is_unknown_function(holders[-1])  # the factor goes in front
        if term.op in ("neg", "e") or is_linear or parent == "div" and not _is_denominator(term, holders):
            return
        # In a sum or a mean, the 1 of 1 + log p often drops out.
        is_summed = any(t.op == "sum" or kind(t) in AVERAGES for t in holders)
        constants = [lift(2), lift(4), *([E] if parent == "log" and not is_summed else [])]
        for factor in (*constants, *self.symbols[:MAX_SYMBOLS]):
            slip = Slip.FACTOR if factor.free else Slip.CONSTANT
            yield factor * term, slip
            if "div" not in (parent, term.op):
                yield term / factor, slip

    def respelt(self, term: Term, holders: list[Term]) -> Variants:
        """One symbol stands for another, or for a number."""
        if term in self.symbols:
            slip = Slip.INDEX if _is_index(holders) else Slip.SYMBOL
            is_base = bool(holders) and holders[-1].op == "pow" and holders[-1].base is term
            numbers = [new for new in self.numbers if new is not ONE or not (is_base or _is_denominator(term, holders))]
            yield from ((new, slip) for new in (*self.symbols, *numbers))

    def lettered(self, term: Term, holders: list[Term]) -> Variants:
        """A number stands for a symbol."""
        if term.op == "num" and not _is_index(holders):
            yield from ((new, Slip.SYMBOL) for new in self.symbols if not new.args)


def _negated(term: Term) -> Term:
    """As an author would write it: b − a for a − b."""
    is_difference = term.op == "add" and len(term.args) == 2 and term.args[1].op == "neg" != term.args[0].op
    return term.args[1].operand - term.args[0] if is_difference else -term


def _shifted(index: Term) -> Iterator[Term]:
    if index.op != "add" or index.args[-1].free:
        yield from (index + 1, index - 1)
        return
    *rest, last = index.args
    yield add(rest)
    yield add([*rest, last.operand if last.op == "neg" else -last])
    if last.op == "num" and last.value > 1:
        yield add([*rest, lift(last.value - 1)])


def _by_a_false_law(term: Term, holders: list[Term]) -> Variants:
    yield from ((new, Slip.LAW) for new in _lawful(term) if not _is_index(holders))


def _by_a_lost_plus(term: Term, holders: list[Term]) -> Variants:
    if term.op == "mul" and len(term.args) == 2 and all(map(is_symbol, term.args)) and not _is_index(holders):
        yield add(term.args), Slip.LAW


def _lawful(term: Term) -> Iterator[Term]:
    """What the term would be, had a square not been moved outside a mean, a logarithm not been split, and so on."""
    if term.op == "div":
        yield term.denominator if term.numerator is ONE else term.denominator / term.numerator
    if term.op == "pow" and term.exponent.op == "num" and term.base.free:
        yield term.exponent * term.base
    if term.op in ("abs", "log"):
        yield term.operand
    if term.op in _OPPOSITE:
        yield Term(_OPPOSITE[term.op], term.args)
    if term.op == "mul":
        parts = factors(term.args)
        yield from (
            mul([*parts[:k], E ** parts[k + 1], *parts[k + 2 :]]) for k in range(len(parts) - 1) if parts[k] is E
        )
    if (kind(term) in AVERAGES and term.args or term.op == "sum") and term.args[-1].op == "pow":
        base, exponent = term.args[-1].args
        if exponent.free <= term.free:
            yield Term(term.op, (*term.args[:-1], base)) ** exponent
    if term.op == "pow" and (kind(mean := term.base) == EXPECTATION and mean.args or mean.op == "sum"):
        *outer, body = mean.args
        yield Term(mean.op, (*outer, body**term.exponent))
        if body.op == "mul":
            yield Term(mean.op, (*outer, mul([*body.args[:-1], body.args[-1] ** term.exponent])))
    if term.op == "add":
        for (i, a), (j, b) in combinations(enumerate(term.args), 2):
            for merged in _merged(a, b):
                yield add([merged if k == i else part for k, part in enumerate(term.args) if k != j])


def _merged(a: Term, b: Term) -> Iterator[Term]:
    """f(u + v) from f(u) and f(v), at each depth at which they differ in just that."""
    if a.op != b.op or len(a.args) != len(b.args):
        return
    differing = [k for k, (u, v) in enumerate(zip(a.args, b.args, strict=True)) if u is not v]
    if len(differing) == 1 and (u := a.args[k := differing[0]]).sort == NUMBER:
        if a.op in ("log", "sqrt", "exp", "pow") or a.op == "div" and k == 1:
            yield _replaced(a, (k,), u + b.args[k])
        elif a.op in ("neg", "mul", "div"):
            yield from (_replaced(a, (k,), inner) for inner in _merged(u, b.args[k]))
