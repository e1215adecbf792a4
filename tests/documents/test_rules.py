"""The evidence of a slip, the fix, and what is said of an open step."""

import json
from pathlib import Path

import pytest

import ltsym
from ltsym.documents.findings import CODES
from ltsym.documents.judging.forms import FORMS
from ltsym.documents.judging.rules import RULES
from ltsym.documents.judging.second_looks import SECOND_LOOKS

MANUAL = (Path(__file__).parents[2] / "docs" / "checking.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("rule", [*RULES, *SECOND_LOOKS, *FORMS], ids=lambda rule: rule.code)
def test_a_rule_flags_its_example_and_is_in_the_manual(check, rule):
    assert rule.code in [step.rule for step in check(rule.example, timeout=5).steps if step.severity != "note"]
    assert f"`{rule.code}`" in MANUAL


def test_every_code_is_in_the_manual():
    assert [code for code in CODES if f"`{code}`" not in MANUAL] == []


def test_each_proof_and_each_error_keeps_a_certificate_that_replays(check):
    text = (
        r"Let $X$ be a random variable. \[ \mathbb E[(X+1)^2] = \mathbb E[X^2+2X+1] = \mathbb E[X^2]+2\mathbb E[X]+2 \]"
    )
    steps = check(text).steps
    assert [[ltsym.verify(each).status for each in step.certificates] for step in steps] == [["proved"], ["refuted"]]


@pytest.mark.parametrize(
    ("text", "fixes"),
    [
        (
            r"\[ (a+b)^2 = a^2+3ab+b^2 = b^2+a(a+2b) \]",
            ["write 2a·b for 3a·b on the right", "write 2a·b for 3a·b on the left"],
        ),
        (r"Let $a,b>0$. \[ (\sqrt a+\sqrt b)^2 \le a+b \]", ["write 2(a + b) for a + b on the right"]),
        (r"\[ \frac{d}{dw}(y-wx)^2 = 2(y-wx)x \]", ["write −2(y − w·x) x for 2(y − w·x) x on the right"]),
    ],
)
def test_a_fix_is_judged_by_the_whole_chain_and_names_its_side(check, text, fixes):
    assert [step.fix for step in check(text).steps] == fixes


def test_a_term_that_is_dropped_is_not_mended_by_making_it_zero(check):
    text = r"\[ \sum_{i=1}^n (x_i-m)^2 + 2m\sum_{i=1}^n (x_i-m) = \sum_{i=1}^n (x_i-m)^2 \]"
    assert [step.severity for step in check(text).steps] == ["note"]


@pytest.mark.parametrize(
    ("step", "code", "named"),
    [
        (r"2R + 1 = 2\sqrt{T} + 1", "needs-definition", "R, T"),
        (r"2R + 1 \le 2\sqrt{T} + 1", "needs-bound", "R, T"),
        (r"f(u + v) + 1 \le f(u) + f(v) + 1", "needs-property", "f("),
        (r"\mathbb E[U V] \le \mathbb E[U]\,\mathbb E[V]", "needs-law", "distributed"),
        (r"\sum_{i=1}^n a_i^3 \le \sum_{i=1}^n a_i", "needs-range", "a_i"),
    ],
)
def test_an_open_step_says_what_is_missing(check, step, code, named):
    (found,) = check(rf"\[ {step} \]", timeout=2).steps
    assert found.code == code
    assert named in found.message


def test_the_summary_gives_the_share_proved_and_the_comment_that_settles_most(check):
    report = check(r"Let $h>0$. \[ h^2 + h \le 2h = h + h \le h + \sqrt h \] \[ u := 1 \]")
    assert report.render().splitlines()[:-1] == [
        "1 of 3 checkable steps proved (33%); open: 2 needs-hypothesis",
        "to settle 2 steps, add: % ltsym: given h <= 1",
    ]
    assert json.loads(report.render("json"))["causes"] == {"needs-hypothesis": 2}


def test_two_relations_joined_by_a_word_are_no_chain(check):
    assert {step.severity for step in check(r"\[ f(x) > a \text{且} f(y) < b \]").steps} == {"note"}
