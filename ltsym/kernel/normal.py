"""The normal form of a number: field laws, and the laws of roots, powers and logarithms where signs allow them.

A function outside its domain has some fixed, unknown value. So where the context does not make a condition evident,
the term stays an atom to which no law is applied, and the condition is noted as wanted.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from math import comb, factorial, floor
from operator import mul
from typing import TYPE_CHECKING

from ltsym.kernel import binders, signs
from ltsym.kernel.intervals import enclose, fraction
from ltsym.kernel.poly import (
    MAX_BITS,
    NOUGHT,
    UNIT,
    Monomial,
    Poly,
    Rational,
    atom,
    bits,
    constant,
    factor,
    is_zero,
    lone_atom,
    magnitude,
    monomial,
    opaque,
    primes,
    ratio,
    single,
    total,
)
from ltsym.kernel.signs import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, within
from ltsym.terms.build import all_of, ge, gt, integer, ne, negation
from ltsym.terms.clock import remembered
from ltsym.terms.operators import FUNCTIONS, Function
from ltsym.terms.sorts import BINDERS
from ltsym.terms.tree import Term, built_from

if TYPE_CHECKING:
    from ltsym.kernel.context import Context

_HALF = constant(Fraction(1, 2))
MAX_EXPANSION = 64  # the largest power of a sum, and the longest falling product, that is multiplied out
_SMALL = 24  # nodes, so that multiplying out is too quick to count as work
_is_arithmetic = built_from("num", "var", "add", "mul", "neg", "div", "pow")
Factor = tuple[Poly, Rational, int]  # a polynomial, its exponent, its sign


def normalise(ctx: Context, term: Term) -> Poly:
    op, args = term.op, term.args
    if (term.size <= _SMALL) and _is_arithmetic(term) and (poly := _in_the_ring(term)) is not None:
        return poly
    if op in BINDERS:
        return binders.normalise(ctx, term)
    if op == "div":
        return ctx.normal(args[0]) * reciprocal(ctx, args[1])
    if op in _FUNCTIONS:
        return _FUNCTIONS[op](ctx, *map(ctx.normal, args))
    if op in FUNCTIONS:
        return _of_theory(ctx, FUNCTIONS[op], *args)
    if op in ("ite", "indicator"):
        for test, branch in ((args[0], 1), (negation(args[0]), 2)):
            if ctx.evident(test):
                return ctx.normal(args[branch]) if op == "ite" else constant(2 - branch)
        ctx.want(args[0])
    if entry := binders.listed_entry(ctx, term):
        return ctx.normal(entry)
    return single(opaque(binders.with_canonical_arguments(ctx, term)))


@remembered(4_000)
def _in_the_ring(term: Term) -> Poly | None:
    """The form of a polynomial in variables, which is the same under all hypotheses."""
    if not term.args:
        return constant(term.value) if term.op == "num" else single(opaque(term))
    polys = [poly for poly in map(_in_the_ring, term.args) if poly is not None]
    if len(polys) < len(term.args):
        return None
    if term.op == "div":
        return polys[0].scaled(ratio(1, q)) if (q := polys[1].rational) else None
    if term.op == "pow":
        return polys[0] ** int(k) if (k := polys[1].rational) in (2, 3, 4) and term.base.op == "var" and k else None
    return _FUNCTIONS[term.op](None, *polys)


def reciprocal(ctx: Context, term: Term) -> Poly:
    bottom = ctx.normal(term)
    if not within(ctx.sign(bottom), NONZERO):
        ctx.want(ne(term, 0))
        return single(atom("div", UNIT, bottom))
    return _inverse(ctx, bottom)


def split(ctx: Context, poly: Poly) -> tuple[Rational, list[Factor]]:
    """Factor, with each factor turned so that it is not negative where its sign is known."""
    c, powers = factor(poly)
    found: dict[Poly, Factor] = {}
    for f, k in powers:
        sign = ctx.plain_sign(f) & (NONZERO if k.numerator < 0 else signs.ANY)
        if k.denominator != 1:
            sign &= NONNEGATIVE
        elif sign in (NEGATIVE, NONPOSITIVE):
            f, sign, c = -f, signs.negated(sign), -c if k % 2 else c
        earlier = found.get(f)
        found[f] = (f, earlier[1] + k, sign & earlier[2]) if earlier else (f, k, sign)
    return c, [power for power in found.values() if power[1]]


def raised(f: Poly, k: Rational) -> Poly:
    """A factor to a power. The caller knows that the power is defined."""
    if k == 1:
        return f
    if k.denominator == 1 and (k >= 0 or lone_atom(-f)):
        return f ** int(k) if k >= 0 else raised(-f, k).scaled(-1 if k % 2 else 1)
    return monomial([(lone_atom(f) or atom("base", f), k)])


def product(polys: list[Poly]) -> Poly:
    return reduce(mul, polys) if polys else UNIT


def _inverse(ctx: Context, poly: Poly) -> Poly:
    """Of a polynomial that is not zero, so that none of its factors is."""
    c, factors = split(ctx, poly)
    if not c:  # the hypotheses contradict each other
        return NOUGHT
    return product([raised(f, -k) for f, k, _ in factors]).scaled(ratio(1, c))


def _by_sign(ctx: Context, poly: Poly, nonzero: bool) -> tuple[Rational, list[tuple[Poly, Rational]]]:
    """A polynomial that is not negative, as a positive rational times powers of polynomials that are not negative."""
    c, factors = split(ctx, poly)
    known, unknown = [], []
    for f, k, sign in factors:
        if within(sign, NONNEGATIVE):
            known.append((f, k, sign))
        elif k % 2 == 0:
            known.append((single(atom("abs", f)), k, signs.of_power(sign, 2)))
        else:
            unknown.append((f, k, sign))
    if unknown or c < 0:
        # Where a known factor may vanish, the product says nothing about the sign of the others.
        unknown += [power for power in known if not nonzero and power[2] != POSITIVE]
        known = [power for power in known if power not in unknown]
        for f, _, _ in unknown if len(unknown) > 1 else []:
            ctx.want(gt(f.term, 0))
        rest = product([raised(f, k) for f, k, _ in unknown]).scaled(1 if c > 0 else -1)
        known.append((rest, 1, NONNEGATIVE))
        if not within(ctx.sign(rest), sign := POSITIVE if nonzero else NONNEGATIVE):
            ctx.infer(rest, sign)
    return magnitude(c), [(f, k) for f, k, _ in known]


def power(ctx: Context, base: Poly, exponent: Poly) -> Poly:
    q, sign = _cancelled(exponent).rational, ctx.sign(base) if exponent.rational not in (0, 1, 2, 3, 4) else signs.ANY
    if q is not None and magnitude(q) * max(map(bits, base.terms.values()), default=0) < MAX_BITS // 2:
        if q.denominator == 1 and (len(base) < 2 or _is_expanded(base, abs(int(q)))):
            if q >= 0 or within(sign, NONZERO):
                return (base if q >= 0 else _inverse(ctx, base)) ** abs(int(q))
            ctx.want(ne(base.term, 0))
        elif q.denominator != 1 and within(sign, NONNEGATIVE if q > 0 else POSITIVE) and magnitude(q) <= MAX_EXPANSION:
            c, factors = _by_sign(ctx, base, sign == POSITIVE)
            root = monomial([(p, k * q) for p, k in primes(c)]) if c else NOUGHT
            return root * product([raised(f, k * q) for f, k in factors])
        elif q.denominator != 1:
            ctx.want((ge if q > 0 else gt)(base.term, 0))
    elif q is None and sign == POSITIVE:
        return exponential(ctx, exponent * logarithm(ctx, base))
    elif sign == NIL and ctx.sign(exponent) == POSITIVE:
        return NOUGHT
    elif q is None:
        ctx.want(gt(base.term, 0))
    return single(atom("pow", base, exponent))


def _is_expanded(base: Poly, k: int) -> bool:
    return k <= MAX_EXPANSION and (k < 5 or len(base.atoms) < 3 or comb(len(base) + k - 1, k) <= 2_000)


def _cancelled(poly: Poly) -> Poly:
    """A rational in disguise, such as x/(1 + x) + 1/(1 + x), as that rational."""
    return partial_fractions(poly) if len(poly) > 1 else poly


def logarithm(ctx: Context, poly: Poly) -> Poly:
    if ctx.sign(poly) != POSITIVE:
        ctx.want(gt(poly.term, 0))
        return single(opaque(Term("log", (poly.term,))))
    c, factors = _by_sign(ctx, poly, nonzero=True)
    terms = []
    for f, k in [*[(single(p), k) for p, k in primes(c or 1)], *factors]:
        a = lone_atom(f)
        inside = constant(a.term.value) if a and a.op == "prime" else f
        terms.append((a.parts[0] if a and a.op == "exp" else single(atom("log", inside))).scaled(k))
    return total(terms)


def exponential(ctx: Context, poly: Poly) -> Poly:
    factors = []
    for m, c in partial_fractions(poly).terms.items():
        inside = Poly({m: 1})
        a = lone_atom(inside)
        if a and a.op == "log" and (q := a.parts[0].rational) is not None and magnitude(c) * bits(q) < MAX_BITS // 2:
            factors.append(monomial([(p, k * c) for p, k in primes(q)]))
        elif a and a.op == "log" and q is None and (len(a.parts[0]) == 1 or magnitude(c) <= MAX_EXPANSION):
            factors.append(raised(a.parts[0], c))
        else:
            factors.append(monomial([(atom("exp", inside), c)]))
    return product(factors)


def partial_fractions(poly: Poly) -> Poly:
    """Divide numerators by their denominators, so that equal exponents are written alike."""
    for _ in range(MAX_EXPANSION if any(a.op == "base" for a in poly.atoms) else 0):
        reduced = total(_divided(m).scaled(c) for m, c in poly.terms.items())
        if reduced == poly:
            break
        poly = reduced
    return poly


def _divided(m: Monomial) -> Poly:
    exponents = dict(m)
    for a, e in m:
        if a.op == "base" and e <= -1:
            lead, c = a.parts[0].ordered[0]
            if lead and all(0 < k <= exponents.get(b, 0) and k.denominator == 1 for b, k in lead):
                quotient = [*m, *[(b, -k) for b, k in lead]]
                tail = a.parts[0] - Poly({lead: c})
                return (monomial([*quotient, (a, 1)]) - monomial(quotient) * tail).scaled(1 / Fraction(c))
    return Poly({m: 1})


def _quotient(ctx: Context, top: Poly, bottom: Poly) -> Poly:
    return top * power(ctx, bottom, -UNIT)


def _absolute(ctx: Context, poly: Poly) -> Poly:
    sign = ctx.sign(poly)
    if within(sign, NONNEGATIVE) or within(sign, NONPOSITIVE):
        return poly if within(sign, NONNEGATIVE) else -poly
    c, factors = split(ctx, poly)
    ctx.want(ge(poly.term, 0))
    sized = [(f if within(s, NONNEGATIVE) or k % 2 == 0 else single(atom("abs", f)), k) for f, k, s in factors]
    return product([raised(f, k) for f, k in sized]).scaled(magnitude(c))


def _extreme(ctx: Context, op: str, polys: tuple[Poly, ...]) -> Poly:
    kept = list(dict.fromkeys(polys))
    for poly in list(kept):
        beaten = NONNEGATIVE if op == "min" else NONPOSITIVE
        if any(other is not poly and within(ctx.sign(poly - other), beaten) for other in kept):
            kept.remove(poly)
    if len(kept) == 1:
        return kept[0]
    kept.sort(key=lambda poly: poly.term.key)
    ctx.want(ge(kept[0].term, kept[1].term))
    return single(atom(op, *kept))


def _floor(ctx: Context, poly: Poly) -> Poly:
    whole = Poly({m: c for m, c in poly.terms.items() if ctx.is_integer(Poly({m: c}))})
    rest = poly - whole
    if is_zero(rest) or (q := _cancelled(rest).rational) is not None:
        return whole if is_zero(rest) else whole + constant(floor(q or 0))
    for precision in () if rest.term.free else (64, 512, 8192):
        value = enclose(Term("floor", (rest.term,)), {}, precision)
        if value and value.low == value.high and abs(value.low) < 2**8192:
            return whole + constant(fraction(value.low))
    return whole + single(atom("floor", rest))


def _is_natural(ctx: Context, poly: Poly) -> bool:
    return ctx.is_integer(poly) and within(ctx.sign(poly), NONNEGATIVE)


def _factorial(ctx: Context, n: Poly) -> Poly:
    """(m + c)! is written with m!, so that the recurrence is an identity of the ring."""
    if not _is_natural(ctx, n):
        ctx.want(all_of([integer(n.term), ge(n.term, 0)]))
        return single(opaque(Term("factorial", (n.term,))))
    if (q := n.rational) is not None:
        return constant(factorial(int(q))) if 0 <= q <= 5_000 else single(atom("factorial", n))
    c = int(n.terms.get((), 0))
    if -MAX_EXPANSION <= c < 0:
        above = [n + constant(j) for j in range(1, 1 - c)]
        return single(atom("factorial", above[-1])) * product([_inverse(ctx, f) for f in above])
    if 0 < c <= MAX_EXPANSION and _is_natural(ctx, n - UNIT):
        return n * _factorial(ctx, n - UNIT)
    return single(atom("factorial", n))


def _binomial(ctx: Context, n: Poly, k: Poly) -> Poly:
    if not (_is_natural(ctx, n) and ctx.is_integer(k)):
        ctx.want(all_of([integer(n.term), integer(k.term), ge(n.term, 0)]))
        return single(opaque(Term("binomial", (n.term, k.term))))
    if NEGATIVE in (ctx.sign(k), ctx.sign(n - k)):
        return NOUGHT
    for j in (k.rational, (n - k).rational):
        if j is not None and 0 <= j <= (MAX_EXPANSION if n.rational is None else 2_000):
            return product([n - constant(i) for i in range(int(j))]).scaled(Fraction(1, factorial(int(j))))
    if _is_natural(ctx, k) and _is_natural(ctx, n - k):
        return _factorial(ctx, n) * _inverse(ctx, _factorial(ctx, k) * _factorial(ctx, n - k))
    ctx.want(ge((n - k).term, 0))
    return single(atom("binomial", n, k))


def _of_theory(ctx: Context, f: Function, x: Term) -> Poly:
    """A function is unfolded, or brought to an argument of standard form, as its record says."""
    poly = ctx.normal(x)
    if missing := _missing(ctx, f, poly):
        ctx.want(all_of(missing))
        return single(opaque(f(poly.term)))
    if f.definition:
        return _defined(ctx, f.definition(x))
    for point, value in f.values.items():
        if poly == ctx.normal(point):
            return ctx.normal(value)
    if f.at_integers and ctx.is_integer(poly):
        return ctx.normal(f.at_integers(poly.term))
    step = ctx.normal(f.step) if f.step else NOUGHT
    rest = Poly({m: c for m, c in poly.terms.items() if m not in step.terms})
    if f.reflected and rest.terms and rest.ordered[0][1] < 0:
        return ctx.normal(f.reflected((-poly).term))
    steps = sum(poly.terms.get(m, 0) // c for m, c in step.terms.items())
    for k in (steps, steps - 1) if steps > 1 else (steps,):  # the last step back may leave the domain
        if f.shifted and 0 < abs(k) <= MAX_EXPANSION and not _missing(ctx, f, start := poly - step.scaled(k)):
            return _defined(ctx, f.shifted(start.term, k))
    return single(atom(f.name, poly))


def _missing(ctx: Context, f: Function, poly: Poly) -> list[Term]:
    return [c for c in f.domain(poly.term) if not ctx.evident(c)]


def _defined(ctx: Context, term: Term) -> Poly:
    """Of a formula that is known to be defined, so that its divisor is not zero."""
    if term.op != "div":
        return ctx.normal(term)
    top, bottom = map(ctx.normal, term.args)
    return top * _inverse(ctx, bottom)


_FUNCTIONS: dict[str, Callable[..., Poly]] = {
    "add": lambda ctx, *polys: total(polys),
    "mul": lambda ctx, *polys: product(list(polys)),
    "neg": lambda ctx, p: -p,
    "e": lambda ctx: exponential(ctx, UNIT),
    "pow": power,
    "sqrt": lambda ctx, p: power(ctx, p, _HALF),
    "exp": exponential,
    "log": logarithm,
    "logb": lambda ctx, p, base: _quotient(ctx, logarithm(ctx, p), logarithm(ctx, base)),
    "abs": _absolute,
    "min": lambda ctx, *polys: _extreme(ctx, "min", polys),
    "max": lambda ctx, *polys: _extreme(ctx, "max", polys),
    "floor": _floor,
    "ceiling": lambda ctx, p: -_floor(ctx, -p),
    "factorial": _factorial,
    "binomial": _binomial,
}
