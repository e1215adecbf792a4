"""The expander, held against pdflatex; and what it does where only TeX could tell."""

import random
import re
from pathlib import Path

import pytest

from ltsym.documents.reading.expansion import Expander
from ltsym.documents.reading.sources import Library

FILES = {
    "guarded.tex": "\\ifdefined\\guard\\expandafter\\endinput\\fi\n\\def\\guard{}\\def\\a{2}\\a\n",
    "own.sty": r"\def\fromoption{0}\DeclareOption{on}{\def\fromoption{1}}\DeclareOption{off}{\def\fromoption{2}}"
    r"\ProcessOptions\def\fromhook{3}\AtBeginDocument{\def\fromhook{4}}\def\fromhook{5}",
}
NAMES = ["\\qa", "\\qb", "\\qc"]


def random_program(rng, depth):
    """A macro calls only those before it, so every program ends."""

    def inner():
        return random_program(rng, depth - 1) if depth else str(rng.randrange(10))

    def statement():
        k = rng.randrange(3)
        name, other = NAMES[k], rng.choice(NAMES[: k + 1])
        prefix = rng.choice(["", "\\global"])
        test = rng.choice([f"\\ifx{name}{other} ", "\\ifflag ", "\\ifdefined\\qd ", f"\\unless\\ifx{name}\\empty "])
        return rng.choice(
            [
                lambda: "".join(f"{each} " for each in NAMES),
                lambda: f"{{{inner()}}}",
                lambda: f"\\begin{{small}}{inner()}\\end{{small}}",
                lambda: f"{prefix}\\def{name}{{{rng.randrange(10)}{''.join(NAMES[:k])}}}",
                lambda: f"\\{rng.choice('ex')}def{name}{{{rng.randrange(10)}{NAMES[0]}}}",
                lambda: f"{prefix}\\let{name}={other} ",
                lambda: f"{test}{inner()}\\else {inner()}\\fi ",
                lambda: f"\\ifcase{rng.randrange(3)} {inner()}\\or {inner()}\\fi ",
                lambda: rng.choice(["\\flagtrue ", "\\global\\flagfalse ", "\\def\\qd{}", "\\let\\qd\\undefined "]),
            ]
        )()

    return "".join(statement() for _ in range(3))


def test_the_expander_prints_what_pdflatex_prints(compile_latex, tmp_path):
    written = Path(__file__).with_name("expansions.tex").read_text().partition("\n")[2].strip().split("\n\n")
    rng = random.Random(0)
    programs = [*written, *(random_program(rng, 3) + "".join(NAMES) for _ in range(150))]
    boxes = "".join(f"\\setbox0\\hbox{{\\ttfamily|{program}|}}\\showing\n" for program in programs)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    compile_latex(
        r"\documentclass{article}\usepackage{etoolbox,ifthen}\usepackage[on]{own}"
        r"\def\qa{1}\def\qb{2}\def\qc{3}\newif\ifflag"
        r"\def\showing{\showboxdepth9 \showboxbreadth9999 \tracingoutput1 \shipout\box0 }"
        f"\\begin{{document}}\n{boxes}\\end{{document}}"
    )
    log = (tmp_path / "document.log").read_text(encoding="latin-1")
    expected = "".join(re.findall(r"^\.+\\OT1/cmtt/m/n/\d+ (\S)$", log, re.MULTILINE)).split("|")[1::2]
    expander = Expander(library := Library(), tmp_path / "document.tex", {})
    expander.read(library.load(tmp_path / "document.tex"))
    printed = "".join(token.text for token in expander.tokens).split("|")[1::2]
    printed = [
        re.sub(r"\\(begin|end)\{\w+\}|\\(mbox|relax|[be]group|begingroup|endgroup)|[{}$ ]", "", p) for p in printed
    ]
    assert dict(zip(programs, printed, strict=True)) == dict(zip(programs, expected, strict=True))
    assert not library.problems


def document(preamble, body):
    return (
        f"\\documentclass{{article}}\\newcommand{{\\cst}}{{3}}\n{preamble}\n\\begin{{document}}{body}\\end{{document}}"
    )


