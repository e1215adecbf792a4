"""Proofs written forwards, fact by fact, and turned into kernel steps."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import inf

from ltsym.derive.numbers import EVIDENT
from ltsym.kernel.context import Context
from ltsym.kernel.goals import Goal, Rejected, Step
from ltsym.kernel.poly import is_zero
from ltsym.kernel.replay import subgoals
from ltsym.terms.build import ONE, ZERO, add, all_of, conjuncts, gap, ge, gt, is_comparison, negation
from ltsym.terms.clock import tick, uncounted
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Operand, Term, lift, var

_ROUNDS = 100  # of search for one small claim; a count and not a time, so that the outcome is repeatable

Parts = Sequence[tuple[Operand, Term]]  # facts with their weights


class Unproved(Exception):
    """Carries the claim that could not be shown."""


def searched(ctx: Context, claim: Term, rounds: int = _ROUNDS) -> Step | None:
    if ctx.evident(claim):
        return EVIDENT
    with suppress(Rejected):  # a sign that shows in the factors, and is lost when they are multiplied out
        if is_comparison(claim) and not subgoals(Goal(ctx, claim), "arithmetic", ONE, gap(claim)):
            return Step("arithmetic", (ONE, gap(claim)))
    from ltsym.search.prover import solve  # many inversions need no search, and NumPy is slow to load

    step = solve(Goal(ctx, claim), inf, rounds)
    tick()
    return step


def carried(ctx: Context, claim: Term, proof: Step) -> Step:
    """A proof that was made in one context, for any other in which its hypotheses are evident."""
    return Step("lemma", (all_of(ctx.hypotheses), claim), (proof, *[EVIDENT] * len(ctx.hypotheses)))


class Script:
    """Each method proves a fact from the context and the earlier facts, and returns it."""

    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self._proofs: dict[Term, Step] = {}

    def have(self, fact: Term, proof: Step) -> Term:
        if fact not in self.ctx.hypotheses and fact not in self._proofs:
            self._proofs[fact] = proof
            self.ctx = self.ctx.assume(fact)
        return fact

    def show(self, fact: Term) -> Term:
        return self.have(fact, self._routine(fact))

    def by(self, fact: Term, rule: str, *args: Term) -> Term:
        """By a rule of the kernel."""
        goals = subgoals(Goal(self.ctx, fact), rule, *args)
        return self.have(fact, Step(rule, args, tuple([Script(g.context)._routine(g.claim) for g in goals])))

    def use(self, lemma: Lemma, **values: Operand) -> Term:
        pairs = {var(name): lift(value) for name, value in values.items()}
        premises = [self._routine(substitute(h, pairs)) for h in conjuncts(lemma.hypotheses)]
        args = (lemma.hypotheses, lemma.conclusion, *[term for pair in pairs.items() for term in pair])
        return self.have(substitute(lemma.conclusion, pairs), Step("lemma", args, (lemma.proof, *premises)))

    def combine(self, fact: Term, parts: Parts, multiplier: Term = ONE) -> Term:
        """A positive multiple of the fact is a weighted sum of earlier facts and of something that is not negative."""
        weighted = [(lift(weight), part) for weight, part in parts]
        signs = [gt(multiplier, 0), *[ge(weight, 0) for weight, part in weighted if part.op != "eq"]]
        signs = [self.show(claim) for claim in signs if not self.ctx.evident(claim)]
        form = add(weight * gap(part) for weight, part in weighted)
        rest = self.ctx.normal(multiplier * gap(fact) - form)
        slack = ZERO if is_zero(rest) else rest.term
        if not self.ctx.evident(ge(slack, 0)):
            signs.append(self.show(ge(slack, 0)))
        with suppress(Rejected):
            return self.by(fact, "arithmetic", multiplier, form + slack, *[part for _, part in weighted], *signs)
        return self.show(fact)

    def within(self, assumption: Term, claim: Term, argue: Argument) -> Step:
        """A proof of the claim under one more assumption."""
        inner = Script(self.ctx.assume(assumption))
        argue(inner)
        return inner.proof_of(claim)

    def by_cases(self, fact: Term, test: Term, if_so: Argument, if_not: Argument = lambda script: None) -> Term:
        proofs = self.within(test, fact, if_so), self.within(negation(test), fact, if_not)
        return self.have(fact, Step("cases", (test,), proofs))

    def by_contradiction(self, fact: Term, false: Term, argue: Argument) -> Term:
        """If the fact failed, the argument would show something that is evidently false."""
        proofs = self.within(negation(fact), false, argue), EVIDENT
        return self.have(fact, Step("contradiction", (false,), proofs))

    def proof_of(self, claim: Term) -> Step:
        last = self._routine(claim)
        return Step("have", tuple(self._proofs), (*self._proofs.values(), last)) if self._proofs else last

    def _routine(self, claim: Term) -> Step:
        if self.ctx.evident(claim):
            return EVIDENT
        for known in self.ctx.hypotheses[:-5:-1] if is_comparison(claim) else ():  # the same, with other denominators
            if is_comparison(known):
                with suppress(Rejected):
                    subgoals(Goal(self.ctx, claim), "arithmetic", ONE, gap(known), known)
                    return Step("arithmetic", (ONE, gap(known), known), (EVIDENT,))
        if (step := searched(self.ctx, claim)) is None:
            raise Unproved(claim)
        return step


Argument = Callable[[Script], object]


@dataclass(frozen=True)
class Lemma:
    """Proved on first use, by its argument and then by search."""

    given: Sequence[Term]
    conclusion: Term
    argue: Argument = lambda script: None

    @property
    def hypotheses(self) -> Term:
        return all_of(self.given)

    @cached_property
    @uncounted
    def proof(self) -> Step:
        script = Script(Context().assume(*self.given))
        self.argue(script)
        return script.proof_of(self.conclusion)
