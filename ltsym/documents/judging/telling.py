"""Which edits are evidence of a slip, and what would make one needless."""

from dataclasses import replace

from ltsym.documents.judging.edits import Edit, Slip, is_unknown_function
from ltsym.documents.judging.evidence import Evidence
from ltsym.documents.judging.excuses import (
    NOUGHT,
    all_doubts,
    degenerate,
    is_bare,
    is_letter,
    letters_of,
    quoted,
    unread,
    unread_words,
    why_not_real,
)
from ltsym.documents.judging.shapes import IDENTITIES
from ltsym.documents.judging.showing import shown
from ltsym.documents.prose.islands import is_symbol
from ltsym.documents.prose.said import Reach
from ltsym.documents.prose.wording import TWO_VALUED
from ltsym.elaborate.conventions import NORMS, is_capital, rebuilt
from ltsym.syntax.latex_in.atoms import (
    AVERAGES,
    DERIVATIVE,
    EXPECTATION,
    INNER,
    NORM,
    TRANSPOSE,
    arguments,
    head,
    is_integral,
    kind,
    stems,
)
from ltsym.syntax.layout import factors
from ltsym.terms.build import is_comparison
from ltsym.terms.definedness import literal
from ltsym.terms.sorts import BINDERS
from ltsym.terms.substitution import alike
from ltsym.terms.tree import Term, subterms, var

_TWO_VALUED = frozenset(["y", "sigma", "Pi", *"AHMPT"])  # letters that are often like 1 in a product
_LINEAR = ("add", "neg", "mul", "div", "sum")


def is_telling(evidence: Evidence, edit: Edit) -> bool:
    """Whether true steps seldom differ from identities in this way. Many put a value for a symbol, or use x² = x."""
    holders, changed = edit.holders, changed_by(edit)
    if any(kind(each.pattern) == TRANSPOSE for each in evidence.chain.said.definitions):
        return False  # its models know no law by which Aᵀ = −A bears on a product
    if _selects_by_an_equation(edit.step) or _may_be_the_identity(evidence, edit):
        return False
    if any(kind(t) == NORM and head(t)[len(NORM) + 2 : -1] not in NORMS for t in holders):
        return False  # it may count entries
    if edit.slip is not Slip.SIGN and _drops_a_cross_term(edit.step):
        return False
    is_inside = any(map(is_unknown_function, holders))
    if edit.slip is not Slip.LAW and alike(*edit.result.args) and (is_inside or not is_bare(evidence)):
        return False  # no one writes a = a, so the change is what the step is for
    if _may_use_a_known_law(evidence, edit) or _is_a_law_of_its_function(edit.step) and not is_inside:
        return False
    is_averaged = any(kind(t) in AVERAGES for t in holders)
    if is_averaged and _swaps_copies(edit):
        return False
    if edit.slip is Slip.SIGN:  # a law, a class or a function may be symmetric
        outer = next(
            (k for k, t in enumerate(holders) if _may_be_symmetric(t)),
            len(holders),
        )
        is_linear = all(t.op in _LINEAR or kind(t) in (EXPECTATION, INNER, TRANSPOSE) for t in holders[outer:])
        is_whole = not holders[outer:] or not any(t.op == "add" for t in holders[outer:])
        return (is_linear or not is_whole) and not (holders and is_unknown_function(holders[-1]))
    if edit.slip is Slip.CONSTANT:
        return not any(map(is_unknown_function, [t for t in holders if t.op != "mul" and kind(t) != TRANSPOSE][-1:]))
    if edit.slip is Slip.INDEX:  # a process may be stationary
        return edit.old.op == "add" or edit.new.op == "add" if not is_averaged else False
    if edit.slip is Slip.SYMBOL:
        return _is_stray(evidence, edit)
    if edit.slip is Slip.LAW:
        may_be_orthogonal = edit.old.op == "add" and any(t.op == "sum" for t in holders)  # its cross terms may cancel
        return not is_averaged and not may_be_orthogonal and edit.old.op not in ("abs", "sup", "inf", "max", "min")
    if _may_be_two_valued(evidence, edit):
        return False
    if edit.slip is Slip.FACTOR:  # many a sum, integral or probability is 1
        is_kept = all(changed in subterms(side) for side in edit.step.args)
        is_varied = any(evidence.origins[x] is changed and evidence.is_ranged(x) for x in evidence.symbols)
        return is_letter(changed) and (is_kept or is_varied and not evidence.strays)
    return not is_averaged and kind(changed) not in AVERAGES or _is_plain(evidence, changed)


