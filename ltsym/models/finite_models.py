"""Counterexamples with a few outcomes and a few members, found at random and confirmed by the kernel."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import islice
from random import Random
from typing import Any

from ltsym.kernel.goals import Goal, Rejected, Step, require
from ltsym.kernel.models import Closure, Model, Values
from ltsym.kernel.replay import Certificate, replay, with_conditions
from ltsym.syntax.layout import as_written
from ltsym.terms.build import INTEGERS, REALS, TRUE, all_of, conjuncts, eq
from ltsym.terms.clock import OutOfTime, tick, time_limit
from ltsym.terms.definedness import conditions
from ltsym.terms.scalars import has_operators
from ltsym.terms.sorts import EVENT, HYPOTHESIS, NUMBER, POINT, Sort
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, node, num, subterms, var, variables

_POOLS = [
    [Fraction(v) for v in pool.split()] for pool in ["0 1", "-1 1", "1 2", "0 1/2 1", "-1 0 1 2", "1/2 1 4", "0 0 1 5"]
]
_SCALARS = [Fraction(v) for v in ["1", "2", "1/2", "0", "-1", "3", "1/4", "4", "-2", "1/10", "10", "9/10"]]
_ATTEMPTS, _CONFIRMATIONS, _GLANCES, _KEPT = 1_500, 4, 36, 8
_FAILURES = (Rejected, ArithmeticError, ValueError, TypeError)


def _power(base: Any, exponent: Any) -> Any:
    require(abs(exponent) < 200, "too large")
    return base ** int(exponent) if exponent == int(exponent) else math.pow(base, exponent)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{op: getattr(math, op) for op in ("exp", "log", "sqrt", "cosh", "sinh", "tanh", "floor")},
    "add": lambda *xs: sum(xs), "mul": lambda *xs: math.prod(xs), "neg": operator.neg, "abs": abs,
    "min": min, "max": max, "div": lambda a, b: a / Fraction(b) if isinstance(b, int) else a / b,
    "pow": _power, "logb": math.log,
    "ceiling": math.ceil, "e": lambda: math.e, "pi": lambda: math.pi,
    "factorial": lambda n: math.gamma(n + 1), "binomial": lambda n, k: math.comb(int(n), int(k)) if k >= 0 else 0,
}  # fmt: skip


@dataclass(eq=False)
class Table:
    """A function or a tuple whose values are drawn when they are first asked for."""

    draw: Callable[[], Any]
    serial: int  # its value everywhere else, by which another function can tell it apart
    values: dict[Any, Any] = field(default_factory=dict)


class Estimated(Model):
    """Values in fractions where that is exact, and otherwise in floating point. It guides search and proves nothing."""

    def __init__(self) -> None:
        pass

    def number(self, op: str, *args: Any) -> Any:
        require(op in _FUNCTIONS, f"{op} is not estimated")
        return _FUNCTIONS[op](*args)

    def compare(self, op: str, a: Any, b: Any) -> bool:
        close = isinstance(a - b, float) and math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12)
        return getattr(operator, op)(*((0, 0) if close else (a, b)))

    def contains(self, domain: Term, x: Any, values: Values) -> bool:
        if domain.op == "filter" or not isinstance(x, tuple):
            return super().contains(domain, x, values)
        return x in self.value(domain, values)

    def bound(self, term: Term, values: Values) -> Any:
        if term.op == "forall" and term.args[1] is REALS:
            return all(self.value(term.args[2], {**values, term.args[0]: x}) for x in _SCALARS[:7])
        return super().bound(term, values)

    def at(self, f: Any, x: Any, *more: Any) -> Any:
        if not isinstance(f, Table):
            return super().at(f, x)
        x = (x, *more) if more else x
        if isinstance(x, Closure) and x.binder.op == "tuple":  # a sample with some entries changed
            length = max(len(value) for value in x.values.values() if isinstance(value, tuple))
            x = tuple([self.at(x, Fraction(k + 1)) for k in range(length)])
        if x not in f.values:
            f.values[x] = f.draw()
        return f.values[x]

    def same(self, sort: Sort, a: Any, b: Any) -> bool:
        return a is b if isinstance(a, Table) and isinstance(b, Table) else super().same(sort, a, b)

    def definite(self, x: Any) -> bool:
        return True

    def agree_everywhere(self) -> bool:
        return True


class Dice:
    """Random values of any sort, with at most `size` members or outcomes."""

    def __init__(self, random: Random, size: int) -> None:
        self.random, self.size, self.tables = random, size, 0

    def value(self, sort: Sort, pool: Sequence[Fraction]) -> Any:
        if sort in (NUMBER, EVENT):
            return self.random.choice(pool) if sort == NUMBER else self.random.random() < 0.5
        if sort in (POINT, HYPOTHESIS):
            return Fraction(self.random.randint(1, self.size))
        if sort[0] in ("function", "tuple"):
            self.tables += 1
            return Table(lambda: self.value(sort[-1], pool), self.tables)
        count = self.random.choice([self.size, self.size, self.random.randint(1, self.size)])
        if sort[1] in (POINT, HYPOTHESIS):
            return [Fraction(k + 1) for k in range(count)]
        members = [self.value(sort[1], pool) for _ in range(count)]
        return sorted(members if sort[0] == "law" else set(members)) if sort[1] == NUMBER else members


def _term(sort: Sort, value: Any) -> Term:
    """The value as a closed formula."""
    if sort == EVENT:
        return node("true" if value else "false")
    if isinstance(sort, str):
        require(not isinstance(value, float), "an exact number is needed")
        return as_written(num(value)) if sort == NUMBER else node(sort, num(value))
    if sort[0] in ("set", "law"):
        return node("listed" if sort[0] == "set" else "uniform", *[_term(sort[1], member) for member in value])
    require(isinstance(value, Table) and len(sort) <= 3, "this function cannot be written")
    x = var("x", sort[1]) if sort[0] == "function" else var("i")
    other = _term(sort[-1], Fraction(value.serial) if isinstance(sort[-1], str) else value.draw())
    rows = [(_is(x, key), _term(sort[-1], entry)) for key, entry in value.values.items()]
    body = reduce(lambda rest, row: node("ite", *row, rest), rows[::-1], other)
    return node("lambda" if sort[0] == "function" else "tuple", x, body)


def _is(x: Term, key: Any) -> Term:
    if isinstance(key, tuple):
        return all_of(_is(node("index", x, place), entry) for place, entry in enumerate(key, 1))
    if not isinstance(key, Table):
        return eq(x, _term(x.sort, key))
    nowhere = node("index", x, -99) if x.sort[0] == "tuple" else node("apply", x, _term(x.sort[1], Fraction(-99)))
    return _is(nowhere, Fraction(key.serial))


def _dependent(hypotheses: list[Term]) -> dict[Term, Term]:
    """The variables that an equation or a membership fixes in terms of the others."""
    found: dict[Term, Term] = {}
    for h in hypotheses:
        for x, rest in (h.args, h.args[::-1]) if h.op == "eq" else [h.args] if h.op == "in" else ():
            listable = h.op == "eq" or rest.op in ("var", "listed", "range", "support")
            earlier = any(x in other.free for other in found.values())
            if x.op == "var" and x not in found and x not in rest.free and listable and not earlier:
                found[x] = h
                break
    return found


def cases(claim: Term, given: Sequence[Term], attempts: int, spread: int = 1) -> Iterator[tuple[dict[Term, Any], bool]]:
    """Small models of the hypotheses in which the claim is defined, each with whether it holds there."""
    hypotheses = sorted(with_conditions(tuple(given)), key=lambda h: h.size)
    plain = [h for h in hypotheses if not has_operators(h)]
    dependent, needed = _dependent(hypotheses), conditions(claim)
    free = [x for x in variables(claim, *given) if x not in dependent]
    whole = {h.args[0] for h in [*hypotheses, *needed] if h.op == "in" and h.args[1] is INTEGERS}
    written = [t.value for h in plain for t in subterms(h) if t.op == "num"]
    model, random = Estimated(), Random(0)
    for attempt in range(0, spread * attempts, spread):
        tick()
        dice = Dice(random, 2 if attempt < 150 else random.choice([2, 3, 3, 4]))
        shared = random.choice(_POOLS[: 1 + attempt // 12])
        values = {
            x: dice.value(x.sort, random.choice(_POOLS) if attempt > 40 and attempt % 3 else shared) for x in free
        }
        try:
            for tries in range(1, 60):
                numbers = _SCALARS[: 2 + tries + attempt // 20] + written * (tries > 8)
                for x in [x for x in free if x.sort == NUMBER]:
                    values[x] = dice.value(POINT if x in whole and tries < 30 else NUMBER, numbers)
                    values[x] = Fraction(2) if x in whole and spread > 1 and tries < 10 else values[x]
                if _hold(model, [h for h in plain if h.free <= values.keys()], values):
                    break
            for x, h in dependent.items():
                value = model.value(h.args[h.args[0] is x], values)
                values[x] = value if h.op == "eq" else random.choice(value)
            if all(model.value(h, values) for h in [*hypotheses, *needed]):
                yield values, model.value(claim, values)
        except (*_FAILURES, IndexError):
            continue


def _hold(model: Model, claims: list[Term], values: dict[Term, Any]) -> bool:
    try:
        return all(model.value(claim, values) for claim in claims)
    except _FAILURES:
        return False


class Oracle:
    """A few small models of each context, in which a search can see that a goal is false."""

    def __init__(self, hypotheses: tuple[Term, ...]) -> None:
        self.model, self.random = Estimated(), Random(0)
        found = [values for values, _ in islice(cases(TRUE, hypotheses, _GLANCES, spread=4), _KEPT)]
        self.models: dict[tuple[Term, ...], list[dict[Term, Any]]] = {hypotheses: found, (): [{}]}

    def refutes(self, goal: Goal) -> bool:
        for values in self._of(goal.context.hypotheses):
            with suppress(*_FAILURES):
                if not self.model.value(goal.claim, self._extended(values, goal.claim)):
                    return True
        return False

    def _of(self, hypotheses: tuple[Term, ...]) -> list[dict[Term, Any]]:
        if hypotheses not in self.models:
            last, earlier = hypotheses[-1], self._of(hypotheses[:-1])
            tries = 1 if not earlier or last.free <= earlier[0].keys() else 2 * _KEPT // len(earlier)
            found = [new for values in earlier * tries if (new := self._meeting(values, last)) is not None]
            self.models[hypotheses] = found[: 2 * _KEPT]
        return self.models[hypotheses]

    def _meeting(self, values: dict[Term, Any], h: Term) -> dict[Term, Any] | None:
        with suppress(*_FAILURES, IndexError):
            if h.op == "in" and (x := h.args[0]).op == "var" and x not in values:
                whole = h.args[1] in (INTEGERS, REALS)
                choices = _SCALARS[:2] if whole else self.model.value(h.args[1], values)
                return {**values, x: self.random.choice(choices)}
            return values if self.model.value(h, values := self._extended(values, h)) else None
        return None

    def _extended(self, values: dict[Term, Any], term: Term) -> dict[Term, Any]:
        new = [x for x in variables(term) if x not in values]
        return {**values, **{x: Dice(self.random, 2).value(x.sort, _SCALARS[:5]) for x in new}}


def _rests_on_words(claim: Term, given: Sequence[Term]) -> bool:
    """A hypothesis that is only a name stands for something said in words, which no model is known to meet."""
    premises = [*given, *[part.args[0] for part in conjuncts(claim) if part.op == "implies"]]
    return any(part.op == "var" for premise in premises for part in conjuncts(premise))


def refute(claim: Term, given: Sequence[Term], timeout: float) -> Certificate | None:
    """A refutation that the kernel has replayed."""
    if _rests_on_words(claim, given):
        return None
    given, confirmations = tuple(given), 0
    equations = {x: h for x, h in _dependent(with_conditions(given)).items() if h.op == "eq"}
    try:
        with time_limit(timeout):
            for values, holds in cases(claim, given, _ATTEMPTS):
                if not holds and (witness := _witness(values, equations)):
                    certificate = Certificate(claim, given, Step("enumeration"), tuple(witness.items()))
                    if replay(certificate).status == "refuted":
                        return certificate
                    if (confirmations := confirmations + 1) == _CONFIRMATIONS:
                        break
    except OutOfTime:
        pass
    return None


def _witness(values: dict[Term, Any], equations: dict[Term, Term]) -> dict[Term, Term] | None:
    witness: dict[Term, Term] = {}
    try:
        for x, value in values.items():
            exact = x not in equations or not isinstance(value, float)
            witness[x] = (
                _term(x.sort, value) if exact else substitute(equations[x].args[equations[x].args[0] is x], witness)
            )
    except _FAILURES:
        return None
    return witness
