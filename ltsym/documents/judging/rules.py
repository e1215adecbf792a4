"""When a failing step is refuted. It must pass all four rules.

1. It fails under every reading, and under every common convention.
2. It is a claim about numbers: no definition, condition or supposition, no matrices, no generic constant.
3. Its failure has the mark of a slip. Either it fails always, and is one edit from an identity or points the wrong
   way; or it fails somewhere, and the author has said what every symbol in it may be.
4. Nothing unread could excuse it. What could depends on how it fails: a step that always fails is saved only by
   special values, so only what can pin those symbols counts; one that fails somewhere is saved by any constraint.

A statement that gives all its hypotheses needs only the first two: see `lemmas`. A step that has the mark of a slip,
and only the fourth rule against it, is a warning.
"""

from dataclasses import dataclass, replace

from ltsym.documents.judging.evidence import Evidence
from ltsym.documents.judging.models import ANYTHING
from ltsym.documents.judging.rewriting import PRODUCT
from ltsym.documents.judging.showing import shown
from ltsym.documents.prose.islands import is_symbol
from ltsym.documents.prose.said import Doubt, Reach
from ltsym.documents.prose.wording import DISPLAYED, plain_letter
from ltsym.documents.reading.outline import CLOSE, OPEN
from ltsym.elaborate.conventions import Matter
from ltsym.syntax.latex_in.atoms import TRANSPOSE, arguments, head, kind, stems
from ltsym.terms.sorts import NUMBER
from ltsym.terms.tree import subterms


@dataclass(frozen=True)
class Ruling:
    code: str  # "refuted", or the finding's code
    reason: str = ""


_OPEN_QUESTION = Ruling("needs-context", "it does not follow from what was read")
_TIED = "it holds if its symbols are tied in a usual way, as p and 1 − p are"


def rule_on(evidence: Evidence, other_readings: list[Evidence]) -> Ruling:
    """For a step that fails somewhere under each reading."""
    if reason := _why_not_a_claim(evidence):
        return Ruling("not-a-claim", reason)
    if reason := _why_not_about_numbers(evidence):
        return Ruling("needs-context", reason)
    if any(map(_brings_in_a_value, [evidence, *other_readings])):
        return _OPEN_QUESTION
    is_slip = all(other.fails_always for other in other_readings) and _fails_like_a_slip(evidence)
    is_suspect = is_slip and not evidence.holds_by_symmetry or _is_near_a_sharp_step(evidence)
    is_shaky = evidence.trial.conflicting or not all(definition.is_sure for definition in evidence.claim.definitions)
    is_suspect = is_suspect and not evidence.changes_its_draws and (not is_shaky or evidence.is_near_identity)
    if not (is_slip or is_suspect or _is_fully_stated(evidence)):
        return _OPEN_QUESTION
    if evidence.holds_loosely:
        return Ruling("needs-context", f"it seems to hold if {evidence.holds_loosely}")
    if excuse := _excuse_for_always(evidence) if is_slip else _excuse_for_somewhere(evidence):
        return Ruling("suspect", excuse) if is_suspect else Ruling("needs-context", f"it fails as read, but {excuse}")
    return Ruling("refuted")


# Rule 2


def why_never_refuted(evidence: Evidence, is_stated: bool) -> str:
    return _why_not_a_claim(evidence, is_stated) or _why_not_about_numbers(evidence, is_stated)


def _why_not_a_claim(evidence: Evidence, is_stated: bool = False) -> str:
    """In a statement that stands alone, a symbol on the right may be what the left simplifies to."""
    chain, step, written = evidence.chain, evidence.step, evidence.claim.written
    said, (left, right) = chain.said, written.args
    is_simplified = is_stated and right in left.free
    at_an_end = [left] * (step == 0) + [right] * (step == len(chain.task.relations) - 1 and not is_simplified)
    if written.op == "eq" and any(is_symbol(side) for side in (left, *at_an_end)):
        return "a definition, an update or an equation for one symbol"
    if chain.task.is_defining or said.unasserted:
        return f"it is not asserted ({said.unasserted or 'it stands in a definition'})"
    if (len(chain.task.relations) == 1 or chain.task.arrow) and (said.required or chain.task.arrow):
        return "a condition, or an equation being solved"
    return ""


