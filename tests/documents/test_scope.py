"""A step leans on what the document has stated, as far as that reaches."""

import re
from pathlib import Path

import pytest

from ltsym.documents.judging import proving
from ltsym.kernel.logic import ABSURD


def documents(label, name="scopes.txt"):
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return [line.partition(" ")[2] for line in lines if line.startswith(f"{label} ")]


@pytest.mark.parametrize("text", documents("proved"))
def test_a_step_is_proved_from_the_facts_in_its_scope(check, text):
    assert check(text, timeout=8).steps[-1].status == "proved"  # the search without them may take all of it


@pytest.mark.parametrize("text", documents("open"))
def test_a_fact_proves_nothing_beyond_its_extent(check, text):
    assert check(text, timeout=0.3).steps[-1].status != "proved"


@pytest.mark.parametrize("text", documents("quiet"))
def test_a_true_step_gets_no_warning(check, text):
    assert check(text, timeout=0.3).steps[-1].severity == "note"


@pytest.mark.parametrize("text", documents("sound"))
def test_a_standard_derivation_gets_no_warning_at_any_step(check, text):
    assert {step.severity for step in check(text, timeout=0.3).steps} == {"note"}


@pytest.mark.parametrize("text", documents("excused"))
def test_a_step_that_unread_words_make_true_is_no_error(check, text):
    assert check(text).steps[-1].severity != "error"


@pytest.mark.parametrize("text", documents("flagged"))
def test_a_slip_is_flagged(check, text):
    assert check(text).steps[-1].severity in ("error", "warning")


def in_its_proof(check, statement, step=r"2u \le 2v"):
    proof = rf"\begin{{proof}} First, \[ {step}. \] Then \[ 3p \le q^2. \] \end{{proof}}"
    steps = check(rf"\begin{{theorem}} {statement} \end{{theorem}} {proof}", timeout=1).steps
    return steps[-2].status


@pytest.mark.parametrize("statement", documents("claims", "theorems.txt"))
def test_a_proof_does_not_assume_what_its_theorem_claims(check, statement):
    assert in_its_proof(check, statement) != "proved"


@pytest.mark.parametrize("statement", documents("assumes", "theorems.txt"))
def test_a_proof_has_the_hypotheses_of_its_theorem(check, statement):
    assert in_its_proof(check, statement) == "proved"


def test_a_property_in_words_may_be_the_claim(check):
    step = r"f(x/2+y/2) \le f(x)/2+f(y)/2"
    assert in_its_proof(check, "The function $f$ is convex.", step) != "proved"
    assert in_its_proof(check, r"If $f$ is convex, $w \le z$.", step) == "proved"


def test_a_proof_lists_the_facts_that_it_needs_and_how_each_stands(check):
    text = "Let $x>0$. Then\n\\[ a \\le b \\] and \\[ c \\le d \\] and\n\\[ b \\le e_1. \\] So \\[ a+x \\le e_1+x. \\]"
    listed = "; ".join(check(text).steps[-1].hypotheses)
    assert "a ≤ b (only asserted, at line 2)" in listed
    assert "b ≤ e₁ (only asserted, at line 3)" in listed
    assert "c ≤ d" not in listed


def test_markdown_cites_by_label(check):
    text = "$$ R \\le 3 $$ {#eq-a}\n\n# Next\n\nBy @eq-a,\n\n$$ 2R \\le 6 $$\n"
    assert check(text, "notes.qmd").steps[-1].status == "proved"


def test_a_theorem_is_held_against_the_end_of_its_proof(check):
    proof = r"\begin{proof} We find \[ R_T \le \sqrt T+2\sqrt T = 3\sqrt T. \]\end{proof}"
    claimed = check(r"\begin{theorem} For $T\ge1$, \[ R_T \le 2\sqrt T. \]\end{theorem}" + proof).steps[0]
    assert (claimed.code, claimed.fix) == ("suspect", "write 3√T for 2√T on the right")


def test_a_chain_that_starts_in_a_defined_symbol_is_a_claim(check):
    text = r"Define \[ L(w) = (w-a)^2. \] Expanding, \[ L(w) = w^2-aw+a^2 = w(w-a)+a^2. \]"
    assert check(text).steps[1].severity == "warning"


def test_the_other_tail_is_no_slip(check):
    bound = r"\le \exp(-\epsilon^2/(2c))"
    tails = rf"\[ \Pr(Z\ge\epsilon) {bound}. \] Similarly, \[ \Pr(Z\le-\epsilon) {bound}. \]"
    assert check(rf"Let $\epsilon>0$ and $c>0$. We have {tails}").steps[-1].severity == "note"


def test_a_slow_machine_proves_nothing_from_a_contradiction(check, monkeypatch):
    text = r"Suppose $a+b\ge\langle u,v\rangle$. Suppose $a+b<\langle u,v\rangle$. \[ \|w\|^2\le\|w+v\|^2. \]"
    solve, now = proving.solve, [0]

    def slowly(goal, timeout, rounds):
        if goal.claim is ABSURD:
            monkeypatch.setattr("ltsym.terms.clock.monotonic", lambda: now.insert(0, now[0] + 100) or now[0])
        return solve(goal, timeout, rounds)

    monkeypatch.setattr("ltsym.terms.clock.monotonic", lambda: 0)
    monkeypatch.setattr(proving, "solve", slowly)
    assert check(text).steps[-1].status != "proved"
    assert now[0]


def test_a_reversed_union_bound_is_an_error(check):
    text = r"Let $A$ and $B$ be events. Then \[ \mathbb P(A\cup B) \ge \mathbb P(A)+\mathbb P(B). \]"
    assert check(text).steps[-1].severity == "error"


def test_rows_of_one_display_do_not_prove_each_other(check):
    first, second = check(r"\begin{align*} x &= y+1 \\ y &= x-1 \end{align*}").steps
    assert (first.status, second.status) == ("skipped", "proved")
    first, solved = check(r"\begin{align*} 2u+1 &= 2v+2w+1 \\ u &= v+w \end{align*}").steps
    assert (first.status, solved.status) == ("undecided", "proved")


def test_a_message_names_only_what_the_author_wrote(check):
    text = r"Let $M$ and $X$ be matrices. \[ \max_s |\lambda(M^2 X, s)| \le \lambda(M) + c \]"
    assert not re.search("⊗|all s", check(text).steps[0].message)


def test_one_side_of_an_equivalence_is_not_proved_from_the_other(check):
    assert check(r"\[ |x - y| + z = z \iff x = y \]").steps[0].status != "proved"
