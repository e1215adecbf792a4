"""The edit that mends an implication, or a step about which a theory knows more than finite models of numbers do."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from ltsym.derive.verdict import decide
from ltsym.documents.judging.claims import OPERATORS, Chain, Claim
from ltsym.documents.judging.edits import Edit, Slip, edits, is_unknown_function
from ltsym.documents.judging.evidence import Evidence
from ltsym.documents.judging.excuses import absorbing
from ltsym.documents.judging.fixes import advising, certain_mendings
from ltsym.documents.judging.leaning import attempt, by_unrolling, from_premises, holds, surveyed, with_premises
from ltsym.documents.judging.premises import Premise, tight
from ltsym.documents.judging.proving import taken_for_granted
from ltsym.documents.judging.recasting import recast, recastings
from ltsym.documents.judging.recurrences import unrollings
from ltsym.documents.judging.rewriting import expanded
from ltsym.documents.judging.shapes import IDENTITIES
from ltsym.documents.judging.showing import shown
from ltsym.documents.judging.telling import changed_by, is_telling, is_unlikely
from ltsym.documents.judging.trials import Trial
from ltsym.documents.judging.typed import Typed, typed
from ltsym.documents.judging.unreal import NotReal
from ltsym.documents.prose.wording import ISLAND
from ltsym.elaborate.conventions import rebuilt
from ltsym.elaborate.statements import Statement
from ltsym.models.ranges import Scale
from ltsym.models.surveys import POSITIVE, UNMODELLED, Survey
from ltsym.models.worlds import World
from ltsym.syntax.latex_in.atoms import INNER, NORM, arguments, kind, stems
from ltsym.terms.build import MIRRORED, REALS, is_comparison
from ltsym.terms.clock import SECOND, OutOfTime, budget, tick
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import NUMBER, VECTOR, function
from ltsym.terms.substitution import alike, substitute
from ltsym.terms.tree import Term, subterms, var

EDITING = SECOND  # of work
MAX_EDITS, MAX_MENDINGS, MAX_PROOFS = 300, 10, 3
MODELS = 6
_RETYPED = (Slip.EXPONENT, Slip.INDEX, Slip.SIGN, Slip.CONSTANT)  # the likeliest first, in a solved recurrence
_TELLING = (Slip.CONSTANT, Slip.SIGN, Slip.EXPONENT, Slip.FACTOR, Slip.INDEX)
_ANOTHER_CASE = re.compile(rf"\b(?:If|When) {ISLAND.pattern},?(?: then)?$")

Posing = Callable[[Term], Term]  # from a relation as it is read to what it means
Test = Callable[[Term], bool | None]  # whether a claim holds in one model


def mended_implication(chain: Chain, step: int, timeout: float) -> str:
    """The fix after which what follows an arrow is just what stands before it."""
    written = chain.readings(step)[0].value
    before, after = next(iter(chain.implications(step, written)), (written, None))
    if after is not written or not is_comparison(before):
        return ""
    had_a_value = before.op == "eq" and before.left is written.left and not before.right.free  # in the case before
    if not chain.task.arrow and (had_a_value or _ANOTHER_CASE.search(chain.task.lead) or _is_posed(chain)):
        return ""
    if not chain.task.arrow and Trial(chain.claim(step, before, premise=written)).is_plausible():
        return ""  # it suffices, which may be all that is meant
    used = [Premise(None, before)]
    return proved_mending(chain, step, written, used, timeout) or _turned(chain, step, written, used, timeout)


def _is_posed(chain: Chain) -> bool:
    """As one more constraint, or of another method."""
    return bool(re.search(r"subject to|s\.t\.|\binstead\b", " ".join([chain.task.lead, *chain.task.remarks])))


def _turned(chain: Chain, step: int, written: Term, used: Sequence[Premise], timeout: float) -> str:
    turned = Term(MIRRORED[written.op], written.args)
    if written.op != "eq" and _is_closed(written, used, chain) and attempt(chain, step, turned, used, timeout):
        return advising(turned.op)
    return ""


def mended_unrolling(chain: Chain, step: int, timeout: float) -> str:
    """The fix after which the right side is just what a recurrence comes to."""
    written = chain.readings(step)[0].value

    def is_exact(relation: Term) -> bool:
        return bool(by_unrolling(chain, step, Term("eq", relation.args), timeout / 4, is_tight=True))

    if not any(unrollings(chain, written)) or is_exact(written):
        return ""
    retyped = [edit for edit in islice(edits(written), MAX_EDITS) if edit.side and edit.slip in _RETYPED]
    exact = (edit for edit in sorted(retyped, key=lambda e: _RETYPED.index(e.slip)) if is_exact(edit.result))
    if not (edit := next((edit for edit in exact if by_unrolling(chain, step, edit.result, timeout)), None)):
        return ""
    is_looser = Trial(chain.claim(step, Term(written.op, (edit.result.right, written.right)))).is_plausible(
        positive=True
    )
    return "" if is_looser else edit.advice()


def mended_by_a_theory(chain: Chain, step: int, timeout: float) -> str:
    written = chain.readings(step)[0].value
    is_general = chain.arrays[0] or any(each.words not in ("in", "on R") for each in chain.said.properties)
    spoken = chain.arrays[0] | {kind(each.subject) for each in chain.said.properties if each.words != "in"}
    is_special = not chain.said.special.isdisjoint(spoken & stems(written))  # an idempotent matrix has laws of its own
    if not is_general or is_special:
        return ""
    return proved_mending(chain, step, written, [], timeout)


def mended_when_recast(chain: Chain, step: int, timeout: float) -> str:
    written = chain.readings(step)[0].value
    if written.op != "eq" or not (changes := recastings(chain, written)):
        return ""
    return _mended_identity(recast(chain, changes), step, written, timeout)


def mended_as_written(chain: Chain, step: int, timeout: float) -> str:
    """A definition that is put in may hide that two places were meant to be alike."""
    written = chain.readings(step)[0].value
    if written.op != "eq" or expanded(written, chain.definitions, {}) is written:
        return ""
    is_false = Trial(chain.claim(step, written)).failure
    return _mended_identity(chain.folding(chain.definitions), step, written, timeout) if is_false else ""


def _mended_identity(other: Chain, step: int, written: Term, timeout: float) -> str:
    evidence = Evidence(other, step, Trial(other.claim(step, written)), timeout)
    if evidence.trial.conflicting or evidence.trial.untested or absorbing(evidence):
        return ""
    found = [edit for edit in certain_mendings(evidence) if edit.side and edit.slip in _RETYPED]
    telling = [edit for edit in found if is_telling(evidence, edit) or is_unlikely(evidence, edit)]
    telling = [edit for edit in telling if not alike(*edit.result.args)]
    return next((edit.advice() for edit in telling[:MAX_PROOFS] if attempt(other, step, edit.result, [], timeout)), "")


def proved_mending(chain: Chain, step: int, written: Term, used: Sequence[Premise], timeout: float) -> str:
    found = islice(_mendings(chain, step, written, used), MAX_MENDINGS)
    mendings = [edit for edit, _ in sorted(found, key=lambda row: (not row[1], len(shown(row[0].result))))]
    if written.op != "eq":  # an edit that needs neither the theory nor the premises shows nothing
        mendings = [edit for edit in mendings if not Trial(chain.claim(step, edit.result)).is_plausible(positive=True)]
    proved = (edit for edit in mendings[:MAX_PROOFS] if from_premises(chain, step, edit.result, used, timeout))
    return next((edit.advice() for edit in proved), "")


def _mendings(chain: Chain, step: int, written: Term, used: Sequence[Premise]) -> Iterator[tuple[Edit, bool]]:
    """The edits after which the sides are equal wherever the premises are tight, or that a theory bears out."""
    chain = with_premises(chain, [replace(each, claim=tight(each.claim)) for each in used])
    if not _is_closed(written, used, chain):
        return
    claim = chain.claim(step, written)
    posed = typed(chain, claim)
    if posed and (posed.used or posed.matrices):
        statement, is_sharp = posed.statement(), written.op == "eq" or bool(used)
        models, meant = _tests(statement), statement.claim.meant
        lost = [x for each in posed.used for x in each.values if x not in subterms(written)]  # the L of L-Lipschitz
        tried = [*[Edit(written.right, x * written.right, written, (1,), Slip.FACTOR) for x in lost], *edits(written)]
        yield from _holding(tried, meant, models, partial(_typed_meaning, posed, claim), is_sharp)
    elif used and not chain.arrays[0]:
        yield from _holding(
            edits(written), claim.statement, _models(Trial(claim)), partial(chain.relowered, claim), True
        )


def _typed_meaning(posed: Typed, claim: Claim, written: Term) -> Term:
    return posed.statement(expanded(written, claim.definitions, {})).claim.meant


def _tests(statement: Statement) -> list[Test]:
    return _counter_model(statement) if (survey := surveyed(statement)).untested else _models(survey)


def _models(survey: Survey) -> list[Test]:
    worlds = [] if survey.conflicting else list(islice(survey.worlds(POSITIVE), MODELS))
    return [partial(holds, world) for world in worlds] if len(worlds) > 2 else []


def _counter_model(statement: Statement) -> list[Test]:
    """A theory's own, where models that are drawn at random do not have its hypotheses. No iterate moves in it."""
    with suppress(OutOfTime), budget(EDITING):
        claim, *given = map(_at_rest, (statement.claim.meant, *statement.given))
        verdict = decide(claim, [*given, *taken_for_granted(claim, given)], rounds=0, mend=False)
        if verdict.status == "refuted":
            world = World(0, {}, Scale.MODERATE, positive=True)
            return [lambda claim: holds(world, substitute(_at_rest(claim), verdict.witness))]
    return []