def _may_use_a_known_law(evidence: Evidence, edit: Edit) -> bool:
    """One of those whose use looks like a slip."""
    return (
        _shows_a_symmetry(evidence, edit)
        or _splits_a_variance(edit)
        or _may_be_a_fixed_point(evidence, edit)
        or _scales_a_determinant(edit)
    )


def _may_be_the_identity(evidence: Evidence, edit: Edit) -> bool:
    """Its models do not know that I is its own inverse and square."""
    values = [each.value for each in evidence.claim.definitions if each.pattern in subterms(changed_by(edit))]
    is_it = any(kind(x) in IDENTITIES and "(" not in head(x) for x in (changed_by(edit), *values))
    return is_it and edit.slip in (Slip.EXPONENT, Slip.FACTOR)


def _is_a_law_of_its_function(step: Term) -> bool:
    """As f(0 + 0) = f(0) + f(0) is."""
    calls = [t for t in subterms(step.right) if head(t) == head(step.left)]
    return is_unknown_function(step.left) and "(" in head(step.left) and bool(calls) and step.left not in calls


def _shows_a_symmetry(evidence: Evidence, edit: Edit) -> bool:
    """Whether the step changes only signs: under a mean, a supremum or an integral, or in a length for some reason."""

    def signless(term: Term) -> Term:
        return signless(term.operand) if term.op == "neg" else rebuilt(term, signless)

    left, right = edit.step.args
    if edit.slip is not Slip.SIGN or not alike(signless(left), signless(right)):
        return False
    if all(_may_be_symmetric(side) and side.args for side in (left, right)):
        return True
    is_in_a_length = any(kind(t) == NORM or t.op == "sum" for t in edit.holders[:2])
    return is_in_a_length and bool(unread_words(evidence) or unread(evidence, letters_of(edit.step), Reach.PINS))


def _splits_a_variance(edit: Edit) -> bool:
    """The mean of (x − m)(x − m) is that of (x + m)(x − m), if m is the mean of x."""
    sums = [t for t in edit.holders if t.op == "sum" or kind(t) in AVERAGES]
    if edit.slip is not Slip.SIGN or not sums or edit.holders[-1].op != "add":
        return False
    return _occurrences(edit.holders[-1], sums[-1]) > 1


def _may_be_a_fixed_point(evidence: Evidence, edit: Edit) -> bool:
    """As in πP = π, and TV* = V*. Elsewhere T is a horizon."""
    if edit.slip not in (Slip.FACTOR, Slip.EXPONENT, Slip.SYMBOL):
        return False
    changed, near = changed_by(edit), stems(edit.old, edit.new, *edit.holders[-1:])
    name = kind(changed.base if changed.op == "pow" else changed)
    is_applied = name == "T" and any(x[0] in "VQv" and x.endswith("_star") for x in near)
    return (name in ("P", "bfP") or is_applied) and name not in evidence.chain.scalars


def _scales_a_determinant(edit: Edit) -> bool:
    """|cA| is cⁿ|A|."""
    barred = [t.operand for t in subterms(edit.step) if t.op == "abs" and t.operand.op == "mul"]
    has_a_matrix = any(is_capital(kind(part)) for product in barred for part in product.args)
    return has_a_matrix and any(t.op == "pow" and t.exponent.free for t in subterms(edit.step))


def _occurrences(part: Term, term: Term) -> int:
    return 1 if term is part else sum(_occurrences(part, arg) for arg in term.args)


def _swaps_copies(edit: Edit) -> bool:
    """f(Z) − f(Z′) has the law of its negative."""
    names = stems(edit.old)
    return edit.slip is Slip.SIGN and any(name + "'" in names for name in names)


def _selects_by_an_equation(step: Term) -> bool:
    """As a sum over the i with h(x_i) = y_i does, on one side only. Models drawn at random have no such i."""
    left, right = ({t for t in subterms(side) if t.op == "filter"} for side in step.args)
    return bool(left) != bool(right) and any(part.op in ("eq", "ne") for t in left | right for part in subterms(t.body))


def _drops_a_cross_term(step: Term) -> bool:
    """An inequality that leaves out an inner product knows its sign, for a reason that may not have been read."""
    products = [{t for t in subterms(side) if kind(t) == INNER} for side in step.args]
    is_shorter = step.left.op == step.right.op == "add" and len(step.left.args) > len(step.right.args)
    return step.op != "eq" and is_shorter and bool(products[0]) and not products[1]


