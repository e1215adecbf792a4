"""Norms, sums, expectations and unknown functions as parameters, and quantities that depend on n."""

import json
import warnings

import pytest
import sympy

import ltsym

AT = ("--at", "G=101", "--at", "delta=0.05")
HYPOTHESIS = "the growth function is at most 101 for every n"


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        (("minimize", "norm(w)^2/(2*eta) + eta*T/2", "--over", "eta", "--given", "eta > 0"), "η* = ‖w‖/√T"),
        (("invert", "exp(-t^2/sum(i=1..n) c[i]^2) <= delta", "--solve-for", "t"), "t ≥ √((∑(i = 1..n) c[i]²) log("),
        (("chernoff", "lambda^2*norm(w)^2/2"), "I(t) = t²/(2‖w‖²)"),
        (("fixed-point", "r*sqrt(R(n))"), "r* = √(R(n))"),
        (("minimize", "E[(X - m)^2]", "--over", "m"), "f(m*) = E[X²] − E[X]²"),
        (("minimize", "(max(i=1..n) a[i])*t + t^2", "--over", "t"), "max(i = 1..n) a[i]"),
        (("rate", "3*norm(w)/sqrt(n)"), "O(‖w‖/√n)"),
        (("table", "norm(w)/sqrt(n)"), "n ≥ ‖w‖²/ε²"),
        (("table", "norm(w)/n", "--vary", "n=10,100", "--vary", "norm(w)=1,2"), "‖w‖ = 2"),
        (("table", "sum(i=1..n) c[i]", "--vary", "n=100", "--at", "c[i]=i"), "5,050"),
        (("plot", "norm(w)/n", "--at", "norm(w)=2"), "‖w‖ = 2"),
    ],
    ids=lambda value: value[0],
)
def test_compounds_are_printed_back(run, arguments, answer):
    result = run(*arguments)
    assert result.exit_code == 0 and answer in result.stdout
    for format in ("latex", "json"):
        assert "compound" not in run(*arguments, "--format", format).output


def test_the_certificate_speaks_of_the_compound():
    best = ltsym.minimize("norm(w)^2/eta + eta", "eta", "eta > 0")
    verdict = ltsym.verify(best.derivation.to_json())
    assert verdict.status == "proved" and "‖w‖" in verdict.render()


@pytest.mark.parametrize(
    ("formula", "at", "value"),
    [
        ("sum(i=1..n) c[i]^2", {"c[i]": "i", "n": 3}, 14),
        ("sum(i=1..n) c[i]", {"c[i]": "i", "c[2]": 10, "n": 3}, 14),
        ("norm(c) + c[1]", {"c": [3, 4]}, 8),
        ("max(i=1..n) c[i]", {"c[i]": "i*(5 - i)", "n": 4}, 6),
        ("sum(i=1..n) c[i]", {"c": "[1, max(2, 0), 3]", "n": 3}, 6),
        ("R(n) + R(2*n)", {"R(k)": "k^2", "n": 2}, 20),
        ("E[X^2]/n", {"E[X^2]": 6, "n": 2}, 3),
    ],
)
def test_values_for_entries_and_functions(formula, at, value):
    assert ltsym.evaluate(formula, at) == value


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("eval", "norm(w)"), 'no value is given for ‖w‖; add one, as in --at "norm(w)=..."'),
        (("eval", "norm(w)", "--at", "norm(w)=-1"), "needs ‖w‖ ≥ 0"),
        (("eval", "R(n) + R(2*n)", "--at", "R(n)=1", "--at", "n=2"), "no value is given for R("),
        (("table", "norm(w)/n", "--vary", "n=1,2"), "no value is given for ‖w‖"),
        (("table", "sum(i=1..n) c[i]", "--vary", "n=3", "--at", "c[i]=i", "--at", "c[2]=9"), "a single entry"),
        (("eval", "sum(i=1..n) c[i]", "--at", "c[i]=1", "--at", "n=5/2"), "n integer"),
        (("minimize", "f(x) + x^2", "--over", "x"), "f(x) depends on x"),
        (("minimize", "a*x + b/x", "--over", "x", "--take", "1", "--take", "2"), "--take"),
    ],
)
def test_errors_speak_of_the_formula(run, arguments, message):
    result = run(*arguments)
    assert result.exit_code == 2 and message in result.stderr


def test_related_compounds_give_no_counterexample():
    assert ltsym.big_o("norm(w)^2", "norm(w)").status == "refuted"
    assert ltsym.big_o("E[X]^2", "E[X^2]").status != "refuted"
    assert ltsym.big_o("w[1]", "norm(w)").status != "refuted"


def test_equal_entries_are_counted():
    found = ltsym.invert("exp(-n^2*t^2/sum(i=1..n) c[i]^2) <= delta", at={"c[i]": "b"})
    assert found.status == "proved" and str(found.exact) == "b**2*log(1/delta)/t**2" and not found.assumes


