import csv
import json
import random
from decimal import Decimal

import mpmath
import pytest

from ltsym import InputError, table

AT = {"d": 10, "H": 100, "delta": 0.05}
OPTIONS = ["--at", "d=10", "--at", "H=100", "--at", "delta=0.05"]


def vc(n, d=10, delta="0.05"):
    return mpmath.sqrt(2 * d * mpmath.log(mpmath.e * n / d) / n) + mpmath.sqrt(-mpmath.log(mpmath.mpf(delta)) / (2 * n))


def test_values(run):
    lines = run("table", "vc", "finite-class", "--vary", "n=100,1000,10000", *OPTIONS, "--format", "csv").stdout
    lines = lines.replace('"finite-class: is two-sided, not one-sided"', "")
    assert lines == "n,vc,finite-class,notes\n100,0.9352,0.2037,\n1000,0.3736,0.06440,\n10000,0.1380,0.02037,\n"


@pytest.mark.parametrize("digits", [1, 3, 40])
def test_every_value_is_rounded_up_by_less_than_one_place(digits):
    rng = random.Random(digits)
    sizes = sorted({rng.randrange(10, 10 ** rng.randint(2, 30)) for _ in range(100)})
    rows = table("vc", vary={"n": sizes}, at={"d": 10, "delta": 0.05}, digits=digits).values
    with mpmath.workdps(80):
        for n, (shown,) in zip(sizes, rows, strict=True):
            assert 0 < mpmath.mpf(str(shown)) - vc(n) < mpmath.mpf(10) ** (shown.adjusted() + 1 - digits)


def test_exact_and_extreme_values():
    def column(formula, values):
        return [str(value) for (value,) in table(formula, vary={"n": values}, digits=3).values]

    assert column("1/sqrt(n)", "1,4,9,100,1e100") == ["1", "0.5", "0.334", "0.1", "1E-50"]
    assert column("1/3 - n", "1/3,1") == ["0", "-0.666"]
    assert column("exp(-n)", "1e4") == ["1.14E-4343"]
    assert column("1/10 + 10^(-n)", "200") == ["0.101"]


def test_sample_sizes_are_least():
    rows = table("vc", vary={"eps": "0.1,0.05"}, at={"d": 10, "delta": 0.05}, solve_for="n").values
    assert rows[0] == [20630]
    assert vc(rows[1][0]) <= 0.05 < vc(rows[1][0] - 1)


def test_a_tail_is_solved_for_delta():
    assert table("mcdiarmid", vary={"delta": [0.05]}, at={"t": 0.1, "V": "1/n"}, solve_for="n").values == [[150]]


def test_marks():
    result = table("vc", "vc-two-sided", vary={"n": [5, 1000]}, at={"d": 10, "delta": 0.05}, bold_best=True)
    assert result.values == [[None, None], [Decimal("0.3736"), Decimal("1.342")]]
    for format in ("text", "markdown", "latex"):
        assert all(word in result.render(format) for word in ("n/a", "Vacuous", "needs"))
    assert "1.342†" in result.render() and r"\mathbf{0.3736}" in result.render("latex")
    assert [cell["state"] for cell in json.loads(result.render("json"))["rows"][1]["cells"]] == ["value", "vacuous"]
    assert "†" in table("2/n", vary={"n": [2]}, vacuous=1).render()
    assert "never" in table("1/10 + 1/n", vary={"eps": [0.05, 0.2]}, solve_for="n").render()


def test_two_variables_and_one_bound_make_a_grid():
    text = table("a*b", vary={"a": "1..2", "b": "3..5"}).render("markdown")
    assert "| $a$ | $b = 3$ | $b = 4$ | $b = 5$ |" in text and "| 2 | 6 | 8 | 10 |" in text


@pytest.mark.parametrize(
    "values", ["100,1000,10000", " 100; 1e3; 10^4 ", "[100, 1000, 10_000]", "100..1e4:3", [100, 1e3, "1e4"]]
)
def test_values_as_people_type_them(values):
    assert table("n", vary={"n": values}, digits=6).values == [[100], [1000], [10000]]


def test_each_bound_takes_the_values_that_it_has():
    at = AT | {"R": "rademacher-growth", "G": "sauer-polynomial"}
    ((composed, direct, _),) = table("rademacher-binary", "vc", "finite-class", vary={"n": [500]}, at=at).values
    assert composed == direct


def test_a_further_hypothesis():
    assert table("1/n", vary={"n": "1,2"}, given="n >= 2").values == [[None], [Decimal("0.5")]]
    assert table("1/n", vary={"eps": "0.5,0.1"}, given="eps < 0.2", solve_for="n").values == [[None], [10]]
    with pytest.raises(InputError, match="k does not occur"):
        table("1/n", vary={"n": "1,2"}, given="k >= 2")


