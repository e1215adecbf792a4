"""Markdown as its renderers read it."""

import json

import pytest

from ltsym.documents.reading.markdown_spans import Scanner

STEP = "$$ |x| = x $$"  # proved only with its hypothesis
LET = "Let $x>0$. Then"


def indented(text, margin="    "):
    return "".join(margin + line for line in text.splitlines(keepends=True))


@pytest.mark.parametrize(
    "text",
    [
        f"{LET} a label costs $5 and we have\n{STEP}",
        f"It costs $5, or US$ 6 with $HOME set. {LET}\n{STEP}",
        f"Let $$x>0$$. Then\n\n{STEP}",
        "From $20 to $30, so $$ x+x = 2x $$ in all.",
        f"Let $ x > 0 $. Then\n{STEP}",
        f"{LET}\n\n$$\n|x| + 1\n- 1\n+ x\n> x\n$$",
        f"{LET} $$ 2x\n> x $$",
        f"1. {LET}\n$$\n|x|\n+ x\n\n= 2x\n$$\n2. Next",
        indented(f"{LET}\n$$\n2x\n> x\n$$", "> "),
        f"{LET}\n\\begin{{align}}\n2x\n> x\n\\end{{align}}",
        "Let $w\\_1 &gt; 0$. Then $$ \\sum\\_{j=1}^{2} |w\\_1| = 2 \\* w\\_1 $$",
        "Let \\\\(x>0\\\\). Then \\\\[ \\max\\\\{x, 0\\\\} = x \\\\]",
        f"{LET} $$ \\max\\\\{{x, 0\\\\}} = x $$",
        "Let $x>0$. $$ \\\\|2v\\\\| = 2\\\\|v\\\\| $$",
        f"{LET}\n\\begin{{equation}}\n|x| = x (\\#eq:abs)\n\\end{{equation}}",
        f"{LET} $$ \\[ |x| + 1 \\] = x + 1 $$",
        '!!! note "Lemma"\n\n' + indented(f"{LET}\n\n{STEP}"),
        "??? proof\n" + indented('=== "One"\n' + indented(f"{LET}\n{STEP}")),
        f"{LET}\n\n:::{{math}}\n:label: a\n|x| = x\n:::",
        "Let {math}`x>0`. Then\n```{math}\n---\nlabel: a\n---\n|x| = x\n```",
        f"````{{prf:lemma}} Name\n:label: a\n{LET}\n```{{math}}\n:label: b\n|x| = x\n```\n````",
        f"```{{lemma, label='a'}}\nLet $x>0$.\n```\n\n```{{proof}}\n{STEP}\n```",
        f"::: {{#lem-a}}\n## Name\nLet $x>0$.\n:::\n\n::: {{.proof}}\n{STEP} {{#eq-a}}\n:::",
        f"---\nheader-includes:\n  - \\newcommand{{\\y}}{{x}}\n---\n{LET} $$ |x| = \\y $$",
        f"${{\\newcommand{{\\y}}{{x}}}}$ {LET} $$ |x| = \\y $$",
        f"---\n\n{LET} {STEP}\n\n---\n",
        f"<!--\n\n```\n$$ 1 = 2 $$\n-->\n<pre>$$ 1 = 2 $$</pre>\n\n{LET} {STEP}",
    ],
)
def test_the_step_and_its_hypothesis_are_read(check, text):
    report = check(text, "notes.md")
    assert ([step.status for step in report.steps], report.problems) == (["proved"], ())


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("$$ a = b\n\nSome words.", "never closed"),
        ("\\[\na = b", "never closed"),
        ("\\begin{align} a = b", "never closed"),
        ("Let $y>0 be real.", "never closed"),
        ("$$ \\left( a = b \\right). $$", "inside brackets"),
        ("    $$ a = b $$", "indent"),
        ("```{unheard-of}\n$$ a = b $$\n```", "taken for code"),
        ("$$ \\begin{cases} a = b \\end{cases} $$", "inside the environment cases"),
    ],
)
def test_a_display_that_is_not_read_is_located(check, fault, message):
    report = check(f"Words.\n\n{fault}\n\nAnd so\n\n$$ x+x = 2x $$", "notes.md")
    assert [(problem.line in (3, 4), message in problem.message) for problem in report.problems] == [(True, True)]
    assert [step.status for step in report.steps] == ["proved"]


