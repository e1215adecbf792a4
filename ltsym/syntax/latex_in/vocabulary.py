"""What standard LaTeX's mathematical commands mean."""

from ltsym import spellings


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _spellings(**ways: str) -> dict[str, str]:
    return {way: "\\" + name for name, listed in ways.items() for way in listed.split()}


_LOWER = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau"
_LOWER += " upsilon phi chi psi omega"
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_UPPER = dict(zip("ΓΔΘΛΞΠΣΥΦΨΩ", _CAPITALS.split(), strict=True))
LETTERS = commands(f"{_LOWER} {_CAPITALS} epsilon vartheta varphi varrho varpi varkappa ell hbar")

# Each sign has one spelling from here on.
SYNONYMS = {
    **{chr(ord("α") + k): "\\" + name for k, name in enumerate(_LOWER.split())},
    **{letter: "\\" + name for letter, name in _UPPER.items()},
    **_spellings(le=r"\leq \leqslant \leqq ≤ ⩽ ≦", ge=r"\geq \geqslant \geqq ≥ ⩾ ≧", ne=r"\neq ≠", approx="≈"),
    **_spellings(frac=r"\dfrac \tfrac \cfrac \nicefrac \sfrac", binom=r"\dbinom \tbinom", sqrt="√", infty="∞"),
    **_spellings(cdot=r"\times \cdotp \centerdot · × ⋅", sum="∑", prod="∏", int="∫", ell="ℓ", epsilon="ϵ", mu="µ"),
    **_spellings(dots=r"\ldots \cdots \dotsc \dotsb \dotsm \dotso \vdots \ddots … ⋯", forall="∀", exists="∃"),
    **_spellings(hat=r"\widehat", tilde=r"\widetilde", bar=r"\overline \widebar", top=r"\intercal"),
    **_spellings(mathbf=r"\bm \boldsymbol \pmb \mathbfit \textbf \bold \symbf \symbfit \symbfup"),
    **_spellings(mathbb=r"\mathbbm \mathds \Bbb \mathbbmss \symbb"),
    **_spellings(mathrm=r"\operatorname \operatornamewithlimits \mathsf \mathtt \mathit \mathup"),
    **_spellings(wedge=r"\land", vee=r"\lor", neg=r"\lnot"),
    **_spellings(text=r"\textrm \textup \textnormal \textit \textsf \texttt \textsc \textsl \mbox \hbox \emph"),
    **_spellings(implies=r"\Rightarrow \Longrightarrow ⇒ ⟹", iff=r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺"),
    **_spellings(impliedby=r"\Leftarrow \Longleftarrow ⇐", to=r"\rightarrow \longrightarrow →", gets=r"\leftarrow"),
    **_spellings(mapsto=r"\longmapsto"),
    **_spellings(coloneqq=r"\coloneq \triangleq \doteq \defeq \eqdef \eqqcolon \eqcolon ≔", quad=r"\qquad \hfill"),
    "\\lt": "<", "\\gt": ">", "−": "-", "∈": "\\in", "\\ast": "*", "\\star": "*", "\\colon": ":", "\\div": "/",
    "\\vert": "|", "\\Vert": "\\|", "‖": "\\|", "\\lbrace": "\\{", "\\rbrace": "\\}", "\\lbrack": "[",
    "\\rbrack": "]", "\\lparen": "(", "\\rparen": ")", "\\cr": "\\\\", "\\newline": "\\\\", "’": "'",
    "，": ",", "。": ".", "；": ";", "（": "(", "）": ")", "\\parallel": "\\mid", "\\sb": "_", "\\sp": "^",
    "\\arrowvert": "|", "\\vline": "|", "\\slash": "/", "–": "-", "‐": "-", "‑": "-", "－": "-", "＋": "+", "＝": "=",
    "＜": "<", "＞": ">", "∙": "\\cdot", "∗": "*", "÷": "/", "∕": "/", "⁄": "/", "′": "'", "∣": "\\mid", "±": "\\pm",
    "∆": "\\Delta", "⌊": "\\lfloor", "⌋": "\\rfloor", "⌈": "\\lceil", "⌉": "\\rceil", "⟨": "\\langle", "⟩": "\\rangle",
    "\\dag": "\\dagger", "\\Hat": "\\hat", "\\Tilde": "\\tilde", "\\Bar": "\\bar", "\\Vec": "\\vec",
    "\\underbracket": "\\underbrace", "\\overbracket": "\\overbrace",
}  # fmt: skip

_DRAWN = (
    "sim mid nabla partial top pm cup cap subset subseteq setminus circ otimes lesssim gtrsim ll gg equiv propto notin "
    "mapsto wedge vee langle rangle lfloor rfloor lceil rceil lvert rvert lVert rVert | { } prime dagger perp varphi "
    "vartheta emptyset gets simeq preceq succeq"
)
GLYPHS = {
    **{command: sign for sign, command in reversed(SYNONYMS.items()) if len(sign) == 1 and command[0] == "\\"},
    **dict(zip(map("\\{}".format, _DRAWN.split()), "∼∣∇∂⊤±∪∩⊂⊆∖∘⊗≲≳≪≫≡∝∉↦∧∨⟨⟩⌊⌋⌈⌉||‖‖‖{}′†⊥φϑ∅←≃⪯⪰", strict=True)),
}

SKIPS = commands("kern mkern hskip mskip vskip")  # each is followed by a length
OVERLAID = commands("only uncover visible invisible onslide alert alt temporal item action structure textcolor color")

# Commands that change only the look of a formula, by how many of their arguments go with them.
INVISIBLE = {
    **dict.fromkeys([" ", "~", *(f"\\{sign}" for sign in ",;:!> /\n\t-")], 0),
    **dict.fromkeys(commands("displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag"), 0),
    **dict.fromkeys(commands("thinspace medspace thickspace enspace negthinspace allowbreak nobreak relax par"), 0),
    **dict.fromkeys(commands("qedhere qed strut mathstrut pause displaybreak protect xspace it sf tiny small"), 0),
    **dict.fromkeys(commands("scriptsize footnotesize normalsize large Large middle centering ignorespaces"), 0),
    **dict.fromkeys(commands("mathop mathrel mathbin mathord mathopen mathclose mathpunct mathinner mathnormal"), 0),
    **dict.fromkeys(commands("ensuremath boxed smash mathclap mathllap mathrlap lefteqn shoveleft shoveright"), 0),
    **dict.fromkeys(commands("Aboxed cancel bcancel xcancel alert structure uncover visible onslide MoveEqLeft"), 0),
    **dict.fromkeys(commands("pagebreak nopagebreak linebreak nolinebreak allowdisplaybreaks footnotemark hline"), 0),
    **dict.fromkeys(commands("cramped smashoperator adjustlimits mathmakebox mathmbox bbox LARGE huge Huge hfil"), 0),
    **dict.fromkeys(commands("IEEEnonumber IEEEyesnumber IEEEyessubnumber IEEEeqnarraynumspace boldmath unskip"), 0),
    **dict.fromkeys(commands("negmedspace negthickspace enskip smallskip medskip bigskip nobreakspace"), 0),
    **dict.fromkeys([*SKIPS, *"\u00ad\u200b\u2060\u2061\u2062\ufeff"], 0),  # Word marks calls and products unseen
    **dict.fromkeys(commands("label hspace vspace mspace phantom hphantom vphantom color textcolor footnote"), 1),
    **dict.fromkeys(commands("cancelto mathcolor noalign index stepcounter refstepcounter"), 1),
}
# What the optional arguments of commands and environments may be. LENGTH is any length.
OPTIONS = {
    **dict.fromkeys(commands("displaybreak pagebreak nopagebreak linebreak nolinebreak allowdisplaybreaks"), "[0-4]"),
    **dict.fromkeys(commands("pause footnotemark MoveEqLeft"), r"-?[\d.]+"),
    **dict.fromkeys(commands("\\ shoveleft shoveright underbrace overbrace"), "LENGTH"),
    **dict.fromkeys(commands("mathclap mathllap mathrlap cramped"), "LENGTH"),  # a style looks like one
    **dict.fromkeys(commands("smash frac smashoperator mathmakebox"), "[tblrcs]{0,2}|LENGTH"),
    **dict.fromkeys(words("aligned alignedat gathered multlined array"), "[tbc]?|LENGTH"),
    **dict.fromkeys(["empheq", "dmath", "\\bbox"], ".*"),
}
SIZES = commands("left right mleft mright") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
SWITCHES = {"\\bf": "\\mathbf", "\\rm": "\\mathrm", "\\cal": "\\mathcal"}
FONTS = commands("mathbf mathbb mathcal mathscr mathfrak")
ACCENTS = commands("hat tilde bar check dot ddot vec breve underline")
ARITY = {
    **dict.fromkeys([*FONTS, *ACCENTS, "^", "_", "\\sqrt", "\\mathrm", "\\substack"], 1),
    **dict.fromkeys(["\\frac", "\\binom"], 2),
}

BRACKETS = {
    "(": ")",
    "[": "]",
    "\\{": "\\}",
    "\\langle": "\\rangle",
    "\\lfloor": "\\rfloor",
    "\\lceil": "\\rceil",
    "\\lvert": "\\rvert",
    "\\lVert": "\\rVert",
}
BARS = {"|": "\\lvert", "\\|": "\\lVert"}

COMPARISONS = {"=": "eq", "<": "lt", ">": "gt", "\\le": "le", "\\ge": "ge", "\\ne": "ne"}
LOEWNER = {
    "\\succeq": "loewner_ge",
    "\\succcurlyeq": "loewner_ge",
    "\\succ": "loewner_gt",
    "\\preceq": "loewner_le",
    "\\preccurlyeq": "loewner_le",
    "\\prec": "loewner_lt",
}
TRACES = words("tr Tr trace Trace")
DEFINES = "\\coloneqq"
OTHER_RELATIONS = commands(
    "approx sim simeq cong equiv propto asymp lesssim gtrsim ll gg prec succ preceq succeq preccurlyeq succcurlyeq"
    " in notin ni subset subseteq supset supseteq subsetneq to mapsto gets perp lessapprox gtrapprox nleq ngeq not"
    " xrightarrow uparrow downarrow questeq"
)
RELATIONS = frozenset([*COMPARISONS, DEFINES, *OTHER_RELATIONS])
CONNECTIVES = commands("implies impliedby iff therefore because")

KNOWN_FUNCTIONS = {"\\log": "log", "\\exp": "exp", **spellings.commands()}
FUNCTIONS = commands("ln lg det dim").union(KNOWN_FUNCTIONS)
BIG_OPERATORS = commands("sum prod int sup inf max min bigcup bigcap")
OPERATORS = FUNCTIONS | BIG_OPERATORS | commands("Pr lim limsup liminf arg argmin argmax")
INFIX = frozenset("+-*/,;:&") | commands("cdot pm mp mid cup cap wedge vee setminus quad circ forall exists \\")

# Environments that only lay out what they hold, by their number of arguments.
LAYOUTS = {
    **dict.fromkeys(words("align aligned equation eqnarray gather gathered multline multlined split flalign"), 0),
    **dict.fromkeys(["displaymath", "dmath", "dgroup", "subequations", "lgathered", "rgathered"], 0),
    **dict.fromkeys(["alignat", "xalignat", "xxalignat", "alignedat", "array", "IEEEeqnarray", "empheq"], 1),
}


def is_unknown(text: str) -> bool:
    """Whether it is a command that has no meaning here."""
    known = (LETTERS, RELATIONS, CONNECTIVES, OPERATORS, INFIX, ARITY, GLYPHS, BRACKETS, commands("text tag begin"))
    return text[:1] == "\\" and text[1:].isalpha() and not any(text in each for each in known)
