"""What the kernel takes on trust about sums and integrals, beside the laws of its normal form.

Each function returns premises and a conclusion. Those marked `cited` are named in every verdict that uses them.
"""

from ltsym.kernel import calculus
from ltsym.kernel.goals import Theorem, axiom, cited, require
from ltsym.terms.build import (
    INFINITY,
    PI,
    REALS,
    all_of,
    any_of,
    eq,
    exp,
    forall,
    ge,
    gt,
    implies,
    integer,
    le,
    mul,
    over,
    sqrt,
)
from ltsym.terms.definedness import is_finite_range, is_infinite
from ltsym.terms.substitution import alike, body_at, fresh
from ltsym.terms.tree import Term, node, var


def _limits(binder: Term, ops: str, domain: str = "range") -> tuple[Term, ...]:
    require(binder.op in ops.split() and binder.domain.op == domain, f"a {ops.split()[0]} between limits is needed")
    return binder.domain.args


def _termwise(relation: str, a: Term, b: Term) -> Term:
    require(a.op == b.op and len(a.args) == 3 and alike(a.domain, b.domain), "the two must run over one domain")
    x = fresh(a.variable, [a, b])
    return forall(x, a.domain, node(relation, body_at(a, x), body_at(b, x)))


def _nonnegative(binder: Term) -> Term:
    return forall(*binder.args[:2], ge(binder.args[2], 0))


def _converges(binder: Term) -> Term:
    return node("converges", binder)


# Finite sums and products


@axiom
def split_range(whole: Term, middle: Term) -> Theorem:
    low, high = _limits(whole, "sum prod")
    require(is_finite_range(whole.domain), "a finite range is needed")
    parts = node("add" if whole.op == "sum" else "mul", over(whole, low, middle), over(whole, middle + 1, high))
    return [integer(middle), le(low - 1, middle), le(middle, high)], eq(whole, parts)


@axiom
def reindex(whole: Term, direction: Term, shift: Term) -> Theorem:
    """Shift the index, or with direction -1 reverse it."""
    low, high = _limits(whole, "sum prod")
    require(is_finite_range(whole.domain) and direction.op == "num" and abs(direction.value) == 1, "wrong reindexing")
    i = fresh(whole.variable, [whole, shift])
    ends = (low - shift, high - shift) if direction.value == 1 else (shift - high, shift - low)
    return [integer(shift)], eq(whole, node(whole.op, i, node("range", *ends), body_at(whole, direction * i + shift)))


@axiom
def equal_terms(a: Term, b: Term) -> Theorem:
    """Sums, products or integrals of equal terms are equal."""
    require(a.op in ("sum", "prod", "integral"), "a sum, a product or an integral is needed")
    return [_termwise("eq", a, b)], eq(a, b)


@axiom
def smaller_terms(a: Term, b: Term) -> Theorem:
    """Sums and integrals are monotone, and so are products of terms that are not negative."""
    require(a.op in ("sum", "prod", "integral"), "a sum, a product or an integral is needed")
    exist = [_converges(t) for t in (a, b) if t.op == "integral" or not is_finite_range(t.args[1])]
    return [_termwise("le", a, b), *exist, *([_nonnegative(a)] if a.op == "prod" else [])], le(a, b)


@axiom
def binomial_theorem(a: Term, b: Term, n: Term) -> Theorem:
    k = fresh(var("k"), [a, b, n])
    terms = node("binomial", n, k) * a**k * b ** (n - k)
    return [integer(n), ge(n, 0)], eq(node("sum", k, node("range", 0, n), terms), (a + b) ** n)


# Series and integrals


def _series(series: Term) -> Term:
    low, high = _limits(series, "sum")
    require(is_infinite(high) and not is_infinite(low), "a series is needed")
    return low


@axiom
def series_above(series: Term, bound: Term) -> Theorem:
    """A series of terms that are not negative converges to at most any bound on its partial sums."""
    low, n = _series(series), fresh(var("N"), [series, bound])
    partial = forall(n, series.domain, le(over(series, low, n), bound))
    return [_nonnegative(series), partial], all_of([_converges(series), le(series, bound)])


@axiom
def partial_sum(series: Term, n: Term) -> Theorem:
    """A convergent series of terms that are not negative is at least each partial sum."""
    return [_nonnegative(series), _converges(series), integer(n)], le(over(series, _series(series), n), series)


@axiom
def series_below(series: Term, bound: Term) -> Theorem:
    """`bound` is a lambda: its values lie below the partial sums, so its limit lies below the series."""
    low = _series(series)
    require(bound.op == "tends" and bound.args[0].op == "lambda", "a limit is needed")
    n = fresh(var("N"), [series, bound])
    partial = implies(gt(n, 0), le(body_at(bound.args[0], 1 / n), over(series, low, n)))
    return [_converges(series), bound, forall(n, series.domain, partial)], le(bound.args[1], series)


