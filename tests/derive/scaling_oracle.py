"""Random objectives and bounds, and checks of optima, orders and rates by mpmath alone."""

import json
import math
from functools import cache
from pathlib import Path

import mpmath
import sympy

from ltsym.elaborate.reading import read, read_given
from ltsym.syntax.bridge import to_sympy
from ltsym.terms.build import conjuncts

CASES = Path(__file__).parents[2] / "benchmarks" / "cases"
DIGITS = 120
TOLERANCE = 1e-60
ROUND = [0, 1, 1, 2, 3, 10, 100, 0.5, 0.5, 0.25, -1]


def cases(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text().splitlines()]


def expression(formula):
    return to_sympy(read(formula)) if isinstance(formula, str) else formula


def relations(given):
    return [to_sympy(part) for h in read_given(given) for part in conjuncts(h)]


@cache
def _function(expr):
    symbols = sorted(expr.free_symbols, key=str)
    return [s.name for s in symbols], sympy.lambdify(symbols, expr, "mpmath", dummify=True)


def value(expr, point):
    """None where it has no real value. Call it under `mpmath.workdps`."""
    if isinstance(expr, sympy.Contains):
        return mpmath.isint(value(expr.args[0], point))
    names, function = _function(expr)
    arguments = [point[name] for name in names]
    if expr.has(sympy.Sum):
        if any(abs(x) > 500 for x in arguments):
            return None
        return mpmath.mpf(
            expr.subs({sympy.Symbol(n): sympy.Rational(str(point[n])) for n in names}).doit().evalf(DIGITS)
        )
    try:
        result = function(*arguments)
    except (ZeroDivisionError, TypeError, ValueError, OverflowError, MemoryError):
        return None
    if isinstance(result, bool):
        return result
    return mpmath.mpf(result) if not isinstance(result, complex | mpmath.mpc) and mpmath.isfinite(result) else None


def satisfied(given, point, slack=0):
    """With `slack`, a weak inequality may fail by a rounding error."""
    for relation in given:
        if not value(relation, point):
            if not slack or not isinstance(relation, sympy.Le | sympy.Ge | sympy.Eq):
                return False
            a, b = (value(side, point) for side in relation.args)
            if a is None or b is None or abs(a - b) > slack * (abs(a) + abs(b) + 1):
                return False
    return True


def points(given, terms, rng, count):
    """Up to so many that satisfy the relations."""
    names = sorted({s.name for expr in (*given, *terms) for s in expr.free_symbols})
    whole = {r.args[0].name for r in given if isinstance(r, sympy.Contains)}
    draws = [lambda: rng.choice(ROUND), rng.random, lambda: rng.gauss(0, 2), lambda: 10 ** rng.uniform(-3, 3)]
    point, found = {}, 0
    for _ in range(150 * count):
        broken = [r for r in given if point and not value(r, point)]
        for name in sorted(s.name for s in broken[0].free_symbols) if broken else names:
            point[name] = mpmath.mpf((math.ceil if name in whole else float)(rng.choice(draws)()))
        if satisfied(given, point):
            yield point
            point, found = {}, found + 1
            if found == count:
                return


def is_at_most(a, b):
    return a <= b + TOLERANCE * (abs(a) + abs(b) + 1e-30)


def check_optimum(objective, over, given, found, rng, count=12):
    """The minimum is the objective's value at the minimiser, which is allowed, and no point that is tried beats it."""
    f, given, checked = expression(objective), [*relations(given), *found.needs], 0
    low, argmin = found.minimum if found.enclosure is None else found.enclosure[0], found.argmin
    with mpmath.workdps(DIGITS):
        for point in points(given, [f], rng, count):
            least = value(low, point)
            if argmin is not None and found.attained:
                best = {**point, over: value(argmin, point)}
                assert satisfied(given, best, TOLERANCE), f"{argmin} is not allowed at {point}"
                there = value(f, best)
                assert is_at_most(there, least) and is_at_most(least, there), f"{low} is not attained at {point}"
            centre = point[over] if argmin is None else value(argmin, point)
            for x in [point[over], *[centre + s * step for s in (1, -1) for step in (1e-6, 0.01, 0.3, 2, 50)]]:
                if satisfied(given, other := {**point, over: mpmath.mpf(x)}) and (y := value(f, other)) is not None:
                    assert is_at_most(least, y), f"{low} is beaten at {other}"
                    checked += 1
    return checked