def _why_not_about_numbers(evidence: Evidence, is_stated: bool = False) -> str:
    chain, written = evidence.chain, evidence.claim.written
    operands = {arg for t in subterms(written) if t.op != "apply" for arg in t.args} & {*evidence.origins.values()}
    plain = {kind(x) for x in operands if "(" not in head(x) and not any(arg.free for arg in arguments(x))}
    if stems(written) & {*chain.arrays[0], TRANSPOSE} or any(kind(x) == PRODUCT for x in evidence.origins.values()):
        return "it may be about matrices or operators"
    if chain.conventions.meaning(Matter.RELATION, "=") and written.op == "eq":
        return "the text gives its equations another meaning"
    if "i" in plain and "i" not in chain.scalars or any(map(chain.unreal.is_complex, evidence.origins.values())):
        return "it may be about numbers that are not real"
    if plain & chain.said.generic or any(
        name[:1] == "C" or name[:1] == "c" and name not in chain.scalars and not is_stated
        for name in plain
        if name[1:2] in "'_"
    ):
        return "it may hold a generic constant"
    if evidence.counts_coincidences or evidence.changes_its_draws and written.op == "eq":
        return "it rests on how its random variables are distributed"
    return ""


def _brings_in_a_value(evidence: Evidence) -> bool:
    """A symbol on one side only is usually being given a value, and a function at new points has properties."""
    return not all(evidence.is_ranged(x) and (x.sort == NUMBER or evidence.is_linked(x)) for x in evidence.one_sided)


# Rule 3


def _fails_like_a_slip(evidence: Evidence) -> bool:
    sides, symbols = evidence.claim.written.args, evidence.trial.symbols
    is_alone, is_equality = len(evidence.chain.task.relations) == 1, evidence.statement.op == "eq"
    if not evidence.fails_always or evidence.changes_its_draws or any(x.sort != NUMBER for x in evidence.one_sided):
        return False
    if bool(sides[0].free) != bool(sides[1].free) or is_alone and (evidence.one_sided or len(symbols) == 1):
        return evidence.is_impossible and not (is_alone and evidence.one_sided)
    if is_equality and evidence.is_near_identity:
        return True
    if is_equality and not all(evidence.is_plain(x) or evidence.is_ranged(x) for x in symbols):
        return False  # an extreme case of an inequality may be meant, as with Cauchy-Schwarz
    is_free = all(map(evidence.is_linked, evidence.one_sided)) and not evidence.holds_at_an_end
    return evidence.keeps_its_sign and (is_free or evidence.is_impossible)


def _is_fully_stated(evidence: Evidence) -> bool:
    """It stands inside a calculation, and what every symbol may be is stated."""
    written, symbols, task = evidence.claim.written, evidence.trial.symbols, evidence.chain.task
    if len(task.relations) == 1 or evidence.chain.said.required or not all(map(evidence.is_ranged, symbols)):
        return False
    unlinked = [x for x in evidence.one_sided if not evidence.is_linked(x)]
    if written.op == "eq":  # with one symbol, or a special value, it is an equation for that symbol
        valued = [x for case, _ in evidence.special_cases() for x in case if "(" not in head(evidence.origins[x])]
        is_special = len(symbols) < 2 or valued or evidence.has_usual_tie or evidence.holds_by_symmetry
        return not evidence.one_sided and not is_special
    is_bound = any(not side.free or is_symbol(side) and unlinked for side in written.args)
    is_bound = is_bound or any(x not in evidence.statement.args[0].free for x in unlinked)  # as t is by T
    return not is_bound and not (unlinked and evidence.fails_always) and not evidence.holds_at_an_end


def _is_near_a_sharp_step(evidence: Evidence) -> bool:
    """Inside a calculation on the same few numbers, no plain hypothesis saves it, and one small edit does."""
    trial = evidence.trial
    is_inside = len(evidence.chain.task.relations) > 1 and all(side.free and side.args for side in trial.statement.args)
    if not is_inside or evidence.one_sided or not all(map(evidence.is_plain, trial.symbols)):
        return False
    return not evidence.natural_hypotheses and bool(evidence.near_misses)


# Rule 4


def _doubts(evidence: Evidence) -> list[Doubt]:
    """Those of the prose, and the hypotheses that no model was made to satisfy."""
    trial, claim = evidence.trial, evidence.claim
    own = {*map(plain_letter, stems(claim.written, *evidence.origins.values())), *"ijktnEP", "bbE", "bbP"}
    doubts = evidence.chain.said.doubts
    doubts = [replace(d, reach=Reach.PINS) if d.reach is Reach.TIES and d.letters <= own else d for d in doubts]
    unmet = [fact for c, fact in zip(claim.given, claim.facts, strict=True) if c in trial.untested + trial.conflicting]
    return doubts + [Doubt(frozenset(map(plain_letter, stems(fact))), shown(fact), Reach.PINS) for fact in unmet]


def _unread(doubts: list[Doubt], letters: set[str], least: Reach) -> str:
    found = next((doubt.text for doubt in reversed(doubts) if doubt.reach >= least and doubt.touches(letters)), None)
    if found is None:
        return ""
    text = found.replace(OPEN, "$").replace(CLOSE, "$").replace(DISPLAYED, "")
    return f"this was not read, and may excuse it: “{text[:100]}{'…' * (len(text) > 100)}”"


