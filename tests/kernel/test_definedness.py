"""What a statement must show to be defined: indices within lengths, functions near their limits, and convergence."""

import pytest
from kernel.handwritten import EVIDENT, by, certificate, status, term

from ltsym.elaborate.reading import parse
from ltsym.kernel.replay import defined, replay
from ltsym.terms.build import eq
from ltsym.terms.sorts import NUMBER, VECTOR, law_of, set_of, tuple_of
from ltsym.terms.substitution import alike

SCOPE = {"v": VECTOR, "M": tuple_of(VECTOR), "W": set_of(VECTOR), "D": law_of(NUMBER)}
SIZE = ["n integer", "n >= 2"]


def terms(*texts):
    return tuple(parse(text, SCOPE) for text in texts)


@pytest.mark.parametrize(
    ("text", "given", "is_defined"),
    [
        ("v[n]", ["length(v, n)"], True),
        ("v[n + 1]", ["length(v, n)"], False),
        ("v[0]", ["length(v, n)"], False),
        ("v[3/2]", ["length(v, n)"], False),
        ("v[i]", ["length(v, n)"], False),
        ("v[i]", ["length(v, n)", "v[i] > 0"], True),
        ("sum(i = 1..n) v[i]", ["length(v, n)"], True),
        ("sum(i = 1..n) v[i + 1]", ["length(v, n)"], False),
        ("sum(n = 1..n) v[n]", ["length(v, n)"], True),
        ("sum(n = 1..9) v[n]", ["length(v, n)"], False),
        ("sum(i = 1..n) M[i][3]", ["forall i in 1..n: length(M[i], 3)"], True),
        ("sum(i = 1..n) M[i][4]", ["forall i in 1..n: length(M[i], 3)"], False),
        ("sum(w in W) w[n]", ["finite(W)", "forall w in W: length(w, n)"], True),
        ("sum(w in W) w[n + 1]", ["finite(W)", "forall w in W: length(w, n)"], False),
        ("Pr(z ~ D^n)[z[n] > 0]", [], True),
        ("Pr(z ~ D^n)[z[n + 1] > 0]", [], False),
        ("Pr(z ~ D^n)[(sum(n = 1..9) z[n]) > 0]", [], False),
    ],
)
def test_an_index_lies_within_its_vector(text, given, is_defined):
    [value] = terms(text)
    assert (status(eq(value, value), given=terms(*SIZE, *given)) == "proved") == is_defined


def test_the_length_of_one_member_is_not_assumed_of_another():
    given = terms("length(M[1], 1)", "M[2][5] > 0")
    assert status("0 > 1", by("contradiction", "5 <= 1", EVIDENT, EVIDENT), given) == "undecided"


def test_a_limit_does_not_choose_a_length():
    [claim, given, needed] = terms(
        "tends(lambda(z -> z*v[3]), 0)",
        "length(v, r)",
        "exists t in R: t > 0 and forall z in interval(0, t): 3 in 1..r",
    )
    assert alike(*defined(claim, (given,)), needed)


@pytest.mark.parametrize(("body", "is_defined"), [("0*log(z)", True), ("0*log(-z)", False), ("0*sqrt(z - 1)", False)])
def test_a_function_with_a_limit_is_defined_near_it(body, is_defined):
    claim = term(f"tends(lambda(z -> {body}), 0)")
    limit = by("limit", "y", 1, 0, EVIDENT, EVIDENT, EVIDENT)
    assert status(claim, limit) == "undecided"
    proof = by("conjunction", by("exhibit", 1, EVIDENT, EVIDENT), limit)
    assert (status(claim, proof) == "proved") == is_defined


def test_a_refutation_lists_the_series_that_it_did_not_show_to_converge():
    series = term("sum(k = 1..oo) 1/k")
    judgement = replay(certificate(eq(series, series + 1), witness=[]))
    assert (judgement.status, judgement.unsettled) == ("refuted", (series,))
    assert replay(certificate("(sum(k = 1..3) 1/k) < 1", witness=[])).unsettled == ()


@pytest.mark.parametrize("value", ["sup(x in R) x", "inf(k = 1..oo) (-k)", "sup(k = 1..0) k"])
def test_no_refutation_rests_on_a_supremum_that_does_not_exist(value):
    assert status(f"({value}) > ({value})", witness=[]) == "undecided"
