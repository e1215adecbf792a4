import contextlib
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ltsym

TRUE, FALSE = "x+x = 2x", "x+y+x = y+2x = 3x+y"


def steps(report):
    return [(step.line, step.status) for step in report.steps]


@pytest.mark.parametrize(
    "display",
    [
        "$$ x+x\n= 2x $$",
        "\\begin{equation*}\\begin{aligned}[t] x+x\n&= 2x \\end{aligned}\\end{equation*}",
        "\\begin{alignat}{2} x+x\n&= 2x &\\quad& \\text{by (1)} \\end{alignat}",
        "\\begin{eqnarray} \\lefteqn{x+x} \\\\\n & = & 2x \\end{eqnarray}",
        "\\begin{IEEEeqnarray}{rCl} x+x\n& = & 2x \\end{IEEEeqnarray}",
        "\\begin{multline} x \\\\ +x\n= x + \\\\ + x \\end{multline}",
        "\\begin{align} 2\\left(x \\right. \\\\ \\left. + x\\right)\n&= 4x \\tag{twice} \\end{align}",
        "\\[ x+x\n\\overset{\\text{(a)}}{=} \\underbrace{2x}_{\\ge 0} \\qquad (\\star) \\]",
        "\\[ x+x\n\\only<2->{= \\alert<3>{2x}} \\]",
        "\\[ \\begin{array}{c} x+x\n= 2x \n\n\\end{array} \\]",
        "\\[ \\resizebox{\\linewidth}{!}{$ x+x\n= 2x $} \\]",
        "\\[ x+x \\]\n\\[ = 2x \\]",
        "\\[ 1 + x_1+\\dots+x_n\n= 1+\\sum_{i=1}^n x_i \\]",
    ],
)
def test_every_usual_layout_gives_the_step_on_the_line_of_its_sign(check, display):
    assert steps(check(display)) == [(2, "proved")]


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        (r"\newcommand{\twice}[1]{2#1}", r"\twice{x}"),
        (r"\newcommand*\times[2][2]{#1#2}", r"\times{x}"),
        (r"\def\twice#1{2#1}", r"\twice x"),
        (r"\def\a{2x}\let\b\a\def\a{3x}", r"\b"),
        (r"\let\oldsqrt\sqrt\renewcommand{\sqrt}[1]{\oldsqrt{#1}}", r"\sqrt{4}x"),
        (r"\newcommand{\a}{2x}\providecommand{\a}{3x}", r"\a"),
        (r"\DeclareMathOperator{\Log}{log}", r"\Log(e^{2x})"),
        (r"\DeclarePairedDelimiter{\paren}{(}{)}", r"\paren*{2}\paren[\big]{x}"),
        (r"\NewDocumentCommand{\f}{s O{2} m}{\IfBooleanTF{#1}{0}{#2#3}}", r"\f{x}"),
        (r"\newif\ifdraft\drafttrue", r"\ifdraft 2x\else 3x\fi"),
    ],
)
def test_macros_are_expanded(check, definition, use):
    assert steps(check(f"{definition}\n\\[ x+x = {use} \\]")) == [(2, "proved")]


def test_places_survive_expansion(check):
    macros = "\\newcommand{\\al}[1]{\\begin{align}#1\\end{align}}\\newcommand{\\is}{=}\n"
    report = check(macros + "\\al{x+x\n  &= 2x \\\\\n &\\is x\\cdot 2}")
    assert [(step.line, step.column) for step in report.steps] == [(3, 4), (4, 3)]


def test_what_is_hidden_is_not_read(check):
    hidden = [f"% \\[ {FALSE} \\]", f"\\iffalse \\[ {FALSE} \\] \\ifx ab \\fi \\fi", f"\\verb|\\[ {FALSE} \\]|"]
    hidden += [f"\\begin{{{name}}}\\[ {FALSE} \\]\\end{{{name}}}" for name in ("comment", "verbatim")]
    text = "\n".join([*hidden, f"\\url{{a%20b}} \\[ {TRUE} \\]", f"\\end{{document}} \\[ {FALSE} \\]"])
    report = check(text)
    assert (steps(report), report.problems) == ([(6, "proved")], ())


