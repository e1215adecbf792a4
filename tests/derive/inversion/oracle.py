"""Random bounds, and a check of an inversion's answers by mpmath, which shares no arithmetic with the kernel."""

from fractions import Fraction

import mpmath
import sympy

import ltsym
from ltsym.elaborate.reading import parse
from ltsym.syntax.bridge import to_sympy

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


@mpmath.workdps(200)
def check_forms(bound, inversion, at, x="n", target="eps"):
    """The sufficient form's value, if the hypotheses hold at it; both forms are checked on each side of theirs."""
    goal, point, found = _goal(bound, target), _numbers(at), None
    beyond = 1 if inversion.relation == ">=" else -1
    for form, exact in ((inversion.exact_form, True), (inversion.sufficient_form, False)):
        given = (
            [to_sympy(hypothesis, evaluate=False) for hypothesis in form.given]
            if form
            else [sympy.Lt(1, 0, evaluate=False)]
        )
        if all(holds(h, point) for h in given if sympy.Symbol(x) not in h.free_symbols):
            try:
                edge = value(to_sympy(form.value), point)
            except ArithmeticError:  # so the hypotheses on x can never hold here
                assert not any(all(holds(h, {**point, x: mpmath.mpf(k)}) for h in given) for k in (1, 10, 10**9))
                continue
            for ratio in map(Fraction, ("1/1000", "1/2", "999999/1000000", "1000001/1000000", "2", "1000")):
                trial = {**point, x: abs(edge or 1) * ratio.numerator / ratio.denominator}
                if all(holds(h, trial) for h in given):
                    solved = beyond * (trial[x] - edge) > 0
                    assert holds(goal, trial) == solved or not (exact or solved), (bound, at, form.solution, ratio)
                    found = edge if solved and not exact else found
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
