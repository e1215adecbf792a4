"""The oracle, against values that are worked out in textbooks or by mpmath."""

import ast
from fractions import Fraction
from pathlib import Path
from random import Random

import mpmath
import pytest
from meaning.counterexamples import objection
from meaning.infinite import LAWS, NATURALS, REALS, Exponential, Pareto, Unknown
from meaning.models import Formula, Problem
from meaning.reading import read
from meaning.values import Model, value


def problem(claim, given=""):
    return Problem(claim, tuple(filter(None, given.split("; "))))


def test_only_the_judge_imports_the_product():
    for path in Path(__file__).parent.glob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        modules = {alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names}
        modules |= {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
        assert {m for m in modules if m.startswith("ltsym")} == ({"ltsym"} if path.name == "judging.py" else set())


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("-2^2 + 12/2*3 - 1 - 1", 12),
        ("sum(i = 1..3) 2*i + 1", 13),
        ("sum(i = 2..1) i", 0),
        ("E[X]^2", Fraction(1, 4)),
        ("Var[X]", Fraction(1, 4)),
        ("E[X*Y] - E[X]*E[Y]", Fraction(-1, 2)),
        ("Pr[X > 0 or Y > 5]", Fraction(1, 2)),
        ("E_P[X]", Fraction(3, 4)),
        ("E[E_X[X*Y]]", Fraction(1, 2)),
        ("norm(2*x) + dot(x, x) + x[2]", 39),
    ],
)
def test_values(formula, expected):
    model = Model({"x": (3, 4)}, [{"X": 0, "Y": 2}, {"X": 1, "Y": 0}], {"P": [1, 3]})
    assert value(read(formula), model, {}) == expected


@pytest.mark.parametrize("law", LAWS, ids=repr)
def test_moments_and_tails_are_those_of_the_density(law):
    def density(x):
        return law.index / x ** (law.index + 1) if isinstance(law, Pareto) else law.rate * mpmath.exp(-law.rate * x)

    model = Model({}, [{"X": 1}], law=law)
    assert float(value(read("Pr[5 < 2*X]"), model, {})) == pytest.approx(mpmath.quad(density, [2.5, mpmath.inf]))
    for k in range(1, 4):
        if isinstance(law, Exponential) or k < law.index:
            exact = mpmath.quad(lambda x, k=k: (x - 3) ** k * density(x), [law.least, mpmath.inf])
            assert float(value(read(f"E[(X - 3)^{k}]"), model, {})) == pytest.approx(exact)
        else:
            with pytest.raises(Unknown):
                value(read(f"E[X^{k}]"), model, {})


def test_suprema_over_infinite_sets():
    model = Model({"H": NATURALS, "L": Formula({-1: 1}), "Reals": REALS})
    known = {"inf(h in H) L(h)": 0, "sup(h in H) L(h)": 1, "sup(h in H) (1 - L(h))": 1}
    known |= {"inf(h in H) (L(h) - 1/20)^2": 0, "sup(x in Reals) (3*x - x^2)": Fraction(9, 4)}
    assert {formula: value(read(formula), model, {}) for formula in known} == known
    for formula in ("sup(h in H) 1/L(h)", "sup(x in Reals) x", "sum(h in H) 0", "sup(h in H) inf(k in H) (h - k)"):
        with pytest.raises(Unknown):
            value(read(formula), model, {})


@pytest.mark.parametrize(
    ("claim", "true_if", "false_if"),
    [
        ("E[X*Y] = E[X]*E[Y]", "X, Y independent", ""),
        ("E[X*Z] = E[X]*E[Z]", "X, Y, Z independent", "X, Y independent; Z random; Z = X + Y"),
        ("E[X*Z] = E[X]*E[Z]", "X, Z iid", "X, Y independent; Z, W independent"),
        ("E[X] = E[Y]", "X, Y iid", "X, Y independent"),
        ("E[X[k]] = E[X[1]]", "X iid(n); k in {1, 2}", "X iid(n); k random; k in {1, 2}"),
        ("E[s*Y] = 0", "s sign; Y ~ D on R", "s sign; Y random"),
        ("E[X^2] <= 1", "0 <= X <= Y; Y <= 1", "0 <= X <= Y; E[Y] <= 1"),
        ("E[a*X] = a*E[X]", "", "a, X random"),
        ("E_P[X] <= E_Q[X]", "X = 1; X random", ""),
        ("h(x)^2 = 1", "h: R -> {-1, 1}", "h: R -> R"),
        ("x = y", "x, y in R^1; x[1] = y[1]", "x, y in R^d; x[1] = y[1]"),
        ("f(2) = 6", "a := x + 1; f(x) := a*x; x = 2", "a := x + 1; f(x) := a*x"),
        ("inf(h in H) L(h) > 0", *(f"H {w}class of hypotheses; forall h in H: L(h) > 0" for w in ("finite ", ""))),
        ("Pr[X >= 5] = 0", "X random; X <= 3", "X random; forall t >= 1: Pr[X >= t] >= 1/t"),
    ],
)
def test_a_hypothesis_decides_whether_there_is_a_failure(claim, true_if, false_if):
    models, failure = problem(claim, true_if).search(Random(0), enough=60)
    assert models >= 10 and failure is None
    assert problem(claim, false_if).search(Random(0), enough=60)[1]


@pytest.mark.parametrize(
    ("claim", "given", "model", "expected"),
    [
        ("E[X*Y] = E[X]*E[Y]", "", "(X, Y) is (0, 1) or (1, 0) with probability 1/2", ""),
        (
            "E[X*Y] = 1",
            "X, Y independent",
            "(X, Y) is (0, 1) or (1, 0) with probability 1/2",
            "X, Y are not independent",
        ),
        ("E[X] = E[Y]", "X, Y iid", "X is always 0; Y is 0 or 1 with probability 1/2", "X, Y have different laws"),
        ("Var[X] = 0", "E[X] = 0", "X is 1 or 2 with probability 1/2", "a given fails there"),
        ("Var[X] = 0", "E[X] = 0", "X is −1 or 1 with probability 1/2", ""),
        ("h(x) <= 1", "h: R -> {0, 1}", "h(1/2) = 2; x = 1/2", "h leaves its codomain"),
        ("card(A) <= 1", "A finite subset of R^1", "A = {a₁, a₂}; a₁[1] = 0; a₂[1] = 0", "the claim holds there"),
        ("E[X[1]] = 0", "X random(n)", "the outcome is always z₁; X(z₁)[1] = 1; n = 1", ""),
        ("x <= y", "", "x = 1", None),
        ("E[X] = 0", "", "X is Cauchy", None),
    ],
)
def test_printed_counterexamples_are_evaluated_again(claim, given, model, expected):
    assert objection(problem(claim, given), f"Refuted. It fails if {model}.\n") == expected
