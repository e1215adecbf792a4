"""What the author most likely meant, judged by the whole chain."""

from contextlib import suppress
from contextvars import ContextVar

from ltsym.documents.judging.edits import Edit, Slip
from ltsym.documents.judging.evidence import Evidence
from ltsym.terms.clock import OutOfTime, time_limit

MAX_DROPPED = 5  # parts, from a bound
SEEKS_FIXES = ContextVar("seeks_fixes", default=True)  # an editor marks a slip before it knows the fix


def likeliest(evidence: Evidence) -> list[Edit]:
    """One that mends the neighbouring step too comes first. None may break the step before."""

    def rank(edit: Edit) -> tuple[int, ...]:
        effect = evidence.effect(edit)
        if effect > 0:
            return (0,)
        # A slip on the right is often carried into the next lines, and a chain's first side is what it works out.
        is_doubtful = effect < 0 if edit.side else evidence.step == 0
        is_longer = edit.new.size > edit.old.size and edit.slip is not Slip.SIGN and not edit.is_a_copy
        return 1, not edit.is_a_copy, not edit.side and (is_doubtful or is_longer), is_doubtful, -edit.side

    found = [edit for edit, _ in evidence.mendings if edit.side or evidence.effect(edit) >= 0]
    return sorted(found, key=rank)


def fix(evidence: Evidence) -> str:
    if not SEEKS_FIXES.get():
        return ""
    with suppress(OutOfTime), time_limit(2 * evidence.timeout):
        return _fix(evidence)
    return ""


def turned(evidence: Evidence) -> str:
    return advising(evidence.reversed_step().statement.op)


def advising(relation: str) -> str:
    return f"write {'≥' if relation[0] == 'g' else '≤'} for the relation"


def _fix(evidence: Evidence) -> str:
    edits = [edit for edit in likeliest(evidence) if evidence.is_equality or _suits_an_inequality(evidence, edit)]
    reverse = evidence.reversed_step().statement.op
    fits = set(evidence.directions) == {reverse[0]}
    if edits and evidence.effect(edits[0]) > 0 and (evidence.is_equality or not fits):
        return edits[0].advice()
    is_algebra = evidence.is_equality and (edits or all(map(evidence.is_plain, evidence.symbols)))
    if fits and not is_algebra and evidence.has_a_proved_reverse:
        return turned(evidence)
    trials = dict(evidence.mendings)
    proved = (edit for edit in edits[:3] if evidence.is_equality or evidence.is_provable(trials[edit]))
    edit = next(proved, None)
    is_scaled = evidence.has_a_fixed_ratio or edit and edit.slip is Slip.CONSTANT
    if not evidence.directions and not is_algebra and not is_scaled and evidence.has_a_proved_reverse:
        return turned(evidence)
    return edit.advice() if edit else ""


def _suits_an_inequality(evidence: Evidence, edit: Edit) -> bool:
    """Changing what is bounded, or a symbol, makes another claim, unless the neighbouring step bears it out."""
    is_negated = edit.slip is Slip.SIGN and not any(t.op in ("add", "exp", "pow", "sup") for t in edit.holders)
    is_small = edit.old.size - edit.new.size <= MAX_DROPPED and edit.slip not in (Slip.SYMBOL, Slip.INDEX)
    return edit.side == 1 and is_small and not is_negated or evidence.effect(edit) > 0


def certain_mendings(evidence: Evidence) -> list[Edit]:
    """Of a step that fails everywhere."""
    return likeliest(evidence) if evidence.trial.failure and evidence.mendings and evidence.fails_always else []
