"""What declarations and hypotheses mean, seen in the verdicts that they give."""

import pytest

import ltsym
from ltsym.derive.verdict import decide
from ltsym.elaborate.statements import read_statement
from ltsym.proof.checking import StepError

SIZE = ["n integer", "n >= 1"]
STEPS = ["T integer", "T >= 1"]

TRUE = [
    # Independence holds among those that are named, beside variables that may depend on anything.
    ("E[X*Y + Z] = E[X]*E[Y] + E[Z]", ["X, Y independent", "Z random"]),
    ("E[X*Y*Z] = E[X]*E[Y]*E[Z]", ["X, Y, Z independent"]),
    ("E[s*X] = 0", ["s sign", "X random", "s, X independent"]),
    ("E[s*X] = 0", ["s, X independent", "s sign", "X random"]),
    ("E[X[1] + Y] = E[X[n]] + E[Y]", ["X iid(n)", "Y random"]),
    ("E[X[1]*X[2]] = E[X[1]]*E[X[2]]", ["X independent(n)", "n >= 2"]),
    ("E_X[X*Y] = Y*E[X]", ["X, Y independent"]),
    ("E[f(z) + X] <= 2", ["z ~ D", "X random", "f: D -> [0, 1]", "X <= 1"]),
    # One law
    ("E[X] = E[Y]", ["X, Y iid"]),
    ("E[(X - Y)^2] = 2*Var[X]", ["X, Y iid"]),
    ("Pr[X > Y] = Pr[Y > X]", ["X, Y are i.i.d. random variables"]),
    ("E[sum(i = 1..n) X[i]] = n*m", ["X iid(n)", "E[X[i]] = m"]),
    # Measures
    ("E_P[X] <= 1 and E_Q[X] <= 1", ["X <= 1"]),
    ("E_P[X]^2 <= E_P[X^2]", []),
    # Targets
    ("E[ell(z)] <= 1", ["z ~ D", "ell: D -> {0, 1}"]),
    ("h(x)^2 = 1", ["h: R -> {-1, 1}"]),
    ("forall a in A: f(a) in B", ["A, B set", "f: A -> B"]),
    # Lengths
    ("abs(dot(x, y)) <= norm(x)*norm(y)", ["x in R^d"]),
    ("norm(x) = norm(y)", ["x in R^d", "x = y"]),
    ("x = y", ["x, y in R^d", "x[i] = y[i]"]),
    ("f(x) = f(y)", ["x, y in R^d", "f: R^d -> R", "x = y"]),
    # Hypotheses about every entry
    ("sum(t = 1..T) a_t >= 0", [*STEPS, "a_t >= 0"]),
    ("a[T + 1] + sum(t = 1..T) a[t] >= 0", [*STEPS, "a[t] >= 0"]),
    ("sum(i = 1..n) a[i] <= n", [*SIZE, "a[k] <= 1"]),
    ("sum(t = 1..T) a_t <= T", [*STEPS, "a_t <= b_t", "b_t <= 1"]),
    ("sum(i = 1..n) sum(j = 1..n) a_i*b_j >= 0", [*SIZE, "a_j*b_i >= 0"]),
    ("E[norm(x)^2] = E[x_1^2] + E[x_2^2]", ["x in R^2"]),
    # Abbreviations
    ("f(2) = 2*x + 2", ["a := x + 1", "f(y) := a*y"]),
    ("sum(c = 1..2) f(c) = 3", ["c := 5", "f(y) := y"]),
    ("E[X - mu] = 0", ["mu := E[X]"]),
    ("V(X) >= 0", ["X random", "V(Y) := E[Y^2] - E[Y]^2"]),
    ("sum(n = 1..2) E[s[1]^2] = 2", ["s signs(n)"]),
    ("f(x)^2 >= 0", []),
]
FALSE = [
    ("E[X*Z] = E[X]*E[Z]", ["X, Y independent", "Z random"]),
    ("E[X*Z] = E[X]*E[Z]", ["X, Y independent", "Z random", "Z = X + Y"]),
    ("E[X[1]*Y] = E[X[1]]*E[Y]", ["X iid(n)", "Y random"]),
    ("E[X[1]*Y[1]] = E[X[1]]*E[Y[1]]", ["X iid(n)", "Y iid(n)"]),
    ("E[s*X] = 0", ["s sign", "X random"]),
    ("E[X] = E[Y]", ["X, Y independent"]),
    ("E[X[1]] = E[X[n]]", ["X independent(n)"]),
    ("E[X*Y] = E[X]*E[Y]", ["X random"]),
    ("E[X^2] <= 1", ["0 <= X <= Y", "E[Y] <= 1"]),
    ("Var[X] = 0", ["E[(X - Y)^2] = 0"]),
    ("E_P[X] <= E_Q[X]", []),
    ("norm(x) + norm(y) <= norm(x + y)", ["x, y in R^d"]),
    ("x = y", ["x, y in R^d", "norm(x) = norm(y)"]),
    ("sum(i = 1..n) a[i] >= n", [*SIZE, "k integer", "1 <= k <= n", "a[k] >= 1"]),
    (r"\forall x > 0: \log x \le 0", []),
    ("E[S^2] = E[S]^2", ["S := X + Y", "X, Y random"]),
    ("V(X) = 0", ["X random", "V(Y) := E[Y^2] - E[Y]^2"]),
    ("sum(t = 1..2) E[dot(g_t, g_t)] = sum(t = 1..2) dot(E[g_t], E[g_t])", []),
    ("E[X*xi] = 0", ["E[xi] = 0"]),
    ("sum(t = 1..2) l_t = 2*l_1", ["l_t = (y_t - p_t)^2"]),
    ("a_1 = a_2", ["forall i in 1..2: a_i <= a_k"]),
]
NOT_PROVED = [
    ("E[sum(i = 1..N) X_i] = E[N]*E[X_1]", ["E[X_i] = m", "N integer", "N >= 1"]),
    ("E[X*Z] = E[X]*E[Z]", ["X, Y independent", "Y, Z independent"]),
    ("E[X[k(X)]] = E[X[1]]", ["X iid(n)"]),
    ("E[X[k]] = E[X[1]]", ["X iid(n)"]),
    ("Pr[X > Y] = 1", ["X, Y iid", "X != Y"]),
    ("x[d + 1] = x[d + 1]", ["x in R^d"]),
    ("dot(x, y) = dot(y, x)", ["x in R^d", "y in R^m"]),
    ("sup(x in A) x >= sup(x in A) x", ["A set of numbers", "A = Reals"]),
]
NOT_REFUTED = [
    ("x = y", ["x, y in R^d", "norm(x - y) = 0"]),
    ("card(A) <= 1", ["A finite subset of R^1", "forall x in A: x[1] = 0"]),
    ("a[T + 1] <= a[1]", [*STEPS, "a[t + 1] <= a[t]"]),
    ("Y >= 0", ["X, Y iid", "X >= 0"]),
]