def test_warnings():
    with pytest.warns(UserWarning, match="G depends on n"):
        assert table("growth", at={"G": 1001, "delta": 0.05, "eps": 0.1}, solve_for="n").values == [[2442]]
    assert table("growth", at={"G": "n + 1", "delta": 0.05, "eps": 0.1}, solve_for="n").values == [[2704]]
    with pytest.warns(UserWarning, match="absolute complexity in rademacher-two-sided but the signed"):
        table("rademacher", "rademacher-two-sided", at={"R": 0.1, "delta": 0.05, "n": 10})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": {"n": "1,000,10,000"}}, "a comma separates"),
        ({"vary": {"n": "10..1"}}, "must rise"),
        ({"vary": {"n": "1..1e9"}}, "100,000 cells"),
        ({"vary": {"n": "1..1000", "d": "1..1000"}, "at": {"delta": 0.1}}, "100,000 cells"),
        ({"vary": {"n": ""}}, "no values"),
        ({"vary": {"n": "k"}}, "must be numbers"),
        ({"vary": {"m": "5"}}, "m does not occur"),
        ({"vary": {"n": "50"}, "at": {"d": 10}}, "no value is given for delta"),
        ({"vary": {"d": "50"}}, "can only be one of"),
        ({"vary": {"eps": "0.1"}, "at": {"n": 9, "delta": 0.1}, "solve_for": "d"}, "not for d"),
        ({"vary": {"eps": "0.1"}}, "add --solve-for n"),
        ({"vary": {"n": "50"}, "at": {"d": 10, "delta": 2}}, "0 < δ < 1"),
        ({"vary": {"n": "50"}, "label": "a}b"}, "a label is"),
        ({"vary": {"n": "50"}, "digits": 0}, "digits"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(InputError, match=message):
        table("vc", **{"at": {"d": 10, "delta": 0.05}, **options})


def test_formulas():
    rows = list(csv.DictReader(table("hoeffding", "growth", "sauer-polynomial").render("csv").splitlines()))
    assert "two-sided" in rows[0]["hypotheses"] and "n ≥ log(2/δ)/(2ε²)" in rows[0]["sample complexity"]
    assert rows[0]["rate"] == "O(√(log(1/δ)/n)) if δ ≤ 1/2"
    assert rows[1]["sample complexity"] == "needs G as a function of n"
    assert rows[2]["sample complexity"] == "none found"


def test_a_title_stays_text_in_a_spreadsheet(project):
    project("[bounds.mine]\nexpr = '-n'\ntitle = '=1+1'")
    assert table("mine", vary={"n": [2]}).render("csv") == "n,'=1+1,notes\n2,-2,\n"


def test_tables_typeset(compile_latex):
    names = ["vc", "finite-class", "vc-two-sided", "vc-classical", "hoeffding", "finite-class-consistent", "dkw"]
    caption = r"100% of #1 & a_b \bad{"
    options = {"vary": {"n": "5,100,1e4,1e15"}, "at": AT, "bold_best": True, "caption": caption}
    results = [table(*names, **options, siunitx=siunitx) for siunitx in (False, True)]
    results += [
        table("vc", "finite-class", vary={"n": "1..80"}, at=AT, siunitx=True),
        table("hoeffding", "finite-class"),
    ]
    latex = "\n".join(result.render("latex") for result in results)
    assert r"\caption{100\% of \#1 \& a\_b \textbackslash{}bad\{}" in latex and compile_latex(latex).exists()


def test_named_columns(run):
    made = table({"slow_50%": "sqrt(d/n)", "fast": "8*d/n"}, vary={"n": [1000]}, at={"d": 10})
    assert made.render("csv").splitlines() == ["n,slow_50%,fast,notes", "1000,0.1,0.08,"]
    assert r"slow\_50\%" in made.render("latex")
    shown = run("table", "slow=1/sqrt(n)", "sum(i=1..3) i/n", "--vary", "n=100", "--format", "csv").stdout
    assert shown.startswith("n,slow,") and "100,0.1,0.06" in shown
    with pytest.raises(InputError, match="name is some text"):
        table({1: "1/n"}, vary={"n": [1]})


def test_bounds_that_are_not_comparable_are_marked():
    options = {"vary": {"n": [100]}, "at": {"H": 10, "delta": 0.05}}
    made = table("finite-class", "finite-class-one-sided", **options)
    assert "‡ Not comparable: finite-class-one-sided is one-sided, not two-sided." in str(made)
    assert "finite-class-one-sided: is one-sided, not two-sided" in made.render("csv")
    assert "‡" not in str(table("finite-class", "hoeffding", **options))
