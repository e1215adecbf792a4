"""Points at which the hypotheses hold: round ones, boundaries, and many scales. Seeded, so search is repeatable."""

from collections.abc import Callable
from functools import lru_cache, reduce

import numpy as np

from ltsym.algebra.facts import End, Fact, facts, sign_ends, solved
from ltsym.algebra.polynomials import per_context
from ltsym.kernel import calculus
from ltsym.kernel.binders import height
from ltsym.kernel.context import Context
from ltsym.kernel.poly import Poly
from ltsym.kernel.signs import NEGATIVE, NIL, NONNEGATIVE, NONZERO, POSITIVE, REQUIRED
from ltsym.models.floats import EPS, REAL, ZERO, Array, Points, Value, unknowns
from ltsym.terms.build import conjuncts, gap, is_comparison
from ltsym.terms.clock import tick
from ltsym.terms.substitution import body_at, fresh
from ltsym.terms.tree import Term

COUNT = 160
_ROUND = 5  # one point in so many has round coordinates

Chooser = Callable[[Term, Array, Array, tuple[Array, Array]], Array]  # an unknown, its ends, where they are strict


class Sample(Points):
    """Points of a region. At the `round` ones a value within its error of 0 is taken to be 0."""

    round: Array

    def seen(self, term: Term) -> int:
        """The signs that the term is seen to take."""
        return int(np.bitwise_or.reduce(self._sure(term), initial=0))

    def _sure(self, term: Term) -> Array:
        """Sums and integrals are too rough, and constants may be too close, for a small value to be taken as 0."""
        zero = self.round if term.free and not height(term) else self.round & (self.values(term) == 0) & bool(term.free)
        return self.signs(term) & (NONZERO + NIL * zero)

    def fails(self, claim: Term) -> Array:
        """Where the claim is seen to be false."""
        if is_comparison(claim):
            return (self._sure(gap(claim)) & ~REQUIRED[claim.op]) != 0
        if claim.op in ("and", "or"):
            return reduce(np.logical_or if claim.op == "and" else np.logical_and, map(self.fails, claim.args))
        if claim.op == "implies":
            return self.holds(claim.args[0])[1] & self.fails(claim.args[1])
        return ~self.holds(claim)[0]