@pytest.mark.parametrize("opening", ["---\ntitle: a", "```", "<!--", "$$", "a\rb\r\nc \ud800", "::: {.proof}"])
def test_a_cell_ends_what_it_opens(check, opening):
    sources = [opening, ["Let $x>0", "$.\r\n", "$$ |x|\n", "= x $$"], "--> $$ $$\n```\n---"]
    cells = [{"cell_type": "markdown", "metadata": {}, "source": source} for source in sources]
    text = json.dumps({"cells": cells}, indent=1).replace(">", "\\u003e")
    (step,) = check(text, "notes.ipynb").steps
    assert step.status == "proved"
    assert "= x $$" in text.splitlines()[step.line - 1]


def test_an_ending_that_never_comes_is_searched_for_once():
    class Counted(str):
        searches = 0

        def find(self, *arguments):
            Counted.searches += 1
            return super().find(*arguments)

    text = Counted("<!-- " * 100)
    assert (Scanner(text).next(0, len(text), len(text)), Counted.searches) == (None, 1)


DOUBLE = "\\newcommand{\\double}[1]{2#1}"


@pytest.mark.parametrize(
    ("front", "files"),
    [
        ("", {"_quarto.yml": "format:\n  pdf:\n    include-in-header:\n      - defs.tex\n", "defs.tex": DOUBLE}),
        ("", {"_quarto.yml": "format: {pdf: {include-before-body: [file: a/defs.tex]}}", "a/defs.tex": DOUBLE}),
        ("", {"_output.yml": "bookdown::pdf_book:\n  includes:\n    in_header: defs.tex\n", "defs.tex": DOUBLE}),
        ("", {"_config.yml": "sphinx:\n config:\n  mathjax3_config:\n   tex:\n    macros:\n     double: ['2#1', 1]"}),
        ("", {"myst.yml": "\ufeffproject:\r\n  math:\r\n    '\\double': {title: twice, macro: '2#1'}\r\n"}),
        ("", {"myst.yml": "a: &a [*a, *a]\nmath: {double: '2#1'}"}),
        ("---\nmath:\n  '\\double': '2#1'\n---\n", {"myst.yml": "math: {double: '3#1'}"}),
        ("---\ninclude-in-header: ../defs.tex\n---\n", {"defs.tex": DOUBLE}),
    ],
)
def test_a_chapter_has_the_macros_of_its_book(check, front, files):
    report = check(front + "$$ x + x = \\double{x} $$", "part/one.qmd", files)
    assert [step.status for step in report.steps] == ["proved"]
    assert not report.problems


@pytest.mark.parametrize(
    ("settings", "cause"), [("macros: [", "not valid YAML"), ("in_header: gone.tex", "gone.tex was not found")]
)
def test_settings_that_cannot_be_read_are_reported(check, settings, cause):
    report = check("$$ x + x = 2x $$", "one.md", {"_config.yml": settings})
    assert [step.status for step in report.steps] == ["proved"]
    assert [(problem.path.name, cause in problem.message) for problem in report.problems] == [("_config.yml", True)]


def test_a_header_outside_the_repository_is_not_read(check):
    files = {"defs.tex": DOUBLE, "book/.git/HEAD": "", "book/_quarto.yml": "include-in-header: ../defs.tex"}
    report = check("$$ x + x = \\double{x} $$", "book/one.qmd", files)
    assert [step.code for step in report.steps] == ["unreadable"]
    assert "outside the repository" in report.problems[0].message
