"""Deciding a claim: the verdict, and how time is shared between looking for a proof and for a counterexample."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ltsym.derive.hypotheses import is_vacuous
from ltsym.derive.outcome import Outcome
from ltsym.derive.verdict_exposition import report
from ltsym.elaborate.domains import where_defined
from ltsym.elaborate.grants import granted
from ltsym.elaborate.unexplained import has_unexplained
from ltsym.explain.lines import Spelling
from ltsym.kernel.goals import Goal
from ltsym.kernel.logic import ABSURD
from ltsym.kernel.replay import Certificate, obligation, replay
from ltsym.models.floats import quietly
from ltsym.models.sampling import is_empty
from ltsym.render.exposition import Block
from ltsym.render.result import Result
from ltsym.search.counterexamples import Refuter
from ltsym.search.prover import searching
from ltsym.syntax.text import to_text
from ltsym.terms.build import conjuncts
from ltsym.terms.clock import (
    SECOND,
    OutOfTime,
    budget,
    planning,
    remaining,
    share,
    time_limit,
    watching,
)
from ltsym.terms.errors import InputError, TooLarge
from ltsym.terms.scalars import has_operators
from ltsym.terms.tree import Term

_FIRST_ROUNDS = 80  # of proof search, before a thorough search for a counterexample
_MENDING = 1.5 * SECOND  # of work, for finding a missing hypothesis


@dataclass(frozen=True, repr=False)
class Verdict(Outcome, Result):
    symbols: Mapping[str, Any] = field(default_factory=dict, compare=False)  # the caller's, by name

    @property
    def statement(self) -> Any:
        from ltsym.syntax.bridge import statement  # SymPy is slow to load

        return statement(self.claim, self.given, self.symbols)

    @property
    def counterexample(self) -> dict[str, Any] | None:
        return {x.name: self._sympy(v) for x, v in self.witness.items()} if self.status == "refuted" else None

    @property
    def needs(self) -> list[Any]:
        return [self._sympy(hypothesis) for hypothesis in self.needed]

    def _sympy(self, term: Term) -> Any:
        from ltsym.syntax.bridge import to_sympy

        return to_sympy(term, self.symbols)

    def exposition(self) -> list[Block]:
        return report(self)

    def summary(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "claim": self.claim,
            "given": self.given,
            "cites": self.cites,
            "assumes": self.assumes,
            "counterexample": {x.name: v for x, v in self.witness.items()} if self.status == "refuted" else None,
            "needs": self.needed,
            "open": self.open,
        }


def judged(certificate: Certificate) -> Verdict:
    """The verdict of replay alone."""
    return Verdict(certificate.claim, certificate.given, certificate, replay(certificate))


def decide(
    claim: Term, given: Iterable[Term] = (), timeout: float = 10, rounds: float = float("inf"), mend: bool = True
) -> Verdict:
    """`rounds` limits the prover's effort in a repeatable way. Without `mend`, no missing hypothesis is looked for."""
    verdict = Verdict(claim, given := tuple(given))
    try:
        with watching() as watch, time_limit(timeout), planning(timeout):
            verdict = Verdict(claim, given := granted(claim, tuple(map(where_defined, given))))
            goal = obligation(claim, given)
            _require_consistent(goal, given)
            scalar = not has_operators(claim, *given)
            verdict = _scalar(verdict, goal, rounds) if scalar else _with_operators(verdict, goal, rounds)
            if verdict.status == "refuted" and has_unexplained(claim, given):
                return Verdict(claim, given)
            if mend and verdict.status != "proved":
                from ltsym.search.repairs import missing  # it loads every prover

                with budget(_MENDING):
                    needed = missing(claim, given, verdict.witness)
                return replace(verdict, needed=needed, out_of_time=verdict.out_of_time or watch.ran_out)
    except OutOfTime:
        return replace(verdict, out_of_time=verdict.status == "undecided" or watch.ran_out)
    except (TooLarge, RecursionError):
        pass
    return verdict


def _require_consistent(goal: Goal, given: tuple[Term, ...]) -> None:
    with quietly():
        doubtful = is_empty(goal.context)
    if doubtful and searching(goal.to(ABSURD)).run(300):
        listed = ", ".join(to_text(part) for hypothesis in given for part in conjuncts(hypothesis))
        raise InputError(f"the hypotheses can never hold: {listed}")


def _scalar(verdict: Verdict, goal: Goal, rounds: float) -> Verdict:
    claim, given = verdict.claim, verdict.given
    search = searching(goal)
    if search.root.proof:
        return judged(Certificate(claim, given, search.root.proof))
    try:
        # The search sees the same points as a first look for a counterexample, and ends at once if one fails.
        if not search.run(min(rounds, _FIRST_ROUNDS), 0.15):
            refuter = Refuter(goal.context, claim, given)
            if refutation := refuter.at_a_glance() or _within(0.6, refuter.thoroughly):
                return judged(refutation)
        with time_limit(0.9 * remaining()):  # a run that is stopped still says what is left open
            proof = search.run(rounds - search.rounds)
    except OutOfTime:
        proof, verdict = None, replace(verdict, out_of_time=True)
    if proof:
        return judged(Certificate(claim, given, proof))
    return replace(verdict, open=tuple(map(Spelling([claim, *given]).claim, search.frontier())))


def _within(fraction: float, attempt: Callable[[], Certificate | None]) -> Certificate | None:
    """An attempt that gets a share of the work that is left."""
    try:
        with share(fraction):
            return attempt()
    except (OutOfTime, TooLarge):
        return None


def _with_operators(verdict: Verdict, goal: Goal, rounds: float) -> Verdict:
    from ltsym.search.operators import refutation, tactic

    def proved() -> Certificate | None:
        proof = tactic.solve(goal, remaining())
        return Certificate(verdict.claim, verdict.given, proof) if proof else None

    def refuted() -> Certificate | None:
        return refutation.refute(verdict.claim, verdict.given)

    with watching() as watch:
        found = _within(0.1, proved) or _within(0.3, refuted) or proved() if rounds else refuted()
    if not found:
        return replace(verdict, out_of_time=watch.ran_out)
    verdict = judged(found)
    if verdict.status == "proved" and verdict.judgement and is_vacuous(verdict.judgement.tree):
        raise InputError("the hypotheses can never hold: the proof of this claim would prove any other too")
    return verdict
