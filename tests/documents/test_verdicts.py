import re
from pathlib import Path

import pytest

from ltsym.documents.judging import fixes, verdicts

# Slips that the rules cannot tell from a step that rests on something unread. They must still never be proved.
EXCUSED = {"sup_split.tex", "fano.tex", "young.tex", "chaining.tex"}
# Those that a description of their symbols might excuse, or that have no counterexample small enough to replay.
WARNED = {"momentum.md", "importance.tex"}


def documents(name):
    parts = (Path(__file__).parent / name).read_text(encoding="utf-8").split("\n=== ")[1:]
    return [pytest.param(*part.split("\n", 1), id=part.split("\n", 1)[0]) for part in parts]


@pytest.fixture
def no_proofs(monkeypatch):
    """Refutation alone is under test: a step that holds in every model is passed without a search for its proof."""
    monkeypatch.setattr(verdicts, "prove", lambda trial, *_: () if trial.is_plausible() else None)
    monkeypatch.setattr(fixes, "_fix", lambda evidence: "")


@pytest.mark.parametrize(("name", "text"), documents("traps.txt"))
def test_a_true_step_that_fails_for_free_symbols_is_not_refuted(check, no_proofs, name, text):
    report = check(text, name)
    assert report.steps
    assert report.counts["refuted"] == 0


@pytest.mark.parametrize(("name", "text"), documents("slips.txt"))
def test_a_slip_is_refuted_and_its_corrected_twin_is_not(check, no_proofs, name, text):
    line = text[: text.index("«")].count("\n") + 1
    assert check(re.sub("«(.*?)¦.*?»", r"\1", text), name).counts["refuted"] == 0
    steps = [step for step in check(re.sub("«.*?¦(.*?)»", r"\1", text), name).steps if step.line == line]
    if name in EXCUSED:
        assert {step.status for step in steps} == {"undecided"}
    else:
        assert ("warning" if name in WARNED else "error") in {step.severity for step in steps}


@pytest.mark.parametrize(
    ("text", "used"),
    [
        (r"Let $x>0$. Then \[ \log x \le x-1. \]", "x > 0"),
        (r"\[ x^2 \le x, \] where $0 \le x \le 1$.", "x ≤ 1"),
        (r"\[ x^2 \le x \qquad \forall x \in [0,1] \]", "x ≤ 1"),
        (r"Let $x$ be a positive real number. \[ |x| = x \]", "x > 0"),
        (r"Choosing $t = 2a$ gives \[ t^2 = 4a^2 \]", "t = 2a"),
        (r"\begin{lemma}Let $n\ge1$.\end{lemma}\begin{proof}\[ n \le n^2 \]\end{proof}", "n ≥ 1"),
        ("% ltsym: given n >= d >= 1\n" r"\[ d^2 \le nd \]", "n ≥ d"),
        ("% ltsym: let t = sqrt(n)\n" r"\[ t^2 = n \]", "t = √n"),
        (r"Set $a = 2c, b = 3c$. \[ a + b = 5c \]", "a = 2c; b = 3c"),
        (r"\[ \frac{ab}{b} = a \]", "b ≠ 0"),
        (r"Suppose $a_i \le b$ for all $i$. \[ \sum_{i=1}^n a_i \le nb \]", "a_i ≤ b"),
        (
            r"Let $U$ and $V$ be independent. \[ \mathbb E[UV] = \mathbb E[U]\,\mathbb E[V] \]",
            "U and V are independent",
        ),
        (r"\[ \mathbb E[\lambda X] = \lambda \mathbb E X \]", "not random: λ"),
        (r"\[ \mathbb E[g(U) - g(w)] = \mathbb E[g(U)] - g(w) \]", "not random: g, w"),
        (r"\[ \sum_{h \in H} \frac{\delta}{|H|} = \delta \]", "≠ 0"),
        (r"Let $f(x) = x^3$. \[ f'(x) = 3x^2 \]", "f'(x)"),
    ],
)
def test_a_proof_lists_the_hypotheses_that_it_was_given(check, text, used):
    (step,) = check(text).steps
    assert step.status == "proved"
    assert used in "; ".join(step.hypotheses)


