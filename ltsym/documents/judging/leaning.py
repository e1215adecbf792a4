"""The proof of a step from all that is in its scope: its hypotheses, and the facts that the document has stated."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, product
from math import isclose

from ltsym.documents.findings import Finding
from ltsym.documents.judging.citations import hints_in
from ltsym.documents.judging.claims import Chain, is_vacuous
from ltsym.documents.judging.plugging import pluggings
from ltsym.documents.judging.premises import Premise, one_sided, premises, quantities, tight
from ltsym.documents.judging.proving import (
    conventions_used,
    independence,
    prove,
    prove_where_defined,
    ruled_out,
)
from ltsym.documents.judging.recasting import recast, recastings, with_names
from ltsym.documents.judging.recurrences import unrollings
from ltsym.documents.judging.rewriting import expanded
from ltsym.documents.judging.showing import in_words, shown
from ltsym.documents.judging.trials import Trial
from ltsym.documents.judging.typed import typed
from ltsym.documents.judging.unreal import NotReal
from ltsym.elaborate.statements import Statement
from ltsym.elaborate.vectors import DIMENSION
from ltsym.letters import INDEX_LETTERS
from ltsym.models.ranges import Range
from ltsym.models.surveys import POSITIVE, SIGNED, UNMODELLED, Survey, outcome_in
from ltsym.models.worlds import World
from ltsym.search.operators.hints import Hint
from ltsym.syntax.latex_in.atoms import AVERAGES, head, is_member, stems
from ltsym.terms.build import eq, is_comparison
from ltsym.terms.clock import SECOND, OutOfTime, OutOfWork, budget, uncounted
from ltsym.terms.definedness import is_infinite, literal
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import MATRIX, NUMBER
from ltsym.terms.tree import Term, node, subterms, var

# The work for seeing that a claim fails, for finding its models, for one proof, and for all that is tried of one step.
GLANCE, SURVEY, ATTEMPT, IN_ALL = SECOND / 8, SECOND / 2, SECOND, 5 * SECOND


def in_scope(chain: Chain, step: int, written: Term, timeout: float) -> Finding | None:
    """A proof of a step, or of a relation that is put in its place, with the theories and the facts that bear on it."""
    with suppress(OutOfTime), budget(IN_ALL):
        if found := _by_a_named_theorem(chain, step, written, timeout):
            return found
        if found := _by_plugging_in(chain, step, written, timeout):
            return found
        may_telescope = written.left.op == "sum"  # then the plain proof lists fewer hypotheses
        if not may_telescope and (found := by_unrolling(chain, step, written, timeout)):
            return found
        chosen = applicable(chain, step, written, timeout)
        found = _recast(chain, step, written, chosen, timeout) or from_premises(chain, step, written, chosen, timeout)
        return found or (by_unrolling(chain, step, written, timeout) if may_telescope else None)
    return None


def _by_a_named_theorem(chain: Chain, step: int, written: Term, timeout: float) -> Finding | None:
    is_random = not stems(written).isdisjoint(AVERAGES)
    hints = hints_in(chain.task) if is_random else ()
    return _as_lowered(chain, step, written, [], timeout, hints) if hints else None


def _by_plugging_in(chain: Chain, step: int, written: Term, timeout: float) -> Finding | None:
    with suppress(OutOfWork), budget(1.5 * ATTEMPT):
        for used in islice(pluggings(chain, written), 2):
            if all(_applies(chain, step, each, timeout) for each in used):
                found = attempt(chain, step, written, used, timeout) or _recast(chain, step, written, used, timeout)
                if found:
                    return found
    return None


def by_unrolling(chain: Chain, step: int, written: Term, timeout: float, is_tight: bool = False) -> Finding | None:
    """If `is_tight`, as though each step of the recurrence were an equality."""
    for posed, recurrence in islice(unrollings(chain, written), 2):
        used = [replace(recurrence, claim=tight(recurrence.claim)) if is_tight else recurrence]
        if _applies(chain, step, recurrence, timeout) and (found := _as_lowered(posed, step, written, used, timeout)):
            return found
    return None


def proved_outright(chain: Chain, step: int, written: Term, timeout: float) -> Finding | None:
    return _as_lowered(chain, step, written, [], timeout) or _by_a_named_theorem(chain, step, written, timeout)


def _recast(chain: Chain, step: int, written: Term, chosen: Sequence[Premise], timeout: float) -> Finding | None:
    has_integrals = any(t.op == "integral" for t in subterms(written))
    for start in _ways(chain, written):
        with suppress(NotReal, InputError):
            changes = recastings(start, written)
            other = recast(start, changes)
            found = _as_lowered(other, step, written, [], timeout) if changes else None
            for each in (other, start) if has_integrals else (other,):  # a recast one can no longer be worked out
                if not found and with_names(plain := each.plain(written)) is not plain:
                    found = _as_lowered(each.recast([], with_names), step, written, [], timeout)
            if not found and changes:
                found = _from_some([other], step, written, chosen, timeout)
            if found and _is_allowed(chain, step, written):
                return replace(found, hypotheses=(*found.hypotheses, *[each.note for each in changes if each.note]))
    return None


def _ways(chain: Chain, written: Term) -> list[Chain]:
    """With the definitions of the prose put in, and without: one may hide what is plain of its symbol."""
    is_defined = expanded(written, chain.definitions, {}) is not written
    return [chain, chain.folding(chain.definitions)] if is_defined else [chain]


def _from_some(
    ways: Sequence[Chain], step: int, written: Term, chosen: Sequence[Premise], timeout: float
) -> Finding | None:
    kept = {chain: [each for each in chosen if not _is_folded(each, chain)] for chain in ways}
    for used, chain in dict.fromkeys((tuple(kept[way][:n]), way) for n in (1, 3, None) for way in ways if kept[way]):
        if found := _as_lowered(chain, step, written, used, timeout):
            return _with_fewest(found, partial(_as_lowered, chain, step, written, timeout=timeout), used)
    return None


def from_premises(chain: Chain, step: int, written: Term, chosen: Sequence[Premise], timeout: float) -> Finding | None:
    """From as few of them as will do. Where they are surely needed, the budget goes to them first."""
    ways = _ways(chain, written)
    is_needed = any(map(is_member, one_sided(written) & quantities(*[each.claim for each in chosen[:3]])))
    tries = [partial(_by_theories, ways[::-1], step, written, []), partial(_from_some, ways, step, written, chosen)]
    tries += [partial(_by_theories, ways, step, written, chosen)] if chosen else []
    return next(filter(None, (each(timeout) for each in ([*tries[1:], tries[0]] if is_needed else tries))), None)


def _by_theories(
    ways: Sequence[Chain], step: int, written: Term, chosen: Sequence[Premise], timeout: float
) -> Finding | None:
    for way in ways:
        used = [each for each in chosen if not _is_folded(each, way)][:3]
        if (used or not chosen) and (found := _as_typed(way, step, written, used, timeout)):
            return _with_fewest(found, partial(_as_typed, way, step, written, timeout=timeout), used)
    return None


def _is_folded(premise: Premise, chain: Chain) -> bool:
    """Whether it would put in a definition that is being left out."""
    return bool(premise.definition and any(premise.definition.pattern is each.pattern for each in chain.folded))


def applicable(chain: Chain, step: int, written: Term, timeout: float) -> list[Premise]:
    return [each for each in premises(chain, written) if _applies(chain, step, each, timeout)]


def _with_fewest(
    found: Finding, proof: Callable[[Sequence[Premise]], Finding | None], used: Sequence[Premise]
) -> Finding:
    for premise in reversed(used):
        fewer = [other for other in used if other is not premise]
        if fewer and (shorter := proof(fewer)):
            found, used = shorter, fewer
    return found


def with_premises(chain: Chain, used: Sequence[Premise]) -> Chain:
    definitions = [each.definition for each in reversed(used) if each.definition]
    return chain.leaning_on(definitions, [each.claim for each in reversed(used) if not each.definition])


def attempt(chain: Chain, step: int, written: Term, used: Sequence[Premise], timeout: float) -> Finding | None:
    return _as_lowered(chain, step, written, used, timeout) or _as_typed(chain, step, written, used, timeout)


def _as_typed(chain: Chain, step: int, written: Term, used: Sequence[Premise], timeout: float) -> Finding | None:
    with suppress(NotReal, InputError, OutOfTime), budget(ATTEMPT):
        chain = with_premises(chain, used)
        if not (posed := typed(chain, claim := chain.claim(step, written))):
            return None
        statement = posed.statement()
        if _fails(statement):
            return None
        implicit = prove_where_defined(statement.claim.meant, list(statement.given), timeout)
        if implicit is not None and _is_allowed(chain, step, written):
            facts = [fact for fact in claim.facts if not is_vacuous(fact)]
            hypotheses = [*map(shown, claim.definitions), *map(shown, facts), *map(in_words, posed.used)]
            hypotheses += independence(claim)
            hypotheses += ["both sides are defined"] if implicit else []
            hypotheses += conventions_used(claim, are_real=False)
            capitals = ", ".join(shown(var(name)) for name in sorted(posed.numbers))
            hypotheses += [f"not a matrix: {capitals}"] if capitals else []
            return with_facts(Finding("proved", "", shown(written), tuple(hypotheses)), used)
    return None


def surveyed(statement: Statement) -> Survey:
    return Survey(statement.claim.meant, statement.given, {DIMENSION: Range(low=2, whole=True, size=3)})


def holds(world: World, claim: Term) -> bool | None:
    """Up to the rounding of arrays; two vectors are compared by a weighted sum. None if it has no value there."""
    with suppress(ArithmeticError, *UNMODELLED):
        if claim.op == "eq" and claim.left.sort == MATRIX:
            left, right = map(world.of, claim.args)
            places = product(range(max(left.height, right.height)), range(max(left.width, right.width)))
            return all(isclose(left.at(*at), right.at(*at), rel_tol=1e-6, abs_tol=1e-7) for at in places)
        if (
            claim.op == "forall"
            and claim.domain.op == "range"
            and claim.body.op == "eq"
            and claim.body.left.sort == NUMBER
        ):
            claim = eq(*[node("sum", claim.variable, claim.domain, (claim.variable + 1) * x) for x in claim.body.args])
        if not is_comparison(claim) or claim.left.sort != NUMBER:
            return bool(world.of(claim))
        if outcome := outcome_in(world, claim):
            return not outcome.fails or abs(outcome.left - outcome.right) < (abs(outcome.left) + 10**-3) / 10**7
    return None


def _fails(statement: Statement) -> bool:
    """At a glance: models of matrices are dear."""
    with suppress(OutOfWork), budget(GLANCE):
        survey = surveyed(statement)
        worlds = (world for kind in (POSITIVE, SIGNED) for world in islice(survey.worlds(kind), 4))
        return not survey.untested and any(holds(world, survey.statement) is False for world in worlds)
    return False


def _as_lowered(
    chain: Chain, step: int, written: Term, used: Sequence[Premise], timeout: float, hints: Sequence[Hint] = ()
) -> Finding | None:
    with suppress(NotReal, InputError, OutOfTime):
        chain = with_premises(chain, used)
        with budget(SURVEY):
            trial = Trial(chain.claim(step, written))
        if trial.conflicting or _is_hopeless(trial):
            return None
        with budget(ATTEMPT):
            hypotheses = prove(trial, timeout, hints=hints)
        if hypotheses is not None and _is_allowed(chain, step, written):
            return with_facts(Finding("proved", "", shown(written), hypotheses), used)
    return None


def _is_hopeless(trial: Trial) -> bool:
    """Most that fail do so in their first models."""
    with suppress(OutOfWork), budget(2 * GLANCE):
        return trial.is_hopeless
    return False


@uncounted
def _is_allowed(chain: Chain, step: int, written: Term) -> bool:
    """Whether all that the text says leaves room for what a proof took for granted."""
    return not ruled_out(chain.folding(()).claim(step, written))


def with_facts(finding: Finding, used: Sequence[Premise]) -> Finding:
    texts = [(each.number, shown(each.definition or each.claim)) for each in used if each.number is not None]
    granted = [shown(c) for each in used for c in each.conditions if _is_granted(c)]
    hypotheses = dict.fromkeys([*finding.hypotheses, *[text for _, text in texts], *granted])
    return replace(finding, hypotheses=tuple(hypotheses), facts=tuple(texts))


def _applies(chain: Chain, step: int, premise: Premise, timeout: float) -> bool:
    return all(
        c in chain.said.facts or _is_granted(c) or _is_shown(chain, step, c, timeout) for c in premise.conditions
    )


def _is_granted(condition: Term) -> bool:
    """That a point lies in a set that is only named, or an index in its usual range. A proof lists these."""
    if len(condition.args) != 2:
        return False
    x, limit = condition.args
    if condition.op == "in" and (head(limit) or limit.op == "reals"):
        return True
    low = limit.args[0] if limit.op == "range" else limit if condition.op == "ge" else None
    is_index = bool(x.free) and stems(x) <= INDEX_LETTERS and (x.op == "var" or condition.op == "ge")
    return is_index and low is not None and literal(low) in (0, 1)


def _is_shown(chain: Chain, step: int, condition: Term, timeout: float) -> bool:
    if condition.op == "in" and condition.args[1].op in ("range", "interval"):
        x, (low, high) = condition.args[0], condition.args[1].args
        op = "le" if condition.args[1].op == "range" else "lt"
        pairs = [pair for pair in ((low, x), (x, high)) if not any(map(is_infinite, pair))]
        return all(_is_shown(chain, step, Term(op, pair), timeout) for pair in pairs)
    if condition.op == "in":
        return (value := literal(condition.args[0])) is not None and value % 1 == 0
    return is_comparison(condition) and _as_lowered(chain, step, condition, [], timeout / 4) is not None