def is_unlikely(evidence: Evidence, edit: Edit) -> bool:
    """Of an edit that is not telling. A step that uses a symmetry, or that x² is x, seldom does any other algebra."""
    if edit.slip is Slip.INDEX:
        is_next = edit.old.op == "add" and edit.new in edit.old.args
        if alike(*edit.result.args) and (any(kind(t) in AVERAGES for t in edit.holders) or unread_words(evidence, 1)):
            return False  # it may be stationary, or cyclic
        if any(word.startswith(("stationar", "exchangeab", "identical")) for word in unread_words(evidence, 1)):
            return False
        return is_next and not any(edit.old in subterms(side) for side in edit.result.args)
    is_a_point = edit.slip is Slip.CONSTANT and edit.new.op == "num" and "(" in head((edit.holders or [edit.old])[-1])
    if edit.slip not in (Slip.CONSTANT, Slip.SIGN, Slip.EXPONENT):
        return False
    if any(map(is_unknown_function, edit.holders[:-1] if is_a_point else edit.holders)):
        return False
    if stems(edit.step) & evidence.chain.said.special or why_not_real(evidence) or _selects_by_an_equation(edit.step):
        return False
    if _may_use_a_known_law(evidence, edit) or _is_a_law_of_its_function(edit.step):
        return False
    drawn = stems(*[x for t in edit.holders if kind(t) in AVERAGES for x in arguments(t)[:-1]])
    if edit.slip is Slip.SIGN and drawn & stems(edit.old) or _swaps_copies(edit):  # it may be symmetric
        return False
    is_compared = is_symbol(edit.old) and any(map(is_comparison, edit.holders[-1:])) and kind(edit.old)[0].isupper()
    if edit.slip is Slip.SIGN and is_compared:
        return False
    if edit.slip is Slip.EXPONENT and _may_be_two_valued(evidence, edit) and not _is_plain(evidence, changed_by(edit)):
        return False
    return not alike(*edit.result.args)


def _may_be_two_valued(evidence: Evidence, edit: Edit) -> bool:
    """No one brings in a cube for that reason, nor is a distance 0 or 1, nor what is differentiated."""
    changed = changed_by(edit)
    is_a_distance = head(changed) in (NORM, NORM + "_{2}") and changed.args[-1].op == "add"
    if edit.slip is Slip.EXPONENT and (edit.side and literal(edit.old) == 3 or is_a_distance):
        return False
    if DERIVATIVE in stems(edit.step):
        return False
    return any(TWO_VALUED.search(doubt.text) and doubt.touches(letters_of(changed)) for doubt in all_doubts(evidence))


def _may_be_symmetric(term: Term) -> bool:
    return kind(term) in AVERAGES or term.op in ("sup", "inf") or is_integral(term)


def changed_by(edit: Edit) -> Term:
    """The factor that comes or goes, or the base whose exponent changes."""
    old, new = edit.old, edit.new
    if edit.slip is Slip.EXPONENT:
        is_exponent = bool(edit.holders) and edit.holders[-1].op == "pow" and edit.holders[-1].exponent is old
        return edit.holders[-1].base if is_exponent else min(old, new, key=lambda t: t.size)
    if edit.slip is not Slip.FACTOR:
        return old
    small, large = sorted((old, new), key=lambda t: t.size)
    if large.op == "div":
        return large.denominator
    kept = factors((small,))
    return next((part for part in factors(large.args) if part not in kept), small)


def cancels(edit: Edit) -> bool:
    """Whether the step, as it stands, takes a term from itself or divides it by itself."""
    pairs = [(t.args, t.op) for t in edit.holders if t.op in ("add", "div")]
    return any(args[0] is args[1] if op == "div" else any(-a in args for a in args) for args, op in pairs)


def _is_plain(evidence: Evidence, term: Term) -> bool:
    """Whether all that it is written with are single numbers."""
    own = [x for x in evidence.origins if evidence.letters(x) & letters_of(term)]
    return all(map(evidence.is_plain, own)) and not any(kind(t) in (NORM, INNER) for t in subterms(term))


def _is_stray(evidence: Evidence, edit: Edit) -> bool:
    """A number has become a symbol that is said to vary, or a symbol is replaced in one place and not in another."""
    old, new, (left, right) = edit.old, edit.new, (set(subterms(side)) for side in edit.step.args)
    if old.free and new.free:
        bound = {t.variable for t in edit.holders if t.op in BINDERS}
        is_alike = old.free & bound == new.free & bound  # a mean may stand for each of its terms
        if (bound or "sum" in [t.op for t in subterms(old)]) and cancels(replace(edit, step=edit.result)):
            return False  # two totals may be equal
        if all(t.op != "add" for t in edit.holders) and not stems(edit.step).isdisjoint([TRANSPOSE, INNER]):
            return False  # their difference may be orthogonal to the other factor
        is_averaged = any(kind(t) in AVERAGES for t in edit.holders)
        return is_alike and not is_averaged and all(x in left and x in right for x in (old, new))
    symbol = old if old.free else new
    if any(kind(t) in AVERAGES or is_unknown_function(t) for t in edit.holders):
        return False  # a mean may be 0 or 1, and a function flat
    if symbol in left and symbol in right:
        return True
    is_ranged = any(origin is symbol and evidence.is_ranged(x) for x, origin in evidence.origins.items())
    return symbol in right and is_ranged and is_letter(symbol) and not evidence.is_alone