BOOK = {
    "main.tex": "\\documentclass{book}\\usepackage{own}\\input{defs}\\begin{document}"
    "\\include{ch/one}\\input ch/two \n",
    "own.sty": r"\newcommand{\two}{2}",
    "defs.tex": r"\newcommand{\dbl}[1]{\two #1}",
    "ch/two.tex": "\n\\[ y+y = \\dbl{y} \\]",
}


def test_a_chapter_is_read_through_its_root_and_reported_alone(check):
    report = check(r"\[ x+x = \dbl{x} \]", "ch/one.tex", BOOK)
    assert [(step.path.name, step.line, step.status) for step in report.steps] == [("one.tex", 1, "proved")]


def test_a_chapter_that_is_commented_out_keeps_its_preamble(check):
    files = BOOK | {"main.tex": BOOK["main.tex"] + "% \\include{ch/old}"}
    assert steps(check(r"\[ x+x = \dbl{x} \]", "ch/old.tex", files)) == [(1, "proved")]


def test_a_folder_has_each_step_once(check, tmp_path):
    files = {"ch/one.tex": f"\\[ {TRUE} \\]", "old/a.md": f"$${FALSE}$$", "ltsym.toml": "[check]\nexclude = ['old']"}
    check(f"$$ {TRUE} $$", "README.md", BOOK | files)
    assert sorted(step.path.name for step in ltsym.check(tmp_path).steps) == ["README.md", "one.tex", "two.tex"]


def test_a_project_gives_hypotheses_and_macros(check):
    toml = "[macros]\nsize = 'n'\n[check]\ngiven = ['n >= 1']\nlet = ['t = 2*n']"
    assert check(r"\[ t \le 2\size^2 \]", files={"ltsym.toml": toml}).status == "proved"


def test_ignore_covers_the_next_display_or_its_own_line(check):
    text = (
        f"% ltsym: ignore\n\\[ {FALSE} \\] and \\begin{{align}} x+x &= 2x \\\\\n &= 3x % ltsym: ignore\n\\end{{align}}"
    )
    assert [step.code for step in check(text).steps] == ["ignored", "ignored", "proved", "ignored"]


MARKDOWN = f"""---
title: $$ {FALSE} $$
---
It costs $5, and `$$ {FALSE} $$` is code. <!-- $$ {FALSE} $$ -->

```python
$$ {FALSE} $$
```

    $$ {FALSE} $$

<!-- ltsym: given x >= 0 -->
> $$
> |x|
> =
> x
> $$

1. An item

   ```math
   {TRUE}
   ```
"""


def test_markdown(check):
    assert steps(check(MARKDOWN, "notes.md")) == [(15, "proved"), (22, "proved")]


def test_quarto_includes_and_divisions(check):
    text = "{{< include _defs.qmd >}}\n\n::: {#exm-a}\nLet $x>0$.\n:::\n\n$$ |x| = x $$\n\n$$ x+x = \\two x $$ {#eq-a}"
    report = check(text, "notes.qmd", {"_defs.qmd": "\\newcommand{\\two}{2}"})
    assert [step.status == "proved" for step in report.steps] == [False, True]


def test_a_notebook_is_placed_by_the_lines_of_its_file(check):
    cells = [
        {"cell_type": "code", "source": [f"$$ {FALSE} $$"]},
        {"cell_type": "markdown", "source": ["Let $é>0$, $x>0$.\n", "$$|x|\n", "= x$$"]},
    ]
    text = json.dumps({"cells": cells, "nbformat": 4}, indent=1)
    (step,) = check(text, "notes.ipynb").steps
    assert step.status == "proved"
    assert "= x$$" in text.splitlines()[step.line - 1]


