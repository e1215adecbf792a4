"""One contract: if `enclose` returns, the term is defined on the box and its values lie inside."""

import random
from contextlib import suppress
from fractions import Fraction

import flint
import pytest
from kernel.handwritten import goal, term
from kernel.numerics import (
    NOISE,
    SMOOTH,
    N,
    Unclear,
    Undefined,
    X,
    Y,
    holds,
    inexact,
    mp,
    random_comparison,
    random_point,
    random_term,
    value,
)

from ltsym.kernel.goals import Rejected
from ltsym.kernel.intervals import Interval, enclose, precision, rational, truth
from ltsym.kernel.replay import subgoals
from ltsym.terms.build import lt
from ltsym.terms.tree import lift


def contains(interval, x):
    low, high = (
        mp.ldexp(*map(int, end.man_exp())) if end.is_finite() else side * mp.inf
        for end, side in zip(interval, (-1, 1), strict=True)
    )
    slack = NOISE * (1 + abs(inexact(x)))
    return low - slack <= inexact(x) <= high + slack


def box_around(rng, point):
    def side(x):
        below, above = (rng.choice([0, 0, Fraction(1, 64), Fraction(1, 2), 3]) for _ in range(2))
        return Interval(rational(x - below).low, flint.arb("inf") if rng.random() < 0.1 else rational(x + above).high)

    with precision(64):
        return {X: side(point[X]), Y: side(point[Y]), N: rational(point[N])}


@pytest.mark.parametrize("bits", [16, 64, 200])
def test_an_enclosure_holds_the_value_at_each_point_of_the_box(bits):
    rng, checked = random.Random(bits), 0
    for _ in range(1500):
        t, point = random_term(rng), random_point(rng)
        if found := enclose(t, box := box_around(rng, point), bits):
            with suppress(Unclear):
                assert contains(found, value(t, point)), (t, box, point)
                checked += 1
    assert checked > 500


def test_a_truth_value_is_right_at_each_point_of_the_box():
    rng, checked = random.Random(0), 0
    for _ in range(1500):
        claim, point = random_comparison(rng), random_point(rng)
        if (found := truth(claim, box := box_around(rng, point))) is not None:
            with suppress(Unclear):
                assert found == holds(claim, point), (claim, box, point)
                checked += 1
    assert checked > 400


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("0^0", lambda: 1),
        ("(-2)^3", lambda: -8),
        ("exp(1/2^22)", lambda: mp.exp(mp.ldexp(1, -22))),
        ("lambertw_lower(-1/4)", lambda: mp.lambertw(-0.25, -1).real),
        ("log(factorial(10^9))", lambda: mp.loggamma(10**9 + 1)),
        ("binomial(5000, 3)", lambda: 5000 * 4999 * 4998 // 6),
        ("sum(i = 3..1) i", lambda: 0),
        ("integral(x = 0..1) exp(-x^2)", lambda: mp.sqrt(mp.pi) / 2 * mp.erf(1)),
        ("integral(x = 1..e) log(x)", lambda: 1),
    ],
)
def test_known_values_are_enclosed_tightly(written, expected):
    found = enclose(term(written), {}, 128)
    assert contains(found, mp.mpf(expected())) and found.high - found.low < 1e-20


@pytest.mark.parametrize(
    "written",
    [
        "0/0",
        "0*log(0)",
        "(1/0)^0",
        "0^(-1)",
        "(-8)^(1/3)",
        "factorial(1/2)",
        "lambertw(-1/2)",
        "sum(i = 1/2..3) i",
        "sum(i = 1..oo) 1/i^2",
        "integral(x = -1..2) 1/x^2",
        "integral(x = -1..2) 0*(1/x)",
        "integral(x = -2..2) sqrt(x^2 - 1)",
        "integral(x = 1..3) (-1)^x",
        "integral(x = 1..0) x",
    ],
)
def test_what_may_be_undefined_has_no_enclosure(written):
    assert enclose(term(written), {}) is None


def test_a_series_known_to_converge_is_bounded_by_its_partial_sums():
    series = term("sum(i = 1..oo) 1/i^2")
    found = enclose(series, {}, 64, [series])
    assert contains(found, mp.zeta(2)) and found.low > 1.64


def test_bisection_never_confirms_a_bound_that_a_point_attains():
    rng, confirmed = random.Random(0), 0
    for _ in range(150):
        f, low = random_term(rng, ops=[*SMOOTH, "abs"], leaves=[X]), Fraction(rng.randint(-4, 8), 4)
        with suppress(Unclear, Undefined, Rejected):
            top = max(inexact(value(f, {X: low + Fraction(k, 6)})) for k in range(7))
            above, below = (Fraction(int(mp.floor(top * 100)) + k, 100) for k in (2, -1))
            arguments = [lift(a) for a in (40, low, X, low + 1)]
            with pytest.raises(Rejected):
                subgoals(goal(lt(f, below)), "bisection", *arguments)
            confirmed += bool(subgoals(goal(lt(f, above)), "bisection", *arguments))
    assert confirmed > 40


def test_the_callers_precision_is_left_alone():
    before = flint.ctx.prec
    assert enclose(term("pi"), {}, 1000) and enclose(term("1/0"), {}, 1000) is None
    assert flint.ctx.prec == before


@pytest.mark.parametrize("point", ["-1/e", "-exp(-1)", "-e^-1", "-2/(2*e)", "(1 - 2)/exp(1)"])
def test_the_branch_point_of_lambert_w(point):
    import ltsym

    assert ltsym.evaluate(f"W({point}) + 2*W({point}, -1)") == -3
    with pytest.raises(ltsym.InputError):
        ltsym.evaluate(f"W({point} - 10^-40)")
