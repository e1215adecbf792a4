"""Optima over the vectors whose norm meets a condition."""

from ltsym.elaborate.conventions import rebuilt
from ltsym.elaborate.vectors import DIMENSION
from ltsym.syntax.latex_in.atoms import AVERAGES, INNER, NORM, PRODUCT, TRANSPOSE, arguments, atom, head, kind, stems
from ltsym.terms.build import REALS
from ltsym.terms.sorts import NUMBER, VECTOR
from ltsym.terms.tree import Term, node, var

_IN_COORDINATES = (NORM, f"{NORM}_{{2}}", f"{NORM}_{{1}}", f"{NORM}_{{\\infty}}", INNER)


def with_named_balls(term: Term, found: dict[Term, Term]) -> Term:
    """With a name for each set of vectors that a condition gives. What it says of their members is added to `found`."""

    def walk(t: Term) -> Term:
        t = rebuilt(t, walk)
        if t.op != "filter" or t.variable.sort != NUMBER or NORM not in stems(t.body):
            return t
        letters = [var(name) for name in sorted(stems(t) - {*AVERAGES}) if name[:1].isalpha()]
        return found.setdefault(t, atom(f"(ball {len(found) + 1})", letters, t.sort))

    return walk(term) if NORM in stems(term) else term


def with_whole_balls(term: Term) -> Term:
    """Over a ball of ℝ^d, where the variable stands only in norms and inner products. A named ball may lack members."""
    term = rebuilt(term, with_whole_balls)
    if term.op not in ("sup", "inf") or (ball := term.domain).op != "filter" or ball.domain is not REALS:
        return term
    w = var(term.variable.name, VECTOR)
    test, body = _as_a_tuple(ball.body, ball.variable, w), _as_a_tuple(term.body, term.variable, w)
    if test.op != "le" or arguments(test.left) != (w,) or term.variable in test.free | body.free:
        return term
    return node(term.op, w, node("filter", w, node("tuples", REALS, DIMENSION), test), body)


def _as_a_tuple(term: Term, x: Term, w: Term) -> Term:
    name, args = head(term), arguments(term)
    if kind(term) == PRODUCT and len(args) == 2 and head(args[0]) == TRANSPOSE:
        name, args = INNER, (args[0].argument, args[1])
    if name in _IN_COORDINATES and x in args:
        return atom(name, [w if arg is x else arg for arg in args])
    return rebuilt(term, lambda part: _as_a_tuple(part, x, w))
