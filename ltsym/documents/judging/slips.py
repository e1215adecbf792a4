"""The finding on a step that fails in some model: an error, a warning, or what is missing."""

from dataclasses import replace
from functools import partial

from ltsym.documents.findings import Finding
from ltsym.documents.judging import excuses
from ltsym.documents.judging.counterexamples import Refutation, refutation
from ltsym.documents.judging.edits import Slip
from ltsym.documents.judging.evidence import Evidence
from ltsym.documents.judging.fixes import certain_mendings, fix, likeliest
from ltsym.documents.judging.licence import liberty, possible_liberty
from ltsym.documents.judging.recasting import has_dot_products
from ltsym.documents.judging.rules import rule_on
from ltsym.documents.judging.silence import conditional, what_is_missing
from ltsym.documents.judging.telling import is_telling
from ltsym.documents.prose.islands import is_symbol
from ltsym.documents.prose.wording import CENTRING
from ltsym.elaborate.conventions import Matter
from ltsym.elaborate.scope import MEASURE, OMEGA
from ltsym.letters import COUNTING_LETTERS
from ltsym.terms.build import eq, ge, gt, integer
from ltsym.terms.sorts import NUMBER, POINT, function
from ltsym.terms.substitution import alike
from ltsym.terms.tree import Term, node, variables

LONG = 18  # parts
_RETYPED = (Slip.CONSTANT, Slip.SIGN, Slip.INDEX)


def failing(evidence: Evidence, *other_readings: Evidence) -> Finding:
    if (no_claim := excuses.why_not_a_claim(evidence)) and not _is_nearly_an_identity(evidence):
        return conditional(evidence) or Finding("not-a-claim", no_claim)
    if has_dot_products(evidence.chain, evidence.chain.plain(evidence.claim.written)):
        return Finding("not-real", "its dots may be products of vectors")
    ruling, needing = rule_on(evidence), conditional(evidence)
    if not ruling:
        return needing or what_is_missing(evidence)
    if evidence.chain.said.unasserted and not evidence.is_equality:  # it may be the contradiction that is sought
        return needing or Finding("not-a-claim", f"it is not asserted ({evidence.chain.said.unasserted})")
    if (reason := excuses.absorbing(evidence)) and not _is_beyond_a_constant(evidence):
        return needing or Finding("other-notation", reason)
    if convention := liberty(evidence):
        return needing or Finding("other-notation", f"it seems to hold if {convention}")
    rule, excuse = ruling
    excuse = excuse or possible_liberty(evidence) or no_claim and f"it may be {no_claim}"
    if evidence.fails_always and not all(other.fails_always for other in other_readings):
        excuse = excuse or "it can be read in another way"
    refuted = _refutation(evidence)
    if not excuse and not (refuted and all(map(_refutation, other_readings))):
        excuse = "no counterexample was confirmed"
    message = "the two sides differ" if evidence.is_equality else "the inequality fails"
    message += (f", but {excuse}" if excuse else "") + (f"; {needing.message}" if needing else "")
    code = "suspect" if excuse else "false-equality" if evidence.is_equality else "false-inequality"
    finding = replace(needing or Finding(code), code=code, message=message, fix=fix(evidence))
    finding = replace(finding, rule=rule.code, reason=rule.reason)
    return replace(finding, **vars(refuted)) if refuted else finding


def _is_nearly_an_identity(evidence: Evidence) -> bool:
    """A long equation that is being solved is seldom one character from an identity, nor is a new definition."""
    task, written = evidence.chain.task, evidence.claim.written
    if not evidence.is_equality or task.arrow or task.is_defining or evidence.chain.said.unasserted:
        return False
    is_solved_for = written.left in evidence.statement.right.free - written.right.free  # once definitions are put in
    if (
        written.size < LONG
        or not is_solved_for
        and any(map(is_symbol, written.args))
        or written.left in written.right.free
    ):
        return False
    retyped = [edit for edit in certain_mendings(evidence) if edit.side and edit.slip in _RETYPED]
    return any(is_telling(evidence, edit) and not alike(*edit.result.args) for edit in retyped)


def _is_beyond_a_constant(evidence: Evidence) -> bool:
    """No generic constant absorbs a wrong sign, symbol or index."""
    if not evidence.is_equality or evidence.chain.conventions.meaning(Matter.RELATION, "="):
        return False
    slips = {edit.slip for edit in likeliest(evidence) if is_telling(evidence, edit)}
    return bool(slips) and slips <= {Slip.SIGN, Slip.SYMBOL, Slip.INDEX} and not evidence.has_a_fixed_ratio


def _refutation(evidence: Evidence) -> Refutation | None:
    """If it can be, where the letters that have no stated range have their usual ones."""
    usual: list[Term] = []
    for x in evidence.statement.free & evidence.origins.keys():
        limits = evidence.limits(x)
        if evidence.is_plain(x) and limits.low < 0 < limits.high:
            usual.append(gt(x, 0))
        if evidence.is_plain(x) and (limits.whole or evidence.letters(x) & COUNTING_LETTERS and limits.high > 2):
            usual += [integer(x), ge(x, 1)]
    usual.sort(key=lambda fact: fact.key)
    centred = _centred(evidence)
    # A text may exclude constant variables in words that were not read, but none make a false law true.
    refuted = partial(refutation, evidence.trial, timeout=evidence.timeout, degenerate=_uses_a_false_law(evidence))
    return refuted([*centred, *usual]) or (refuted(centred) if usual else None)


def _uses_a_false_law(evidence: Evidence) -> bool:
    return evidence.is_equality and any(edit.slip is Slip.LAW for edit, _ in evidence.mendings)


def _centred(evidence: Evidence) -> list[Term]:
    """That a variable has the mean 0, if words that were not read may say so."""
    doubts = [doubt for doubt in evidence.chain.said.doubts if CENTRING.search(doubt.text)]
    random = [x for x in variables(evidence.statement) if x.sort == function(POINT, NUMBER) and x in evidence.origins]
    return [
        eq(node("E", OMEGA, MEASURE, node("apply", x, OMEGA)), 0)
        for x in random
        if any(doubt.touches(evidence.letters(x)) for doubt in doubts)
    ]
