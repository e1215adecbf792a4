import html
import json
import random
import re
from dataclasses import dataclass

import pytest
from markdown_it import MarkdownIt

import ltsym
from ltsym import InputError
from ltsym.elaborate.reading import parse
from ltsym.render.exposition import Chain, Figures, Items, Line, Nested, Paragraph, Ref, Section, Statement, Table
from ltsym.render.markup import blocks
from ltsym.render.result import Result

HOSTILE = r"50% & $5 #1 a_b {x} \input{/etc/passwd} ~^ <b>|*é* Ж ≤ [z](u) `q` " + "w" * 150


@dataclass(repr=False)
class Page(Result):
    blocks: list

    def exposition(self):
        return self.blocks


def chain(*formulas, sign="le", reason="why"):
    return Chain(parse(formulas[0]), [Line(sign, parse(formula), reason) for formula in formulas[1:]])


def test_a_chain_in_each_format():
    page = Page([chain("log(x)", "x - 1", reason="tangent")])
    assert page.render() == "     log(x)\n  ≤  x − 1    tangent\n"
    assert r"\log x & \le x - 1 \tag*{\small tangent}" in page.render("latex")
    assert r"\log x & \le x - 1 && \text{tangent}" in page._repr_markdown_()
    line = json.loads(page.render("json"))["exposition"][0]["lines"][0]
    assert (line["term"], line["reason"]) == ("x - 1", "tangent")


def test_an_unchecked_line_says_so_and_detail_unfolds():
    page = Page([Chain(parse("a"), [Line("le", parse("b"), checked=False)]), Nested("Routine", [], folded=True)])
    assert all("unchecked" in page.render(format) for format in ("text", "latex", "markdown"))
    assert "Routine" not in page.render() and "Routine" in page.render(detail=True)


def test_pointers():
    lemma = Statement("lemma", [Paragraph("True.")], label="first")
    page = Page([Section("One", [lemma, Paragraph((Ref("first", ""), " and ", Ref("absent", "a name")))], "sec")])
    assert "Lemma 1 and a name" in page.render()
    assert r"Lemma~\ref{first} and a name" in page.render("latex")
    assert "[Lemma 1](#first) and a name" in page.render("markdown")


def test_markup():
    page = Page(blocks("For `f: calZ → [0, 1]` *all*\n  is well: $$E[X] <= top$$. So $h_hat > 0$.", top=parse("1/2")))
    assert page.render() == "For f: 𝒵 → [0, 1] all is well:\n     E[X] ≤ 1/2.\nSo ĥ > 0.\n"
    assert r"$f\colon \mathcal{Z} \to [0, 1]$ \emph{all}" in page.render("latex")


def hostile_page():
    table = Table([HOSTILE, "n"], [[HOSTILE, Figures("1234.5", "†")]], HOSTILE, [HOSTILE])
    body = [Paragraph(HOSTILE), Items([HOSTILE]), chain("a", "b", reason=HOSTILE), table]
    return Page([Section(HOSTILE[:70], [Statement("theorem", body[:3], HOSTILE[:70]), table])])


def test_text_stays_text_in_latex(compile_latex):
    latex = hostile_page().render("latex", standalone=True)
    assert r"\input" not in latex and compile_latex(latex).exists()


def test_text_stays_text_in_markdown():
    page = MarkdownIt().render(Page([Paragraph(HOSTILE), Items([HOSTILE])]).render("markdown"))
    assert not any(tag in page for tag in ("<b>", "<em>", "<a ", "<code>")) and page.count("50% &amp; $5 #1 a_b") == 2


@pytest.mark.parametrize("text", ["Оценка «Ёж» № 1 — итог", "样本复杂度的比较，" * 4 + "“完”。", "한글"])
def test_other_alphabets_stay_as_typed(text):
    page = Page([Table(["n"], [[Figures("1")]], text)])
    assert all(text in page.render(format) for format in ("text", "markdown", "latex", "json"))


def test_other_alphabets_compile(compile_latex):
    latex = Page([Paragraph("Итог № 1 — 样本，“完” Όριο 한글 😀")]).render("latex", standalone=True)
    assert "T2A" in latex and "CJKutf8" in latex and compile_latex(latex).exists()


def test_github_leaves_formulas_alone(project):
    project("[macros]\nodd = '\\operatorname*{odd}\\!\\{a\\;b\\}_1\\phantom{x}'\n[notation]\nq = '\\odd'")
    claim = parse("Piecewise((q, x < 0), (binomial(n, 2), True)) <= abs(long_name_1)")
    steps = Chain(claim, [Line("iff", claim, HOSTILE)])
    page = Page([Paragraph(claim), steps, *ltsym.handout("vc-dimension").exposition()]).render("markdown")
    formulas = re.findall(r"\$\$?([^$]+)\$", page.replace("$$", "$"))
    assert len(formulas) > 10 and not re.search(r"operatorname|phantom", page)
    for latex in formulas:
        lines = latex.strip().replace(" \\\\\n", " ").replace("\n", " ")  # a display keeps the \\ that ends a line
        assert html.unescape(MarkdownIt().renderInline(lines)) == lines


def test_a_caption_opens_no_list():
    for text in ("1. First", "- minus", "+ plus"):
        assert MarkdownIt().render(Page([Paragraph(text)]).render("markdown")) == f"<p>{text}</p>\n"


def formula(rng, depth):
    if not depth:
        return rng.choice(["n", "delta", "2", "eps", "M", "1000", "d_1"])
    shape = rng.choice(["{} + {}", "{} + {}", "({})*({})", "({})/({})", "sqrt({} + {})", "log({})*({})", "max({}, {})"])
    return shape.format(formula(rng, depth - 1), formula(rng, depth - 1))


@pytest.mark.parametrize("standalone", [False, True])
def test_no_line_is_overfull(compile_latex, standalone):
    rng, parts = random.Random(1), []
    for _ in range(25):
        sides = [formula(rng, rng.randint(1, 5)) for _ in range(3)]
        parts += [Paragraph(("So that ", parse(sides[0]), " is small:")), chain(*sides, reason="a reason " * 4)]
    parts += [chain("n", "1" * 300), Table(list("abcdefghijkl"), [[Figures("123456789")] * 12] * 40)]
    assert compile_latex(Page(parts).render("latex", standalone=standalone)).exists()


def override(project, tmp_path, text):
    project("templates = 'mine'")
    (tmp_path / "mine" / "latex").mkdir(parents=True)
    (tmp_path / "mine" / "latex" / "paragraph.jinja").write_text(text)


def test_a_users_template_can_build_on_the_default(project, tmp_path):
    override(project, tmp_path, r"\noindent <% include 'default/latex/paragraph.jinja' %>")
    assert ltsym.latex(Page([Paragraph("Hello.")])) == "\\noindent Hello.\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [("<< wrods >>", "'wrods' is undefined"), ("\n<% if %>", "jinja:2"), ("<< spell.__self__.__class__ >>", "unsafe")],
)
def test_a_faulty_template_is_named(project, tmp_path, text, message):
    override(project, tmp_path, text)
    with pytest.raises(InputError, match=message):
        ltsym.latex(Page([Paragraph("Hello.")]))