@per_context
def sample(ctx: Context) -> Sample:
    """It is empty if the hypotheses contradict each other, or leave too thin a region."""
    shared = ctx.root.memo.setdefault("samples", {})
    for k in range(len(ctx.hypotheses), max(len(ctx.hypotheses) - 5, 0), -1):
        earlier = shared.get(ctx.hypotheses[:k])
        if earlier is not None and not any(_restricts(ctx, h, earlier) for h in ctx.hypotheses[k:]):
            break
    else:
        earlier = drawn(ctx, COUNT)
        if earlier.shape[0] < COUNT // 3:
            earlier = drawn(ctx, min(COUNT * COUNT // (earlier.shape[0] + 1), 16 * COUNT), keep=2 * COUNT)
    shared[ctx.hypotheses] = earlier
    return earlier


def _restricts(ctx: Context, claim: Term, points: Sample) -> bool:
    return bool(points.fails(_normal_claim(ctx, claim)).any())


def _normal_claim(ctx: Context, claim: Term) -> Term:
    """Unknowns such as expectations are sampled in their normal form, so that equal ones get equal values."""
    if is_comparison(claim):
        return Term({"lt": "gt", "le": "ge"}.get(claim.op, claim.op), (ctx.normal(gap(claim)).term, Poly({}).term))
    if claim.op in ("and", "or", "not", "implies"):
        return Term(claim.op, tuple([_normal_claim(ctx, arg) for arg in claim.args]))
    return claim


def seen(ctx: Context, poly: Poly) -> int:
    """The signs that the polynomial is seen to take in the region; 0 if nothing is seen."""
    if (q := poly.rational) is not None:
        return POSITIVE if q > 0 else NEGATIVE if q else NIL
    return sample(ctx).seen(poly.term)


def direction(ctx: Context, poly: Poly) -> int:
    """1 or -1 if the polynomial is seen with that sign and never with the other, else 0."""
    return {POSITIVE: 1, NEGATIVE: -1}.get(seen(ctx, poly) & NONZERO, 0)


def plausible(ctx: Context, claim: Term) -> bool:
    """Whether no point is seen at which the claim fails."""
    if claim.op in ("and", "in") and (parts := conjuncts(claim)) != [claim]:
        return all(plausible(ctx, part) for part in parts)
    if claim.op == "forall" and claim.args[1].op in ("range", "interval"):
        x = fresh(claim.args[0], [claim, *ctx.hypotheses])
        return plausible(ctx.assume(*ctx.membership(x, claim.args[1])), body_at(claim, x))
    if is_comparison(claim) and (poly := ctx.normal(gap(claim))).rational is not None:
        return bool(seen(ctx, poly) & REQUIRED[claim.op]) or is_empty(ctx)
    return not _restricts(ctx, claim, sample(ctx))


def is_empty(ctx: Context) -> bool:
    return not sample(ctx).shape[0]


@per_context
def layout(ctx: Context) -> list[tuple[Term, list[End]]]:
    """The unknowns of the hypotheses, each with its bounds in terms of those before it."""
    left = {fact: unknowns(fact.poly.term) for fact in facts(ctx)}
    others = [u for h in ctx.hypotheses if not is_comparison(h) for u in unknowns(_normal_claim(ctx, h))]
    pending = list(dict.fromkeys([*[u for found in left.values() for u in found], *others]))
    order: list[tuple[Term, list[End]]] = []

    def about(x: Term) -> list[Fact]:
        return [fact for fact, found in left.items() if x in found and fact.sign != NONZERO]

    def awkwardness(x: Term) -> tuple[bool, int, bool, int]:
        bounds = [solved(ctx, fact, x) for fact in about(x)]
        defined = sum(len(found) == 2 for found in bounds) == 1  # by exactly one equation
        sides = {end.side for found in bounds for end in found}
        return not defined, bounds.count([]), ctx.is_integer(ctx.normal(x)), len(sides)

    while pending:
        tick(6)
        x = min(pending, key=awkwardness) if len(pending) > 1 else pending[0]
        order.append((x, [end for fact in about(x) for end in solved(ctx, fact, x)]))
        pending.remove(x)
        left = {fact: found for fact, found in left.items() if x not in found}
    return order[::-1]


def placed(ctx: Context, count: int, choose: Chooser) -> tuple[Points, Array]:
    """Points with each unknown chosen between its ends, and which of them meet all the hypotheses."""

    def place(x: Term, ends: list[End]) -> Value:
        limits, error = [np.full(count, -np.inf, REAL), np.full(count, np.inf, REAL)], ZERO
        strict: list[Array] = [False, False]
        for end in ends + sign_ends(ctx, ctx.normal(x)):
            v, e = points.number(end.value.term)
            tighter = v < limits[1] if end.side else v > limits[0]
            strict[end.side] = np.where(tighter, end.strict, strict[end.side] | (v == limits[end.side]) & end.strict)
            limits[end.side] = np.where(tighter, v, limits[end.side])
            error = np.maximum(error, e)
        v = choose(x, limits[0], limits[1], (strict[0], strict[1]))
        if ctx.is_integer(ctx.normal(x)):
            return np.clip(np.rint(v), np.ceil(limits[0] - error), np.floor(limits[1] + error)), ZERO
        return v, np.where(np.minimum(v - limits[0], limits[1] - v) <= 4 * error, error, ZERO)

    points = Points({}, (count,), lambda x: place(x, []))
    inside = np.ones(count, bool)
    for x, ends in layout(ctx):
        points.known[x] = place(x, ends)
        for fact in facts(ctx):
            last = fact.sign == NIL and x in (named := unknowns(fact.poly.term)) and points.known.keys() >= set(named)
            if last and x.op == "var" and not solved(ctx, fact, x) and calculus.is_smooth(fact.poly.term, x):
                points.known[x] = _root(points, fact.poly.term, x)
        inside &= np.isfinite(points.known[x][0])
    for fact in facts(ctx):
        inside &= points.holds(fact.claim)[not height(fact.claim)]  # a long sum has no value here
        if fact.sign == NONNEGATIVE and len(fact.poly) > 2 and not height(fact.claim) and not _bounds(ctx, fact):
            # Nothing aims at this boundary, so a point within its error of it may as well be outside.
            inside &= (points.signs(fact.poly.term) != NIL) | (np.arange(count) % _ROUND == 0)
    for h in ctx.hypotheses:
        if not is_comparison(h):
            inside &= points.holds(_normal_claim(ctx, h))[0]
    return points, inside


def _bounds(ctx: Context, fact: Fact) -> bool:
    return any(end in ends for x, ends in layout(ctx) if x in unknowns(fact.poly.term) for end in solved(ctx, fact, x))


def _root(points: Points, f: Term, x: Term) -> Value:
    """By Newton's method, for an equation that cannot be solved for any of its unknowns."""
    v, slope = points.values(x), calculus.derivative(f, x)
    for _ in range(24):
        trial = Points({x: (v, ZERO)}, points.shape, points.number)
        step = trial.values(f) / trial.values(slope)
        v = v - step
    return np.where(np.abs(step) <= 1e-15 * np.abs(v), v, np.nan), np.abs(step) + 4 * EPS * np.abs(v)


def drawn(ctx: Context, count: int, keep: int | None = None, seed: int = 0) -> Sample:
    def choose(x: Term, low: Array, high: Array, strict: tuple[Array, Array]) -> Array:
        fraction, step, sign, relative = _dice(x.key % 1_009, count, seed)
        fraction = np.where((fraction == 0) & strict[0] | (fraction == 1) & strict[1], 0.5, fraction)
        end = np.where(np.isfinite(low), low, np.where(np.isfinite(high), high, 0))
        step = np.where((step == 0) & (strict[0] | strict[1]), 1, step) * np.where(relative & (end != 0), abs(end), 1)
        beyond = end + step * np.where(np.isfinite(low), 1, np.where(np.isfinite(high), -1, sign))
        between = np.where(fraction == 1, high, low + (high - low) * fraction)
        # Between ends that are far apart, the scales near the lower one matter as much as the middle.
        return np.where(np.isfinite(high - low) & ~(relative & (beyond < high)), between, beyond)

    points, inside = placed(ctx, count, choose)
    kept = np.flatnonzero(inside)[:keep]

    def restricted(x: Term) -> Value:
        v, e = points.number(x)
        return v[kept], e[kept] if np.ndim(e) else e

    found = Sample({}, kept.shape, restricted)
    found.round = kept % _ROUND == 0
    return found


@lru_cache(maxsize=256)
def _dice(name: int, count: int, seed: int) -> tuple[Array, Array, Array, Array]:
    """For one unknown: fractions of an interval, steps from an end, signs, and whether a step scales with its end."""
    rng = np.random.default_rng([name, count, seed])
    kind, u, rounded = rng.random(count), rng.random(count), np.arange(count) % _ROUND == 0
    small = 10 ** (-5 * u * np.where(rng.random(count) < 0.3, 3.5, 1))
    fraction = np.select([kind < 0.08, kind < 0.16, kind < 0.33, kind < 0.5], [0, 1, small, 1 - small], u)
    scale = np.select([kind < 0.6, kind < 0.87], [rng.normal(0.1, 0.6, count), 7 * u - 3], 30 * u - 12)
    step = np.where(kind < 0.1, 0, 10**scale)
    fraction = np.where(rounded, rng.choice([0, 1, 0.5, 0.5, 0.25], count), fraction)
    step = np.where(rounded, rng.choice([0, 0, 1, 1, 2, 0.5], count), step)
    relative = (rng.random(count) < 0.4) & ~rounded
    return fraction.astype(REAL), step.astype(REAL), rng.choice([-1, 1], count), relative


def tightest(ctx: Context, ends: list[End]) -> list[End]:
    """The bounds that no other is seen to beat everywhere."""

    def beats(a: End, b: End) -> bool:
        slack = a.value - b.value
        turn = direction(ctx, -slack if a.side else slack) if a.side == b.side else -1
        return turn > 0 or a.side == b.side and not slack.terms and a.strict > b.strict

    distinct = list(dict.fromkeys(ends))
    kept = [b for b in distinct if not any(beats(a, b) for a in distinct if a is not b)]
    # A weaker bound that is a plain number often makes for a simpler proof.
    fixed = [end for end in distinct if not end.value.term.free]
    return kept + [b for b in fixed if b not in kept and not any(beats(a, b) for a in fixed if a is not b)]