def check_joint(objective, given, found, rng, count=12):
    """As `check_optimum`, for several variables."""
    f, given, checked = expression(objective), [*relations(given), *found.needs], 0
    with mpmath.workdps(DIGITS):
        for point in points(given, [f], rng, count):
            least = value(found.minimum, point)
            best = point | {name: value(formula, point) for name, formula in found.argmin.items()}
            assert satisfied(given, best, TOLERANCE), f"{found.argmin} is not allowed at {point}"
            assert mpmath.almosteq(value(f, best), least, 1e-50, 1e-50), f"{found.minimum} is not attained at {point}"
            nearby = [best | {x: best[x] * (1 + rng.gauss(0, 0.01)) for x in found.argmin} for _ in range(8)]
            for other in [point, *nearby]:
                if satisfied(given, other):
                    assert is_at_most(least, value(f, other)), f"{found.minimum} is beaten at {other}"
                    checked += 1
    return checked


def check_choice(objective, over, given, choice, rng, count=12):
    """The choice is allowed and meets its bound, and no point beats the bound by more than the stated factor."""
    f, given, checked = expression(objective), [*relations(given), *choice.needs], 0
    with mpmath.workdps(DIGITS):
        for point in points(given, [f], rng, count):
            there, bound = point | {over: value(choice.choice, point)}, value(choice.bound, point)
            assert satisfied(given, there, TOLERANCE), f"{choice.choice} is not allowed at {point}"
            assert is_at_most(value(f, there), bound), f"{choice.bound} is exceeded at {point}"
            for other in (point, there) if choice.factor else ():
                assert is_at_most(bound, choice.factor * value(f, other)), f"{choice.factor} is too small at {other}"
            checked += 1
    return checked


def check_sum(body, found, sizes=(2, 3, 20, 4_000)):
    """A sum over t = 1..n: its rate bounds it, and its ratio to the leading term comes nearer to 1."""
    term, errors = expression(body), []
    for n in sizes:
        total, point = sum(value(term, {"t": mpmath.mpf(t)}) for t in range(1, n + 1)), {"n": mpmath.mpf(n)}
        assert total <= value(found.constant * found.expr, point) * (1 + 1e-10), f"{found.expr} is exceeded at {n}"
        errors += [abs(total / value(found.leading, point) - 1)] if found.leading is not None else []
    assert not errors or errors[-1] < max(0.9 * max(errors[:-1]), 1e-9), f"{found.leading} does not lead"


def check_bound(f, g, given, rng, count=25):
    """|f| <= |g| at points of the region. It returns the largest ratio seen."""
    f, g, ratios = expression(f), expression(g), [0]
    with mpmath.workdps(DIGITS):
        for point in points(given, [f, g], rng, count):
            a, b = value(f, point), value(g, point)
            if a is not None and b is not None:
                assert is_at_most(abs(a), abs(b)), f"{f} exceeds {g} at {point}"
                ratios += [float(abs(a / b))] if b else []
    return max(ratios)


def check_path(f, g, given, path):
    """The path stays in the region, and the ratio grows along it."""
    ratios = []
    with mpmath.workdps(1_000):
        for k in (100, 500):
            point = {name: value(formula, {"k": mpmath.mpf(k)}) for name, formula in path.items()}
            assert satisfied(relations(given), point, mpmath.mpf("1e-700")), f"{path} leaves the region at {k}"
            a, b = (value(expression(side), point) for side in (f, g))
            ratios.append(abs(a / b) if b else mpmath.inf)
    assert ratios[1] > ratios[0] or ratios[1] == mpmath.inf, f"the ratio does not grow along {path}"


def check_order(f, g, given, verdict, rng):
    if verdict.status == "proved":
        check_bound(f, verdict.constant * expression(g), relations(given), rng)
    if verdict.status == "refuted":
        check_path(f, g, given, verdict.path)


# Generated problems

