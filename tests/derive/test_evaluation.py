import json
from concurrent.futures import ThreadPoolExecutor

import mpmath
import pytest
import sympy

import ltsym
from ltsym.derive.numbers import ceiling, figures
from ltsym.elaborate.reading import parse


@pytest.mark.parametrize(
    ("bound", "at", "truth"),
    [
        ("hoeffding", {"n": 1000, "delta": "1e-300"}, lambda: mpmath.sqrt(mpmath.log(2 * 10**300) / 2000)),
        ("log(H)/n", {"H": "2^1000", "n": 7}, lambda: 1000 * mpmath.log(2) / 7),
        ("sauer-polynomial", {"n": "3e9", "d": 1e9}, lambda: (3 * mpmath.e) ** 10**9),
        ("1 + tanh(-x)", {"x": 1000}, lambda: 2 / (1 + mpmath.exp(2000))),
        ("log(1 + x) - x", {"x": "10^-200"}, lambda: -(mpmath.mpf(10) ** -400) / 2),
        ("log(G)/n", {"G": "n + 1", "n": 9}, lambda: mpmath.log(10) / 9),
        ("W(x, -1)", {"x": -0.25}, lambda: mpmath.lambertw(-0.25, -1)),
        ("integral(x = 0..1) exp(x)", None, lambda: mpmath.e - 1),
        (sympy.Symbol("a") / 3, {sympy.Symbol("a"): sympy.pi}, lambda: mpmath.pi / 3),
    ],
)
def test_every_digit_is_right(bound, at, truth):
    value = ltsym.evaluate(bound, at=at, digits=80)
    assert mpmath.mp.dps == 15
    with mpmath.workdps(120):
        assert abs(value / truth() - 1) < mpmath.mpf(10) ** -81


@pytest.mark.parametrize("zero", ["log(8) - 3*log(2)", "sqrt(log(e*3/3) - 1)", "sqrt(2)^2 - 2"])
def test_an_exact_zero(zero):
    assert ltsym.evaluate(zero) == 0


@pytest.mark.parametrize(
    ("formula", "down", "nearest", "up"),
    [
        ("2/3", "0.666", "0.667", "0.667"),
        ("-2/3", "-0.667", "-0.667", "-0.666"),
        ("1/4", "0.25", "0.25", "0.25"),
        ("sqrt(2)^2*500", "1000", "1000", "1000"),
        ("1 - 10^-40", "0.999", "1.00", "1.00"),
        ("1 + 10^-40", "1.00", "1.00", "1.01"),
        ("exp(-20)", "2.06e-9", "2.06e-9", "2.07e-9"),
        ("9^9^9", "4.28e369693099", "4.28e369693099", "4.29e369693099"),
    ],
)
def test_rounding(formula, down, nearest, up):
    assert [figures(parse(formula), 3, way) for way in ("down", "nearest", "up")] == [down, nearest, up]


def test_ceilings_at_and_near_integers():
    assert [ceiling(parse(f"log(8)/log(2) + {tiny}")) for tiny in ("0", "10^-900", "-10^-900")] == [3, 4, 3]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("vc --at n=5 --at d=10 --at delta=0.05", "n ≥ d ≥ 1, which fails at d = 10, n = 5"),
        ("hoeffding --at n=5 --at delta=2", "0 < δ < 1"),
        ("hoeffding --at n=5.5 --at delta=0.5", "n integer"),
        ("hoeffding --at n=5", "no value is given for delta"),
        ("hoeffding --at n=5 --at detla=0.1", "did you mean delta"),
        ("log(x) --at x=-1", "x > 0"),
        ("x --at x=1/0", "the value of x"),
        ("x --at x=1 --given x>1", "x > 1"),
        ("9^9^9^9", "too large"),
        ("sum(i=1..10^9)1/i", "200,000 terms"),
        ("1/3 --digits 0", "positive integer"),
        ("1/3 --digits 1000000", "10,000 digits"),
    ],
)
def test_refusals_name_their_cause(run, arguments, cause):
    result = run("eval", *arguments.split())
    assert result.exit_code == 2 and cause in result.stderr


def test_the_command_says_whether_a_value_is_exact(run):
    assert "=  176" in run("eval", "sauer", "--at", "n=10", "--at", "d=3").stdout
    assert "≈  0.33333\n" in run("eval", "1/3", "--digits", 5).stdout
    assert json.loads(run("eval", "pi", "--digits", 5, "--format", "json").stdout)["value"] == "3.1416"


def test_threads_do_not_share_a_precision():
    jobs = [20, 400] * 8
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda digits: ltsym.evaluate("exp(sqrt(2))", digits=digits), jobs))
    assert found == [ltsym.evaluate("exp(sqrt(2))", digits=digits) for digits in jobs]