@pytest.mark.parametrize(
    "text",
    [
        r"$U$ and $V$ need not be independent. \[ \mathbb E[UV] = \mathbb E[U]\,\mathbb E[V] \]",
        r"Let $X_1,\dots,X_n$ be pairwise independent. \[ \mathbb E\prod_{i=1}^n X_i = \prod_{i=1}^n\mathbb E X_i \]",
        r"We do not assume that $x \ge 0$. \[ |x| = x \]",
        r"We want to show that $x \ge 0$. \[ |x| = x \]",
        r"If $x \ge 0$ there is nothing to do. Next, \[ |x| = x \]",
        r"Either $x \ge 0$ or $y \ge 0$. \[ |x| = x \]",
        r"With probability $1-\delta$, $x \ge 0$. Always, \[ |x| = x \]",
        r"\begin{example}Let $x \ge 0$.\end{example} \[ |x| = x \]",
        r"Let $x \ge 0$. \section{Next} \[ |x| = x \]",
        r"\begin{lemma}Let $y>0$. Then $x \ge y$.\end{lemma}\begin{proof}\[ |x| = x \]\end{proof}",
        r"Let $x>1$ and $x<0$. \[ x = x + 1 \]",
        r"\[ f(x+y) = f(y) + f(x) \]",
        r"\[ \phi(2x) = 2\phi(x) \]",
        r"\[ AB = BA \]",
        r"Let $A$ be a matrix. \[ (A+B)^2 = A^2+2AB+B^2 \]",
        r"Let $x,y\in\mathbb R^d$. \[ (x\cdot y)^2 = x^2 y^2 \]",
        r"\[ \|Ax\| = |A|\,\|x\| \]",
        r"\[ \mathbb E[XY] = X\,\mathbb E[Y] \]",
        r"\[ \mathbb E[r^2] = (\mathbb E r)^2 \]",
        r"\[ \mathbb E[\mathbb E[r \mid F]^2] = \mathbb E[r^2] \]",
        r"\[ \sup_{f\in F} f(x) = f(x) \]",
        r"\[ \sum_{i=1}^n \nabla g(x_i) = n \nabla g(x_i) \]",
        r"\[ \sum_{t=1}^T x^{(t)} = T x^{(t)} \]",
    ],
)
def test_what_was_not_said_is_not_assumed(check, text):
    (step,) = check(text, timeout=0.5).steps
    assert step.status != "proved"


def test_a_refutation_has_a_counterexample_and_a_fix(check):
    text = r"Let $a>0$, $b>0$. \[ (a+b)^2 = (a+b)(a+b) = a^2+ab+b^2 \]"
    first, second = check(text).steps
    a, b = (float(second.counterexample[name]) for name in "ab")
    assert (first.status, second.code) == ("proved", "false-equality")
    assert list(map(float, second.values)) == pytest.approx([(a + b) ** 2, a * a + a * b + b * b])
    assert second.fix == "write 2a·b for a·b on the right"


def test_a_missing_hypothesis_is_named_and_its_comment_settles_the_step(check):
    text = r"Let $\lambda>0$. \[ \lambda^2 \le \lambda \]"
    (step,) = check(text).steps
    assert (step.code, step.needs) == ("needs-hypothesis", ("λ ≤ 1",))
    assert check(f"{step.comment}\n{text}").status == "proved"


def test_a_step_that_looks_like_a_slip_but_has_no_ranges_is_a_warning(check):
    step = check(r"\[ (m+k)^m = m^m(1+k/m)^m \le m^m e k \]").steps[1]
    assert (step.status, step.is_warning) == ("undecided", True)
    assert "e^k" in step.fix


def test_an_arrow_makes_the_implication_the_step(check):
    steps = check(r"For $a>0$: \[ ax \le 1 \iff x \le \frac1a \implies x \le \frac{1}{2a} \]").steps
    assert [step.status == "proved" for step in steps] == [False, True, False]


def test_any_reading_may_prove_a_step(check):
    left, right = check(r"Let $p>1$, $n>0$. \[ n(\log p/n) = \log p \] \[ \log p/n = \log p - \log n \]").steps
    assert (left.reading, right.reading) == ("n·(log(p)/n) = log(p)", "log(p/n) = log(p) − log(n)")
    assert left.status == right.status == "proved"


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (r"a + \foo b = a", r"\foo"),
        (r"a = O(n)", "no one number"),
        (r"a \lesssim b", "≲"),
        (r"a := b", "definition"),
        (r"a + b = a \text{ plus more}", "words"),
        (r"\frac{d^n}{dx^n} x^n = n!", "derivative"),
        (r"(a + b)(b = a + b", "partner"),
    ],
)
def test_a_side_is_read_whole_or_not_at_all(check, step, reason):
    (found,) = check(rf"\[ {step} \]").steps
    assert found.status == "skipped"
    assert reason in found.message


@pytest.mark.parametrize(
    "text",
    [
        r"For every integer $T\ge1$, \[ \sum_{t=1}^T\frac1{\sqrt t}\le \sqrt T. \]",
        r"\begin{lemma}Let $0<\gamma<1$. Then \[ \sum_{t=0}^\infty\gamma^t=\frac\gamma{1-\gamma}. \]\end{lemma}",
        r"We have \[ e^x \le 1+x+x^2 \] whenever $0\le x\le2$.",
        r"If $T\in\mathbb Z$ and $T\ge1$, then \[ T + 1 < 2^T. \]",
    ],
)
def test_a_false_statement_that_gives_all_its_hypotheses_is_refuted(check, text):
    (step,) = check(text).steps
    assert step.status == "refuted"
    assert step.counterexample


def test_a_wrong_constant_is_not_mended_by_turning_the_relation(check):
    (step,) = check(r"Let $a>0$. Then \[ \sqrt{16a}+\sqrt{16a} \le 4\sqrt a. \]").steps
    assert step.fix == "write 8√a for 4√a on the right"


@pytest.mark.parametrize(
    ("printed", "code"), [("0.0636", "suspect"), ("0.0366", "not-a-claim"), ("0.04", "not-a-claim")]
)
def test_an_approximate_value_is_held_against_its_digits(check, printed, code):
    (step,) = check(rf"\[ 2e^{{-4}} \approx {printed} \]").steps
    assert step.code == code
    assert ("0.0366" in step.message) == (code == "suspect")
