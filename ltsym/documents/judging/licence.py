"""The liberties that authors take with notation. A step that fails as read may be meant under one of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise

from ltsym.documents.judging.echoes import line_of
from ltsym.documents.judging.edits import Slip
from ltsym.documents.judging.evidence import Evidence
from ltsym.documents.judging.excuses import operands_of
from ltsym.documents.judging.fixes import likeliest
from ltsym.documents.prose.passages import Task
from ltsym.elaborate.conventions import rebuilt
from ltsym.syntax.latex_in.atoms import EXPECTATION, kind
from ltsym.terms.build import PI, ZERO, E, add
from ltsym.terms.operators import FUNCTIONS
from ltsym.terms.sorts import NUMBER
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, node, subterms, variables

NO_ROUNDING = "rounding is ignored"
ROUNDED_NUMBERS = "its numbers are rounded"
_CONVENTIONS: dict[str, Callable[[Term], Term]] = {
    "its logarithms are to base 2": lambda t: node("logb", t.operand, 2) if t.op == "log" else t,
    "its logarithms are to base 10": lambda t: node("logb", t.operand, 10) if t.op == "log" else t,
    NO_ROUNDING: lambda t: t.operand if t.op in ("floor", "ceiling") else t,
    "its angles are in degrees": lambda t: node(t.op, t.operand * PI / 180) if _is_of_an_angle(t) else t,
}
_SPELLINGS = {
    "1e-3 is 0.001": re.compile(r"(?<![\w.])(?:1|\d\.\d+) ?e[-+]?\d"),
    "its numbers in brackets are labels": re.compile(r"^\((?:\d+|I+)\)(?:[+-]\((?:\d+|I+)\))*$"),
    "its brackets take the whole or the fractional part": re.compile(r"(?:\[|\\\{)-?\d*\.\d+(?:\]|\\\})"),
}
_UP_TO_A_FACTOR = frozenset(["\\propto", "\\lesssim", "\\gtrsim", "\\asymp", "\\sim"])
_INCREMENTS = {"\\Delta": "Δ", "\\delta": "δ", "d": "d", "D": "D"}
_SCALING = ("mul", "div", "neg", "pow")
_BRACKETED = re.compile(r"\\sum(?:[_^]\{[^{}]*\})* ?[(\[]")
_VAGUE = re.compile(r"(?i)const(?:ant)?s?|cste?|cte|noise|remainder|small|negligible|junk|stuff")


def liberty(evidence: Evidence) -> str:
    """The one under which the step seems to hold, if any."""
    task, step = evidence.chain.task, evidence.step
    for convention, change in _CONVENTIONS.items():
        changed = _everywhere(evidence.statement, change)
        if changed is not evidence.statement and evidence.trial.is_plausible(changed, positive=True):
            return convention
    for convention, spelling in _SPELLINGS.items():
        if any(map(spelling.search, task.sides[step : step + 2])):
            return convention
    if any(_holds_with_a_wider_sum(evidence, side) for side in (0, 1) if not side or _runs_on(evidence)):
        return "a sum runs over the terms after it too"
    if prefix := _increment(evidence):
        return f"{prefix} marks an increment, and is no factor"
    if _has_a_variable_constant(evidence):
        return "π or e is a variable"
    if vague := sorted(filter(_VAGUE.fullmatch, evidence.letters(*evidence.symbols))):
        return f"“{vague[0]}” changes from one side to the other"
    if is_up_to_a_factor(task, step) and evidence.has_a_fixed_ratio:
        return "constant factors are left out, as earlier in its chain"
    if not evidence.is_equality:
        return ""
    if ZERO in evidence.chain.sides and {*task.relations} == {"="} and _is_rescaled(evidence):
        return "its chain is an equation, whose sides are 0"
    if all(side and side.op in ("sup", "inf") for side in evidence.chain.sides) and _is_the_same_problem(evidence):
        return "= says only that the two problems have the same solutions"
    return ROUNDED_NUMBERS if _is_rounded(evidence) else ""


def possible_liberty(evidence: Evidence) -> str:
    """One that is too rare to keep silent for, and too common for the step to be an error."""
    if _holds_with_a_wider_sum(evidence, 1):
        return "a sum may be meant to run over the next term too"
    if name := _long_name(evidence):
        return f"{name} may be one name"
    if is_up_to_a_factor(evidence.chain.task, evidence.step):
        return "constant factors may be left out, as earlier in its chain"
    if all(side.op in ("sup", "inf") for side in evidence.claim.written.args) and _is_the_same_problem(evidence):
        return "= may say only that the two problems have the same solutions"
    return ""


def is_up_to_a_factor(task: Task, step: int) -> bool:
    return not _UP_TO_A_FACTOR.isdisjoint(task.relations[:step])


def _everywhere(term: Term, change: Callable[[Term], Term]) -> Term:
    return change(rebuilt(term, lambda part: _everywhere(part, change)))


def _unranged(evidence: Evidence) -> set[str]:
    plain = [x for x in variables(evidence.statement) if x in evidence.origins and evidence.is_plain(x)]
    return evidence.letters(*[x for x in plain if not evidence.is_ranged(x)])


def _increment(evidence: Evidence) -> str:
    """The Δ of Δx, if it stands nowhere but before a letter or a bracket. A dimension d is not put before several."""
    tokens = line_of(" = ".join(evidence.chain.task.sides))
    for sign, glyph in _INCREMENTS.items():
        after = [b for a, b in pairwise(tokens) if a == sign]
        is_prefix = len(after) > 1 and all(b.isalpha() or b in ("(", "\\theta") for b in after)
        is_prefix = is_prefix and sign.lstrip("\\") in operands_of(evidence)
        if is_prefix and (sign.lstrip("\\") in _unranged(evidence) or len(set(after)) > 2):
            return glyph
    return ""


def _long_name(evidence: Evidence) -> str:
    """The KL of KL², if its letters never stand apart."""
    latex = " ".join(re.sub(r"\\[A-Za-z]+", " ", side) for side in evidence.chain.task.sides)
    names = [name for name in re.findall(r"([a-z]{2,}|[A-Z]{2,})\^", latex) if {*name} <= _unranged(evidence)]
    return next((name for name in names if {*name}.isdisjoint(latex.replace(name, ""))), "")


def _is_of_an_angle(term: Term) -> bool:
    return term.op in FUNCTIONS and len(term.args) == 1 and term.operand.op == "num" and term.operand.value % 15 == 0


def _is_rescaled(evidence: Evidence) -> bool:
    """Whether the sides have a fixed ratio, of either sign."""
    ratios = [outcome.left / outcome.right for outcome in evidence.outcomes() if outcome.fails]
    return bool(evidence.symbols) and all(abs(ratio) > 0 and ratio.overlaps(ratios[0]) for ratio in ratios)


def _is_the_same_problem(evidence: Evidence) -> bool:
    """Whether a factor, a sign, a power or a logarithm of a whole objective makes the optima equal."""
    whole = [edit for edit in likeliest(evidence) if all(t.op in _SCALING for t in edit.holders[1:])]
    return any(edit.old.op != "add" or edit.slip is not Slip.LAW for edit in whole)


def _is_rounded(evidence: Evidence) -> bool:
    """To the digits of a number on the right, or by a twentieth where a decimal or a whole number stands for more."""
    right, failing = evidence.claim.written.right, [o for o in evidence.outcomes() if o.fails]
    is_near = all(abs(o.left - o.right) < abs(o.left) / 20 for o in failing)
    if right.op == "num" and right.data[1] and not evidence.claim.written.free:
        places = len(right.data[1].partition(".")[2])
        return is_near or all(2 * abs(o.left - o.right) * 10**places < 1 for o in failing)
    is_whole = (
        right.op == "num" and not evidence.claim.written.free and not any(o.left.contains_integer() for o in failing)
    )
    return is_near and (is_whole or any(t.op == "num" and t.data[1] for t in subterms(evidence.statement)))


def _has_a_variable_constant(evidence: Evidence) -> bool:
    """No one claims that π ≤ 1 of the number. It is a weight, or e is an error rate."""
    parts = list(subterms(evidence.claim.written))
    is_plain = all(not t.args or t.op in ("add", "neg", "mul", "div") for t in parts if t.sort == NUMBER)
    is_far = all(abs(o.left - o.right) > (abs(o.left) + abs(o.right)) / 10 for o in evidence.outcomes())
    return not evidence.claim.written.free and (PI in parts or E in parts) and is_plain and is_far


def _holds_with_a_wider_sum(evidence: Evidence, side: int) -> bool:
    """Many write Σ f(w_t) − f(u) for Σ (f(w_t) − f(u))."""
    written = evidence.claim.written.args[side]
    sums = [t for t in subterms(written) if t.op == "add"]
    return any(evidence.holds_with(side, substitute(written, {t: wider})) for t in sums for wider in _widened(t.args))


def _runs_on(evidence: Evidence) -> bool:
    """Whether a sum on the right already has a sign in its term, with no bracket around it."""
    is_signed = any(t.op == "sum" and t.body.op in ("add", "neg") for t in subterms(evidence.claim.written.right))
    return is_signed and not _BRACKETED.search(evidence.chain.task.sides[evidence.step + 1])


def _widened(terms: Sequence[Term]) -> Iterator[Term]:
    for first, end in combinations(range(len(terms)), 2):
        if wider := _running_on(terms[first], add(terms[first + 1 : end + 1])):
            yield add([*terms[:first], wider, *terms[end + 1 :]])


def _running_on(term: Term, rest: Term) -> Term | None:
    """With the rest inside the sum or product in which it ends."""
    if term.op in ("sum", "prod"):
        return None if term.variable in rest.free else Term(term.op, (*term.args[:2], term.body + rest))
    inner = _running_on(term.args[-1], rest) if term.args and (term.op == "mul" or kind(term) == EXPECTATION) else None
    return inner and Term(term.op, (*term.args[:-1], inner))
