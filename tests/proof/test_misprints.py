"""Mistakes that printed lecture notes make. None is accepted, and each has a counterexample."""

import pytest

import ltsym
from ltsym.derive.verdict import decide
from ltsym.elaborate.statements import read_statement

SIZE = ["n integer", "n >= 1"]
LEARNING = ["g in H", "h in H", "forall f in H: abs(L(f) - M(f)) <= eps", "forall f in H: M(g) <= M(f)"]
SAMPLE = ["z ~ D^n", "sigma signs(n)", "F class"]
DEVIATION = "sup(f in F) (E(x ~ D)[f(x)] - 1/n * sum(i = 1..n) f(z_i))"
COMPLEXITY = "E_sigma[sup(f in F) 1/n * sum(i = 1..n) sigma_i*{}]"
VC = "sqrt(2*d*log(e*n/d)/n)"

MISPRINTS = {
    "any hypothesis is nearly as good as the minimiser": ("L(h) <= L(g) + eps", LEARNING),
    "a finite dimension keeps growth below 2^n": ("n + 1 < 2^n", SIZE),
    "polynomial growth for every n": ("sum(i = 0..d) binomial(n, i) <= (e*n/d)^d", [*SIZE, "d integer", "d >= 1"]),
    "McDiarmid over the sum of the differences": (
        "Pr[X - E[X] >= t] <= exp(-2*t^2/c)",
        ["X ~ uniform({0, c})", "c > 0", "t >= 0"],
    ),
    "a supremum in the middle of the chain": (
        f"E[{DEVIATION}] == E[sup(f in F) E(x ~ D)[f(x)] - sup(f in F) 1/n * sum(i = 1..n) f(z_i)]",
        SAMPLE,
    ),
    "the 0-1 lemma for values in [-1, 1]": (
        COMPLEXITY.format("indicator(f(z_i) != 1)") + " == " + COMPLEXITY.format("f(z_i)") + "/2",
        [*SAMPLE, "forall f in F: forall x in support(D): -1 <= f(x) <= 1"],
    ),
    "d log G for 2 log G": ("sqrt(2*log(G)/n) <= sqrt(d*log(G)/n)", [*SIZE, "G >= 1", "d integer", "d >= 1"]),
    "e d for e^d": ("(1 + d/n)^n <= e*d", ["n integer", "d integer", "n >= d >= 1"]),
    "patterns counted as twice one set": (
        "card({x in A: x <= 1}) + card({x in A: x > 1}) == 2*card({x in A: x <= 1})",
        ["A finite set of numbers"],
    ),
    "a stray logarithm": (f"{VC} <= log(sqrt(2*d*log(e*n/d)/n))", ["n integer", "d integer", "n >= d >= 1"]),
    "the VC bound without n >= d": (f"sqrt(2*log(2^n)/n) <= {VC}", [*SIZE, "d integer", "1 <= d <= e*n"]),
    "Massart's lemma for the absolute complexity": (
        "E[sup(x in A) abs(dot(sigma, x))] <= r*sqrt(2*log(card(A)))",
        ["A finite subset of R^n", "sigma signs(n)", "forall x in A: norm(x) <= r"],
    ),
}


@pytest.mark.parametrize("name", MISPRINTS)
def test_a_misprint_is_refuted(name):
    claim, given = MISPRINTS[name]
    statement = read_statement(claim, given)
    assert decide(statement.claim.meant, statement.given, timeout=60, mend=False).status == "refuted"


def test_the_rate_without_its_e_has_no_constant():
    given = ["n >= d >= 1"]
    assert ltsym.big_o(VC, "sqrt(d*log(n/d)/n)", given=given).status == "refuted"


def test_the_empirical_bound_without_its_factor_three_does_not_follow():
    proof = ltsym.Proof(given=[*SIZE, "0 < delta < 1", "gap <= 2*R + t", "R <= R_hat + t", "t > 0"], timeout=60)
    proof.have("gap <= 2*R_hat + 3*t")
    with pytest.raises(ltsym.InputError, match="does not follow"):
        proof.have("gap <= 2*R_hat + t")


def test_two_likely_events_do_not_share_one_budget():
    given = ["Pr[X <= 0] >= 1 - delta", "Pr[Y <= 0] >= 1 - delta"]
    assert ltsym.prove("Pr[X <= 0 and Y <= 0] >= 1 - delta", given, timeout=60).status == "refuted"
    assert ltsym.prove("Pr[X <= 0 and Y <= 0] >= 1 - 2*delta", given, timeout=60).status == "proved"