def test_the_variable_is_taken_out_of_a_sum(run):
    answer = json.loads(run("minimize", "sum(i=1..n) (x[i] - m)^2", "--over", "m", "--format", "json").stdout)
    assert answer["status"] == "proved"
    assert ltsym.evaluate(answer["argmin"], {"x": [1, 2, 6], "n": 3}) == 3


@pytest.mark.parametrize(
    "arguments",
    [
        ("invert", "growth", *AT, "--at", "eps=0.1"),
        ("compare", "growth", "hoeffding", *AT),
        ("rate", "growth", *AT),
        ("table", "growth", *AT),
        ("table", "growth", "hoeffding", *AT, "--vary", "n=100,1000"),
        ("table", "growth", *AT, "--vary", "eps=0.1", "--solve-for", "n", "--caption", "Sizes"),
        ("plot", "growth", *AT, "--caption", "Bounds"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_held_quantity_is_a_hypothesis_in_every_format(run, arguments):
    assert json.loads(run(*arguments, "--format", "json").stdout)["assumes"] == [HYPOTHESIS]
    for format in ("text", "markdown", "latex", *(["csv"] if arguments[0] in ("table", "plot") else [])):
        assert HYPOTHESIS in " ".join(run(*arguments, "--format", format).stdout.replace("$", "").split())


def test_a_handout_on_a_bound_with_compounds(run, project):
    project('[bounds.mine]\nexpr = "R(n) + norm(w)/n"\n')
    notes = run("handout", "mine", "--format", "text", "--at", "R(n)=0.001", "--at", "norm(w)=1").output
    assert "n ≥ ‖w‖/(ε − R(n))" in notes and "compound" not in notes
    assert notes.count("R(n) is at most 0.001 for every n") == 3 and "R(n) stands for an upper bound" in notes


def test_a_picture_shows_the_hypothesis():
    pytest.importorskip("matplotlib")
    with pytest.warns(UserWarning, match="depends on n"):
        canvas = ltsym.plot("growth", at={"G": 101, "delta": 0.05}).draw()
    assert HYPOTHESIS in canvas.get_supxlabel()


@pytest.mark.parametrize(
    ("bound", "at", "assumed"),
    [
        ("growth", {}, ["the growth function is at most G for every n"]),
        ("growth", {"G": "n + 1"}, []),
        ("R_n + 1/n", {"R_n": 0.01}, ["R_n is at most 0.01 for every n"]),
        ("1/n - R(n)", {"R(n)": 0.01}, ["R(n) is at least 0.01 for every n"]),
        ("norm(w)/n", {"norm(w)": 2}, []),
    ],
)
def test_the_hypothesis_is_on_the_safe_side(bound, at, assumed):
    with warnings.catch_warnings(action="ignore"):
        assert list(ltsym.invert(bound, at=at).assumes) == assumed


def test_an_entry_is_an_expression():
    entry = ltsym.catalogue["hoeffding"]
    assert sympy.sympify(entry, strict=True) == entry.expr
    assert 2 * entry - entry / 2 == 3 * entry.expr / 2


@pytest.mark.parametrize("name", ["vc-thresholds", "growth-composition", "hedge"])
def test_a_cited_statement_keeps_its_setting(name):
    assert ltsym.prove(ltsym.catalogue[name].statement, timeout=0.3).status == "undecided"


def test_a_statement_with_a_sum_is_read_back():
    assert ltsym.prove(ltsym.catalogue["mcdiarmid"].statement, timeout=0.3).status != "refuted"


def test_sympy_sequences_functions_and_assumptions():
    (i, n), t = sympy.symbols("i n", integer=True), sympy.Symbol("t", positive=True)
    c, complexity = sympy.IndexedBase("c"), sympy.Function("R")(n)
    total = sympy.Sum(c[i] ** 2, (i, 1, n))
    assert ltsym.evaluate(total, {c: [1, 2], n: 2}) == 5
    assert ltsym.minimize(complexity / t + t, t).argmin == sympy.sqrt(complexity)
    assert ltsym.table(t / n, vary={t: [-1, 2]}, at={n: 1}).values == [[None], [2]]


def test_latex_and_a_value_for_a_whole_sum(run):
    total = r"\sum_{i=1}^n c_i^2"
    assert "=  6" in run("eval", "2" + total, "--at", total + "=3").stdout
    bound = r"2\mathfrak{R}_n(\mathcal{F}) + \sqrt{\frac{\log(1/\delta)}{2n}}"
    assert (
        r"\mathfrak{R}_{n}(\mathcal{F})$ stands for an upper bound" in run("invert", bound, "--format", "latex").stdout
    )