@axiom
def split_series(series: Term, middle: Term) -> Theorem:
    """A series is its first terms plus its tail, and the two converge together."""
    low = _series(series)
    head, tail = over(series, low, middle), over(series, middle + 1, INFINITY)
    both = [_converges(series), _converges(tail)]
    return [integer(low), integer(middle), le(low - 1, middle), any_of(both)], all_of([*both, eq(series, head + tail)])


@axiom
def constant_factor(a: Term, c: Term, b: Term) -> Theorem:
    """A constant comes out of a convergent series or integral."""
    require(a.op in ("sum", "integral"), "a sum or an integral is needed")
    i = fresh(b.variable, [b, c])
    scaled = node(b.op, i, b.domain, c * body_at(b, i))
    return [_converges(b), _termwise("eq", a, scaled)], all_of([_converges(a), eq(a, c * b)])


@axiom
def added_terms(a: Term, b: Term, c: Term) -> Theorem:
    """Convergent series and integrals add term by term."""
    require(a.op in ("sum", "integral") and a.op == b.op == c.op, "sums or integrals are needed")
    require(alike(b.domain, c.domain), "the two must run over one domain")
    i = fresh(b.variable, [b, c])
    added = node(b.op, i, b.domain, body_at(b, i) + body_at(c, i))
    return [_converges(b), _converges(c), _termwise("eq", a, added)], all_of([_converges(a), eq(a, b + c)])


@axiom
def continuous_integrand(integral: Term) -> Theorem:
    """A function that is continuous on a closed, bounded interval has an integral."""
    low, high = _limits(integral, "integral", "interval")
    x = fresh(integral.variable, [integral])
    regular = all_of(calculus.continuity(body_at(integral, x), x))
    return [forall(x, REALS, implies(all_of([le(low, x), le(x, high)]), regular))], _converges(integral)


@axiom
def split_interval(whole: Term, middle: Term) -> Theorem:
    low, high = _limits(whole, "integral", "interval")
    parts = over(whole, low, middle), over(whole, middle, high)
    ordered = [le(a, b) for a, b in ((low, middle), (middle, high)) if not (is_infinite(a) or is_infinite(b))]
    return [*ordered, *map(_converges, parts)], all_of([_converges(whole), eq(whole, parts[0] + parts[1])])


@axiom
def laplace_derivative(whole: Term, t: Term, window: Term, value: Term, slope: Term) -> Theorem:
    """A sum or an integral of g(x)·exp(t·x) may be differentiated term by term, inside an interval of convergence."""
    require(whole.op in ("sum", "integral") and window.op == "interval", "a sum or an integral, and an interval")
    x, domain, body = whole.args
    require(body.op == "mul" and body.args[-1] is exp(t * x), "terms of the form g(x)·exp(t·x) are needed")
    g = mul(body.args[:-1])
    require(t.op == "var" and t is not x and t not in g.free | domain.free | window.free, "t is in the exponent alone")
    derived = node(whole.op, x, domain, x * g * exp(t * x))
    known = forall(t, window, all_of([_converges(whole), eq(whole, value)]))
    smooth = forall(t, window, all_of([*calculus.smoothness(value, t), eq(calculus.derivative(value, t), slope)]))
    return [known, smooth], forall(t, window, all_of([_converges(derived), eq(derived, slope)]))


# Classical values that no finite manipulation reaches


@cited("basel")
def basel() -> Theorem:
    series = node("sum", var("k"), node("range", 1, INFINITY), 1 / var("k") ** 2)
    return [], all_of([_converges(series), eq(series, PI**2 / 6)])


@cited("exponential-series")
def exponential_series(x: Term) -> Theorem:
    k = fresh(var("k"), [x])
    series = node("sum", k, node("range", 0, INFINITY), x**k / node("factorial", k))
    return [], all_of([_converges(series), eq(series, exp(x))])


@cited("gaussian-integral")
def gaussian_integral(a: Term, centre: Term, interval: Term) -> Theorem:
    """Over the whole line, or over the half line from the centre."""
    x = fresh(var("x"), [a, centre, interval])
    require(interval.op == "interval" and is_infinite(interval.high), "a half line or the line is needed")
    integral, whole = node("integral", x, interval, exp(-a * (x - centre) ** 2)), is_infinite(interval.low)
    value = eq(integral, sqrt(PI / a) / (1 if whole else 2))
    return [gt(a, 0), *([] if whole else [eq(interval.low, centre)])], all_of([_converges(integral), value])