_FALLING = ["{}/t", "{}/t^2", "{}/sqrt(t)", "{}*exp(-t)", "-{}*log(t)", "-{}*t", "{}/(1 + t)", "{}*abs(t - 1)"]
_RISING = ["{}*t", "{}*t^2", "{}*sqrt(t)", "{}*exp(t)", "{}*log(1 + t)", "{}*t*log(t)", "{}*t^3", "{}*max(t, 2)"]
_DOMAINS = [["t > 0"]] * 3 + [["0 < t <= 1"], ["t >= 1"], ["0 < t < 2"], ["1/2 <= t <= 3"], ["0 < t <= b"]]
_WEIGHTS = ["a", "a", "b", "a*b", "2", "1", "(1/3)", "log(1 + a)", "a^2"]


def random_objective(rng):
    terms = [rng.choice(kind).format(rng.choice(_WEIGHTS)) for kind in (_FALLING, _RISING)]
    inside = " + ".join(terms).replace("+ -", "- ")
    objective = rng.choice(["{}"] * 6 + ["exp({})", "-({})"]).format(inside)
    return objective, [*rng.choice(_DOMAINS), "a > 0", rng.choice(["b > 0", "b >= 1"])]


def random_tuning(rng):
    """Rising and falling powers, with limits on t, which may be whole."""
    powers = [rng.choice(["-1", "-2", "-1/2"]), rng.choice(["1", "2", "1/2"]), rng.choice(["-3", "3", "3/2"])]
    terms = [f"{rng.choice(_WEIGHTS)}*t^({power})" for power in powers[: rng.choice([2, 3, 3])]]
    domain = rng.choice([*_DOMAINS, *[["t integer", "t >= 1"]] * 3])
    return " + ".join(terms), [*domain, "a > 0", "b > 0"]


def random_pair_of_variables(rng):
    def power():
        return rng.choice(["1", "1", "2", "1/2"])

    a, b = rng.sample(_WEIGHTS, 2)
    objective, limit = rng.choice(
        [
            (f"{a}/(s^({power()})*t^({power()})) + {b}*s^({power()}) + t^({power()})", "t <= 2"),
            (f"{a}/s^({(k := power())}) + {b}/t^({k})", "s + t <= b"),
            (f"{a}/s + {b}*s/t^({power()}) + t", "s <= t"),
        ]
    )
    return objective, ["s > 0", "t > 0", "a > 0", "b > 0", *[limit] * ("+ t <=" in limit or rng.random() < 0.5)]


def random_summand(rng):
    return rng.choice(["{}", "3*{}", "{} + 1/t", "log(t)*{}"]).format(
        rng.choice(["1/t", "1/sqrt(t)", "t^(1/3)", "t^2", "1/(2*t + 1)", "1/sqrt(t + 1)", "t^(-2/3)"])
    )


_FACTORS = ["d", "1/n", "1/n", "d/n", "log(n)", "log(2/delta)", "log(1/delta)", "log(e*n/d)", "log(n/d)", "1/eps"]
_FACTORS += ["eps", "log(3/eps)", "log(2*n/delta)", "log(n + 1)", "(d + log(4/delta))", "1/(n + d)", "min(d, 1/eps)"]
_REGIONS = [["n >= d", "n >= 2*d", "n >= 2*d", "n >= d + 1", "n >= d^2"], ["0 < delta < 1", *["0 < delta <= 1/2"] * 2]]


def _terms(rng):
    shapes = ["{}", "3*{}", "sqrt({})", "sqrt(2*{})", "sqrt({})/2"]
    return [(rng.choice(shapes), rng.sample(_FACTORS, rng.randint(1, 3))) for _ in range(rng.choice([1, 2, 2, 3]))]


def _written(terms):
    return " + ".join(shape.format("*".join(f"({factor})" for factor in factors)) for shape, factors in terms)


def _region(rng):
    return ["d >= 1", "0 < eps <= 1/2", *map(rng.choice, _REGIONS)]


def random_bound(rng):
    return _written(_terms(rng)), _region(rng)


def random_pair(rng):
    """A bound, and another that differs from it by a term or a factor, so that either verdict is likely."""
    terms = _terms(rng)
    others = [
        (shape, [rng.choice(_FACTORS) if rng.random() < 0.25 else f for f in factors]) for shape, factors in terms
    ]
    return _written(terms), _written(rng.sample(others, max(len(others) - rng.choice([0, 0, 1]), 1))), _region(rng)
