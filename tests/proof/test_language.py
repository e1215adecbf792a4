import pytest
import sympy

import ltsym
from ltsym import Proof


def massart():
    given = ["forall x in A: norm(x) <= r", "r >= 0", "t > 0"]
    proof = Proof("Massart's lemma", let=["A finite subset of R^n", "sigma signs(n)"], given=given, timeout=120)
    chain = proof.start("exp(t * E[sup(x in A) dot(sigma, x)])")
    chain.le("E[exp(t * sup(x in A) dot(sigma, x))]", by="jensen")
    chain.le("sum(x in A) E[exp(t * dot(sigma, x))]")
    chain.eq("sum(x in A) prod(i = 1..n) E[exp(t * sigma[i] * x[i])]", by="independence")
    chain.le("sum(x in A) prod(i = 1..n) exp(t^2 * x[i]^2 / 2)", by="Hoeffding lemma")
    chain.le("card(A) * exp(t^2 * r^2 / 2)")
    chain.isolate("E[sup(x in A) dot(sigma, x)]").minimize("t")
    return proof.conclude()


def test_massarts_lemma_as_on_a_blackboard(compile_latex):
    theorem = massart()
    A, r = sympy.symbols("A r")
    assert theorem.status == "proved" and theorem.cites == ()
    assert sympy.simplify(theorem.expr - r * sympy.sqrt(2) * sympy.sqrt(sympy.log(A))) == 0
    assert sympy.Symbol("t") not in theorem.statement.free_symbols
    assert ltsym.verify(theorem.derivation.to_json()).statement == theorem.statement
    assert all(words in theorem.render() for words in ("Jensen's inequality", "independence", "Hoeffding's lemma"))
    compile_latex(ltsym.latex(theorem))


def test_a_false_line_fails_at_once_and_leaves_the_proof_usable():
    proof = Proof(let="X random")
    chain = proof.start("E[X^2]")
    with pytest.raises(ltsym.InputError, match="X is 0 or 1 with probability 1/2") as failure:
        chain.le("E[X]^2")
    assert failure.value.refuted
    chain.ge("E[X]^2")
    assert proof.conclude().status == "proved"


def test_a_false_scalar_line_names_its_counterexample():
    with pytest.raises(ltsym.InputError, match="It fails at x ="):
        Proof(given="x > 0").start("x^2").le("x")


def test_a_theorems_open_hypothesis_is_named():
    proof = Proof(let="X random", given=["0 <= X <= 1", "E[X] <= 0"], timeout=3)
    with pytest.raises(ltsym.InputError, match="needs .*X ≤ 1/2"):
        proof.have("E[exp(X)] <= exp(1/32)", by=proof.use("hoeffding-lemma", a="0", b="1/2", lam="1"))


def test_a_theorems_variables_are_found_from_the_line_and_the_hypotheses():
    proof = Proof(let="X random", given="0 <= X <= 1", timeout=60)
    proof.have("E[exp(s*(X - E[X]))] <= exp(s^2/8)", by="hoeffding-lemma")
    assert proof.conclude().status == "proved"


def test_an_undefined_conclusion_is_refused():
    proof = Proof(timeout=2)
    with pytest.raises(ltsym.InputError, match="x > 0"):
        proof.have("log(x) <= log(x) + 1")
        proof.conclude()


def test_an_admitted_step_shows_everywhere_and_is_inherited():
    proof = Proof("Wishful", let="X random")
    with proof.routine():
        gap = proof.admit("E[X^2] <= 1")
    proof.start("E[X]^2").le("E[X^2]").le("1")
    theorem = proof.conclude()
    assert theorem.status == ltsym.verify(theorem.derivation.to_json()).status == "undecided"
    assert all("admit" in shown.render().lower() for shown in (gap, proof, theorem))
    assert all("Undecided" in theorem.render(format) for format in ("text", "markdown", "latex", "json"))
    later = Proof(let="Y random")
    later.have("E[Y]^2 <= 1", by=theorem)
    assert later.conclude().status == "undecided"


def both_tails():
    let = ["z ~ D^n", "f: D -> R", "m := E(x ~ D)[f(x)]", "M := 1/n * sum(i = 1..n) f(z_i)"]
    given = ["forall x in support(D): 0 <= f(x) <= 1", "0 < delta < 1"]
    proof = Proof("Both tails", let, given, timeout=120)
    tail = "Pr[{} >= sqrt(log(2/delta)/(2*n))] <= delta/2"
    t = "sqrt(log(2/delta)/(2*n))"
    above = proof.have(tail.format("M - m"), by=proof.use("hoeffding-tail", g="x -> f(x) - m", a="-m", t=t))
    below = proof.have(tail.format("m - M"), by=proof.use("hoeffding-tail", g="x -> m - f(x)", a="m - 1", t=t))
    with proof.on(above, below):
        proof.have(f"abs(M - m) <= {t}")
    return proof.conclude()


