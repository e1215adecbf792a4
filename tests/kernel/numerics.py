"""Random terms, and their values by fractions and mpmath. It shares nothing with the kernel but the tree."""

import math
import operator
from fractions import Fraction

import mpmath

from ltsym.terms.tree import lift, node, var

mp = mpmath.mp.clone()
mp.dps = 120
NOISE = mp.mpf(10) ** -45
X, Y, N = var("x"), var("y"), var("n")
GRID = [Fraction(k) for k in (0, 1, -1, 2, -2, 3, 5)] + [Fraction(k, 4) for k in (2, -2, 1, 3, 6, -5)]
_COMPARISONS = {op: getattr(operator, op) for op in ("lt", "le", "gt", "ge", "eq", "ne")}


class Undefined(Exception):
    """A function was applied outside its domain."""


class Unclear(Exception):
    """Too large, too close to call, or not something that numbers can settle."""


def need(condition, failure=Undefined):
    if not condition:
        raise failure


def inexact(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def sign(x):
    need(isinstance(x, Fraction) or abs(x) > NOISE, Unclear)
    return (x > 0) - (x < 0)


def _alike(xs):
    return xs if all(isinstance(x, Fraction) for x in xs) else [inexact(x) for x in xs]


def _floor(x):
    need(isinstance(x, Fraction) or abs(x - mp.nint(x)) > NOISE, Unclear)
    return Fraction(math.floor(x) if isinstance(x, Fraction) else int(mp.floor(x)))


def _whole(x, least=-math.inf):
    need(_floor(x) == x and x >= least)
    need(abs(x) < 200, Unclear)
    return int(x)


def _log(x):
    need(sign(x) > 0)
    return Fraction(0) if isinstance(x, Fraction) and x == 1 else mp.log(inexact(x))


def _exp(x):
    need(abs(x) < 200, Unclear)
    return mp.exp(inexact(x)) if sign(x) else Fraction(1)


def _divide(a, b):
    need(sign(b))
    return operator.truediv(*_alike([a, b]))


def _power(a, p):
    if isinstance(p, Fraction) and p.denominator == 1:
        need(p >= 0 or sign(a))
        return a ** _whole(p)
    if sign(a) > 0:
        return _exp(inexact(p) * inexact(_log(a)))
    _floor(p)  # it may be whole after all
    need(not sign(a) and p > 0)
    return Fraction(0)


def _lambert(x, branch):
    need(sign(inexact(x) + 1 / mp.e) > 0 and (not branch or sign(x) < 0))
    return mp.lambertw(inexact(x), branch).real


def _only(function, where=lambda x: True):
    def applied(x):
        need(where(x))
        return function(inexact(x))

    return applied


OF_THEORIES = {
    **{op: _only(getattr(mp, op)) for op in ("sin", "cos", "atan", "erf", "erfc")},
    **{op: _only(getattr(mp, op), lambda x: abs(x) <= 1) for op in ("asin", "acos")},
    "tan": _only(mp.tan, lambda x: sign(mp.cos(inexact(x)))),
    "Phi": _only(mp.ncdf),
    "Gamma": _only(mp.gamma, lambda x: sign(x) > 0 or _floor(x) != x),
    "harmonic": _only(mp.harmonic, lambda x: x >= 0 and _floor(x) == x),
    "lambertw": lambda x: _lambert(x, 0),
    "lambertw_lower": lambda x: _lambert(x, -1),
    **{op: lambda x, op=op: getattr(mp, op)(mp.log(inexact(_exp(x)))) for op in ("cosh", "sinh", "tanh")},
}
_FUNCTIONS = {
    "e": lambda: +mp.e,
    "pi": lambda: +mp.pi,
    "add": lambda *xs: sum(_alike(xs)),
    "mul": lambda *xs: math.prod(_alike(xs)),
    "min": lambda *xs: min(xs, key=inexact),
    "max": lambda *xs: max(xs, key=inexact),
    "neg": operator.neg,
    "abs": abs,
    "div": _divide,
    "pow": _power,
    "exp": _exp,
    "log": _log,
    "floor": _floor,
    "ceiling": lambda x: -_floor(-x),
    "sqrt": lambda x: _power(x, Fraction(1, 2)),
    "logb": lambda x, base: _divide(_log(x), _log(base)),
    "factorial": lambda n: Fraction(math.factorial(_whole(n, 0))),
    "binomial": lambda n, k: Fraction(math.comb(_whole(n, 0), abs(_whole(k))) * (k >= 0)),
    **OF_THEORIES,
}


def _members(domain, point):
    need(domain.op == "range", Unclear)
    low, high = (_whole(value(limit, point)) for limit in domain.args)
    return map(Fraction, range(low, high + 1))


def value(term, point):
    """A Fraction where that is exact, else an mpf."""
    op, args = term.op, term.args
    if op in ("num", "var"):
        return term.value if op == "num" else point[term]
    if op == "ite":
        return value(args[1 if holds(args[0], point) else 2], point)
    if op == "indicator":
        return Fraction(holds(args[0], point))
    if op in ("sum", "prod"):
        parts = [value(args[2], {**point, args[0]: i}) for i in _members(args[1], point)]
        result = _FUNCTIONS["add" if op == "sum" else "mul"](Fraction(op == "prod"), *parts)
    else:
        need(op in _FUNCTIONS, Unclear)
        result = _FUNCTIONS[op](*[value(arg, point) for arg in args])
    need(abs(result) < 10**20 and not 1e-90 < abs(result) < 1e-20, Unclear)
    return result


def holds(claim, point):
    """A statement about all reals, or about a series, is tried on the grid alone."""
    op, args = claim.op, claim.args
    if op in _COMPARISONS:
        return _COMPARISONS[op](sign(operator.sub(*_alike([value(arg, point) for arg in args]))), 0)
    parts = (holds(arg, point) for arg in args)
    match op:
        case "and" | "true":
            return all(parts)
        case "or" | "false":
            return any(parts)
        case "not" | "implies":
            return not next(parts) or any(parts)
        case "in":
            return _contains(args[1], value(args[0], point), point)
        case "forall" | "exists":
            inside = [x for x in GRID if _contains(args[1], x, point)]
            return (all if op == "forall" else any)(holds(args[2], {**point, args[0]: x}) for x in inside)
    raise Unclear


def _contains(domain, x, point):
    ends = [(side, end) for side, end in zip((1, -1), domain.args, strict=False) if end.sort == "number"]
    room = [side * sign(operator.sub(*_alike([x, value(end, point)]))) for side, end in ends]
    whole = domain.op in ("reals", "interval") or _floor(x) == x
    return whole and all(r > 0 or r == 0 and domain.op == "range" for r in room)


def close(a, b, tolerance=1e-40):
    a, b = inexact(a), inexact(b)
    return abs(a - b) <= tolerance * (1 + abs(a))


SMOOTH = (
    "add add add mul mul mul neg div div pow pow sqrt exp log log logb cosh sinh tanh lambertw lambertw_lower".split()
)
ANY = [*SMOOTH, *"abs abs min max floor ceiling factorial binomial ite indicator sum prod".split()]
_NUMBERS = [lift(q) for q in (0, 1, 1, 2, 2, 3, -1, -2, Fraction(1, 2), Fraction(-1, 2), Fraction(2, 3))]


def random_term(rng, depth=3, ops=ANY, leaves=(X, X, Y, N)):
    if depth == 0 or rng.random() < 0.12:
        return rng.choice(leaves) if rng.random() < 0.7 else rng.choice([*_NUMBERS, node("e")])
    op, (a, b) = rng.choice(ops), (random_term(rng, depth - 1, ops, leaves) for _ in range(2))
    if op in ("sum", "prod"):  # over a name that may also be free outside, and in the limits
        i = rng.choice([var("i"), X, N])
        limits = node("range", rng.choice([0, 1, N]), rng.choice([N, N, N - 1, 2]))
        return node(op, i, limits, random_term(rng, depth - 1, ops, (*leaves, i, i)))
    if op in ("ite", "indicator"):
        return node(op, random_comparison(rng, 1, ops, leaves), *[a, b] * (op == "ite"))
    if op in ("factorial", "binomial") and rng.random() < 0.7:
        a, b = N + rng.randint(-2, 2), rng.choice([N, N - 1, lift(2), b])
    if op == "pow" and rng.random() < 0.7:
        b = rng.choice(_NUMBERS)
    return node(op, a, *[b] * (op in ("add", "mul", "div", "pow", "logb", "min", "max", "binomial")))


def random_comparison(rng, depth=2, ops=ANY, leaves=(X, X, Y, N)):
    sides = [random_term(rng, d, ops, leaves) for d in (depth, rng.randint(0, depth))]
    return node(rng.choice(list(_COMPARISONS)), *sides)


def random_point(rng):
    """Often on the grid, where factors vanish and bounds are tight."""
    x, y = (rng.choice(GRID) if rng.random() < 0.7 else Fraction(rng.randint(-200, 400), 64) for _ in range(2))
    return {X: x, Y: y, N: Fraction(rng.randint(-1, 5))}