def for_an_edit(evidence: Evidence, edit: Edit) -> str:
    """The step would be true as it stands if a term were 0, or if the changed part were 1."""
    if edit.slip is Slip.INDEX or any(map(is_unknown_function, edit.holders)):
        return "the two values may be equal"
    if evidence.is_impossible:
        return ""
    if edit.slip is Slip.LAW and "sum" in (edit.old.op, edit.new.op):
        if "prod" in (edit.old.op, edit.new.op):
            return ""
        may_be_sparse = "pow" in (edit.old.op, edit.new.op) and unread_words(evidence, 1) and not is_bare(evidence)
        return "all of its terms but one may be 0" if may_be_sparse else degenerate(evidence, letters_of(edit.old))
    if edit.slip not in (Slip.CONSTANT, Slip.SIGN) and not edit.is_a_copy:
        changed = [edit.old, edit.new] if edit.slip in (Slip.SYMBOL, Slip.LAW) else [changed_by(edit)]
        if excuse := _special_value(evidence, changed, is_split=edit.slip is Slip.LAW and edit.old.op == "add"):
            return excuse
    summands = [part for t, part in zip(edit.holders, [*edit.holders[1:], edit.old], strict=False) if t.op == "add"]
    is_in_a_length = any(kind(t) == NORM for t in edit.holders) and INNER not in stems(edit.step)
    if edit.slip is Slip.SIGN and summands and is_in_a_length and TRANSPOSE not in stems(edit.step):
        return "the two parts may be orthogonal"
    if edit.slip is Slip.SIGN and not summands:  # the sides may be equal in law
        return unread(
            evidence, evidence.letters(*[x for x in evidence.symbols if not evidence.is_plain(x)]), Reach.UNKNOWN
        )
    return next(filter(None, (_vanishing(evidence, part) for part in summands)), "")


def _special_value(evidence: Evidence, parts: list[Term], is_split: bool) -> str:
    """Many words can make a number a sign, or a vector a unit one. Few can make a stated parameter exactly 1."""
    letters = letters_of(*parts)
    symbols = [x for x in evidence.symbols if evidence.letters(x) & letters]
    if vague := [x for x in symbols if not evidence.is_ranged(x) and (is_split or not evidence.is_plain(x))]:
        return f"it holds for special values of {shown(evidence.origins[vague[0]])}, whose range is not stated"
    unranged = evidence.letters(*[x for x in symbols if not evidence.is_ranged(x)])
    if not is_split and (special := sorted(name for name in unranged if name.partition("_")[0] in _TWO_VALUED)):
        return f"{shown(var(special[0]))} may be a sign, a label or an operator, as its range is not stated"
    is_parameter = all(map(evidence.is_plain, symbols)) and (len(symbols) == 1 or is_split)
    is_parameter = is_parameter and all(evidence.is_ranged(x) and not evidence.may_be_zero(x) for x in symbols)
    return unread(evidence, letters, Reach.PINS if is_parameter else Reach.UNKNOWN)


def _vanishing(evidence: Evidence, summand: Term) -> str:
    """Any description may make a mean, an inner product or a sum 0. For anything else it takes words that say so."""
    compound = [t for t in subterms(summand) if t.op in BINDERS or kind(t) in (*AVERAGES, INNER)]
    letters = letters_of(*compound) - set(AVERAGES) - {INNER}
    vague = [x for x in evidence.symbols if evidence.letters(x) & letters and not evidence.is_plain(x)]
    if vague := [x for x in vague if not evidence.is_ranged(x)]:
        return f"it holds for special values of {shown(evidence.origins[vague[0]])}, whose range is not stated"
    may_vanish = [x for x in evidence.symbols if evidence.letters(x) & letters_of(summand) and evidence.may_be_zero(x)]
    pinning = [doubt for doubt in all_doubts(evidence) if doubt.reach is Reach.PINS or NOUGHT.search(doubt.text)]
    described = evidence.letters(*[x for x in may_vanish if not evidence.is_plain(x)]) & letters
    return unread(evidence, described, Reach.CENTRES) or quoted(pinning, evidence.letters(*may_vanish))
