"""Changing a model until its hypotheses hold. Each may move only a number that no earlier one has read."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from flint import arb

from ltsym.kernel.goals import Rejected
from ltsym.kernel.models import Values
from ltsym.models.outcomes import arrange
from ltsym.models.ranges import ANYTHING
from ltsym.models.worlds import Cell, World, ball, plain
from ltsym.terms.build import conjuncts, gap, is_comparison
from ltsym.terms.definedness import is_finite_range
from ltsym.terms.sorts import NUMBER
from ltsym.terms.tree import Term, subterms, variables

_CELLS, _SECANTS, _INSTANCES = 3, 9, 6  # tried for one hypothesis; steps for one root; of one "for all"
_VALUES, _LISTED = ("var", "apply", "index"), ("var", "apply", "support", "listed", "range")


def is_structural(fact: Term) -> bool:
    """Independence, a variable's law and a vector's length are built into a model before anything is read."""
    return fact.op in ("independent", "independent_entries", "length") or (
        fact.op == "eq" and fact.left.op == "pushforward"
    )


def _urgency(fact: Term) -> int:
    """What gives an unknown its shape or its value comes before what reads it."""
    return 0 if fact.op == "length" else 1 if fact.op == "in" else 2 if fact.op == "eq" else 3


def is_unlisted(domain: Term) -> bool:
    return domain.op in ("reals", "integers") or domain.op == "range" and not is_finite_range(domain)


def is_range(fact: Term) -> bool:
    """Whether it only keeps the values of one unknown within constant bounds, as each draw of them does."""
    if fact.op in ("forall", "and"):
        return all(map(is_range, [fact.body] if fact.op == "forall" else fact.args))
    if fact.op not in ("in", "lt", "le", "gt", "ge"):
        return False
    subject, limit = fact.args if fact.left.free else fact.args[::-1]
    return (
        subject.op in ("var", "apply", "index") and not limit.free and limit.op not in ("range", "listed", "interval")
    )


class Meeting:
    """A "for all" over the reals is met where `claim` looks: at its arguments, and at its own variable."""

    def __init__(self, world: World, claim: Term) -> None:
        self.world, self.claim = world, claim
        self.settled: set[Cell] = set()
        self.arranged: set[Term] = set()
        self.points: list[Any] | None = None
        self.last = claim  # the hypothesis that is being met

    def unmet(self, facts: Sequence[Term]) -> Term | None:
        """The first of them that could not be made to hold."""
        world, structural = self.world, list(filter(is_structural, facts))
        if laws := [fact for fact in structural if fact.op != "length"]:
            self.last = laws[-1]
            self.arranged = {x for x in variables(*laws) if x.sort != NUMBER}
            for x in variables(*laws):
                world.of(x)
            arrange(laws, world.values, world, world.dice.random)
            self.settled, world.known = {Cell(x) for x in variables(*laws)}, {}
        for fact in sorted((fact for fact in facts if fact not in laws), key=_urgency):
            self.last = fact
            try:
                if not self._meet(fact, {}):
                    return fact
            except ArithmeticError:
                return fact
        return None

    def _meet(self, fact: Term, bound: Values) -> bool:
        world = self.world
        if fact.op == "and":
            return all(self._meet(part, bound) for part in conjuncts(fact))
        if fact.op == "forall":
            return all(self._meet(fact.body, {**bound, fact.variable: x}) for x in self._instances(fact, bound))
        if fact.op == "implies":
            self.settled.update(world.cells(fact.left, bound))
            return not world.of(fact.left, bound) or self._meet(fact.right, bound)
        if fact.op == "in" and fact.collection.op == "reals":
            return True
        is_new = fact.op == "in" and fact.element.op == "var" and fact.element not in {*bound, *world.values}
        if is_new and fact.collection.op in _LISTED:
            if not (members := world.of(fact.collection, bound)):
                return False
            world.values[fact.element] = world.dice.random.choice(members)
        cells = world.cells(fact, bound)
        holds = world.of(fact, bound) or any(self._mend(fact, bound, c) for c in self._movable(fact, bound, cells))
        if not is_range(fact):
            self.settled.update(cells)
        return bool(holds)

    def _instances(self, general: Term, bound: Values) -> list[Any]:
        world, (x, domain, body) = self.world, general.args
        if not is_unlisted(domain):
            self.settled.update(world.cells(domain, bound))
            return world.of(domain, bound)
        own = [world.of(x)] if x in self.claim.free else []
        is_argument = any(t.op in ("apply", "index") and x in t.free for t in subterms(body))
        points = [*own, *self._points()] if is_argument else own
        if domain.op == "range":
            points = [k for k in points if world.whole(k) and plain(k) >= plain(world.of(domain.low, bound))]
        return list({plain(k): k for k in points}.values())[:_INSTANCES]

    def _points(self) -> list[Any]:
        if self.points is None:
            cells = []
            with suppress(ArithmeticError, Rejected):
                cells = self.world.cells(self.claim)
            keys = [key for c in cells if c.table for key in (c.key if isinstance(c.key, tuple) else [c.key])]
            self.points = sorted({key for key in keys if type(key) in (int, float)})
            if all(type(key) is int for key in self.points) and self.points:  # a recursion starts one earlier
                self.points = list(range(max(self.points[0] - 1, min(self.points[0], 1)), self.points[-1] + 1)[:50])
            self.settled.update(c for c in cells if not c.table and plain(self.world.read(c)) in self.points)
        return self.points

    def _movable(self, fact: Term, bound: Values, cells: list[Cell]) -> list[Cell]:
        """The subject of the hypothesis comes first, then a term in which it is linear."""
        free = [c for c in cells if c not in self.settled and c.symbol not in self.arranged]
        free = [c for c in free if not self.world.ranges.get(c.symbol, ANYTHING).size][::-1]
        terms = [t.operand if t.op == "neg" else t for side in fact.args if side.op == "add" for t in side.args]
        sides = [side for side in (*fact.args, *terms) if side.op in _VALUES and side.sort == NUMBER]
        subjects = [c for side in sides for c in self.world.cells(side, bound)[-1:] if c in free]
        return list(dict.fromkeys([*subjects, *free]))[:_CELLS]

    def _mend(self, fact: Term, bound: Values, cell: Cell) -> bool:
        world, limits = self.world, self.world.ranges.get(cell.symbol, ANYTHING)
        before = world.read(cell)
        with suppress(ArithmeticError, Rejected):
            for value in self._values(fact, bound, cell):
                number = plain(value)
                is_allowed = limits.low < number < limits.high or limits.whole and limits.admits(number)
                if is_allowed and not limits.values and (type(number) is int or not limits.whole):
                    world.write(cell, number if limits.whole else value)
                    if world.of(fact, bound):
                        return True
        world.write(cell, before)
        return False

    def _values(self, fact: Term, bound: Values, cell: Cell) -> Iterator[Any]:
        """Where the hypothesis is just met, and some way to either side."""
        world, u = self.world, self.world.dice.random.random()
        if fact.op == "in" and fact.collection.op in _LISTED:
            yield from world.of(fact.collection, bound)
        elif is_comparison(fact) and (edge := self._root(gap(fact), bound, cell)) is not None:
            if fact.op == "eq" or u < 0.5:
                yield edge
            middle = float(edge)
            step = u * (abs(middle) or 1)
            yield from (middle + step, middle - step, middle + step / 20, middle - step / 20)
            yield from (math.ceil(middle), math.floor(middle))

    def _root(self, difference: Term, bound: Values, cell: Cell) -> arb | None:
        """By the secant method."""

        def at(value: arb) -> arb:
            self.world.write(cell, value)
            return ball(self.world.of(difference, bound))

        a = ball(self.world.read(cell))
        b, at_a = (a * 0.875 + 0.01).mid(), at(a)
        for _ in range(_SECANTS):
            at_b = at(b)
            if (at_b - at_a).contains(0):
                return None
            step = (at_b * (b - a) / (at_b - at_a)).mid()
            a, at_a, b = b, at_b, (b - step).mid()
            if not abs(b) < 1e12:
                return None
            if abs(step) <= 1e-14 * (abs(b) + 1e-9):
                return b + arb(0, 1e-13 * (abs(b) + 1e-9))
        return None
