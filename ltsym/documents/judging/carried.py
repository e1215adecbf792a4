"""The parts that a step only carries from one side to the other, and that arrive changed by one character."""

from collections.abc import Iterator
from itertools import product

from ltsym.documents.judging.claims import OPERATORS
from ltsym.documents.judging.edits import Edit, Slip, edits, is_unknown_function
from ltsym.letters import INDEX_LETTERS
from ltsym.syntax.latex_in.atoms import stems
from ltsym.syntax.layout import factors
from ltsym.terms.build import E, eq
from ltsym.terms.tree import Term

SIZEABLE = 5  # parts. A smaller term, or one's own coefficient, is often changed on purpose in an inequality


def miscarried(left: Term, right: Term, is_exact: bool) -> Iterator[tuple[Term, Term]]:
    """The step's work is done in other terms or factors, which lack a letter of these and cannot make up for them."""
    is_sum = "add" in (left.op, right.op)
    before, after = (_summands(side) if is_sum else _factors(side) for side in (left, right))
    gone, come = [t for t in before if t not in after], [t for t in after if t not in before]
    if len(gone) == len(come) == 1:
        (old,), (new,) = gone, come
        if old is not left or new is not right:
            yield from miscarried(old, new, is_exact)
        elif old.op == new.op and old.args and old.args[:-1] == new.args[:-1] and not is_unknown_function(old):
            yield from miscarried(old.args[-1], new.args[-1], is_exact)
        return
    for old, new in product(gone, come) if len(gone) > 1 < len(come) else ():
        if gone.count(old) > 1 or come.count(new) > 1:  # like terms are collected, or split
            continue
        others = stems(*[t for t in (*gone, *come) if t is not old and t is not new])
        letters = stems(old) - OPERATORS - INDEX_LETTERS
        is_akin = stems(old) == stems(new) and abs(old.size - new.size) <= 3
        if not is_sum and old.op == new.op == "pow" and old.base is new.base and old.base is not E:
            continue  # another factor may take one from the exponent, as a derivative does
        if is_akin and letters - others and (others - OPERATORS - INDEX_LETTERS - letters):
            retyped = (edit for edit in edits(eq(old, new)) if edit.side and edit.result.right is old)
            if any(_is_a_miscopy(edit, is_exact and is_sum and letters.isdisjoint(others)) for edit in retyped):
                yield old, new


def _is_a_miscopy(edit: Edit, is_apart: bool) -> bool:
    """No index: a potential is compared with its next value."""
    if edit.slip not in (Slip.CONSTANT, Slip.SIGN, Slip.EXPONENT) or any(map(is_unknown_function, edit.holders)):
        return False
    if edit.new.op == "abs":
        return False
    is_inside = any(t.op not in ("mul", "div", "neg", "sum") for t in edit.holders)
    return is_apart and edit.slip is not Slip.EXPONENT or is_inside and edit.step.left.size >= SIZEABLE


def _summands(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _summands(arg)] if term.op == "add" else [term]


def _factors(term: Term) -> list[Term]:
    return factors(term.args) if term.op == "mul" else [term]
