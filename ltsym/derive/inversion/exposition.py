"""An inversion as a lecturer would tell it: hypotheses, one chain, and the numbers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ltsym.derive import numbers
from ltsym.derive.bounds import Values, is_count, stated
from ltsym.derive.inversion.forms import Form
from ltsym.derive.inversion.least import Least
from ltsym.derive.inversion.solutions import Solutions
from ltsym.kernel.context import Context
from ltsym.kernel.replay import with_conditions
from ltsym.render.exposition import Block, Chain, Items, Nested, Paragraph, Words, listing
from ltsym.terms.build import MIRRORED, all_of, eq, ge, is_comparison, negation
from ltsym.terms.errors import InputError
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, lift, node

_LONG = 10**15  # from here on an integer is displayed, and also given roughly
_DIGITS = 6


def told(goal: Term, x: Term, at: Values, found: Solutions, first: Least | None, counted: bool) -> list[Block]:
    blocks = list(_derivation(goal, found))
    forms = list({id(form): form for form in (found.exact, found.sufficient) if form}.values())
    if side := list(dict.fromkeys(claim for form in forms for claim in form.side_conditions)):
        blocks.append(Nested("Side conditions, each proved:", [Items(side)], folded=True))
    if counted:
        blocks += _least(x, at, found, first)
    elif at and forms:
        blocks.append(
            Paragraph(("At ", stated(at), " ", listing(_threshold(x, at, f, f is found.exact) for f in forms), "."))
        )
    return blocks


def _derivation(goal: Term, found: Solutions) -> Iterator[Block]:
    exact, simple = found.exact, None if found.sufficient is found.exact else found.sufficient
    main = exact or simple
    late = " in the time allowed" * found.out_of_time
    if not main:
        yield Paragraph((f"No closed form was found{late} for",))
        yield Chain(goal, end=".")
        return
    if not (exact and simple):
        yield Paragraph(_supposing(main.given))
        yield Chain(goal, main.lines)
        if not exact or not found.sufficient:
            yield Paragraph(f"No {'elementary' if exact else 'exact'} form was found{late}.")
        return
    shared = next((i for i, (a, b) in enumerate(zip(exact.lines, simple.lines, strict=False)) if a != b), 0)
    if shared == len(exact.lines) - 1:
        yield Paragraph(_supposing([*exact.given, *simple.given]))
        yield Chain(goal, [*exact.lines, *simple.lines[shared:]])
        if spared := [h for h in exact.given if h not in simple.given]:
            yield Paragraph(("The last line suffices without ", listing(spared), "."))
        return
    yield Paragraph(_supposing(exact.given))
    yield Chain(goal, exact.lines)
    same = set(simple.given) == set(exact.given)
    yield Paragraph("More simply:" if same else _supposing(simple.given, "More simply, for "))
    yield Chain(exact.lines[shared - 1].term if shared else goal, simple.lines[shared:])


def _supposing(given: Sequence[Term], opening: str = "For ") -> Words:
    return opening, listing(in_short(given)), ":"


def in_short(given: Sequence[Term]) -> list[Term]:
    """Without what one other hypothesis implies, and with a variable's two bounds as a chain."""
    kept = list(dict.fromkeys(given))
    for h in list(kept):
        if any(other is not h and Context().assume(other).evident(h) for other in kept):
            kept.remove(h)

    def bound_on(h: Term, x: Term, ops: tuple[str, str]) -> Term | None:
        """As `x op c`."""
        turned = [h, node(MIRRORED[h.op], *h.args[::-1])] if is_comparison(h) else []
        return next((t for t in turned if t.op in ops and t.args[0] is x), None)

    for h in list(kept):
        for x in [side for side in h.args if side.op == "var"] if h in kept else []:
            low = bound_on(h, x, ("gt", "ge"))
            partner = next(
                (other for other in kept if other is not h and other.args[:1] == (x,) and other.op in ("lt", "le")),
                None,
            )
            if low and partner and not low.args[1].free:
                kept[kept.index(h)] = all_of([node(MIRRORED[low.op], *low.args[::-1]), partner])
                kept.remove(partner)
    return kept


def _broken(form: Form, x: Term, at: Values) -> Term | None:
    """A hypothesis of the form that fails at the values, with the form's own value for x."""
    free_of_x = [h for h in with_conditions(form.given) if x not in h.free]
    value = substitute(form.value, at)
    if is_count(x, form.given):
        value = node("max", node("ceiling", value), 1) if form.solution.op == "ge" else node("floor", value)
    point = {**at, x: value}
    for claim in [*free_of_x, *with_conditions((ge(form.value, 0),))[:-1], *with_conditions(form.given)]:
        numeric = substitute(claim, point)
        if claim.op != "in" and not numeric.free and not numbers.decide(numeric):
            return claim
    return None


def _grouped(k: int) -> Words:
    return f"{k:,}" if k < _LONG else ("about ", numbers.as_term(numbers.figures(lift(k), 4, "up")))


def _least(x: Term, at: Values, found: Solutions, first: Least | None) -> Iterator[Block]:
    opening: Words = ("At ", stated(at), " the least ", x) if at else ("The least ", x)
    if first is None:
        yield Paragraph((opening, " could not be certified."))
        return
    yield Paragraph((opening, " is ", _grouped(first.value), _comparison(x, at, found, first.value), "."))
    if first.value >= _LONG:
        yield Paragraph(("In full, the least ", x, " is ", f"{first.value:,}", "."))
    holds = ("Interval arithmetic shows that the bound meets the target for every integer ", ge(x, first.value), ".")
    fails = [Paragraph(("At ", eq(x, first.value - 1), ", ", negation(first.failing), "."))] if first.failing else []
    yield Nested("Why it is the least:", [Paragraph(holds), *fails], folded=True)


def _comparison(x: Term, at: Values, found: Solutions, least: int) -> Words:
    form = found.sufficient
    if form is None or form is found.exact or form.solution.op != "ge":
        return ""
    with suppress(InputError):
        if broken := _broken(form, x, at):
            return "; the elementary form does not apply, as it needs ", broken
        if (size := numbers.ceiling(substitute(form.value, at))) is not None:
            permille = -(-1_000 * (max(size, 1) - least) // least)
            excess = f"{permille / 10:+.1f}" if permille < 95 else f"{(permille + 5) // 10:+,}"
            return "; the elementary form gives ", _grouped(max(size, 1)), f" ({excess}%)" * (permille > 0)
    return ""


def _threshold(x: Term, at: Values, form: Form, exact: bool) -> Words:
    """Rounded to the safe side."""
    name, op = "the exact form" if exact else "the elementary form", form.solution.op
    if broken := _broken(form, x, at):
        return name, " does not apply, as it needs ", broken
    value = substitute(form.value, at)
    if (
        is_count(x, form.given)
        and (whole := numbers.floor(value) if op == "le" else numbers.ceiling(value)) is not None
    ):
        return name, " gives ", node(op, x, whole)
    return (
        name,
        " gives ",
        node(op, x, numbers.as_term(numbers.figures(value, _DIGITS, "up" if op == "ge" else "down"))),
    )