@pytest.mark.parametrize("name", ["notes.tex", "notes.md"])
def test_line_ends_marks_and_encodings_do_not_change_the_report(check, name):
    text = f"Hölder: let $x>0$ and $y>0$.\n\n$$\n{FALSE}\n$$\n"
    expected = check(text, name).render("json")
    assert '"refuted": 1' in expected
    assert check("\ufeff" + text.replace("\n", "\r\n").replace("ö", "o\u0308"), name).render("json") == expected
    for encoding in ("latin-1", "utf-16"):
        assert check(text.encode(encoding), name, encoding=encoding).render("json") == expected
        with pytest.raises(ltsym.InputError, match="--encoding"):
            check(text.encode(encoding), name)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (r"\input{nowhere}", "nowhere was not found"),
        (r"\input{notes}", "input of itself"),
        (r"\input{old}", "--encoding"),
        (r"\def\a{\a}\[ \a = 1 \]", r"\a expands without end"),
        (r"\def\a{\b\b}\def\b{x\a\a}\a", "expands without end"),
        (r"\def\a#1{\a{#1#1}}\a x", "expands without end"),
        (r"\[ \frac{1}{2 = 1 \]", "never closed"),
        (r"\textbf{a", "never closed"),
        (r"a}", "closes nothing"),
        (r"\[ x = 1", "never closed"),
        (r"\begin{align} x = 1", "never closed"),
        (r"\newcommand{\a}{", "never closed"),
        ("% ltsym: given n >=", "comment to ltsym"),
        ("% ltsym: assume n >= 1", "expected given, let"),
        ("\\[" + "{" * 200 + "x=1" + "}" * 200 + "\\]", "nested"),
    ],
)
def test_a_fault_is_located_and_the_rest_is_still_checked(check, fault, message):
    report = check(f"\n{fault}\n\n\\[ {TRUE} \\]", files={"old.tex": b"% caf\xe9"})
    assert [(problem.line, message in problem.message) for problem in report.problems] == [(2, True)]
    assert steps(report)[-1] == (4, "proved")


def test_nothing_is_executed(check, tmp_path):
    check(f"\\immediate\\write18{{touch {tmp_path}/made}} \\input{{|touch {tmp_path}/made}}")
    assert not (tmp_path / "made").exists()


FRAGMENTS = r"""x n f(x) 2 0 + - / ^ _ { } ( ) | \| = \le < & \\ $ $$ \[ \] # #1 % . , \a \def \let \newcommand \input
\iffalse \else \fi \begin{align} \end{align} \begin \end{proof} \begin{proof} \section \frac \sum_{i=1}^n x_i
\sup_{x\in A}
\mathbb{E} \Pr \text{for} \quad \implies \dots Let be independent \in \{ \} ! ``` <!-- --> ::: > \only< \infty \log e"""


@settings(max_examples=200, database=None, suppress_health_check=list(HealthCheck))
@given(
    parts=st.lists(st.lists(st.sampled_from([*FRAGMENTS.split(), "\n", "\n\n"]), max_size=6), min_size=3, max_size=3),
    suffix=st.sampled_from(["tex", "md"]),
)
def test_any_document_gives_a_report_or_an_input_error(check, parts, suffix):
    with contextlib.suppress(ltsym.InputError):
        report = check("{} $$ {} = {} $$".format(*map(" ".join, parts)), f"notes.{suffix}", timeout=0.1)
        assert report.tally in report.render("html")


@pytest.mark.parametrize(
    "typo", [r"$d^(i)$", r"$\frac{a}{b$", r"$d", r"\(d", r"$d_$", r"$\left(d$", r"$\abs{d$", "$d}$"]
)
@pytest.mark.parametrize("display", [r"\[ |x| = x \]", "$$ |x| = x $$", r"\begin{align} |x| &= x \end{align}"])
def test_a_typo_in_an_inline_formula_costs_only_that_formula(check, typo, display):
    assert steps(check(f"Let $x>0$. The delay is {typo} here. Then\n{display}")) == [(2, "proved")]


@pytest.mark.parametrize("claim", [r"\frac14 = 0,25", "4^{0,5} = 2", r"|0,5| = \frac12", r"1{,}125 \ge 2"])
def test_a_step_with_a_doubtful_number_names_it(check, claim):
    (step,) = check(f"\\[ {claim} \\]").steps
    assert (step.code, "the comma in" in step.message) == ("unreadable", True)


def test_a_row_of_dots_joins_two_lines_unless_it_may_hide_inequalities(check):
    report = check(r"\begin{align} x+x &= 2x \\ &\vdots \\ &= 4x/2 \\ &= x+x \end{align}")
    assert [step.status for step in report.steps] == ["proved", "proved", "proved"]
    report = check(r"\begin{align} x &\le x+1 \\ &\vdots \\ &= x+5 \\ &= 5+x \end{align}")
    assert [step.status for step in report.steps] == ["proved", "skipped", "proved"]


def test_a_dual_norm_is_read_and_is_not_the_norm(check):
    report = check(r"\[ \|x\|^* + \|x\|^* = 2\|x\|^* = 2\|x\| \]")
    assert [step.status for step in report.steps] == ["proved", "undecided"]
