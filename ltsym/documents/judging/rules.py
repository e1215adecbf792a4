"""Positive evidence that a failing step is a slip. That it does not follow from what was read is none.

A rule gives `None` if it does not apply, and otherwise what could still excuse the step. With no excuse, and a
counterexample that the kernel has replayed, the step is an error; otherwise it is a warning.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from ltsym.documents.judging import excuses
from ltsym.documents.judging.edits import Slip
from ltsym.documents.judging.evidence import Evidence
from ltsym.documents.judging.fixes import likeliest
from ltsym.documents.judging.telling import for_an_edit, is_telling, is_unlikely
from ltsym.documents.prose.islands import is_symbol
from ltsym.documents.prose.said import Reach
from ltsym.kernel.context import Context
from ltsym.syntax.latex_in.atoms import AVERAGES, kind, stems
from ltsym.terms.build import gap
from ltsym.terms.tree import Term, subterms

T = TypeVar("T")
Test = Callable[[Evidence], str | None]
SMALL = 12  # a lone relation with fewer parts is often one edit from an identity by chance
_UNREAD_FACT = "it may rest on a fact that was not read"


@dataclass(frozen=True)
class Rule(Generic[T]):
    code: str
    reason: str
    example: str  # a document in which the rule flags a step
    test: T


def registering(rules: list[Rule[T]]) -> Callable[[str, str, str], Callable[[T], T]]:
    def rule(code: str, reason: str, example: str) -> Callable[[T], T]:
        def register(test: T) -> T:
            rules.append(Rule(code, reason, example, test))
            return test

        return register

    return rule


RULES: list[Rule[Test]] = []  # the first that applies is reported
rule = registering(RULES)


def rule_on(evidence: Evidence) -> tuple[Rule[Test], str] | None:
    """With its excuse, for a step that fails somewhere under each reading."""
    if not evidence.is_equality and excuses.revised_letters(evidence):
        return None
    for each in RULES:
        if (excuse := each.test(evidence)) is not None:
            return each, excuse or excuses.in_general(evidence)
    return None


@rule("arithmetic", "it is about numbers alone", r"\[ \frac{0.9 \cdot 0.1}{0.9 \cdot 0.1 + 0.2} = \frac{9}{11} \]")
def _arithmetic(evidence: Evidence) -> str | None:
    return None if evidence.claim.written.free else ""


@rule(
    "middle-line",
    "one edit of a line mends the steps on both sides of it",
    r"\[ a(x_1 + x_2) = a x_1 + a x_3 = a x_2 + a x_1 \]",
)
def _middle_line(evidence: Evidence) -> str | None:
    if not evidence.is_equality or not evidence.mendings or not evidence.fails_always:
        return None
    edit = next((edit for edit in likeliest(evidence) if evidence.effect(edit) > 0), None)
    if edit is None:
        return None
    if is_telling(evidence, edit):
        return for_an_edit(evidence, edit)
    other = evidence.neighbour(edit.side)
    is_a_factor_of_one = edit.slip is Slip.FACTOR and edit.new.size < edit.old.size  # put in on purpose
    return _UNREAD_FACT if other and other.is_equality and not is_a_factor_of_one else None


@rule("one-edit", "one small edit makes the two sides equal", r"Let $a, b > 0$. \[ (a+b)^2 = a^2 + ab + b^2 \]")
def _one_edit(evidence: Evidence) -> str | None:
    written = evidence.claim.written
    if not evidence.is_equality or not evidence.mendings or not evidence.fails_always:
        return None
    is_equation = len(evidence.symbols) == 1 or not all(side.free for side in written.args)
    is_equation = is_equation and not excuses.is_worked_out(written)
    if evidence.is_alone and is_equation and written.size < SMALL + 4 and not evidence.is_impossible:
        return None
    telling = [edit for edit in likeliest(evidence) if is_telling(evidence, edit)]
    if not telling or evidence.changes_its_draws:
        return None
    if evidence.is_alone and written.size < SMALL and not excuses.is_bare(evidence):
        return "it may be an equation for its symbols"
    return max(for_an_edit(evidence, edit) for edit in telling if edit.side == telling[0].side)


@rule(
    "reversed",
    "the reverse always holds",
    r"Let $X$ be a random variable. \[ \mathbb E[X^2] \le (\mathbb E X)^2 \]",
)
def _reversed(evidence: Evidence) -> str | None:
    has_optimum = has_an_optimum(evidence.statement)
    if evidence.is_equality or not evidence.fails_always or has_optimum and evidence.at_new_points:
        return None
    symbols, is_bare = evidence.symbols, excuses.is_bare(evidence)
    may_have_a_saddle = {"sup", "inf"} <= {t.op for t in subterms(evidence.statement)}
    is_bare_claim = is_bare and not evidence.chain.task.facts and not evidence.chain.said.special
    if evidence.needs_only_signs or may_have_a_saddle and not is_bare_claim:
        return None
    if len(symbols) == 1 and evidence.is_plain(symbols[0]) and not evidence.is_impossible:
        return None  # g ≤ g/2 shows that a gap g ≥ 0 is 0
    if not all(side.free for side in evidence.statement.args) or evidence.one_sided:
        is_within = not evidence.is_alone or is_bare and all(map(evidence.is_linked, evidence.one_sided))
        is_tuned = any(x not in evidence.strays and not evidence.is_linked(x) for x in evidence.one_sided)
        if not is_within or is_tuned or has_optimum or not evidence.has_a_proved_reverse:
            return None
    if evidence.is_impossible:
        return "" if all(map(evidence.is_ranged, evidence.one_sided)) else _UNREAD_FACT
    if not all(map(evidence.is_linked, evidence.one_sided)) or not evidence.reversed_step().is_plausible():
        return "its two sides may be equal, or a symbol negative"
    if excuse := excuses.unread(evidence, evidence.letters(*symbols), Reach.PINS):
        return excuse
    objects = evidence.letters(*[x for x in symbols if not evidence.is_plain(x) or evidence.is_alone])
    is_miswritten = any(edit.side and edit.slip in (Slip.CONSTANT, Slip.SIGN) for edit, _ in evidence.mendings)
    if is_miswritten and not evidence.is_alone and not evidence.has_a_fixed_ratio:
        return excuses.degenerate(evidence, objects) or excuses.extreme_case(evidence, objects)
    return excuses.unread(evidence, objects, Reach.CENTRES) or excuses.extreme_case(evidence, objects)


def has_an_optimum(step: Term) -> bool:
    """An optimum is bounded by its value at a point that attains it."""
    return any(t.op in ("sup", "inf", "max", "min") for t in subterms(step))


@rule(
    "never-equal",
    "it is proved that the sides differ at every value that the text allows",
    r"Let $c > 0$. \[ \sqrt{c} + \sqrt{2c} = (1 + \sqrt2)\sqrt{c} = \tfrac52\sqrt{c} \]",
)
def _never_equal(evidence: Evidence) -> str | None:
    if not evidence.is_equality or evidence.is_alone or not evidence.is_impossible:
        return None
    if evidence.one_sided:  # unless they cancel, it may be a value that is being tried
        return _UNREAD_FACT if Context().normal(gap(evidence.statement)).rational else None
    return "" if evidence.has_a_fixed_ratio else "it may be an approximation"


@rule(
    "stated-range",
    "it fails within the ranges that the text gives, and the text says nothing else of its symbols",
    r"Let $\delta \in (0,1)$. \[ \ln\frac2\delta = \ln 2 + \ln\frac1\delta \le 2\ln\frac1\delta \]",
)
def _stated_range(evidence: Evidence) -> str | None:
    written, symbols = evidence.claim.written, evidence.symbols
    if evidence.is_alone or evidence.chain.said.required or evidence.at_new_points or not excuses.is_bare(evidence):
        return None
    unlinked = [x for x in evidence.one_sided if not evidence.is_linked(x)]
    if evidence.is_equality and (evidence.one_sided or len(symbols) < 2 or not evidence.fails_always):
        return None
    is_a_bound = any(not side.free or is_symbol(side) and unlinked for side in written.args)
    if is_a_bound or any(x not in evidence.statement.left.free for x in unlinked) or unlinked and evidence.fails_always:
        return None
    if len(symbols) == 1 and evidence.fails_always or _lacks_a_convention(evidence):
        return None
    letters = evidence.letters(*symbols) | excuses.letters_of(written)
    if excuses.unread(evidence, letters, Reach.VAGUE if evidence.is_equality else Reach.CONFINES):
        return None
    return "its symbols may be tied" if evidence.is_equality and not evidence.is_impossible else ""


def _lacks_a_convention(evidence: Evidence) -> bool:
    """Authors often leave it unsaid that d ≤ n, or that η ≤ 1 where η has no upper bound yet."""
    upper = [bound.args for bound in evidence.natural_hypotheses if bound.op == "le"]
    return any(y.free or evidence.limits(x).high > 1 for x, y in upper)


@rule(
    "sharp-edit",
    "one small edit makes it a sharp inequality that is proved",
    r"\[ (m+k)^m = m^m(1+k/m)^m \le m^m e k \]",
)
def _sharp_edit(evidence: Evidence) -> str | None:
    if evidence.is_equality or not all(side.free and side.args for side in evidence.statement.args):
        return None
    is_bare = excuses.is_bare(evidence)
    if evidence.is_alone and not is_bare or not all(map(evidence.is_linked, evidence.one_sided)):
        return None
    is_of_a_law = kind(evidence.claim.written.left) in AVERAGES and stems(evidence.claim.written.right).isdisjoint(
        AVERAGES
    )
    if (
        evidence.at_new_points
        or evidence.natural_hypotheses
        or (evidence.changes_its_draws or is_of_a_law)
        and not is_bare
    ):
        return None
    if evidence.trial.is_plausible(positive=True) or len(evidence.symbols) == 1 and evidence.fails_always:
        return None
    telling = (trial for edit, trial in evidence.mendings if edit.side and is_telling(evidence, edit))
    return _UNREAD_FACT if any(map(evidence.is_provable, telling)) else None


@rule(
    "ends-agree",
    "the lines before and after one line are equal, and it differs from both",
    r"\[ (x+y)(x-y) = x^2 + 3xy - 2y^2 = x^2 - y^2 \]",
)
def _ends_agree(evidence: Evidence) -> str | None:
    is_closed = evidence.is_equality and not evidence.one_sided and not evidence.at_new_points
    if not is_closed or not (after := evidence.neighbour(1)) or not after.is_equality or not evidence.fails_always:
        return None
    return _UNREAD_FACT if evidence.holds_with(1, after.claim.written.right) else None


@rule(
    "near-identity",
    "one small edit makes it an identity that does more than copy a side",
    r"\[ \mathbb E[(b - X)(X - a)] = -\mathbb E[X^3] - ab + (a + b)\mathbb E[X] \]",
)
def _near_identity(evidence: Evidence) -> str | None:
    if not evidence.is_equality or evidence.claim.written.size < SMALL or evidence.changes_its_draws:
        return None
    return _UNREAD_FACT if any(is_unlikely(evidence, edit) for edit in likeliest(evidence)) else None
