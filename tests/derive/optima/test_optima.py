import json
import random

import mpmath
import pytest
import sympy
from derive import scaling_oracle as oracle

import ltsym
from ltsym.derive.optima import optimum
from ltsym.syntax.text import to_text

CASES = oracle.cases("optima")
MASSART = "log(A)/t + t*r^2/2"


def minimize(*arguments, **options):
    return ltsym.minimize(*arguments, timeout=600, **options)


@pytest.mark.parametrize("case", CASES[:17] + CASES[17::7], ids=lambda case: case["objective"])
def test_optimum_is_proved_and_agrees_with_numerics(case):
    found, rng = minimize(case["objective"], case["over"], case["given"]), random.Random(0)
    assert found.status == "proved" and not found.needs
    assert oracle.check_optimum(case["objective"], case["over"], case["given"], found, rng, 5)
    with mpmath.workdps(oracle.DIGITS):
        for point in oracle.points(oracle.relations(case["given"]), [], rng, 3 * ("argmin" in case)):
            for name in ("argmin", "minimum"):
                ours, known = (oracle.value(oracle.expression(x), point) for x in (getattr(found, name), case[name]))
                assert mpmath.almosteq(ours, known, 1e-50)


@pytest.mark.parametrize("seed", range(12))
def test_generated_objectives(seed):
    objective, given = oracle.random_objective(rng := random.Random(seed))
    try:
        found = minimize(objective, "t", given)
    except ltsym.InputError as error:
        assert "unbounded below" in str(error) or "does not depend" in str(error)
    else:
        assert found.equation or found.status == "proved" and oracle.check_optimum(objective, "t", given, found, rng, 5)


@pytest.mark.parametrize(
    ("objective", "given", "point", "value"),
    [
        (MASSART, "t > 0, A > 1, r > 0", "√(2 log(A))/r", "r√(2 log(A))"),
        ("log(K)/t + t*T/8", "t > 0, K >= 2, T >= 1", "√(8 log(K)/T)", "√(T log(K)/2)"),
        ("a/t + b/(1 - t)", "0 < t < 1, a > 0, b > 0", "√a/(√a + √b)", "(√a + √b)²"),
        ("t*B^2 + d/(n*sqrt(t))", "t > 0, B > 0, d >= 1, n >= 1", "(d/(2B²n))^(2/3)", "3(B·d/(2n))^(2/3)"),
        ("max(a/t, b*t)", "t > 0, a > 0, b > 0", "√(a/b)", "√(a·b)"),
        ("t^3 - 3*t", "-3 <= t <= 3", "−3", "−18"),
        ("t^2", "t <= -1 or t >= 2", "−1", "1"),
        ("t + 50/t", "t integer, t >= 1", "7", "99/7"),
    ],
)
def test_forms_are_those_of_a_textbook(objective, given, point, value):
    found = minimize(objective, "t", given)
    assert (to_text(found.point), to_text(found.value), found.status) == (point, value, "proved")


def test_regimes_make_a_piecewise_with_one_certificate():
    found = minimize("lam*abs(x) + (x - a)^2/2", "x", "lam > 0")
    assert isinstance(found.argmin, sympy.Piecewise) and not found.needs
    assert [found.argmin.subs({"lam": 1, "a": a}) for a in (-3, 0.5, 3)] == [-2, 0, 2]
    assert ltsym.verify(found.derivation.to_json()).status == "proved"


@pytest.mark.parametrize(
    ("objective", "given", "infimum"),
    [("1/t + 1", "t > 0", 1), ("exp(-t) - 2", (), -2), ("t", "0 < t < 1", 0), ("t*log(t) + 1/t - t", "t > 2", None)],
)
def test_infimum_that_is_not_attained(objective, given, infimum):
    found = minimize(objective, "t", given)
    assert (found.status, found.attained, found.argmin) == ("proved", False, None)
    assert found.minimum == (2 * sympy.log(2) - sympy.Rational(3, 2) if infimum is None else infimum)
    assert "not attained" in found.render() and "prover shows" not in found.render()


def test_degenerate_parameter_is_a_regime_of_its_own():
    found = minimize(MASSART, "t", "t > 0, A >= 1, r > 0")
    assert found.status == "proved" and found.attained is False
    assert found.minimum.subs({"A": 1, "r": 2}) == 0
    assert "If A = 1, the infimum is not attained" in found.render()


def test_hypotheses_that_are_added_are_named():
    found = minimize(MASSART, "t", "t > 0")
    assert set(map(str, found.needs)) == {"A > 1", "r > 0"}
    assert "We have assumed" in found.render()


