"""Rewritings of a step as it was read: definitions put in, and products that need not commute kept in order."""

from collections.abc import Iterator, Sequence

from ltsym.documents.prose.said import Definition
from ltsym.elaborate.conventions import rebuilt
from ltsym.syntax.latex_in.atoms import (
    AVERAGES,
    INNER,
    NORM,
    PRODUCT,
    TRANSPOSE,
    arguments,
    atom,
    head,
    is_member,
    kind,
    stems,
)
from ltsym.syntax.layout import factors
from ltsym.terms.build import ONE, mul
from ltsym.terms.clock import tick
from ltsym.terms.definedness import literal
from ltsym.terms.sorts import BINDERS, NUMBER
from ltsym.terms.substitution import alike, substitute
from ltsym.terms.tree import Term, node, subterms, var

MAX_SIZE = 2_000  # of a term once definitions are put in
_KEEP_KIND = ("add", "neg", "mul", "div", "pow", "sqrt", "exp", "log", "sum")


def expanded(term: Term, definitions: Sequence[Definition], used: dict[Definition, None]) -> Term:
    """The term with each defined symbol replaced by its value. Those replaced are added to `used`."""

    def walk(t: Term, active: Sequence[Definition]) -> Term:
        tick()
        for definition in reversed(active) if t.free and t.sort == NUMBER else ():
            if (value := _instance(definition, t)) is not None and value.size < MAX_SIZE:
                used[definition] = None
                result = walk(value, [d for d in active if d is not definition])
                return result if result.size < MAX_SIZE else t
        if t.op in BINDERS:  # under it, the bound letter is not the one that was defined or used in a definition
            inside = [
                d for d in active if t.args[0].name not in stems(d.pattern, d.value) - {x.name for x in d.parameters}
            ]
            return Term(t.op, (t.args[0], *[walk(a, active) for a in t.args[1:-1]], walk(t.args[-1], inside)))
        if kind(t) in AVERAGES:  # its subscript names what is drawn, and is no formula
            return Term(t.op, (*t.args[:-1], walk(t.args[-1], active))) if t.args else t
        return rebuilt(t, lambda part: walk(part, active))

    return walk(term, definitions) if definitions else term


def _instance(definition: Definition, term: Term) -> Term | None:
    pattern = definition.pattern
    if pattern.op != term.op or head(pattern) != head(term) or len(pattern.args) != len(term.args):
        return None
    values = dict(_places(pattern, term, definition.parameters))
    if any(a.sort != x.sort for x, a in values.items()) or not alike(substitute(pattern, values), term):
        return None
    letters = {x.name: value for x, value in values.items() if x is not value}
    applied = [v for v in definition.value.free if v.name != kind(v) and kind(v) in letters]  # the h of h(x)
    applied = [v for v in applied if not _is_another_point(v, definition.value)]
    if any(letters[kind(v)].op != "var" for v in applied):
        return None
    renamed = {v: var(letters[kind(v)].name + v.name.removeprefix(kind(v)), v.sort) for v in applied}
    return substitute(definition.value, values | renamed)


def _is_another_point(symbol: Term, value: Term) -> bool:
    """The x_t of a formula in x is no entry of x, nor is the x₁ of x − x₁."""
    x, parts = var(kind(symbol)), list(subterms(value))
    uses = [t for t in parts if t.args[:1] == (symbol,)]
    sums = [{a.operand if a.op == "neg" else a for a in t.args} for t in parts if t.op == "add"]
    is_free = all(t.free <= value.free and (t.free != {symbol} or any({x, t} <= own for own in sums)) for t in uses)
    return symbol.name == f"{x.name}_{{#}}" and x in value.free and is_free


