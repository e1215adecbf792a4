"""The terms that dots stand for: a_1 + a_2 + ... + a_n, 1 + q + q^2 + ... + q^n, a_1 a_2 ... a_n."""

from itertools import product

from ltsym.syntax.latex_in.atoms import head, kind
from ltsym.syntax.latex_in.tokens import Unreadable
from ltsym.terms.build import ONE
from ltsym.terms.definedness import literal
from ltsym.terms.substitution import fresh, substitute
from ltsym.terms.tree import Term, lift, node, subterms, var

SHIFTS = (0, 1, -1)  # of one index against another: f_1(w_2) + ... + f_T(w_{T+1})
MAX_SHOWN = 3  # terms before the dots that are searched for the first


def with_ellipsis(op: str, terms: list[Term], last: Term) -> list[Term]:
    """As a sum or a product. The terms before the dots must be those for consecutive indices."""
    k = fresh(var("k"), [*terms, last])
    for start in reversed(range(len(terms))[-MAX_SHOWN:]):
        ends: set[tuple[Term, Term]] = set()
        is_first_power = last.op == "pow" and last.base is terms[start] and terms[start - 1 : start] == [ONE]
        shown = [terms[start] ** ONE if is_first_power else terms[start], *terms[start + 1 :]]
        body = _general_term(shown[0], last, k, ends, is_first_power)
        if body is None or len(ends) != 1 or body is k and start == len(terms) - 1:
            continue
        ((low, high),) = ends
        if not _is_linear(high) or _has_gaps(terms[:start], body, k, low):
            continue
        if all(_at(body, k, low, count) is term for count, term in enumerate(shown)):
            while start and body is not k and _at(body, k, low, -1) is terms[start - 1]:
                start, low = start - 1, _shifted(low, -1)
            return [*terms[:start], node(op, k, node("range", low, high), body)]
    raise Unreadable("the terms that its dots stand for are not clear")


def _at(body: Term, k: Term, low: Term, count: int) -> Term:
    """With its indices worked out, as they are written."""
    return substitute(body, {_shifted(k, shift): _shifted(low, count + shift) for shift in SHIFTS})


def _is_linear(index: Term) -> bool:
    """1 + 2 + ... + 2^n may go in powers."""
    return not any(t.op in ("pow", "factorial", "exp") for t in subterms(index))


def _has_gaps(before: list[Term], body: Term, k: Term, low: Term) -> bool:
    """Whether the term before is of the same form, and not the one before: x + x³ + ..."""
    ends: set[tuple[Term, Term]] = set()
    if not before or body is k:
        return False
    if body.op == "pow" and body.exponent is k and before[-1] in (body.base, -body.base):
        return low is not lift(2) or before[-1] is not body.base
    is_alike = _general_term(before[-1], body, k, ends) is body
    return is_alike and any(end is not _shifted(low, -1) for end, _ in ends)


def _shifted(index: Term, count: int) -> Term:
    if index.op == "num":
        return lift(index.value + count)
    if index.op == "add" and len(index.args) == 2 and (shift := literal(index.args[1])) is not None and count:
        return _shifted(index.args[0], int(shift) + count) if shift % 1 == 0 else index + count
    return index if not count else index + count if count > 0 else index - -count


def _general_term(
    first: Term, last: Term, k: Term, ends: set[tuple[Term, Term]], is_counted: bool = False
) -> Term | None:
    """The term that is `first` and `last` at the two values of k that are added to `ends`.

    Only a subscript, or a letter's exponent, is counted from anywhere but 1: 2 + ... + 2n goes in twos.
    """
    if first is last:
        return first
    if last.free and (first is ONE or is_counted and first.op in ("num", "var") and last.op not in ("mul", "pow")):
        for (low, high), shift in product(ends, SHIFTS):
            if (first, last) == (_shifted(low, shift), _shifted(high, shift)):
                return _shifted(k, shift)
        ends.add((first, last))
        return k
    if first.op != last.op or len(first.args) != len(last.args) or not first.args:
        return None
    counts = first.op == "index" or head(first).removesuffix("(#)") == kind(first) + "_{#}"
    counts = counts or first.op == "pow" and (is_counted or first.base.op == "var")
    pairs = enumerate(zip(first.args, last.args, strict=True))
    parts = [_general_term(a, b, k, ends, counts and place == 1) for place, (a, b) in pairs]
    return None if None in parts else Term(first.op, tuple(filter(None, parts)))
