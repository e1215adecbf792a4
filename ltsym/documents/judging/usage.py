"""What the way in which a letter is written shows it to be: a number, a function, a vector or a round."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ltsym.documents.prose.in_force import passages
from ltsym.documents.prose.passages import Task
from ltsym.documents.prose.wording import ISLAND, letters_in
from ltsym.syntax.latex_in.atoms import INNER, NORM, TRANSPOSE, arguments, head, kind, stems
from ltsym.syntax.layout import factors
from ltsym.terms.sorts import BINDERS, NUMBER
from ltsym.terms.tree import Term, subterms

_INCREMENT = re.compile(r"\s*\\Delta\s*(\\[a-z]+|[a-z])\s*(?:$|:?=|\\coloneqq|\\to|>\s*0)")


def with_bracketed_superscripts(task: Task) -> set[str]:
    """No one writes a power as w^(t), so the superscripts of such a letter are indices, whatever else it is."""
    found: set[str] = set()
    for latex in [*task.sides, *(latex for text, _, _ in passages(task) for latex in ISLAND.findall(text))]:
        for base in re.findall(r"((?:\\[A-Za-z]+ ?)?\{?[A-Za-z]+\}?)(?:_\w|_\{\w*\})?\^\{\((?:\w|\\[a-z]+)\)\}", latex):
            found.update(letters_in(base)[-1:])
    return found | {f"{name}_{{#}}" for name in found}


def increments(task: Task) -> set[str]:
    """The t of a Δt that the prose names, or gives a value or a sign."""
    found = [_INCREMENT.match(latex) for text, _, _ in passages(task) for latex in ISLAND.findall(text)]
    return {name for each in found if each for name in letters_in(each[1])}


def called(sides: Iterable[Term | None]) -> set[str]:
    calls = [t for side in sides if side for t in subterms(side) if "(" in head(t) and t.args]
    return {head(t).partition("(")[0] for t in calls}


def rounds(parts: Iterable[Term], numbers: frozenset[str]) -> Iterator[str]:
    """The letters that stand above a small letter in a norm or an inner product, where it can have no power."""
    for vector in [x for t in parts if kind(t) in (NORM, INNER) for x in arguments(t)]:
        for part in vector.args if vector.op == "add" else [vector]:
            power = part.operand if part.op == "neg" else part
            if power.op == "pow" and head(power.base)[:1].islower() and head(power.base) not in numbers:
                yield from stems(power.exponent) - {"T"}


def is_row(term: Term) -> bool:
    """Whether this is a transposed Latin letter. With T above it, a Greek one may be a number to that power."""
    return term.op == "apply" and head(term) == TRANSPOSE and len(kind(term.args[1]).removeprefix("bf")) == 1


def is_call(term: Term) -> bool:
    """Whether this is surely a function's value: f(x), f(x, y)."""
    return "(" in head(term) and term.op == "apply" and (not term.args[-1].args or "," in head(term).partition("(")[2])


def used_as_numbers(term: Term) -> Iterator[str]:
    """The symbols that are added, multiplied or divided as they stand."""
    if term.op in BINDERS:
        body = term.args[-1]
        yield from [head(body)] if term.op in ("sum", "prod") and head(body).endswith("}") else used_as_numbers(body)
        yield from (head(end) for end in term.args[1].args if term.args[1].op == "range")
    elif kind(term) != NORM and kind(term) != INNER:
        is_index = term.op == "pow" and bool(term.args[1].free)
        for part in arguments(term) if term.op == "apply" else term.args:
            if term.op != "apply" and head(part) and "(" not in head(part) and not (is_index and part is term.args[0]):
                yield head(part)
            yield from used_as_numbers(part)


def never_arrays(parts: Sequence[Term]) -> set[str]:
    """The letters that end a sum, bound a norm, or divide as they stand. An I that is always called is no identity."""
    counted = {kind(x) for t in parts if t.op == "range" for x in subterms(t) if x.op == "var" and x.sort == NUMBER}
    below = {x.name for t in parts if t.op == "div" for x in factors((t.denominator,)) if x.op == "var"}
    below = {name for name in below if not name.startswith("bf")}
    is_called = all("(" in head(t) for t in parts if kind(t) == "I" and t.sort == NUMBER)
    radii = {t.right.name for t in parts if t.op in ("le", "lt") and kind(t.left) == NORM and t.right.op == "var"}
    return counted | below | radii | ({"I"} if is_called else set())
