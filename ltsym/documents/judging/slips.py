"""The finding on a step that fails in some model: an error, a warning, or what is missing."""

from dataclasses import replace
from functools import partial

from ltsym.documents.findings import Finding
from ltsym.documents.judging import excuses
from ltsym.documents.judging.counterexamples import Refutation, refutation
from ltsym.documents.judging.edits import Slip
from ltsym.documents.judging.evidence import Evidence
from ltsym.documents.judging.fixes import fix, likeliest
from ltsym.documents.judging.recasting import has_dot_products
from ltsym.documents.judging.rules import rule_on
from ltsym.documents.judging.silence import conditional, what_is_missing
from ltsym.documents.prose.wording import CENTRING
from ltsym.elaborate.conventions import Matter
from ltsym.elaborate.scope import MEASURE, OMEGA
from ltsym.letters import COUNTING_LETTERS
from ltsym.terms.build import eq, ge, gt, integer
from ltsym.terms.sorts import NUMBER, POINT, function
from ltsym.terms.tree import Term, node, variables


def failing(evidence: Evidence, *other_readings: Evidence) -> Finding:
    if reason := excuses.why_not_a_claim(evidence):
        return conditional(evidence) or Finding("not-a-claim", reason)
    if has_dot_products(evidence.chain, evidence.chain.plain(evidence.claim.written)):
        return Finding("not-real", "its dots may be products of vectors")
    ruling, needing = rule_on(evidence), conditional(evidence)
    if not ruling:
        return needing or what_is_missing(evidence)
    if evidence.chain.said.unasserted and not evidence.is_equality:  # it may be the contradiction that is sought
        return needing or Finding("not-a-claim", f"it is not asserted ({evidence.chain.said.unasserted})")
    if (reason := excuses.other_meaning(evidence)) and not _is_beyond_a_constant(evidence):
        return needing or Finding("other-notation", reason)
    if evidence.holds_loosely:
        return needing or Finding("other-notation", f"it seems to hold if {evidence.holds_loosely}")
    if excuses.holds_with_a_wider_sum(evidence, 0):
        return Finding("ambiguous", "it seems to hold if its first sum runs over the next term too; add brackets")
    rule, excuse = ruling
    if not excuse and excuses.holds_with_a_wider_sum(evidence, 1):
        excuse = "its last sum may be meant to run over the next term too"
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


def _is_beyond_a_constant(evidence: Evidence) -> bool:
    """No generic constant absorbs a wrong sign, symbol or index."""
    if not evidence.is_equality or evidence.chain.conventions.meaning(Matter.RELATION, "="):
        return False
    slips = {edit.slip for edit in likeliest(evidence) if excuses.is_telling(evidence, edit)}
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