def test_without_a_closed_form_values_give_an_enclosure():
    objective = "exp(x) + a*x^2 + log(1 + x) - 3*x"
    symbolic = minimize(objective, "x", "x > 0, a > 0")
    assert symbolic.status == "undecided" and symbolic.minimum is None and "No closed form" in symbolic.render()
    found = minimize(objective, "x", "x > 0", at={"a": 1})
    with mpmath.workdps(40):
        x = mpmath.findroot(lambda x: mpmath.exp(x) + 2 * x + 1 / (1 + x) - 3, 0.4)
        least = mpmath.exp(x) + x**2 + mpmath.log(1 + x) - 3 * x
    for (low, high), truth in ((found.bracket, x), (found.enclosure, least)):
        assert low <= sympy.Float(truth, 40) <= high < low + 1e-11
    assert found.status == "proved"


def test_integers_with_parameters_get_bounds_on_both_sides():
    found = minimize("k + n/k", "k", "k integer, k >= 1, n >= 1")
    assert found.status == "undecided" and "over real k" in found.render()
    assert (to_text(found.convenient.point), to_text(found.convenient.value)) == ("⌈√n⌉", "2√n + 1")


def test_maximum_and_the_callers_symbols():
    x, a = sympy.symbols("x a", positive=True)
    found = ltsym.maximize(x * sympy.exp(-a * x), x, timeout=600)
    assert (found.argmax, found.maximum, found.argmin) == (1 / a, 1 / (sympy.E * a), None)


def test_a_wrong_survey_proves_nothing(monkeypatch):
    monkeypatch.setattr(optimum.Survey, "_beats", lambda self, a, b: True)
    found = minimize("t^3 - 3*t", "t", "-3 <= t <= 3")
    assert found.minimum == -2 and found.status == "undecided" and found.derivation is None


def test_a_far_edge_that_cannot_be_solved_for_is_not_called_unbounded():
    far = "t >= 3, log(t) + sqrt(log(t)) + log(log(t)) <= 500"
    assert ltsym.minimize("-t", "t", far, timeout=1).status == "undecided"


def test_regimes_that_are_left_cover_what_is_assumed():
    found = minimize("a*t + b/t + c^2*t", "t", "t > 0, a >= 0, b >= -1, c >= 0")
    assert found.status == "proved"
    assert oracle.check_optimum("a*t + b/t + c^2*t", "t", ["t > 0", "a >= 0", "c >= 0"], found, random.Random(0), 40)


def test_convenient_choice():
    problem = "v*s^2/(2*(1 - b*s)) - s*t", "s", "0 < s < 1/b, v > 0, b > 0, t > 0"
    found = minimize(*problem, take="t/(v + b*t)")
    assert (found.status, to_text(found.value), found.optimal) == ("proved", "−t²/(2(v + b·t))", False)
    assert minimize(*problem, take="t/v").status == "refuted"
    assert minimize("a/t + b*t", "t", "t > 0, a > 0, b > 0", take="sqrt(a/b)").optimal


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["log(t)", "--given", "t > 0"], "unbounded below: it tends to -∞ as t tends to 0 from above"),
        ([MASSART, "--over", "t"], "if t is meant to be positive, give t > 0"),
        (["t", "--given", "t > 1, t < 0"], "the domain of t is empty"),
        (["sqrt(-1 - t^2)"], "the domain of t is empty"),
        ([MASSART, "--over", "T"], "T does not occur in the formula; did you mean t?"),
        (["a + t - t", "--over", "t"], "does not depend on t"),
        ([MASSART], "say which variable to choose"),
        ([MASSART, "--over", "t", "--at", "t=1"], "cannot be given a value"),
        ([MASSART, "--over", "t", "--at", "A=-1"], "needs A > 0"),
    ],
)
def test_bad_input_is_named(run, arguments, message):
    result = run("minimize", *arguments, "--timeout", 600)
    assert result.exit_code == 2 and message in result.stderr


def test_time_limit_gives_an_undecided_result(monkeypatch):
    ticks = iter(range(10**9))
    monkeypatch.setattr("ltsym.terms.clock.monotonic", lambda: next(ticks))
    found = ltsym.minimize(MASSART, "t", "t > 0, A > 1, r > 0", timeout=50)
    assert found.status == "undecided" and "time limit" in found.render()


def test_commands_and_typesetting(run, compile_latex):
    arguments = [MASSART, "--over", "t", "--given", "t > 0, A > 1, r > 0", "--timeout", 600]
    answer = json.loads(run("minimize", *arguments, "--format", "json").stdout)
    assert (answer["argmin"], answer["status"]) == ("sqrt(2*log(A))/r", "proved")
    regimes = ltsym.latex(minimize("nu^2*t^2/2 - t*x", "t", "0 < t <= 1/b, nu > 0, b > 0, x > 0"))
    compile_latex(run("minimize", *arguments, "--format", "latex").stdout + regimes)
