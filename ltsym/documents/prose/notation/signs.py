"""What a sentence says that a sign means: log, a norm, an inner product, bars, a relation."""

import re
from collections.abc import Iterator

from ltsym.documents.prose import wording as words
from ltsym.documents.prose.notation.phrases import (
    ANY,
    BE,
    IS,
    MEANS,
    POINT,
    SCRIPTS,
    WITHIN,
    first_letter,
    math,
    sets_in,
)
from ltsym.documents.reading.outline import CLOSE, OPEN
from ltsym.elaborate import conventions as table
from ltsym.elaborate.conventions import OF_CAPITALS, UNKNOWN, USUAL, Matter, Override, is_capital


def _clauses(text: str, sign: str) -> list[str]:
    """Cut where the sentence turns from one sign to another: "ln is natural, and log is binary"."""
    clauses = [""]
    for part in re.split(rf"((?:[,;]| and| while| whereas| but| with) )(?!{WITHIN}*{CLOSE})", text):
        if (
            re.search(sign, part)
            and re.search(sign, clauses[-1])
            and re.search(r"[a-z]{3}", re.sub(ANY, "", clauses[-1]))
        ):
            clauses.append("")
        clauses[-1] += part
    return clauses


def _one_of(meanings: set[str]) -> str:
    return next(iter(meanings)) if len(meanings) == 1 else UNKNOWN


# Logarithms

_ARGUMENT = rf"(?:\(?(?:{POINT})\)?)?"
_BASES = {
    "2": r"\b(?:binary|dyadic)(?: log|[.,;)]|$| one| throughout| unless)|\bin bits\b|\bunit[a-z ]* bits?\b",
    "10": r"\b(?:decimal|common|decadic)(?: log|[.,;)]|$| one)",
    USUAL: r"\b(?:natural|napierian)(?: log| base|[.,;)]|$| one| throughout| unless)|\bin nats\b",
}
_BASE = re.compile(
    rf"\bbas(?:e|is)(?: of (?:[a-z]+ ){{0,3}}?(?:log[a-z]*|{ANY}))?(?: (?:is|be|of|equal to|always|will|taken|to))*"
    rf"[ -]+{OPEN}?(?:[a-z]=)?(\d+|two|ten|[a-z]\b|\\[a-z]+)|以 ?{OPEN}?(\w+?){CLOSE}? ?为底"
)
_NUMERALS = {"two": "2", "ten": "10", "e": USUAL}


def _base(written: str) -> str:
    return written if written.isdigit() and 1 < len(written) + (written > "1") < 6 else _NUMERALS.get(written, UNKNOWN)


def logarithms(text: str) -> Iterator[Override]:
    for clause in _clauses(text, r"\\lo?g"):
        for name in ("log", "lg"):
            bare, based = rf"\\{name} ?{_ARGUMENT}", rf"\\log_\{{(\w+)\}}{_ARGUMENT}"
            quotient = rf"(?:\\frac\{{)?\\log_\{{e\}}{_ARGUMENT}(?:/|\}}\{{)\\log_\{{e\}}\(?(\d+)\)?\}}?"
            forms = [f"{bare}{IS}{based}", f"{based}{IS}{bare}", f"{bare}{IS}{quotient}", rf"\\{name}\(?(\d+)\)?=1"]
            bases = {_base(found) for form in forms for found in re.findall(math(form), clause)}
            is_named = re.search(math(bare), clause)
            is_spoken_of = name == "log" and re.search(
                r"\blogs\b|logarithms|对数" if re.search(r"\\lo?g", clause) else
                r"\blogs?\b|logarithm|对数|entrop|information|divergence|\bare in bits"
                r"|\b(?:use|work in|work with) base",
                clause,
            )  # fmt: skip
            if is_named or is_spoken_of:
                bases |= {_base("".join(found)) for found in _BASE.findall(clause)}
                bases |= {base for base, pattern in _BASES.items() if re.search(pattern, clause)}
                bases |= set(map(_base, re.findall(math(based), clause)))
            if not bases and _DEFINING.search(text) and _is_redefined(name, clause):
                bases = {UNKNOWN}
            if bases or is_named and MEANS.search(clause) and "base" in clause:
                meaning = _one_of(bases)
                yield Override(Matter.LOG, name, "e" if name == "lg" and meaning == USUAL else meaning)
    if re.search(math(rf"\\exp ?{_ARGUMENT}"), text) and any(_base("".join(found)) for found in _BASE.findall(text)):
        yield Override(Matter.LOG, "exp", UNKNOWN)


