"""Certificates that would establish something false if the kernel let them through."""

import pytest
from kernel.handwritten import EVIDENT, by, certificate, status, term

import ltsym
from ltsym.kernel.context import Context
from ltsym.kernel.serial import dumps, loads
from ltsym.terms.build import eq, le, lt
from ltsym.terms.errors import InputError, SortError
from ltsym.terms.sorts import POINT
from ltsym.terms.tree import node, num, var

ONES = "sum(k = 1..oo) 1"
WRAPPED = f"sum(j = 1..1) ({ONES})"  # finite, so convergent, and equal to the series whatever that is taken to be


@pytest.mark.parametrize(
    "convergence",
    [
        by("rewrite", ONES, WRAPPED, EVIDENT, EVIDENT),
        by("eliminate", ONES, WRAPPED, EVIDENT, EVIDENT),
        by("have", f"converges({WRAPPED})", EVIDENT, EVIDENT),
    ],
)
def test_convergence_belongs_to_the_series_and_not_to_its_value(convergence):
    assert status(f"({ONES}) == ({ONES})", by("conjunction", EVIDENT, convergence, EVIDENT)) == "undecided"


def test_a_variable_cannot_converge():
    with pytest.raises(SortError):
        node("converges", var("x"))


def test_divergence_is_not_refuted_by_assuming_convergence():
    assert status(f"not converges({ONES})", witness=[]) == "undecided"


@pytest.mark.parametrize("other", [2, 2**61])  # as Python hashes them, -1 is -2, and is -2^61
def test_atoms_whose_keys_collide_lose_no_term(other):
    a, b = (f"exp(abs(x - {c}))" for c in (1, other))
    assert status(f"abs({a}*{b} + {b}*{a} - y) == abs({a}*{b} - y)") == "undecided"


def test_small_shifts_do_not_collide():
    assert Context().evident(term("abs(x - 1)*abs(x - 2) == abs(x - 2)*abs(x - 1)"))


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("x > 0", "(x > 0 and log(x) > 1) or x < -1"),
        ("x > 0", "log(x) > 1 or x < -1"),
        ("x > 0", "(x > 0 and log(x) > 1) => y > 0"),
        ("x > 0", "not (x > 0 and log(x) > 1)"),
        ("x > 0", "indicator(x > 0 and log(x) > 1) <= y"),
        ("forall t in Reals: t > 0", "exists t in Reals: log(t) > x"),
        ("1 < 0", "tuple(j -> 1/j)[1] == x"),
    ],
)
def test_a_given_does_not_assume_the_domain_of_a_part_that_may_not_matter(claim, given):
    assert status(claim, given=[given]) == "undecided"


def test_a_plain_given_holds_only_where_it_is_defined():
    assert status("x > 0", given=["0 < log(x) < y"]) == "proved"


def test_a_witness_gives_each_variable_one_value():
    assert status("x > 0", witness=[("x", -1)]) == "refuted"
    assert status("x > 0", witness=[("x", 1), ("x", -1)]) == "undecided"


@pytest.mark.parametrize("name", ["e", "E", "pi", "2", "x + 1", "x^2", "", "1e3", "x) or (x", "oo", "ｅ"])
def test_a_variable_that_looks_like_something_else_is_pointed_out(name):
    """Such a certificate would show, for instance, that e > 2 is false."""
    forged = certificate(lt(0, var(name)), witness=[(var(name), 0)])
    with pytest.warns(UserWarning, match="is the name of a variable"):
        assert ltsym.verify(dumps(forged)).status == "refuted"


def test_two_variables_of_one_name_are_pointed_out():
    """It would read as (sum(x in A) x) == x*|A|."""
    x, domain = var("x"), var("A", ("set", POINT))
    forged = eq(node("sum", var("x", POINT), domain, x), x * node("card", domain))
    with pytest.warns(UserWarning, match="two different variables"):
        ltsym.verify(dumps(certificate(forged, given=[node("finite", domain)])))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("claim", ["eps^2 + lambda^2 + x_1'^2 >= 0", "Var[X] >= 0", "E[X + Y] == E[X] + E[Y]"])
def test_ordinary_names_raise_no_doubt(claim):
    assert ltsym.verify(ltsym.prove(claim, timeout=60).derivation.to_json()).status == "proved"


def test_a_spelling_is_a_plain_decimal():
    """It would read as 8^1/3 <= 2."""
    with pytest.raises(InputError, match="spell"):
        loads(dumps(certificate(le(8 ** num(term("1").value / 3, "1/3"), 2))))


def test_a_set_of_samples_is_not_finite():
    """Its members differ past the entries that are listed, so a supremum over it may be infinite."""
    assert status(node("finite", node("tuples", node("listed", 1), 1)), by("enumeration")) == "undecided"
