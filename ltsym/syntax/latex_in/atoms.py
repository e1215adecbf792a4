"""What a formula names but does not explain.

Such a thing is a function that nothing is known of. Its name is its spelling, with a `#` for each argument:
`L_n(h)` is `L_{#}(#)` applied to `n` and `h`. So it depends on every letter in it, whichever of them a sum binds.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.pieces import Piece, spell
from ltsym.syntax.latex_in.tokens import join
from ltsym.syntax.names import canonical
from ltsym.terms.sorts import BINDERS, EVENT, NUMBER, Sort, function, set_of
from ltsym.terms.tree import Term, node, var

# The stems of the atoms that have a meaning. Their last argument is what they act on.
EXPECTATION, PROBABILITY, VARIANCE, NORM, INNER, TRANSPOSE = "𝔼", "ℙ", "𝕍", "‖", "⟨", "⊤"
AVERAGES = (EXPECTATION, PROBABILITY, VARIANCE)
SET = set_of(NUMBER)
BOUND = "_any"  # ends the name of a bound variable whose letter also names other points
GRADIENT = "(\\nabla#"  # starts the name of ∇f(x), whose arguments are f and x
PRODUCT = "⊗"  # the stem of a product, or a function, of things that are not numbers
DERIVATIVE = "∂"  # the stem of a derivative, whose last arguments are a point and a function
NAMED_EVENT = "(#)"  # the name of an event whose argument is its symbol
INTEGRAL = "∫"  # the stem of the range of a sum that stands for an integral: its name has the set and the measure

_FONT_PREFIXES = {"\\mathbf": "bf", "\\mathbb": "bb", "\\mathcal": "cal", "\\mathscr": "scr", "\\mathfrak": "frak"}
_STEM = re.compile(r"(?:(?![_^]\{)[^(\[])*")


def atom(name: str, args: Sequence[Term], sort: Sort = NUMBER) -> Term:
    return node("apply", var(name, function(*[a.sort for a in args], sort)), *args) if args else var(name, sort)


def head(term: Term) -> str:
    """The name of a variable or an atom; empty for anything else."""
    return term.name if term.op == "var" else head(term.args[0]) if term.op == "apply" else ""


@lru_cache(maxsize=1 << 14)
def stem(name: str) -> str:
    """The symbol without its indices and arguments."""
    return _STEM.findall(name)[0]


def kind(term: Term) -> str:
    return stem(head(term)) if term.op in ("var", "apply") else ""


def subscripts(term: Term) -> tuple[Term, ...]:
    """The first arguments of a symbol that has a subscript: the t of f_t(x)."""
    script, closing, _ = head(term).partition("}")
    return tuple(arguments(term)[: script.count("#")]) if closing else ()


def is_member(term: Term) -> bool:
    """Of a sequence: x_t or x^(t)."""
    return len(arguments(term)) == 1 and head(term).endswith(("_{#}", "^{#}", "^{(#)}", "^{({#})}"))


def stems(*terms: Term) -> set[str]:
    """The symbols that the terms depend on. A bound `f` also binds the `f` of f(x) and f_i."""
    return set().union(*map(_stems, terms))


@lru_cache(maxsize=1 << 14)
def _stems(term: Term) -> frozenset[str]:
    if term.op in BINDERS:
        return frozenset(stems(*term.args[1:-1]) | _stems(term.args[-1]) - {term.args[0].name})
    return frozenset([stem(term.name)] if term.op == "var" else stems(*term.args))


def outside_averages(term: Term) -> set[str]:
    """The symbols that stand under no E, Pr or Var."""
    if kind(term) in AVERAGES:
        return set()
    if term.op in BINDERS:
        return set().union(*map(outside_averages, term.args[1:])) - {term.args[0].name}
    return {stem(term.name)} if term.op == "var" else set().union(*map(outside_averages, term.args))


def arguments(term: Term) -> tuple[Term, ...]:
    return term.args[1:] if term.op == "apply" else ()


def as_array(name: str) -> str:
    """Among a reader's numbers, this stands for a letter that is never called, though it may be transposed."""
    return name + TRANSPOSE


def as_round(name: str) -> str:
    """Among a reader's numbers, this stands for a letter that is an index above Latin letters."""
    return "^" + name


def as_increment(name: str) -> str:
    """Among a reader's numbers, this stands for a letter that makes one symbol with a Δ before it."""
    return f"Delta {name}"


def as_chance(name: str) -> str:
    """Among a reader's numbers, this stands for a letter that gives the probability of a named event."""
    return name + PROBABILITY


def as_set(term: Term) -> Term:
    return atom(head(term), arguments(term), SET) if head(term) else atom("set(#)", [term], SET)


def letter(piece: Piece) -> str:
    """The name of a letter, with its font and accents, or of an upright word; empty for any other piece."""
    text = piece.text
    if text in tex.LETTERS or len(text) == 1 and text.isascii() and text.isalpha():
        return canonical(text.lstrip("\\"))
    if text in ("\\mathrm", "\\text") and re.fullmatch(r"[A-Za-z]+(-[A-Za-z]+)*", piece.words):
        return piece.words
    if text in tex.FONTS | tex.ACCENTS and piece.inside and all(names := [letter(p) for p in piece.inside]):
        return _FONT_PREFIXES[text] + "".join(names) if text in tex.FONTS else f"{''.join(names)}_{text[1:]}"
    return ""


def pattern(pieces: Sequence[Piece]) -> tuple[str, list[Term]]:
    """The spelling with a `#` for each letter, and those letters."""
    texts: list[str] = []
    letters: list[Term] = []
    for piece in pieces:
        if letter(piece) and not piece.words:
            texts.append("#")
            letters.append(var(letter(piece)))
        elif piece.parts and not piece.words or piece.text == "\\begin":
            inner = [pattern(part) for part in piece.parts]
            held = inner[0][0] + piece.closing if piece.closing else "".join(f"{{{text}}}" for text, _ in inner)
            texts += [piece.text, piece.words, held]
            letters += [found for _, some in inner for found in some]
        else:
            texts.append(spell([piece]).replace("#", ""))
    return join(texts), letters


def unexplained(pieces: Sequence[Piece], sort: Sort = NUMBER) -> Term:
    text, letters = pattern(pieces)
    return atom(f"({text})", letters, sort)


def is_unexplained(term: Term) -> bool:
    """Whether its author means more by it than an unknown function of its letters."""
    is_event = term.sort == EVENT or head(term) == NAMED_EVENT  # the latter is the variable whose sign an event is
    return not is_event and head(term)[:1] == "(" and not (head(term).startswith(GRADIENT) or is_unsaid(term))


def anything(x: Term) -> Term:
    """The range of a variable that is bound with none."""
    return var(f"(all {x.name})", SET)


def is_unsaid(domain: Term) -> bool:
    return head(domain).startswith("(all ")


def is_integral(term: Term) -> bool:
    return term.op == "sum" and kind(term.domain) == INTEGRAL