def status(claim, given, timeout):
    statement = read_statement(claim, given)
    return decide(statement.claim.meant, statement.given, timeout, mend=False).status


@pytest.mark.parametrize(("claim", "given"), TRUE)
def test_what_follows_from_the_declarations_is_proved(claim, given):
    assert status(claim, given, 60) == "proved"


@pytest.mark.parametrize(("claim", "given"), FALSE)
def test_what_they_leave_open_is_refuted(claim, given):
    assert status(claim, given, 20) == "refuted"


@pytest.mark.parametrize(("claim", "given"), NOT_PROVED)
def test_nothing_is_assumed_in_silence(claim, given):
    assert status(claim, given, 0.4) != "proved"


@pytest.mark.parametrize(("claim", "given"), NOT_REFUTED)
def test_no_counterexample_breaks_a_declaration(claim, given):
    assert status(claim, given, 0.6) != "refuted"


@pytest.mark.parametrize(
    ("claim", "given", "words"),
    [
        ("E[X]^2 <= E[X^2]", [], "Let X be a random variable. Suppose that E[X] and E[X²] exist."),
        ("E[X]^2 <= E[X^2]", ["0 <= X <= 1"], "Suppose that 0 ≤ X ≤ 1. Then"),
        ("E[s*f(z)] = 0", ["z ~ D", "s sign"], "let s be a random sign, independent of z"),
        ("L(g) <= sup(f in F) L(f)", ["g in F"], "sup(f ∈ F) L(f) is finite"),
        ("sum(t = 1..T) a[t] >= 0", [*STEPS, "a[t] >= 0"], "a[t] ≥ 0 for every t ∈ 1..T"),
        ("E_P[X] <= E_Q[X]", [], "under P, X is"),
        ("dot(x, y) = dot(y, x)", ["x in R^d"], "y has d entries"),
        ("norm(x) <= x[1]", ["x in R^2"], "x = ("),
    ],
)
def test_a_verdict_prints_what_it_rests_on(claim, given, words):
    assert words in " ".join(ltsym.prove(claim, given, timeout=20).render().split())


def test_a_refutation_says_when_a_series_may_diverge():
    verdict = ltsym.prove("sum(k = 1..oo) 1/k <= 1")
    assert verdict.status == "refuted"
    assert "was not shown" in verdict.render()


@pytest.mark.parametrize(
    ("claim", "given", "message"),
    [
        ("E_X[X*Y] = 0", ["X, Y random"], "Y may depend on X"),
        ("E_t[X] <= t", ["X random"], "t is not declared as a random variable"),
        ("forall t > 0: E_t[X] <= 1", ["X random"], "subscript t|t is not declared"),
        ("E[E_t[X]] = E[X]", [], "t is not declared"),
        ("E_Y[X] = E[X]", ["X random"], "Y is not declared"),
        ("E[sup(h in H) L(h)] = sup(h in H) E[L(h)]", [], "nothing is random"),
        ("E[X_1^2] = 1", ["X_i sign"], "whole sequence"),
        ("f(2) = 6", ["a := x + 1", "f(x) := a*x"], "bound here"),
        ("max(w in {0, 1}) L = 1", ["L := (w - 1)^2"], "bound here"),
        ("E[X] <= 1", ["X independent"], "say what X is independent of"),
        ("E[X] <= 1", ["X ~ Cauchy(0, 1)"], "is not known"),
        ("E[X] <= 1", ["X ~ D on R", "X sign"], "twice"),
    ],
)
def test_what_is_ambiguous_is_refused(claim, given, message):
    with pytest.raises(ltsym.InputError, match=message):
        ltsym.prove(claim, given)


def test_a_given_for_all_x_does_not_make_its_terms_defined_everywhere():
    given = ["a: R -> R", "forall x in R: a(x) <= log(x)"]
    assert ltsym.prove("y >= 0", given=given).status != "proved"
    assert ltsym.prove("a(y) <= y - 1", given=[*given, "y > 0"]).status == "proved"


@pytest.mark.parametrize("bound", ["log(x)", "sqrt(x)"])
def test_nor_does_it_in_a_written_proof(bound):
    given = ["a: R -> R", f"forall x in R: a(x) <= {bound}"]
    with pytest.raises(StepError):
        ltsym.Proof(given=given).conclude("y >= 0")
    assert ltsym.Proof(given=[*given, "y > 0"]).conclude(f"a(y) <= {bound.replace('x', 'y')}").status == "proved"
    assert str(ltsym.prove("a(1) <= 1", given=given)).count("for every x") == 1