STEP = r"\[ x+x = \cst x \]"
TWO = r"\renewcommand{\cst}{2}"


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (rf"\ifpdf{TWO}\fi", STEP),
        (rf"\usepackage{{tikz}}\ifdefined\short{TWO}\fi", STEP),
        (rf"\ifnum\value{{page}}>1 {TWO}\else\def\cst{{4}}\fi", STEP),
        (rf"\newif\ifshort\ifdim\textwidth>1cm \shorttrue\fi\ifshort{TWO}\fi", STEP),
        (rf"\ifthenelse{{\lengthtest{{1cm>2pt}}\or 1=2}}{{{TWO}}}{{}}", STEP),
        (rf"\IfSubStr{{\jobname}}{{a}}{{{TWO}}}{{}}", STEP),
        (rf"\makeatletter\if@twoside\expandafter\@firstofone\else\expandafter\@gobble\fi{{{TWO}}}", STEP),
        (rf"\ifpdf\AtBeginDocument{{{TWO}}}\fi", STEP),
        (rf"\IfFileExists{{other.sty}}{{{TWO}}}{{}}", STEP),
        (r"\ifpdf\def\a{1}\def\b{2}\fi", r"\[ f(\a) = f(\b) \]"),
        ("", r"\[ x+x = \ifpdf 2\else 3\fi x \]"),
        ("", rf"\ifpdf{STEP}\fi"),
        (r"\ifpdf\excludecomment{aside}\else\includecomment{aside}\fi", rf"\begin{{aside}}{STEP}\end{{aside}}"),
    ],
)
def test_what_depends_on_an_undecided_test_is_unreadable(check, preamble, body):
    (step,) = check(document(preamble, body)).steps
    assert (step.code, "cannot be decided" in step.message) == ("unreadable", True)


def test_an_undecided_hypothesis_neither_proves_nor_lets_a_step_be_refuted(check):
    (step,) = check(document("", r"\ifpdf Let $x=1$.\else Let $x=2$.\fi{} Then \[ x+1 = 2 \]")).steps
    assert step.status == "undecided"


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (rf"\ifpdf{TWO}\else{TWO}\def\other{{1}}\fi", STEP),
        (rf"\ifthenelse{{\isodd{{\value{{page}}}}\or 1=1}}{{{TWO}}}{{}}", STEP),
        (rf"\usepackage{{tikz}}\ifx\guard\undefined\def\guard{{}}{TWO}\fi", STEP),
        (rf"\usepackage{{tikz}}\makeatletter\@ifclassloaded{{beamer}}{{}}{{{TWO}}}", STEP),
        (rf"{TWO}\ifpdf\newtheorem{{lemma}}{{}}\newif\ifa\ifa\fi\fi", rf"\begin{{lemma}}{STEP}\end{{lemma}}"),
        (rf"{TWO}\newcommand{{\cst}}{{4}}", STEP),
        (TWO, r"\begin{align} y \def\cst{4} &\ne 1 \\ x+x &= \cst x \end{align}"),
        (rf"{TWO}\excludecomment{{aside}}", rf"\begin{{aside}}\[ 1=2 \]\gdef\cst{{4}}\end{{aside}}{STEP}"),
        (rf"{TWO}\newenvironment{{aside}}{{\comment}}{{\endcomment}}", rf"\begin{{aside}}\[ 1=2 \]\end{{aside}}{STEP}"),
        (rf"\newenvironment{{eq}}{{{TWO}\equation}}{{\endequation}}", r"\begin{eq} x+x = \cst x \end{eq}"),
        (r"\NewEnviron{eq}{\begin{align}\BODY\end{align}}", r"\begin{eq} x+x &= 2x \end{eq}"),
        (TWO, rf"\verb|%| \lstinline!$! \begin{{verbatim}}% {{ \end{{verbatim}} {STEP}"),
        (r"\usepackage{physics}", r"\[ \qty(x+1)^2 + \abs\Big{-1} = \pqty{x^2} + \flatfrac{4x}{2} + \qty[2] \]"),
        (r"\usepackage{commath}", r"\[ \del{x+1}^2 + \abs{-1} = \sbr{x^2} + \od{}{x}\del{x^2} + 2 \]"),
        (r"\usepackage{physics}", r"\[ \log[2](x) = \log(x)\cdot\log{x} \qq{for} x > 0 \]"),
        (r"\DeclarePairedDelimiterXPP\ex[1]{\exp}(){}{#1}", r"\[ \ex*{2x} = \ex{x}\cdot\ex[\big]{x} \]"),
    ],
)
def test_what_does_not_is_read(check, preamble, body):
    report = check(document(preamble, body))
    assert ([step.status for step in report.steps][-1:], report.counts["refuted"]) == (["proved"], 0)
    assert not report.problems


@pytest.mark.parametrize("command", [r"\includefrom{ch/}{one}", r"\subimport*{ch}{one.tex}", r"\subfile{ch/one}"])
def test_an_imported_file_finds_its_own_inputs(check, command):
    files = {"ch/one.tex": r"\input{in/two}", "ch/in/two.tex": r"\input{three}", "ch/three.tex": TWO + STEP}
    assert check(document("", command), files=files).status == "proved"


def test_a_subfile_takes_the_preamble_of_its_main_file(check):
    part = rf"\documentclass[../main.tex]{{subfiles}}\def\cst{{2}}\begin{{document}}{STEP}\end{{document}}"
    (step,) = check(part, "ch/one.tex", {"main.tex": document("", r"\subfile{ch/one}")}).steps
    assert step.latex == "x+x = 3x"
    assert check(part.replace(r"\def\cst{2}", ""), "ch/one.tex", {"main.tex": document(TWO, "")}).status == "proved"