def _is_redefined(name: str, clause: str) -> bool:
    """As in log x = max(1, ln x)."""
    found = re.finditer(math(rf"\\{name} ?\(?(?P<x>{POINT})\)?{IS}(?P<value>{WITHIN}*\\log_{WITHIN}*)"), clause)
    return any(first_letter(each["x"]) in words.letters_in(each["value"]) for each in found)


# Norms, inner products and bars

_NORM = rf"\\lVert ?(?P<point>{POINT})\\rVert(?:_\{{(?P<label>[^{{}}]*)\}})?"
_P = r"(?:\\ell|l|\\mathcal\{l\})[_^]?\{?%s\}?(?![\d(])|(?<![\w{^_])%s" + CLOSE + "?[ -]norm"
_NORM_WORDS = {
    "2": r"euclid|(?:usual|standard|ordinary) (?:norm|length)|induced by (?:the|this|an) inner|" + _P % ("2", "2"),
    "1": r"manhattan|taxicab|\bone-norm|sum of (?:the )?absolute|" + _P % ("1", "1"),
    "\\infty": r"\b(?:sup|supremum|max|maximum|uniform|infinity|chebyshev)[ -]norm|(?:largest|maximum) absolute|"
    + _P % (r"\\infty", r"\\infty"),
    OF_CAPITALS: r"\b(?:operator|spectral|frobenius|nuclear|trace|matrix|schatten)\b",
    UNKNOWN: r"\b(?:weighted|empirical|normali[sz]ed|(?:re)?scaled|squared|mahalanobis|energy|variation|arbitrary"
    rf"|banach|normed|semi-?norm|(?:any|general|some) norm)\b|{OPEN}L[_^]|\\ell[_^]\{{[pq0]\}}|{OPEN}[pq]{CLOSE}-norm",
}
_NORM_FORMULAS = {  # with X for the vector
    "2": rf"(?:\\sqrt\{{|\()?(?:\\sum{SCRIPTS}(?:X_\{{\w\}}|\\lvert ?X_\{{\w\}}\\rvert)\^\{{2\}}|\\langle ?X,X\\rangle"
    r"|X\^\{(?:\\top|T)\}X|X\\cdot ?X)(?:\}|\)\^\{(?:1/2|\\frac\{1\}\{2\})\})?",
    "1": rf"\\sum{SCRIPTS}\\lvert ?X_\{{\w\}}\\rvert",
    "\\infty": rf"\\(?:max|sup){SCRIPTS}\\lvert ?X_\{{\w\}}\\rvert",
}
_ALL_NORMS = re.compile(
    r"\bnorms(?: [a-z]+){0,4} (?:are|be|denote|mean)\b"
    r"|\b(?:the|every|our) norm(?: [a-z]+){0,3} (?:is|be) (?:always )?the\b"
    r"|\b(?:equip|endow|measur|work|use|using|fix|choose|with respect to|w\.r\.t)\w*\b.{0,60}[ -]norm\b(?! of)"
    r"|(?:^|, )(?:take|consider|in|under|for|with) the \S+[ -]norm[,.]"
    r"|\bnormed\b|\bbanach space|\b(?:arbitrary|any|general) norm\b"
)
_DUAL = re.compile(r"\bdual\b|\\rVert_\{\*\}")
_DEFINING = re.compile(
    r"\b(?:(?:re)?defin|writ|let|where|denot|set|put|here|norm|product|equip|endow|throughout)|\\coloneqq"
)