def test_failure_budgets_add_up_and_the_theorem_works_as_a_bound():
    theorem = both_tails()
    assert theorem.status == "proved" and "with probability at least 1 − δ," in theorem.render()
    at = {"delta": "0.05", "eps": "0.1"}
    assert ltsym.invert(theorem, at=at).least == ltsym.invert("hoeffding", at=at).least == 185
    assert ltsym.table(theorem, vary={"eps": [0.1]}, at={"delta": 0.05}, solve_for="n").values == [[185]]


def test_blocks_generalise_and_cases_combine():
    proof = Proof(let=["F class", "a: F -> R"], given="forall f in F: a(f)^2 <= 1", timeout=60)
    with proof.fix("f in F"):
        with proof.suppose("a(f) >= 0"):
            proof.have("a(f)^3 <= 1")
        with proof.suppose("a(f) < 0"):
            proof.have("a(f)^3 <= 1")
        proof.have("a(f)^3 <= 1")
    assert proof.conclude("sup(f in F) a(f)^3 <= 1").status == "proved"


def test_an_assumption_does_not_outlive_its_block():
    proof = Proof(timeout=5)
    with proof.suppose("x > 1"):
        chain = proof.start("x").gt("1")
    with pytest.raises(ltsym.InputError, match="does not follow"):
        proof.have("x > 1")
    with pytest.raises(ltsym.InputError, match="block that has ended"):
        chain.gt("0")


def test_a_chain_goes_on_after_a_side_fact():
    proof = Proof(let="X random", given="0 <= X <= 1", timeout=60)
    chain = proof.start("X^3").le("X^2")
    proof.have("X*(1 - X) >= 0")
    chain.le("X").lt("2")
    assert "X³ < 2" in proof.conclude().render()


@pytest.mark.parametrize("choose", [lambda chain: chain.minimize("s"), lambda chain: chain.at(s="t")])
def test_choosing_a_parameter(choose):
    given = ["forall u in R: E[exp(u*X)] <= exp(u^2/2)", "t > 0"]
    proof = Proof(let="X random", given=given, timeout=120)
    with proof.fix("s > 0"):
        chain = proof.start("Pr[X >= t]").le("exp(-s*t)*E[exp(s*X)]").le("exp(s^2/2 - s*t)")
    choose(chain)
    theorem = proof.conclude()
    assert theorem.status == "proved" and sympy.simplify(theorem.expr - sympy.exp(-(sympy.Symbol("t") ** 2) / 2)) == 0


def test_a_users_theorem_applies_to_other_sorts_and_is_named():
    first = Proof("Sup and mean", let=["H class of hypotheses", "z ~ D", "g: H, D -> R"], timeout=60)
    lemma = first.conclude("sup(h in H) E[g(h, z)] <= E[sup(h in H) g(h, z)]")
    second = Proof(let=["A subset of R^2", "s sign"], timeout=60)
    second.start("sup(x in A) E[(s*x[1] + x[2])^2]").le("E[sup(x in A) (s*x[1] + x[2])^2]", by=lemma)
    theorem = second.conclude()
    assert theorem.status == "proved" and "Sup and mean" in theorem.render()


def test_a_class_that_was_not_declared_is_said_not_to_be_empty():
    theorem = Proof(timeout=60).conclude("inf(f in F) a(f) <= sup(f in F) a(f)")
    assert theorem.status == "proved" and "F is not empty" in theorem.render()


def test_words_stay_text():
    proof = Proof("50% & more", given="x > 0")
    proof.say(r"Note \this $too.")
    proof.start("x").le("2*x", because="a_b")
    latex = proof.conclude().render("latex")
    assert r"\this" not in latex and r"50\% \& more" in latex and r"a\_b" in latex


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda p: p.have("E[X] <= 1", by="jenson"), "did you mean jensen"),
        (lambda p: p.have("E[X] <= 1", by="dkw"), "kernel does not know"),
        (lambda p: p.have("E[X] <= 1", by=3), "rules and theorems"),
        (lambda p: p.use("massart", q=1), "has no variable q"),
        (lambda p: p.start("E[X]").le("E[X] + 1").ge("E[X]"), "one direction"),
        (lambda p: p.start("E[X] <= 1"), "must be a number"),
        (lambda p: p.have("E[X]"), "must be a statement"),
        (lambda p: p.conclude(), "nothing has been shown"),
        (lambda p: p.start("E[X]").le("E[X] + t^2").minimize("t"), "not a free parameter"),
        (lambda p: p.fix("a > 0").__enter__(), "already has a meaning"),
        (lambda p: p.on(p.have("a > 0")).__enter__(), "Pr"),
        (lambda p: p.define("X := 1"), "not yet in use"),
        (lambda p: p.define("a := -1"), "not yet in use"),
        (lambda p: (p.define("c := 5"), p.fix("c > 0").__enter__()), "already has a meaning"),
        (lambda p: p.have("E[X*Y] = E[X]*E[Y]"), "declare 'Y random'"),
        (lambda p: Proof(let="X whatever"), "declares nothing"),
        (lambda p: Proof(given=["a > 1", "a < 0"]), "can never hold"),
        (lambda p: Proof(let=["v in R^d"], given=["norm(v) <= -1"]), "can never hold"),
        (lambda p: Proof(let=["X random"], given=["E[X] = 1", "E[X] = 2"]), "can never hold"),
        (lambda p: Proof(["X random"]), "title"),
    ],
)
def test_bad_input(act, message):
    with pytest.raises(ltsym.InputError, match=message):
        act(Proof(let="X random", given="a > 1"))


