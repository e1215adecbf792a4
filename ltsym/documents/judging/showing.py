"""Terms that were read from a document, as text for its author."""

import re

from ltsym.documents.prose.said import Definition, Property
from ltsym.elaborate.conventions import UNKNOWN, rebuilt
from ltsym.letters import INDEX_LETTERS
from ltsym.syntax.latex_in import atoms
from ltsym.syntax.latex_in.atoms import arguments, head, kind
from ltsym.syntax.latex_in.vocabulary import GLYPHS
from ltsym.syntax.names import GREEK
from ltsym.syntax.text import to_text
from ltsym.terms.build import eq
from ltsym.terms.sorts import BINDERS
from ltsym.terms.substitution import body_at
from ltsym.terms.tree import Term, var

_MARKS = {
    "_hat": "\u0302",
    "_tilde": "\u0303",
    "_bar": "\u0304",
    "_star": "*",
    "_dagger": "†",
    "_plus": "⁺",
    "_minus": "⁻",
    atoms.BOUND: "",
}
_APART = "\u200b"  # keeps the printer from taking an atom's text for a name that it should respell
_AVERAGES = {atoms.EXPECTATION: "E", atoms.PROBABILITY: "Pr", atoms.VARIANCE: "Var"}


def shown(thing: Term | Definition) -> str:
    term = eq(thing.pattern, thing.value) if isinstance(thing, Definition) else thing
    while term.op == "forall" and term.args[0].name in ("iota", *INDEX_LETTERS) and term.args[1].op == "reals":
        term = term.args[2]
    text = to_text(_folded(term)).replace(_APART, "")
    return re.sub(r"(\S+) ∈ \{\1 ∈ ℝ: ([^{}]*)\}", r"\1: \2", text)  # the w of sup over ‖w‖ ≤ 1 is no real number


def in_words(said: Property) -> str:
    words = said.words.format(*map(shown, said.values))
    return f"{shown(said.subject)} {words if words.startswith('~') else f'is {words}'}"


def _folded(term: Term) -> Term:
    """Each atom as one variable, named as it is written."""
    if atoms.is_integral(term):
        sign, _, measure = shown(term.domain).rpartition("[")
        x, measure = shown(term.variable), measure[:-1].partition(" ")[0]
        body = f"({shown(term.body)})" if term.body.op == "add" else shown(term.body)
        text = f"{sign.replace('_{}', '')} {body} {measure}{x if measure == 'd' else f'({x})'}"
        return var(_APART + text + _APART)
    if kind(term) == atoms.DERIVATIVE:
        *_, point, f = arguments(term)
        return var(f"{_APART}∂({shown(body_at(f, point))})/∂{shown(point)}{_APART}")
    if head(term).startswith("(d/d"):
        return var(f"{_APART}a derivative in {shown(term.args[1])}{_APART}")
    if kind(term) == atoms.PRODUCT and term.args:
        return _folded(_as_arithmetic(term))
    if term.op in BINDERS:
        return Term(term.op, tuple(map(_folded, term.args)))
    if not head(term):
        return rebuilt(term, _folded)
    symbol, args = kind(term), [shown(arg) for arg in arguments(term)]
    pattern = head(term)[len(symbol) :]
    if symbol in _AVERAGES:
        pattern = f"{_AVERAGES[symbol]}{pattern.partition('[')[0]}[{args.pop()}{pattern.partition('[')[2] or ']'}"
    elif symbol == atoms.NORM:
        pattern = f"‖{args.pop()}‖{_said(pattern)}"
    elif symbol == atoms.INNER:
        pattern = f"⟨{args.pop(-2)}, {args.pop()}⟩{_said(pattern)}"
    elif symbol == atoms.TRANSPOSE:
        pattern = f"{args[0]}ᵀ" if head(arguments(term)[0]) else f"({args[0]})ᵀ"
    else:
        pattern = _letter(symbol) + pattern if symbol else pattern.rstrip()[1:-1]
    values = iter(args)
    text = re.sub(r"#|\\[A-Za-z]+ ?", lambda m: next(values, "") if m[0] == "#" else _command(m), pattern)
    text = text.replace("({", "(").replace("})", ")") if "^{({" in text else text
    text = re.sub(r"([_^])\{(\w|\(\w+\))\}", r"\1\2", text)
    return var(text if re.fullmatch(r"\w(_\d)?", text) else _APART + text + _APART, term.sort)


def _said(subscript: str) -> str:
    """Without the mark of a norm or an inner product that the author has declared."""
    return subscript.replace(UNKNOWN, "").replace("_{}", "")


def _letter(name: str) -> str:
    if name == "iota":
        return "i"
    found = re.fullmatch(r"(?:bf|bb|cal|scr|frak)?([A-Za-z]+)(.*)", name)
    if not found:
        return name
    marks = re.sub("|".join(_MARKS), lambda mark: _MARKS[mark[0]], found[2])
    return {**GREEK, "ell": "ℓ"}.get(found[1], found[1]) + marks


def _command(found: re.Match[str]) -> str:
    """One that takes an argument stays as its author wrote it."""
    text, takes_one = found[0], found.string.startswith("{", found.end())
    return GLYPHS.get(text.strip(), "" if text.strip() in ("\\mathrm", "\\text") else text if takes_one else text[1:])


def _as_arithmetic(term: Term) -> Term:
    """An operation on matrices, sets or complex numbers, as the one on numbers that is written like it."""
    op, args = head(term)[len(atoms.PRODUCT) + 1 : -1].partition(" ")[0], arguments(term)
    if op in ("add", "neg", "mul", "div", "pow", "sqrt", "exp", "log", "abs", "max", "min"):
        return Term(op, args)
    return Term("mul", args) if op.startswith("#") else args[-1]