def norms(text: str) -> Iterator[Override]:
    for clause in _clauses(text, r"\\lVert"):
        said = {meaning for meaning, pattern in _NORM_WORDS.items() if re.search(pattern, re.sub(_NORM, "", clause))}
        said |= {m["label"] for m in re.finditer(math(_NORM), clause) if m["label"]} if _is_alias(clause) else set()
        signs = list(re.finditer(math(rf"{_NORM}(?P<square>\^\{{2\}})?(?:{IS}(?P<value>{WITHIN}+))?"), clause))
        for sign in signs:
            label, meanings = sign["label"] or "", set()
            if sign["value"]:
                meanings = _defined_norm(sign) if _DEFINING.search(text) else set()
            elif not label and _DUAL.search(text) and "2" not in said:
                meanings = said or {UNKNOWN}
            elif label and re.search(r"\b(?:drop|omit|suppress)\w* the (?:subscript|ind)", text):
                label, meanings = "", {label}
            elif _is_about_the_sign(sign, clause, bool(said)):
                meanings = said or {label or UNKNOWN}
            if meanings and label in table.NORMS and not (label and _is_alias(clause)):
                yield _norm(label, meanings, is_capital(first_letter(sign["point"])))
        if not re.search(math(_NORM), clause) and said and _ALL_NORMS.search(clause):
            yield _norm("", said, False)


def _is_about_the_sign(sign: re.Match[str], clause: str, names_a_norm: bool) -> bool:
    """Rather than about the norm of one vector."""
    before, after = clause[: sign.start()], clause[sign.end() :]
    is_dot = sign["point"] in (".", "\\cdot", "\\bullet")
    if is_dot and (names_a_norm or "norm" in clause and not sign["label"]):
        return True
    if MEANS.search(clause) or re.match(rf"{BE} (?:the|an?|its|any|some)\b.*norm", after):
        is_explained = re.match(r" (?:we mean|means|stands for|denotes|for the|to denote)", after)
        is_explained = is_explained or re.search(r"\b(?:written|denoted(?: by)?) $", before)
        if is_explained or names_a_norm or is_dot or "norm" in clause:
            return True
    return not sign["label"] and bool(re.match(r" be the (?!length)", after))


def _is_alias(clause: str) -> bool:
    """Whether it is "we write ‖x‖ for ‖x‖_1"."""
    return len({bool(sign["label"]) for sign in re.finditer(math(_NORM), clause)}) == 2 and bool(MEANS.search(clause))


def _norm(label: str, meanings: set[str], is_of_a_capital: bool) -> Override:
    if OF_CAPITALS in meanings:
        is_split = meanings == {OF_CAPITALS, label or "2"} or meanings == {OF_CAPITALS} and (is_of_a_capital or label)
        return Override(Matter.NORM, label, OF_CAPITALS if is_split else UNKNOWN)
    meaning = _one_of(meanings)
    return Override(
        Matter.NORM, label, USUAL if meaning == (label or "2") else meaning if meaning in table.NORMS else UNKNOWN
    )


def _defined_norm(sign: re.Match[str]) -> set[str]:
    """From ‖x‖ = ..., if the right side is a formula in x. ‖x‖ = 1 is about one vector."""
    value = re.sub(
        rf"(?<![\\A-Za-z]){re.escape(sign['point'])}(?![a-z])", "X", sign["value"].replace("\\lVert\\", "\\lVert \\")
    )
    value = value.replace(sign["point"], "X") if sign["point"][0] == "\\" and sign["point"] != "\\cdot" else value
    if "X" not in value:
        return set()
    if same := re.fullmatch(r"\\lVert ?X\\rVert_\{([^{}]*)\}(\^\{2\})?", value):
        return {same[1] if bool(same[2]) == bool(sign["square"]) else UNKNOWN}
    if re.search(r"\\rVert(?!_)", value):
        return set()
    is_root = value.startswith(("\\sqrt", "("))
    fits = {p for p, form in _NORM_FORMULAS.items() if re.fullmatch(form, value)}
    return {p for p in fits if bool(sign["square"]) == (p == "2" and not is_root)} or {UNKNOWN}