def _excuse_for_any(evidence: Evidence, doubts: list[Doubt]) -> str:
    """A symbol may have a new value, the symbols may be no numbers, or a lone relation may be no assertion."""
    left, right = map(stems, evidence.claim.written.args)
    for definition in evidence.claim.definitions:
        if evidence.statement.op == "eq" and kind(definition.pattern) in left & right and evidence.is_near_identity:
            continue  # its value does not matter
        if not definition.is_sure:
            return f"it is not sure that {shown(definition)} is meant"
        later = doubts[definition.doubts_before :]
        if excuse := _unread(later, {plain_letter(kind(definition.pattern))}, Reach.VAGUE):
            return excuse
    if evidence.statement.op != "eq" and evidence.letters(*evidence.trial.symbols) & evidence.chain.said.borrowed:
        return "its ranges were stated for an earlier display"
    if evidence.trial.conflicting:
        return "the hypotheses around it seem to conflict"
    unranged = evidence.letters(
        *[x for x in evidence.statement.free & evidence.origins.keys() if not evidence.is_ranged(x)]
    )
    capitals = {name for name in unranged if name[0].isupper()}
    if len(capitals) > 1 and (excuse := _unread(doubts, capitals, Reach.UNKNOWN)):
        return excuse
    task = evidence.chain.task
    own = (task.lead, task.trail, *task.remarks) if unranged else ()
    vague = [d for d in doubts if d.reach is Reach.VAGUE and (d.text in own or len(task.relations) == 1)]
    return _unread(vague, set(), Reach.VAGUE)


def _excuse_for_always(evidence: Evidence) -> str:
    doubts, symbols = _doubts(evidence), evidence.trial.symbols
    is_equality = evidence.statement.op == "eq"
    if excuse := _excuse_for_any(evidence, doubts):
        return excuse
    if evidence.is_impossible and (not is_equality or evidence.is_near_identity):
        return ""
    if evidence.has_usual_tie:
        return _TIED
    if constant := _absorbing_constant(evidence):
        return f"{constant} may be a constant that absorbs the factor, as nothing says what it is"
    suspects = (
        evidence.one_sided if evidence.is_near_identity else [x for x in symbols if is_equality or evidence.is_plain(x)]
    )
    least = Reach.PINS if evidence.is_near_identity and all(map(evidence.is_plain, suspects)) else Reach.UNKNOWN
    if suspects and (excuse := _unread(doubts, evidence.letters(*suspects), least)):
        return excuse
    for special, reach in evidence.special_cases():
        if excuse := _unread(doubts, evidence.letters(*special), reach):
            return excuse
        for x in special:
            is_unspoken = evidence.is_plain(x) and not evidence.letters(x) & evidence.chain.said.described
            if not evidence.is_ranged(x) and not is_unspoken:
                return f"it holds for special values of {shown(evidence.origins[x])}, whose range is not stated"
    return ""


def _absorbing_constant(evidence: Evidence) -> str:
    """A usual name of a constant, declared out of sight, where the sides differ by a fixed positive factor."""
    if not evidence.has_a_fixed_ratio:
        return ""
    unknown = [x for x in evidence.trial.symbols if evidence.is_plain(x) and not evidence.is_ranged(x)]
    named = [x for x in unknown if evidence.letters(x) & {"K", "L", "kappa"} - evidence.chain.said.described]
    return shown(evidence.origins[named[0]]) if named else ""


def _excuse_for_somewhere(evidence: Evidence) -> str:
    doubts, symbols = _doubts(evidence), evidence.trial.symbols
    if missing := [shown(evidence.origins[x]) for x in symbols if not evidence.is_ranged(x)]:
        return f"no range is stated for {', '.join(missing)}"
    if not _is_fully_stated(evidence):
        return "it may be a condition"
    if _lacks_a_convention(evidence):
        return "authors often leave it unsaid that a parameter is small, or that one is less than another"
    needs_a_tie = evidence.statement.op == "eq" and evidence.fails_always
    letters = evidence.letters(*symbols) | set(map(plain_letter, stems(evidence.claim.written)))
    return _excuse_for_any(evidence, doubts) or _unread(doubts, letters, Reach.VAGUE if needs_a_tie else Reach.CONFINES)


def _lacks_a_convention(evidence: Evidence) -> bool:
    """Whether d ≤ n would save it, or η ≤ 1 where η has no upper bound yet."""
    upper = [bound.args for bound in evidence.natural_hypotheses if bound.op == "le"]
    return any(y.free or evidence.trial.ranges.get(x, ANYTHING).high > 1 for x, y in upper)
