"""What is offered on a step, and what is said of it."""

from functools import cache

import pytest

from ltsym.documents.judging.verdicts import judge
from ltsym.editor.actions import actions
from ltsym.editor.draft import Draft
from ltsym.editor.hover import account

TIMEOUT = 60
judged = cache(judge)


def finding(step):
    return judged(step.chain.task, TIMEOUT, step.chain.ignored)[step.index]


@pytest.fixture
def draft(tmp_path):
    return lambda text, name="notes.tex": Draft(tmp_path / name, {tmp_path / name: text}, (), TIMEOUT)


def applied(draft, verb):
    [action] = [each for each in actions(draft, draft.steps[-1], finding) if each.title.startswith(verb)]
    return draft.edited(action.span, action.text).text


@pytest.mark.parametrize(
    "display",
    [
        r"(x+1)^2 = x^2+2x+«2¦1»",
        r"(x-\eps)^2 = x^2 «+¦-» 2\eps x + \eps^2",
        r"(x+\eps)^2 = x^2 «-¦+» 2\eps x + \eps^2",
        r"\log x - \log\eps = \log«\frac{\eps}{x}¦\frac{x}{\eps}»",
        r"\sqrt{x^2\eps} = x«\eps¦\sqrt{\eps}»",
        r"e^x «\leq¦\geq» 1 + x",
    ],
)
def test_a_fix_keeps_the_rest_as_it_was_typed(draft, display):
    head, rest = (r"\newcommand{\eps}{\varepsilon} Let $x>0$ and $\eps>0$. Then \[ " + display + r". \]").split("«")
    wrong, right, tail = rest.replace("»", "¦").split("¦")
    assert applied(draft(head + wrong + tail), "Write") == head + right + tail


def test_a_slip_inside_a_macro_is_not_mended_by_a_guess(draft):
    typed = draft("\\newcommand{\\sq}[1]{#1^2+2#1+2} Let $x>0$. Then \\[ (x+1)^2 = \\sq{x}. \\]")
    assert finding(typed.steps[0]).fix
    for action in actions(typed, typed.steps[0], finding):
        assert finding(typed.edited(action.span, action.text).steps[0]).code in ("proved", "ignored")


@pytest.mark.parametrize(
    ("name", "text", "result"),
    [
        ("a.tex", "Then\n  \\[\n \\sqrt{x^2} = x\n\\]", "Then\n  % ltsym: given"),
        (
            "a.md",
            "> Then\n> $$\n> \\begin{aligned} \\sqrt{x^2} &= x \\end{aligned}\n> $$\n",
            "> Then\n> <!-- ltsym: given",
        ),
    ],
)
def test_the_settling_comment_stands_above_the_display(draft, name, text, result):
    after = applied(draft(text, name), "Add")
    assert after.startswith(result) and finding(draft(after, name).steps[0]).code == "proved"


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("\\begin{align}\n1+1 &= 2 \\\\\n&= 3\n\\end{align}", ["proved", "ignored"]),
        ("\\[ 1+1 = 2 \\]\nAlso\n\\[ 1+1 = 3 \\]\n", ["proved", "ignored"]),
    ],
)
def test_ignoring_covers_no_more_than_it_must(draft, text, codes):
    assert [finding(step).code for step in draft(applied(draft(text), "Ignore")).steps] == codes


def test_the_step_under_the_cursor(draft):
    typed = draft("\\begin{align}\n a &= b \\le c \\\\\n &\\quad + d \\\\\n &= e\n\\end{align}\nText.")
    points = [(1, 1), (1, 6), (1, 12), (2, 10), (3, 0), (5, 0)]
    assert [[step.index for step in typed.steps_at(p, p)] for p in points] == [[0], [0], [1], [1], [2], []]


@pytest.mark.parametrize(
    ("display", "said"),
    [
        (r"\log x \le x - 1", "has the sign of x − 1"),
        (r"|\mathbb E[U]| \le \mathbb E[|U|]", "The kernel replayed it, using"),
    ],
)
def test_a_proof_is_told_without_the_kernels_own_names(draft, display, said):
    typed = draft(f"Let $x>0$. Then \\[ {display}. \\]")
    text = account(typed, typed.steps[0], finding(typed.steps[0]))
    assert text.startswith("proved\nread: ") and said in text and "~" not in text
