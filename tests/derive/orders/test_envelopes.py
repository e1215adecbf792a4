import pytest
import sympy
from derive import scaling_oracle as oracle

import ltsym
from ltsym.syntax.text import to_text

WHOLE = "n integer, n >= 2"


def rate(*arguments, **options):
    return ltsym.rate(*arguments, timeout=600, **options)


@pytest.mark.parametrize(
    ("f", "given", "expected"),
    [
        ("integral(s=0..r) sqrt(A/s)", "r > 0, A > 0", "√(A·r)"),
        ("integral(t=0..oo) min(1, N*exp(-t))", "N >= 2", "log(N)"),
        ("sum(k=n..oo) 1/k^2", WHOLE, "1/n"),
        ("n!*e^n/n^n", WHOLE, "√n"),
        ("a/min(1, a/b)", "a > 0, b > 0", "a + b"),
    ],
)
def test_rate_is_elementary(f, given, expected):
    found = rate(f, given)
    assert (found.status, to_text(found.rate)) == ("proved", expected)
    assert ltsym.verify(found.derivation.to_json()).status == "proved"


def test_leading_term_of_a_sum():
    found = rate("sum(t=1..n) 1/sqrt(t)", WHOLE, limit="n -> oo")
    assert found.status == "proved" and found.leading == 2 * sympy.sqrt(sympy.Symbol("n"))
    oracle.check_sum("1/sqrt(t)", found, (2, 3, 200))


def test_leading_term_by_stirling_names_it():
    found = rate("16^n/(n*binomial(2*n, n)^2)", WHOLE, limit="n -> oo")
    assert (found.status, found.leading) == ("proved", sympy.pi) and "stirling" in found.cites


def test_bounds_that_differ_in_the_limit_prove_no_leading_term():
    assert rate("ceiling(n) - n + 1", "n >= 2", limit="n -> oo").status == "undecided"


def test_nothing_simpler_is_said():
    found = rate("sqrt(d/n)")
    assert not found.simpler and "nothing simpler" in found.render() and "O(" not in found.render()