def test_a_fixed_variable_keeps_its_condition():
    proof = Proof()
    with proof.fix("t > 0"):
        proof.have("2*t > 0")
    assert "for every t > 0" in proof.conclude().render().lower()


def test_a_statement_defines_the_abbreviations_that_it_uses():
    proof = Proof(given="n >= 1")
    proof.define("c := 2/n")
    theorem = proof.conclude("1/n <= c")
    assert "Let c = 2/n." in theorem.render() and str(theorem.expr) == "2/n"


def test_a_hypothesis_on_an_entry_is_about_all():
    proof = Proof(let="X independent(n)", given="E[X_i] = 0", timeout=60)
    assert proof.conclude("E[sum(i = 1..n) X_i] = 0").status == "proved"


def test_a_hidden_line_gives_no_vector_a_length():
    proof = Proof(let="x in R^2")
    with pytest.raises(ltsym.InputError, match="declare the vector"), proof.routine():
        proof.have("dot(x, y) = dot(y, x)")


def test_a_draw_is_not_fixed_in_another_set():
    proof = Proof(let=["z ~ D on R", "X random"], given="0 <= z <= 1")
    with pytest.raises(ltsym.InputError, match="already has a meaning"), proof.fix("z in {5, 6}"):
        proof.have("z <= 1")


def test_a_hidden_line_cannot_make_a_mean_exist():
    proof = Proof(let="X random", given="forall t >= 1: Pr[X >= t] >= 1/t", timeout=3)
    with pytest.raises(ltsym.InputError, match="exists, which could not be shown"):
        with proof.routine():
            proof.define("m := E[X^2]")
            proof.have("m >= 0")
            proof.start("1/(m + 1)").le("Pr[X >= m + 1]").le("m/(m + 1)^2").lt("1/(m + 1)")
        proof.conclude("Pr[X >= 1] < 0")


def test_a_refused_call_leaves_the_proof_as_it_was():
    proof = Proof(given=["eta > 0", "B > 0", "Reg <= B^2/eta + eta", "eta <= 1/2"], timeout=2)
    chain = proof.start("Reg").le("B^2/eta + eta")
    with pytest.raises(ltsym.InputError):
        chain.minimize("eta")
    assert proof.conclude().status == "proved"


def test_an_induction_needs_its_first_case_and_its_step():
    proof = Proof(given=["n integer", "n >= 1", "a[0] = 1", "forall t = 0..n-1: a[t+1] = 2*a[t]"], timeout=3)
    with pytest.raises(ltsym.InputError, match="the case k = 0"), proof.induction("k in 0..n", "a[k] >= k + 2"):
        pass
    with pytest.raises(ltsym.InputError, match=r"a\[k \+ 1\] ≤"), proof.induction("k in 0..n", "a[k] <= k + 1"):
        pass
    with pytest.raises(ltsym.InputError, match="already has a meaning"), proof.induction("n >= 0", "a[n] >= 1"):
        pass
    with proof.induction("k in 0..n", "a[k] >= k + 1"):
        proof.start("a[k+1]").eq("2*a[k]").ge("2*(k + 1)")
    theorem = proof.conclude("a[n] > n")
    assert theorem.status == "proved" and "Let n ≥ 1 be an integer." in theorem.render()


def test_a_parameter_that_a_hypothesis_ties_down_stays_in_the_statement():
    proof = Proof(given=["0 < eta <= 1", "B >= 1", "Reg <= B^2/eta + eta"], timeout=3)
    chain = proof.start("Reg").le("B^2/eta + eta")
    with pytest.raises(ltsym.InputError, match="meet 0 < η ≤ 1"):
        chain.at(eta="B")
    chain.at(eta="1/B")
    theorem = proof.conclude()
    assert theorem.status == "proved" and "η = 1/B. Then" in theorem.render()


def test_a_statement_defines_only_what_it_uses_and_before_it_does():
    let = ["ell: 1..T, 1..N -> [0, 1]", "m[t] := ell(t, 1)/2", "c := 1/2"]
    proof = Proof(let=let, given=["N >= 1", "T >= 1", "m[1] <= b"], timeout=3)
    proof.have("c*ell[1, 1] <= b")
    statement, argument = proof.conclude("ell[1, 1] <= 2*b").render().split("Proof.")
    assert "array of T by N numbers in [0, 1]. Write m[t] = ℓ[t, 1]/2. Suppose" in statement
    assert "c = 1/2" in argument and "c = " not in statement