_DOT_PRODUCT = re.compile(
    rf"\\sum{SCRIPTS}[XY]_\{{\w\}}[XY]_\{{\w\}}|[XY](?:\^\{{(?:\\top|T)\}}|'|\\cdot ?)[XY]|.*\\(?:lVert|rangle(?!_)).*"
)


def brackets(text: str) -> Iterator[Override]:
    pair = rf"\\langle ?({POINT}),({POINT})\\rangle"
    for x, y, value in re.findall(math(rf"{pair}{IS}({WITHIN}+)"), text) if _DEFINING.search(text) else ():
        for point, name in ((x, "X"), (y, "Y")):
            value = re.sub(r"(?<!\\)" + re.escape(point) if point[0] != "\\" else re.escape(point), name, value)
        if "X" in value and "Y" in value and not _DOT_PRODUCT.fullmatch(value.replace("\\toX", "\\top")):
            yield Override(Matter.INNER, "", UNKNOWN)
    if re.search(math(pair), text) and re.search(
        r"bilinear|weighted|hermitian|lorentz|minkowski|symplectic|indefinite", text
    ):
        yield Override(Matter.INNER, "", UNKNOWN)
    if re.search(r"(?:integer|fractional|positive) part|(?:nearest|greatest|largest) integer|\bfloor\b", text):
        openings = re.findall(math(rf"(\[|\\\{{) ?(?:{POINT})(?:\]|\\\}})(?:{IS}{WITHIN}*)?"), text)
        yield from (Override(Matter.BRACKETS, opening, UNKNOWN) for opening in openings)
    if re.search(math(rf"\[ ?(?:{POINT})\]_\{{[^{{}}]*\}}\^\{{[^{{}}]*\}}(?:{IS}{WITHIN}*)?"), text):
        yield Override(Matter.BRACKETS, "]_", UNKNOWN)  # no F(b) − F(a), but perhaps x clipped to [a, b]
    for clause in _clauses(text, r"\\l[vV]ert"):
        for sign in re.finditer(math(rf"\\lvert ?({POINT})\\rvert"), clause):
            if not (MEANS.search(clause) or re.match(rf"{BE} (?:the|its)\b", clause[sign.end() :])):
                continue
            is_size = re.search(r"cardinality|size|number of", clause)
            if is_size and (names := sets_in(OPEN + sign[1] + CLOSE)):
                yield from (Override(Matter.VALUES, name, table.SET) for name in names)
            elif re.search(r"\bnorm|\blength|determinant|measure|volume", clause) or is_size:
                yield Override(Matter.BARS, "", OF_CAPITALS if is_size and sign[1] == "\\cdot" else UNKNOWN)


# Relations


def relations(text: str) -> Iterator[Override]:
    is_modular = re.search(
        r"\b(?:arithmetic|work|computations?|calculations?|operations)\b.*"
        r"(?:\bmod(?:ulo)?\b|finite field|\\mathbb\{[FZ]\}_|GF)",
        text,
    )
    is_loose = re.search(
        r"\b(?:equals? signs?|equalities|identities|equations)\b.*"
        r"\b(?:distribution|in law|up to|modulo|in expectation|on average)",
        text,
    )
    is_loose = is_loose or re.search(r"\b(?:sides|identify)\b.*\b(?:same|equal in) (?:law|distribution)", text)
    is_named = MEANS.search(text) or "says" in text
    if is_modular or is_loose or is_named and re.search(math("="), text):
        yield Override(Matter.RELATION, "=", UNKNOWN)
    is_loose = re.search(r"\binequalities\b.*\b(?:up to|in expectation|on average|stochastic)", text)
    order = re.search(math(rf"(?:{POINT})?(?:[<>]|\\[lg]e ?)(?:{POINT})?"), text)
    is_order = (
        order
        and is_named
        and re.search(r"\b(?:order(?:ing)?|dominat\w+|divides|subgroup|semi-?definite|up to)\b", text)
    )
    if is_modular or is_loose or is_order:
        yield Override(Matter.RELATION, "<", UNKNOWN)
