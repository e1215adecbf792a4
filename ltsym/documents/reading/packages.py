"""What LaTeX and some packages define, written in the LaTeX that the expander knows."""

from collections.abc import Mapping

from ltsym.documents.reading.macros import REQUIRED, Macro, macro, paired
from ltsym.spellings import commands

# Of LaTeX itself, etoolbox and ifthen.
KERNEL = r"""
\def\empty{} \def\@empty{} \def\space{ } \def\@ne{1 } \def\z@{0 } \def\tw@{2 }
\def\@firstofone#1{#1} \def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@gobble#1{} \def\@gobbletwo#1#2{}
\def\@namedef#1{\expandafter\def\csname#1\endcsname} \def\@nameuse#1{\csname#1\endcsname}
\def\csdef#1{\expandafter\def\csname#1\endcsname} \def\csgdef#1{\expandafter\gdef\csname#1\endcsname}
\def\csedef#1{\expandafter\edef\csname#1\endcsname} \def\csuse#1{\csname#1\endcsname}
\def\cslet#1{\expandafter\let\csname#1\endcsname} \def\undef#1{\let#1\undefined}
\def\expandonce#1{\unexpanded\expandafter{#1}}
\def\NewCommandCopy#1#2{\let#1#2} \let\RenewCommandCopy\NewCommandCopy
\let\DeclareCommandCopy\NewCommandCopy \let\LetLtxMacro\NewCommandCopy
\def\newboolean#1{\expandafter\newif\csname if#1\endcsname} \let\newbool\newboolean
\def\provideboolean#1{\@ifundefined{#1true}{\newboolean{#1}}{}} \let\providebool\provideboolean
\def\setboolean#1#2{\csname#1#2\endcsname} \let\setbool\setboolean
\def\booltrue#1{\setbool{#1}{true}} \def\boolfalse#1{\setbool{#1}{false}} \def\notbool#1#2#3{\ifbool{#1}{#3}{#2}}
\def\newtoggle#1{\newbool{@toggle@#1}} \def\settoggle#1{\setbool{@toggle@#1}}
\def\providetoggle#1{\ifcsname @toggle@#1true\endcsname\else\newtoggle{#1}\fi}
\def\toggletrue#1{\settoggle{#1}{true}} \def\togglefalse#1{\settoggle{#1}{false}}
\def\nottoggle#1#2#3{\iftoggle{#1}{#3}{#2}} \def\notblank#1#2#3{\ifblank{#1}{#3}{#2}}
\let\AtEndOfPackage\@firstofone \let\AtEndOfClass\@firstofone
\def\DeclareOption{\@ifstar\@gobble\@DeclareOption} \def\@DeclareOption#1{\@namedef{ds@#1}}
\def\qopname#1#2#3{\operatorname{#3}}
\NewDocumentCommand\resizebox{smm}{\@boxed} \NewDocumentCommand\scalebox{mo}{\@boxed}
\def\@boxed{\ifmmode\expandafter\@boxedinmath\else\expandafter\@firstofone\fi}
\def\@boxedinmath#1{\@ifnextchar$\@unboxed{\unreadable{it holds a box of text}}#1} \def\@unboxed$#1${#1}
\def\texorpdfstring#1#2{#1} \def\mathchoice#1#2#3#4{#1} \def\TextOrMath#1#2{\ifmmode#2\else#1\fi}
"""


def _sized(name: str, left: str, right: str, body: str = "#2", before: str = "") -> str:
    arguments = "l" + "m" * body.count("#")
    return rf"\DeclareDocumentCommand\{name}{{{arguments}}}{{{before}\left{left} {body}\right{right}}}"


def _with_power(name: str) -> str:
    r"""\log[2](x) is the square of \log(x)."""
    return (
        rf"\let\@plain{name}\{name} \DeclareDocumentCommand\{name}{{od()}}"
        rf"{{\@plain{name}\IfValueT{{#1}}{{\IfValueTF{{#2}}{{^{{#1}}}}{{[#1]}}}}\IfValueT{{#2}}{{(#2)}}}}"
    )


def _derivative(name: str, d: str) -> str:
    power = r"\IfValueT{#2}{^{#2}}"
    whole = rf"\frac{{{d}{power} #3}}{{{d} #4{power}\IfValueT{{#5}}{{{d} #5}}}}"
    operator = rf"\frac{{{d}{power}}}{{{d} #3{power}}}"
    return rf"\DeclareDocumentCommand\{name}{{somgg}}{{\IfValueTF{{#4}}{{{whole}}}{{{operator}}}}}"


