"""A statement about numbers that gives all its hypotheses gets the verdict that `prove` gives."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ltsym.derive.verdict import Verdict, decide
from ltsym.documents.findings import Finding
from ltsym.documents.judging.claims import OPERATORS, Claim, is_vacuous
from ltsym.documents.judging.counterexamples import described
from ltsym.documents.judging.evidence import Evidence
from ltsym.documents.judging.excuses import why_never_refuted
from ltsym.documents.judging.fixes import fix
from ltsym.documents.judging.licence import NO_ROUNDING, ROUNDED_NUMBERS, liberty
from ltsym.documents.judging.proving import taken_for_granted
from ltsym.documents.judging.showing import shown
from ltsym.documents.prose.statements import called_whole, is_harmless, stands_alone
from ltsym.documents.prose.wording import plain_letter
from ltsym.elaborate.conventions import is_capital
from ltsym.letters import COUNTING_LETTERS, INDEX_LETTERS
from ltsym.syntax.latex_in.atoms import stems
from ltsym.terms.build import REALS, all_of, ge, gt, integer, lt
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import NUMBER
from ltsym.terms.tree import Term, node, variables

_REAL_LETTERS = frozenset("abcuvxyz")
_CONSTANT_LETTERS = frozenset(["c", "kappa"])  # like capitals, they may absorb a factor
_ROUNDING = re.compile(r"round|ceil|floor|integ(?:er part|rality)", re.IGNORECASE)
BASELESS = re.compile(r"\\log(?![A-Za-z_])")


def refuted_as_stated(readings: Sequence[Evidence]) -> Finding | None:
    """Under every reading, and with a bare log to any usual base. Words on rounding may excuse it."""
    evidence, claim = readings[0], readings[0].claim
    if not all(map(_is_complete, readings)):
        return None
    task, timeout = evidence.chain.task, evidence.timeout
    bases = (2, 10) if BASELESS.search(" ".join([*task.sides, *task.before, task.lead, task.trail])) else ()
    variants = [each.claim for each in readings[1:]] + [_to_base(claim, base) for base in bases]
    whole = [integer(x) for x in variables(claim.statement, *claim.given) if _may_count(evidence, x)]
    # A letter of which nothing is said may be meant to be small, or to be large: the statement must fail either way.
    unspoken = [x for x in variables(claim.statement) if x in _unspoken(claim)]
    small = [bound for x in unspoken for bound in ((gt(x, 0), lt(x, 1)) if x.name not in COUNTING_LETTERS else ())]
    large = [ge(x, 1) for x in unspoken]
    whole += [fact for x in unspoken if x.name in COUNTING_LETTERS for fact in (integer(x), ge(x, 1))]
    verdict = _refutation(claim, [*whole, *small], timeout)
    if not verdict or not all(_refutation(other, [*whole, *small], timeout / 2) for other in variants):
        return None
    if unspoken and not _refutation(claim, [*whole, *large], timeout):
        return None
    loosely = liberty(evidence) if evidence.trial.failure else ""
    if loosely == ROUNDED_NUMBERS or not verdict.certificate:
        return None
    is_rounded = loosely == NO_ROUNDING and any(map(_ROUNDING.search, [*task.before, *task.distant]))
    message = "the two sides differ" if evidence.is_equality else "the inequality fails"
    return Finding(
        "suspect" if is_rounded else "false-equality" if evidence.is_equality else "false-inequality",
        f"{message}, unless rounding is ignored" if is_rounded else message,
        shown(claim.written),
        fix=fix(evidence) if evidence.trial.failure and not is_rounded else "",
        rule="as-stated",
        reason="it is a statement that gives all its hypotheses",
        **vars(described(claim, [fact for fact in claim.facts if not is_vacuous(fact)], verdict.certificate)),
    )


def _is_complete(evidence: Evidence) -> bool:
    """Its symbols are plain numbers with a hypothesis or on both sides, and all that is said of them is used."""
    claim, said = evidence.claim, evidence.chain.said
    symbols = all_of([claim.statement, *claim.given]).free
    if not all(x.sort == NUMBER and x in claim.origins and evidence.is_plain(x) for x in symbols):
        return False
    names = stems(claim.written, *claim.facts, *claim.origins.values()) - OPERATORS
    letters = set(map(plain_letter, names))
    return (
        bool(symbols)
        and bool(claim.given)
        and _unspoken(claim) <= claim.statement.left.free & claim.statement.right.free
        and not any(is_capital(x.name) or x.name in _CONSTANT_LETTERS for x in _unspoken(claim))
        and all(definition.is_sure for definition in claim.definitions)
        and all(fact in claim.facts for fact in said.facts if stems(fact) & names)
        and not any(doubt.touches(letters) and not is_harmless(doubt, evidence.chain.task) for doubt in said.doubts)
        and not why_never_refuted(evidence, is_stated=True)
        and stands_alone(evidence.chain.task, letters)
    )


def _unspoken(claim: Claim) -> frozenset[Term]:
    return claim.statement.free - all_of(claim.given).free


def _may_count(evidence: Evidence, x: Term) -> bool:
    """In "let n ≥ 1" the author means an integer, unless it is said to be real."""
    limits, (letter, *_) = evidence.limits(x), sorted(evidence.letters(x))
    if letter in called_whole(evidence.chain.task):
        return True
    is_usual = letter in COUNTING_LETTERS | INDEX_LETTERS - {"t"} or limits.low >= 1 and letter not in _REAL_LETTERS
    return is_usual and limits.high > 1 and node("in", x, REALS) not in evidence.claim.given


def _refutation(claim: Claim, whole: list[Term], timeout: float) -> Verdict | None:
    """At values where both sides are defined."""
    with suppress(InputError):
        given = [*[c for c in claim.given if not is_vacuous(c)], *whole, *taken_for_granted(claim.statement, ())]
        verdict = decide(claim.statement, given, timeout, rounds=0, mend=False)
        return verdict if verdict.status == "refuted" else None
    return None


def _to_base(claim: Claim, base: int) -> Claim:
    def changed(term: Term) -> Term:
        term = Term(term.op, tuple(map(changed, term.args)), term.data)
        return node("logb", *term.args, base) if term.op == "log" else term

    return replace(claim, statement=changed(claim.statement), given=tuple(map(changed, claim.given)))