def _places(pattern: Term, term: Term, parameters: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """What stands where the pattern has each parameter."""
    if pattern in parameters:
        yield pattern, term
    elif pattern.op == term.op and len(pattern.args) == len(term.args):
        for own, other in zip(pattern.args, term.args, strict=True):
            yield from _places(own, other, parameters)


def by_its_index(term: Term) -> tuple[Term, Term] | None:
    """The form that ‖x_1 − u‖, ‖x_t − u‖ and ‖x_{t+1} − u‖ share, and its index, if it has just one."""
    members = list(filter(is_member, subterms(term)))
    if len({x.argument for x in members}) != 1 or any(t.op in BINDERS for t in subterms(term)):
        return None
    return substitute(term, {x: atom(head(x), [var("iota")], x.sort) for x in members}), members[0].argument


def unsigned(term: Term) -> Term:
    """With 1 for each norm, absolute value and square, inside which a symbol may well have either sign."""
    is_signed = kind(term) == NORM or term.op == "abs" or term.op == "pow" and literal(term.args[1]) == 2
    if is_signed and term.args:
        return ONE
    return term if head(term) and kind(term) not in AVERAGES else rebuilt(term, unsigned)


def in_order(term: Term, matrices: set[str], vectors: set[str]) -> Term:
    """The term with each product and function of matrices or vectors as an atom, free of the laws of numbers."""

    def is_array(t: Term, names: set[str]) -> bool:
        if head(t) == f"{PRODUCT}(abs)":  # a determinant, a norm or a size
            return False
        if head(t):
            inner = kind(t) in (*AVERAGES[:1], PRODUCT) and any(is_array(a, names) for a in arguments(t))
            return (
                inner or kind(t) == TRANSPOSE or kind(t) in names and "(" not in head(t) and not _is_entry(t, vectors)
            )
        return t.op in _KEEP_KIND and any(is_array(a, names) for a in (t.args[-1:] if t.op == "sum" else t.args))

    def is_vector(t: Term) -> bool:
        return kind(t).startswith("bf") and kind(t) in vectors

    def walk(t: Term) -> Term:
        if t.op == "mul":
            is_bracketed = sum(map(is_vector, factors(t.args))) > 2  # (x·y)z is not x(y·z)
            return product([walk(factor) for factor in (t.args if is_bracketed else factors(t.args))])
        t = rebuilt(t, walk)
        if t.op == "pow" and kind(t.args[0]) == NORM or t.op not in ("pow", "sqrt", "exp", "log", "abs", "prod", "div"):
            return t
        operands = t.args[1:] if t.op == "div" else t.args[-1:] if t.op == "prod" else t.args
        if not any(is_array(a, matrices | vectors) for a in operands):
            return t
        if t.op == "prod":
            return atom(f"{PRODUCT}(∏)", [node("sum", *t.args[:2], atom(f"{PRODUCT}(#,#)", [t.args[0], t.args[2]]))])
        return atom(f"{PRODUCT}({t.op})", t.args)

    def product(parts: list[Term]) -> Term:
        arrays = [p for p in parts if is_array(p, matrices | vectors)]
        first = next((k for k, p in enumerate(parts) if kind(p) == TRANSPOSE), None)
        if first is not None and first + 1 < len(parts):  # what follows a transpose is no number either
            after = next((k for k in range(first + 1, len(parts)) if not _is_a_coefficient(parts[k])), None)
            arrays = [p for k, p in enumerate(parts) if p in arrays or k == after or k == len(parts) - 1 and head(p)]
        if len(arrays) < 2:
            return mul(parts)
        numbers = [p for p in parts if p not in arrays]
        if len(arrays) == 2 and all(map(is_vector, arrays)):
            return mul([*numbers, atom(INNER, arrays)])
        if kind(arrays[0]) == TRANSPOSE and not any(is_array(a, matrices) for a in (arrays[0].args[1], arrays[-1])):
            return mul([*numbers, atom(INNER, [arrays[0].args[1], ordered(arrays[1:])])])
        return mul([*numbers, ordered(arrays)])

    def ordered(arrays: list[Term]) -> Term:
        return atom(f"{PRODUCT}({','.join('#' * len(arrays))})", arrays) if len(arrays) > 1 else arrays[0]

    return walk(term) if matrices or vectors or TRANSPOSE in stems(term) else term


def _is_entry(term: Term, vectors: set[str]) -> bool:
    """A_{ij} is a number."""
    return kind(term) not in vectors and len(arguments(term)) == 2


def _is_a_coefficient(term: Term) -> bool:
    return not (term.numerator if term.op == "div" else term).free
