import json
import random

import mpmath
import pytest
import sympy
from derive import scaling_oracle as oracle

import ltsym
from ltsym.derive.optima import balancing
from ltsym.syntax.text import to_text

CASES = {case["id"]: case for name in ("tunings", "choices") for case in oracle.cases(f"fresh/{name}")}
STEP = "r/(eta*T) + eta*s + eta^2*L", "eta", "eta > 0, r > 0, T > 0, s > 0, L > 0"


def minimize(*arguments, **options):
    return ltsym.minimize(*arguments, timeout=600, **options)


def problem(name):
    return [CASES[name][key] for key in ("objective", "over", "given")]


@pytest.mark.parametrize("name", ["exp3-coupled", "least-norm", "both-capped", "separate-boxes"])
def test_several_variables(name):
    objective, over, given = problem(name)
    found = minimize(objective, over, given)
    assert found.status == "proved" and list(found.argmin) == over
    assert oracle.check_joint(objective, given, found, random.Random(0), 4)
    assert ltsym.verify(found.derivation.to_json()).status == "proved"


def test_an_equation_between_variables_and_a_maximum(run):
    arguments = ["x*y", "--over", "x", "--over", "y", "--given", "x + y = c", "--timeout", 600, "--format", "json"]
    answer = json.loads(run("maximize", *arguments).stdout)
    assert (answer["argmax"], answer["maximum"]) == ({"x": "c/2", "y": "c/2"}, "c^2/4")


def test_a_saddle_is_no_minimum():
    with pytest.raises(ltsym.InputError, match="unbounded below"):
        minimize("x^2 - y^2", ["x", "y"])
    assert minimize("x^2 + 3*x*y + y^2", ["x", "y"]).status == "undecided"


def test_whole_variables_are_not_called_optimal():
    found = minimize("(x - 1/2)^2 + (y - x)^2", ["x", "y"], "x integer")
    assert found.status == "undecided" and found.derivation is None and "over real x" in found.render()


@pytest.mark.parametrize("name", ["sgd-drift", "ridge-three", "catoni", "strongly-convex-step", "histogram-bins"])
def test_convenient_choice_is_allowed_and_meets_its_bound(name):
    choice = minimize(*problem(name)).convenient
    assert oracle.check_choice(*problem(name), choice, random.Random(0), 4)
    assert ltsym.verify(choice.derivation.to_json()).status == "proved"


def test_step_size_is_a_minimum_of_terms():
    found = minimize(*STEP)
    assert to_text(found.convenient.point) == "min(√(r/(T·s)), (r/(L·T))^(1/3))"
    assert (found.status, found.minimum, found.convenient.factor) == ("undecided", None, 4)


def test_a_wrong_balance_gives_no_choice(monkeypatch):
    value = balancing.Balance.value.func
    monkeypatch.setattr(balancing.Balance, "value", property(lambda self: value(self) / 4))
    assert minimize(*STEP).convenient is None


def test_cut_off_of_an_integral():
    found = minimize("4*x + 12/sqrt(n)*integral(s=x/4..1) 1/s", "x", "0 < x <= 4, n >= 1")
    n = sympy.Symbol("n")
    assert found.status == "proved" and found.argmin == 3 / sympy.sqrt(n)
    assert mpmath.almosteq(found.minimum.subs(n, 100).n(), 1.2 + 1.2 * mpmath.quad(lambda s: 1 / s, [0.075, 1]), 1e-12)