def _quotient(name: str, d: str) -> str:
    order = r"\ifblank{#1}{}{^{#1}}"
    return rf"\providecommand\{name}[3][]{{\frac{{{d}{order} #2}}{{{d} #3{order}}}}}"


_WORDS = "if then else otherwise unless given using assume since let for all even odd integer and or as in"
_PHYSICS = [
    r"""
\DeclareDocumentCommand\quantity{t\big t\Big t\bigg t\Bigg g o d() d||}
  {\IfValueT{#5}{\{#5\}}\IfValueT{#6}{[#6]}\IfValueT{#7}{(#7)}\IfValueT{#8}{\left|#8\right|}}
\DeclareDocumentCommand\differential{o}{d\IfValueT{#1}{^{#1}}}
\DeclareDocumentCommand\innerproduct{smg}{\langle#2\mid\IfValueTF{#3}{#3}{#2}\rangle}
\DeclareDocumentCommand\expectationvalue{ssmg}{\langle\IfValueTF{#4}{#4\mid#3\mid#4}{#3}\rangle}
\DeclareDocumentCommand\qqtext{sm}{\IfBooleanF{#1}{\quad}\text{#2}\quad}
\DeclareDocumentCommand\vb{sm}{\mathbf{#2}} \DeclareDocumentCommand\va{sm}{\vec{\mathbf{#2}}}
\DeclareDocumentCommand\vu{sm}{\hat{\mathbf{#2}}}
\let\@plainPr\Pr \DeclareDocumentCommand\Pr{g}{\@plainPr\IfValueT{#1}{\{#1\}}}
\let\@plainexp\exp \DeclareDocumentCommand\exp{g}{\@plainexp\IfValueT{#1}{\{#1\}}}
\def\flatfrac#1#2{#1/#2} \def\qc{,\quad} \def\vdot{\cdot} \def\grad{\nabla} \def\gradient{\nabla}
\let\divisionsymbol\div \def\div{\divergence} \def\rank{\operatorname{rank}} \def\erf{\operatorname{erf}}
""",
    *(_sized(name, *pair) for name, pair in [("pqty", "()"), ("bqty", "[]"), ("vqty", "||"), ("absolutevalue", "||")]),
    _sized("Bqty", r"\{", r"\}"),
    _sized("norm", r"\|", r"\|"),
    _sized("order", "(", ")", before=r"\mathcal{O}"),
    *map(_with_power, ["log", "ln", *[command[1:] for command in commands()]]),
    _derivative("derivative", "d"),
    _derivative("partialderivative", r"\partial"),
    *(
        rf"\DeclareDocumentCommand\q{word}{{s}}{{\IfBooleanF{{#1}}{{\quad}}\text{{{word}}}\quad}}"
        for word in _WORDS.split()
    ),
    r"""
\let\qty\quantity \let\abs\absolutevalue \let\dd\differential \let\dv\derivative \let\pdv\partialderivative
\let\ip\innerproduct \let\braket\innerproduct \let\ev\expectationvalue \let\expval\expectationvalue \let\qq\qqtext
""",
]
_FENCES = {"del": "()", "sbr": "[]", "set": (r"\{", r"\}"), "envert": "||", "enVert": (r"\|", r"\|")}
_FENCES |= {"intoo": "()", "intcc": "[]", "intoc": "(]", "intco": "[)"}
_COMMATH = [
    *(rf"\providecommand\{name}[2][]{{\left{left} #2\right{right}}}" for name, (left, right) in _FENCES.items()),
    *(_quotient(size + name, d) for size in ("", "t", "d") for name, d in (("od", "d"), ("pd", r"\partial"))),
    r"\def\dif{d} \let\cbr\set \let\abs\envert \let\norm\enVert",
]
PACKAGES = {"physics.sty": "".join(_PHYSICS), "commath.sty": "".join(_COMMATH)}


def usual_macros(own: Mapping[str, str]) -> dict[str, Macro]:
    """What many packages and web renderers define, unless the document says otherwise; then those of `ltsym.toml`."""
    bodies = {
        **{letter: f"\\mathbb{{{letter}}}" for letter in "EPRNZ"},
        **{name: f"\\operatorname{{{name}}}" for name in ("Var", "Cov", "tr", "Tr", "sgn", "sign")},
        "dd": "d",
        **own,
    }
    macros = {"\\abs": paired("|", "|"), "\\norm": paired("\\|", "\\|")}
    for name, body in bodies.items():
        count = max((k for k in range(1, 10) if f"#{k}" in body), default=0)
        macros[f"\\{name}"] = macro(body, *[REQUIRED] * count)
    return macros
