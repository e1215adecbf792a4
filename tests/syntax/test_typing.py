"""Numbers, symbols and layout as people type them: the same value, or a message that names the doubt."""

import pytest

from ltsym.elaborate.reading import parse
from ltsym.syntax.latex_in.pieces import pieces_of, spell
from ltsym.terms.errors import InputError


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (r"a \displaybreak[0]\\ \pagebreak[3] \pause[2] + b", r"a \\ + b"),
        (r"\MoveEqLeft[3] \smash[b]{a} + \cfrac[l]{1}{2}", r"a + \frac12"),
        (r"a \\[2pt] \\*[-.5\baselineskip] \\[\jot] \\ [ 1,5 ex ] \\[1em plus 2pt] b", r"a \\ \\ \\ \\ \\ b"),
        (r"a \kern-2pt b \mkern 3mu c \hskip 1em plus 1fil d \hspace*{2em} \mathclap[\scriptstyle]{e}", "abcde"),
        (r"\begin{multlined}[t][3cm] a \end{multlined} \onslide<2-> b", "ab"),
        (r"{a \over b} + \left( c \over d \right) + \sqrt{1 \over 2}", r"\frac ab + (\frac cd) + \sqrt{\frac12}"),
        (r"\text{\bf X} + \mbox{\boldmath$\mu$} + \lvert\lvert x\rvert\rvert", r"\mathbf X + \bm\mu + \|x\|"),
        (r"a \\[\stretch{1}] \\[2\jot + 1pt] b", r"a \\ \\ b"),
        (r"a + 1 \over b", r"\frac{a+1}{b}"),
        (r"\underset{x \sim D}{\mathbb{E}} \underset{\text{bias}}{\underbrace{y}}", r"\mathbb{E}_{x \sim D} y"),
        (r"E\left[\left. X \right| Y\right] + E\left[X \left| Y \right.\right]", "E[X|Y] + E[X|Y]"),
        (r"1,000 + 1{,}000{,}500 + 2,\!000 + 1\,000 + 12,050,000", "1000 + 1000500 + 2000 + 1000 + 12050000"),
        (r"0{,}001 + 2{,}5 + 3{,}1416", "0.001 + 2.5 + 3.1416"),
        ("𝑥² + 2ⁿ⁻¹ – aᵢ\u2062\\log\u2061(y)", r"x^2 + 2^{n-1} - a_i\log(y)"),
    ],
)
def test_latex_has_the_pieces_of_its_plain_form(typed, plain):
    assert pieces_of(typed) == pieces_of(plain)


@pytest.mark.parametrize(
    ("typed", "spelt"),
    [
        (r"\\[a+b] \\ [2\alpha] \\ [2]", r"\\[a+b]\\[2\alpha]\\[2]"),
        (r"\begin{aligned}[x]^2\end{aligned} \begin{align}[t]\end{align}", "[x]^{2}[t]"),
        (r"\nonumber[1] \label{a}[2] \displaybreak[x]", "[1][2][x]"),
        (r"[1,100] x_{1,2} \max(0,5)", r"[1,100]x_{1,2}\max(0,5)"),
        (r"i = 1,2,\dots,n \quad k = 0,1,2", r"i=1,2,\dots,n\quad k=0,1,2"),
    ],
)
def test_a_bracket_that_is_no_option_and_a_comma_in_a_list_stay(typed, spelt):
    assert spell(pieces_of(typed)) == spelt


@pytest.mark.parametrize(
    "typed", ["0,25", "1,500", "1{,}125", r"\frac{0,5}{2}", "(1 + 0,05)", "4^{0,5}", "1.000,5", "1.000.000"]
)
def test_a_doubtful_number_in_latex_is_named(typed):
    with pytest.raises(InputError, match=r"the comma in|decimal point"):
        parse(f"${typed}$")


@pytest.mark.parametrize("typed", ["max(n, 1,000)", "max(n,1,000)", "max(x, 0,5)", "min(1,05)", "max(x; 2,5)"])
def test_a_doubtful_comma_in_text_is_named(typed):
    with pytest.raises(InputError, match="the comma in"):
        parse(typed)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("log\u2061(4) + 2ⁿ", "log(4) + 2^n"),
        ("2ⁿ⁻¹ + eᵏᵗ + x⁻²", "2^(n-1) + e^(k*t) + x^(-2)"),
        ("〖(𝑎＋𝑏)〗^2\u00a0∙ ℎ\u2062xᵢ", "(a+b)^2*h*x_i"),
        ("max(0,5) + binomial(100,50)", "max(0, 5) + binomial(100, 50)"),
    ],
)
def test_text_from_a_word_processor(typed, plain):
    assert parse(typed) == parse(plain)