def _at_rest(term: Term) -> Term:
    """With one vector for each sequence of them, as no small model has a vector for every index."""
    if term.op == "apply" and term.head.op == "var" and term.head.sort == function(NUMBER, VECTOR):
        return var(term.head.name, VECTOR)
    term = rebuilt(term, _at_rest)
    return term.body if term.op == "forall" and term.domain is REALS and term.variable not in term.body.free else term


def _is_closed(written: Term, used: Sequence[Premise], chain: Chain) -> bool:
    """Whether each symbol that only one side has is spoken of, so that nothing unread is being brought in."""
    left, right = map(stems, written.args)
    said = [term for each in chain.said.definitions for term in (each.pattern, each.value)]
    for each in chain.said.properties:
        said += [each.subject, *each.values] if each.words not in ("in", "on R") else []
    said += [x for t in subterms(written) if kind(t) in {kind(f) for f in said} - {""} for x in arguments(t)]
    return left ^ right <= stems(*[each.claim for each in used], *said) | {*IDENTITIES, *OPERATORS}


def _holding(
    tried: Iterable[Edit], meant: Term, models: Sequence[Test], posed: Posing, is_sharp: bool
) -> Iterator[tuple[Edit, bool]]:
    """Each with whether it makes the sides equal where the step fails.

    A loose inequality is too easily had by changing a constant.
    """
    if not (failing := [model for model in models if model(meant) is False]):
        return
    slips = _TELLING if is_sharp else (Slip.SIGN, Slip.FACTOR, Slip.CONSTANT)
    with suppress(OutOfTime), budget(EDITING):
        for edit in islice((edit for edit in tried if edit.slip in slips and edit.side), MAX_EDITS):
            tick(1 + edit.step.size // 4)
            if alike(*edit.result.args) or stems(changed_by(edit)) & {*IDENTITIES}:  # the first would mend any step
                continue
            is_inside = any(map(is_unknown_function, edit.holders))
            is_inside |= edit.slip is not Slip.SIGN and any(kind(t) in (NORM, INNER) for t in edit.holders)
            if not is_sharp and (is_inside or edit.slip is Slip.FACTOR and stems(edit.old) >= stems(edit.new)):
                continue
            with suppress(InputError, NotReal, *UNMODELLED):
                edited = posed(Term("eq", edit.result.args) if is_sharp else edit.result)
                if all(model(edited) for model in (*failing, *models)):
                    is_met = is_sharp or all(model(posed(Term("eq", edit.result.args))) for model in failing)
                    if is_met or edit.slip is not Slip.CONSTANT:
                        yield edit, is_met
