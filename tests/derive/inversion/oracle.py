"""Random bounds, and a check of an inversion's answers by mpmath, which shares no arithmetic with the kernel."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

import mpmath
import sympy

import ltsym
from ltsym.elaborate.reading import parse
from ltsym.syntax.bridge import to_sympy
from ltsym.terms.build import conjuncts

_CONSTANTS = ["1", "2", "a", "3*a/2", "b", "log(1/delta)", "log(2/delta)", "(d + log(4/delta))", "d"]
_SLOW = [
    "log(n)", "log(n + 1)", "d*log(e*n/d)", "log(2*n^2/delta)", "(d*log(2*n) + log(1/delta))", "log(log(e*n))",
    "log((2*n)^d + 1)", "(b + log(sqrt(n)/delta))", "log(n)^2", "log(1 + n/a)", "log(2*n, 2)", "log(n*(n + 1)/delta)",
]  # fmt: skip
_DECAYS = ["{}/n", "sqrt({}/n)", "sqrt({}/(2*n))", "({}/n)^(1/3)", "({}/n)^(2/3)", "{}/sqrt(n)", "{}/(n + 1)", "{}/n^2"]
_TAILS = ["C*exp(-n/a)", "C*2^(-n*b)", "(n + 1)^d*exp(-n/(8*a))", "C*n*(1 - delta)^n", "C*n^(-a/(2*a + d))"]
_JOINS = ["{}", "{}", "{} + {}", "{} + {}", "2*{} + {}/3", "max({}, {})", "min({}, {})", "{} + {} + {}"]
_VALUES = {
    "a": ["1/3", "1", "7"], "b": ["1/10", "2", "30"], "d": ["1", "3", "50"], "delta": ["1/2", "1/20", "1/10**9"],
    "eps": ["7/5", "1/2", "1/10", "1/1000", "1/10**12"],
}  # fmt: skip
_RATIOS = list(map(Fraction, ("-1", "1/1000", "1/2", "999999/1000000", "1", "1000001/1000000", "2", "1000")))
GIVEN = ["a > 0", "b > 0", "d >= 1", "0 < delta < 1", "eps > 0"]
TYPICAL = {"a": "1", "b": "2", "d": "3", "delta": "1/20", "eps": "1/20"}


def random_bound(rng):
    def term():
        if rng.random() < 0.15:
            return rng.choice(_TAILS).replace("C", rng.choice(_CONSTANTS))
        return rng.choice(_DECAYS).format(rng.choice(rng.choice([_CONSTANTS, _SLOW])))

    return rng.choice(_JOINS).format(term(), term(), term())


def random_point(rng):
    return {name: rng.choice(values) for name, values in _VALUES.items()}


def _real(function):
    def checked(*args):
        if isinstance(value := function(*args), mpmath.mpc) or mpmath.isinf(value):
            raise ArithmeticError
        return value

    return checked


_FUNCTIONS = {
    sympy.Add: lambda *args: mpmath.fsum(args), sympy.Mul: lambda *args: mpmath.fprod(args),
    sympy.Pow: _real(mpmath.power), sympy.log: _real(mpmath.log), sympy.exp: mpmath.exp, sympy.Max: max, sympy.Min: min,
    sympy.LambertW: _real(lambda z, k=0: mpmath.lambertw(z, int(k))), sympy.floor: mpmath.floor, sympy.Abs: abs,
    sympy.ceiling: mpmath.ceil, sympy.binomial: mpmath.binomial,
}  # fmt: skip


def value(expr, point):
    if expr.is_Symbol:
        return point[expr.name]
    if not expr.args:
        return mpmath.mpf(expr.p) / expr.q if expr.is_Rational else +{sympy.E: mpmath.e, sympy.pi: mpmath.pi}[expr]
    if isinstance(expr, sympy.Sum):
        [(i, low, high)] = expr.limits
        steps = range(int(value(low, point)), int(value(high, point)) + 1)
        return mpmath.fsum(value(expr.function, {**point, i.name: k}) for k in steps)
    return _FUNCTIONS[type(expr)](*[value(arg, point) for arg in expr.args])


def holds(relation, point):
    """False where it is undefined. Sides that agree to 120 digits are equal."""
    if isinstance(relation, sympy.Contains):
        return mpmath.isint(value(relation.args[0], point))
    if isinstance(relation, sympy.And | sympy.Or):
        return (all if isinstance(relation, sympy.And) else any)(holds(part, point) for part in relation.args)
    try:
        left, right = (value(side, point) for side in relation.args)
    except ArithmeticError:
        return False
    side = 0 if mpmath.almosteq(left, right, mpmath.mpf(10) ** -120, 0) else mpmath.sign(left - right)
    return side in {"<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1], "==": [0], "!=": [-1, 1]}[relation.rel_op]


def _numbers(at):
    return {name: value(to_sympy(parse(text)), {}) for name, text in at.items()}


def _goal(bound, target="eps"):
    return to_sympy(parse(f"{bound} <= {target}"), evaluate=False)


@mpmath.workdps(200)
def check_least(bound, at, given=()):
    """The least n, after checking it against the integers around it and far beyond."""
    used = {name: text for name, text in at.items() if sympy.Symbol(name) in _goal(bound).free_symbols}
    least = ltsym.invert(bound, at=used, given=given).least
    if least is not None and least < 10**90:
        claims, point = [_goal(bound), *[to_sympy(parse(text)) for text in given]], _numbers(at)

        def good(n):
            return all(holds(claim, {**point, "n": mpmath.mpf(n)}) for claim in claims)

        beyond = [*range(least, least + 12), *[least * k for k in (2, 3, 10, 100, 10**4, 10**9)]]
        assert all(map(good, beyond)), (bound, at, least)
        claims[0] = sympy.Lt(*claims[0].args, evaluate=False)  # a tie here may hide a term as small as exp(-8000)
        assert least == 1 or not good(least - 1), (bound, at, least)
    return least


def _stated(bound, target):
    return to_sympy(parse(bound), evaluate=False) if target is None else _goal(bound, target)


@mpmath.workdps(200)
def check_forms(bound, inversion, at, x="n", target="eps", of="sufficient"):
    """The value of one form, if its hypotheses hold at it. Every form is checked on each side of its ends.

    With no target, the bound is the whole inequality or equation.
    """
    goal, point, found = _stated(bound, target), _numbers(at), None
    for name, form in inversion._solutions.forms.items():
        given = [to_sympy(hypothesis, evaluate=False) for hypothesis in form.given]
        if not all(holds(h, point) for h in given if sympy.Symbol(x) not in h.free_symbols):
            continue
        solution = to_sympy(form.solution, evaluate=False)
        sides = [side for part in conjuncts(form.solution) for side in _sides(part) if side is not inversion.x]
        try:
            edges = [value(to_sympy(side), point) for side in sides]
        except ArithmeticError:  # so the hypotheses on x can never hold here
            assert not any(all(holds(h, {**point, x: mpmath.mpf(k)}) for h in given) for k in (1, 10, 10**9))
            continue
        for edge, ratio in product(edges, _RATIOS):
            # An end that is exactly 0 may come out as rounding noise.
            trial = {**point, x: (mpmath.chop(edge, 1e-150) or 1) * ratio.numerator / ratio.denominator}
            if all(holds(h, trial) for h in given) and (ratio != 1 or _is_clear(goal, trial, name)):
                met, solved = holds(goal, trial), holds(solution, trial)
                assert met or not solved or name == "consequence", (bound, at, form.solution, ratio)
                assert solved or not met or name in ("sufficient", "textbook"), (bound, at, form.solution, ratio)
                found = edge if solved and name == of else found
    return found


def _sides(claim):
    return [side for part in claim.args for side in _sides(part)] if claim.op in ("and", "or") else claim.args


def _is_clear(goal, trial, name):
    """At an end itself, rounding may tip a floor, or hide a very small term."""
    return (
        name == "exact"
        and not goal.has(sympy.floor, sympy.ceiling)
        and holds(sympy.Eq(*goal.args, evaluate=False), trial)
    )


@mpmath.workdps(200)
def check_ranges(claim, inversion, at, x="n"):
    """The ranges, after checking points in them, just outside them and far away."""
    if (found := inversion.found) is None:
        return None
    goal, point = _stated(claim, None), _numbers(at)
    domain = [to_sympy(h, evaluate=False) for h in found.domain]
    ends = [Fraction(end) for pair in inversion.ranges for end in pair if end is not None]
    near = [end + step for end in ends for step in ((-1, 0, 1) if found.whole else (-end / 10**4, 0, end / 10**4))]
    for q in [*near, *[sign * Fraction(7) ** k for k in range(-6, 7) for sign in (1, -1)]]:
        trial = {**point, x: mpmath.mpf(q.numerator) / q.denominator}
        if all(holds(h, trial) for h in domain) and abs(q) < 10**30 and not isinstance(goal, sympy.Eq):
            inside = any((low is None or low <= q) and (high is None or q <= high) for low, high in inversion.ranges)
            assert holds(goal, trial) == inside or holds(sympy.Eq(*goal.args, evaluate=False), trial), (claim, at, q)
    for pair in inversion.ranges if isinstance(goal, sympy.Eq) else ():
        trials = [{**point, x: mpmath.mpf(end.p) / end.q} for end in pair]
        for side in (sympy.Le, sympy.Ge):
            assert any(holds(side(*goal.args, evaluate=False), trial) for trial in trials), (claim, at, pair)
    return inversion.ranges


_QUESTIONS = [
    "X ? a + b*sqrt(X)", "X ? a*log(X) + b", "X^2 ? a*X + b",
    "abs(1 - a*X) ? eps", "a/X + b*X ? d", "X ? a*X^(1/3) + b",
    "a*X*exp(-X) ? eps", "X*sqrt(d) + a*X*(exp(X) - 1) ? b", "(X - a)^2 ? b*X", "X ? d*log(1 + X/a)", "2^X ? (b*X)^d",
    "max(a/X, b/sqrt(X)) ? eps", "(1 + X)*log(1 + X) - X ? b", "d*exp(-a*X^2) ? delta", "log(1 + X)/X ? eps",
]  # fmt: skip


def random_question(rng):
    """An inequality or an equation, with its unknown."""
    x, sign = rng.choice("nx"), rng.choice(["<=", "<", ">=", ">", "="])
    if rng.random() < 0.25:
        return f"{random_bound(rng)} {rng.choice(['<', '<', '>='])} eps", "n"
    return rng.choice(_QUESTIONS).replace("X", x).replace("?", sign), x


def check_question(claim, x, at):
    """Which answers were proved."""
    letters = {symbol.name for symbol in _stated(claim, None).free_symbols}
    used = {name: text for name, text in at.items() if name in letters}
    general = ltsym.invert(claim, solve_for=x, timeout=600)
    assert str(general)
    check_forms(claim, general, at, x, None)
    found = {name for name, status in general.statuses.items() if status == "proved"}
    with suppress(ltsym.InputError):  # there may be no solution
        valued = ltsym.invert(claim, solve_for=x, at=used, timeout=600)
        found |= {"numbers"} if valued.least or check_ranges(claim, valued, used, x) is not None else set()
    return found


_OPERATIONS = (
    "A+B A-B A*B A/B A/B A^B log(A) log(A,B) sqrt(A) exp(-A) A^2 A^(-1/3) "
    "max(A,B) min(A,B) abs(A) floor(A) ceiling(A) -A"
)


def arbitrary_formula(rng, depth=3):
    """With poles, kinks and signs that no bound has."""
    if not depth:
        return rng.choice(["n", "n", "n", "n", "a", "b", "2", "1", "0", "(1/3)", "e"])
    shape = rng.choice(_OPERATIONS.split())
    first, second = arbitrary_formula(rng, depth - 1), arbitrary_formula(rng, rng.randrange(depth))
    return "(" + shape.replace("A", first).replace("B", second) + ")"
