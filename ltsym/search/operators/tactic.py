"""The search for a proof of one step that moves expectations, suprema, sums or probabilities.

It works inward, and hands what is scalar to the scalar prover. At each goal the first move that applies is free, and
any other costs one of a few `choices`, whose number grows until a proof is found.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from ltsym.kernel.goals import Goal, Step
from ltsym.models.finite_models import Oracle
from ltsym.models.floats import quietly
from ltsym.search.operators import descent, estimates, logic, ranges
from ltsym.search.operators.forms import ground, is_square, oriented, polarities, replaced, settled
from ltsym.search.operators.hints import Hint
from ltsym.search.operators.knowledge import consequences
from ltsym.search.operators.scalars import (
    ROUNDS,
    by_algebra,
    is_scalar_fact,
    mentions_binder,
    related,
    unknowns,
    with_fewest,
)
from ltsym.search.steps import (
    EVIDENT,
    Known,
    Prover,
    apply,
    axiom,
    combination,
    evident,
    first,
    proved,
    ready,
    restated,
    using,
)
from ltsym.terms.build import ONE, TRUE, gap, ge, is_comparison, negation
from ltsym.terms.clock import OutOfTime, tick, time_limit
from ltsym.terms.definedness import conditions, is_existence
from ltsym.terms.errors import TooLarge
from ltsym.terms.scalars import has_operators
from ltsym.terms.substitution import alike
from ltsym.terms.tree import Term, subterms
from ltsym.theories import load

Move = Callable[[Prover], Step | None]  # given a prover for the goals that it leaves
_MAX_NESTING, _MAX_DEPTH, _PATIENCE = 3, 48, 6
_NEAR_THE_TOP = 10  # steps from the claim, within which a theory's strategies are tried


def solve(goal: Goal, timeout: float) -> Step | None:
    return Search().solve(goal, timeout)


def _registered(kind: str) -> list[Callable[..., Any]]:
    return [generator for theory in load("moves") for generator in getattr(theory, kind, ())]


class Search:
    def __init__(self, hints: Sequence[Hint] = ()) -> None:
        self.hints, self.rounds = hints, ROUNDS[0]
        self.unmet: list[tuple[Hint, Goal]] = []  # hypotheses of the hints that could not be shown
        self.tried: set[Hint] = set()  # the hints that fitted somewhere
        self.undefined: list[Term] = []  # conditions of definedness that could not be shown
        self.open: list[Goal] = []  # the scalar goals at which the search ended
        self.memo: dict[object, Any] = {}  # for a theory to keep what it has tried
        self._solved: dict[Goal, Step] = {}
        self._failed: dict[tuple[Goal, int], int] = {}
        self._facts: dict[tuple[Goal, int], list[Known]] = {}
        self._path: list[Goal] = []
        self._spent: list[Term] = []  # the hypotheses and conditions that have been dealt with on this path
        self._false: dict[Goal, bool] = {}
        self._oracle: Oracle | None = None
        self._effort = 0  # comparisons worked on
        self._nesting = 0  # of side conditions
        self._is_inducting = False

    def solve(self, goal: Goal, timeout: float) -> Step | None:
        try:
            with time_limit(timeout), quietly():
                if step := first(self._as_hinted(goal, hint) for hint in self.hints):
                    return step
                for choices, self.rounds in enumerate(ROUNDS):
                    self._failed.clear()
                    if step := self.prove(goal, choices):
                        return step
        except (OutOfTime, TooLarge, RecursionError):
            pass
        return None

    def _as_hinted(self, goal: Goal, hint: Hint) -> Step | None:
        """Most hinted lines only restate their theorem, and need none of the other hypotheses taken apart."""
        facts = (hint.lemma.instance(goal, values, evident) for values in hint.guesses(goal))
        return first(using(goal, [fact], evident) for fact in facts if fact)

    def prove(self, goal: Goal, choices: int) -> Step | None:
        tick()
        if goal in self._solved or (step := evident(goal)):
            return self._solved.get(goal, EVIDENT)
        key = goal, self._nesting
        if goal in self._path or len(self._path) > _MAX_DEPTH or self._is_hopeless(goal):
            return None
        if self._failed.get(key, -1) >= choices:
            self._effort += not self._nesting
            return None
        self._path.append(goal)
        try:
            step = self._attempt(goal, choices)
        finally:
            self._path.pop()
        if step is None:
            self._failed[key] = choices
        else:
            self._solved[goal] = step
        return step

    def _is_hopeless(self, goal: Goal) -> bool:
        """Whether it is false in a small model. Most steps are done before this is worth asking."""
        if self._nesting or self._effort < _PATIENCE:
            return False
        self._oracle = self._oracle or Oracle([*self._path, goal][0].context.hypotheses)
        if goal not in self._false:
            self._false[goal] = self._oracle.refutes(goal)
        return self._false[goal]

    def side(self, goal: Goal, choices: int = 0) -> Step | None:
        """A side condition gets little effort, and no hints."""
        if self._nesting >= _MAX_NESTING:
            return evident(goal)
        self._nesting += 1
        try:
            return self.prove(goal, choices)
        finally:
            self._nesting -= 1

    @property
    def claim(self) -> Term:
        """The one that the search began with."""
        return self._path[0].claim if self._path else TRUE

    @property
    def is_aside(self) -> bool:
        """Whether the goal at hand is a side condition, or the step of an induction."""
        return bool(self._nesting) or self._is_inducting

    @contextmanager
    def inducting(self) -> Iterator[None]:
        """One induction is not begun inside another."""
        was_inducting, self._is_inducting = self._is_inducting, True
        try:
            yield
        finally:
            self._is_inducting = was_inducting

    @contextmanager
    def _spending(self, claim: Term) -> Iterator[None]:
        self._spent.append(claim)
        try:
            yield
        finally:
            self._spent.pop()

    def _attempt(self, goal: Goal, choices: int) -> Step | None:
        go = partial(self.prove, choices=choices)
        for h in goal.context.hypotheses[-3:]:
            if is_comparison(h) and goal.context.evident(negation(h)):  # a case that cannot arise
                return apply(goal, "contradiction", [h], evident)
        for h in goal.context.hypotheses:
            late = h.op == "eq" and goal.claim.op in ("forall", "and", "implies")
            if (h.op == "eq" or h not in self._spent) and not late and (then := logic.taken_apart(goal, h, go)):
                with self._spending(h):
                    if (step := then(goal)) or h.op != "eq":
                        return step
        for h in goal.context.hypotheses:
            if (
                h.op == "implies" and h not in self._spent and alike(h.args[1], goal.claim)
            ):  # a case that was dealt with
                with self._spending(h):
                    if step := apply(
                        goal, "cases", h.args[:1], ready(Step("detach", h.args[:1], (EVIDENT, EVIDENT))), go
                    ):
                        return step
        if step := first(move(go) for moves in _registered("MOVES") for move in moves(self, goal)):
            return step
        if any(is_false(self, goal) for is_false in _registered("DOUBTS")):
            return None
        if not is_comparison(goal.claim):
            return first(logic.statements(self, goal, go))
        if known := ranges.restrictions(goal):  # first, as a sum keeps the sign that it had when it was first seen
            return using(goal, known, go)
        if (tidy := oriented(settled(goal.context, goal.claim))) is not goal.claim:
            return restated(goal, tidy, go)
        for condition in self._conditions(goal):
            with self._spending(condition):
                fact = proved(goal, condition, partial(self.side, choices=1))
                if fact is None:
                    self.undefined.append(condition)
                return using(goal, [fact], go) if fact else self._attempt(goal, choices)
        if tests := logic.tests_in(goal.claim):
            places = polarities(goal.context, goal.claim)
            hindering = [t.args[0] for t, polarity in places.items() if t.op == "indicator" and polarity < 0]
            return logic.by_cases(goal, next((t for t in hindering if t in tests), tests[0]), go)
        return self._comparison(goal, choices)

    def _conditions(self, goal: Goal) -> list[Term]:
        """Those of definedness, without which the normal form leaves terms as they are."""
        ctx = goal.context
        if not ctx.wanted(gap(goal.claim)):
            return []
        needed = [c for c in conditions(goal.claim) if not is_existence(c)]
        finite = [t for t in ctx.wanted(gap(goal.claim)) if t.op == "finite"]
        return [c for c in finite + needed if c not in self._spent and c.op != "converges" and not ctx.evident(c)]

    def _comparison(self, goal: Goal, choices: int) -> Step | None:
        go, ctx = partial(self.prove, choices=choices), goal.context
        self._effort += not self._nesting
        bound = [t for t in unknowns(ctx, goal.claim) if mentions_binder(t)]
        if (is_spoken_of := self.is_spoken_of(goal)) and (step := self.closed(goal)):
            return step
        if step := self.by_alternatives(goal, go):
            return step
        if not bound and not self._nesting:
            self.open.append(goal)
        strategies = _registered("STRATEGIES") if len(self._path) <= _NEAR_THE_TOP and not self.is_aside else []
        if step := first(move(go) for strategy in strategies for move in strategy(self, goal)):
            return step
        places = polarities(ctx, goal.claim)
        for t, polarity in places.items():
            if (t.op, polarity) in (("abs", -1), ("max", -1), ("min", 1)) and mentions_binder(t):
                return self._by_sign(goal, t, go)
        extremes = descent.extremes_to_bound(goal)
        inward: list[Move] = [partial(descent.below_supremum, self, goal, t) for t in extremes[:1]]
        inward = inward or [*estimates.simplifications(self, goal), *descent.peelings(self, goal, promise=2)]
        others = [*ranges.alignments(self, goal), *descent.congruences(self, goal)]
        others += [*descent.peelings(self, goal, promise=1)]
        if goal.claim.op == "eq":
            others.append(partial(descent.both_ways, goal))
        thrifty, effort = partial(self.prove, choices=choices - 1), self._effort
        if step := self._first_of(inward, go):
            return step
        free = self._effort == effort
        ideas = [*estimates.inventions(self, goal), *self._rearrangements(goal, places)] if choices else []
        if step := first(move(thrifty) for move in ideas) or self._first_of(others if free else [], go):
            return step
        if not is_spoken_of and (step := self.closed(goal)):
            return step
        if not choices:
            return None
        doubtful = descent.peelings(self, goal, promise=0)
        return first(move(thrifty) for move in [*inward, *others, *doubtful]) or self.closed(goal, everything=True)

    def _first_of(self, moves: list[Move], go: Prover) -> Step | None:
        """Take moves off the list until one takes effort: a move whose goals are seen to be false does not count."""
        effort = self._effort
        while moves and self._effort == effort:
            if step := moves.pop(0)(go):
                return step
        return None

    def _by_sign(self, goal: Goal, size: Term, go: Prover) -> Step | None:
        """Cases on which value an absolute value, a maximum or a minimum takes."""
        x, *others = size.args
        y = -x if size.op == "abs" else others[0] if len(others) == 1 else Term(size.op, tuple(others))
        test = ge(x, 0) if size.op == "abs" else ge(x, y) if size.op == "max" else ge(y, x)
        cases = [partial(restated, claim=replaced(goal.claim, {size: value}), prover=go) for value in (x, y)]
        return apply(goal, "cases", [test], *cases)

    def _rearrangements(self, goal: Goal, places: dict[Term, int]) -> Iterator[Move]:
        """Multiplying out; a maximiser; cases on a sign, or on whether two entries of a sample are the same one."""
        if any(is_square(t) and mentions_binder(t) for t in subterms(goal.claim)):
            expanded = Term(goal.claim.op, tuple([goal.context.normal(side).term for side in goal.claim.args]))
            yield lambda go: restated(goal, expanded, go)
        for h in filter(is_comparison, goal.context.hypotheses[-3:]):
            for t in [t for t in ground(h) if t.op in ("sup", "inf") and t not in self._spent]:
                yield partial(self._at_maximiser, goal, t)
        for t in places:
            if t.op == "abs" and mentions_binder(t):
                yield partial(self._by_sign, goal, t)
            if t.op == "E" and len(indices := estimates.entries_of(t.args[0], t.args[2])) == 2:
                test = Term("eq", tuple(indices))
                if test.free <= t.free and not any(map(goal.context.evident, (test, negation(test)))):
                    yield partial(logic.by_cases, goal, test)

    def _at_maximiser(self, goal: Goal, extreme: Term, go: Prover) -> Step | None:
        with self._spending(extreme):
            fact = axiom(goal, "attained", [extreme], self.side)
            return fact and using(goal, [fact], go)

    # What is known

    def facts(self, goal: Goal) -> list[Known]:
        """The hypotheses, the hints, and their instances at the terms of the claim."""
        if (key := (goal, self._nesting)) not in self._facts:
            self._facts[key] = known = [Known(h, EVIDENT) for h in goal.context.hypotheses]
            hinted = [self._instances(goal, hint) for hint in self.hints if not self._nesting]
            sizes = [t.args for t in ground(goal.claim) if t.op == "card" and not goal.context.evident(ge(t, 1))]
            hinted.append(filter(None, (axiom(goal, "at_least_one", domain, self.side) for domain in sizes)))
            hinted.append(estimates.merged_exponentials(self, goal))
            hinted += [facts(self, goal) for facts in _registered("FACTS")]
            self._facts[key] = consequences(goal, known + [fact for found in hinted for fact in found], self.side)
        return self._facts[key]

    def _instances(self, goal: Goal, hint: Hint) -> Iterator[Known]:
        def premise(g: Goal) -> Step | None:
            step = self.side(g) or self.side(g, 2)
            if step is None:
                self.unmet.append((hint, g))
            return step

        for values in hint.guesses(goal):
            self.tried.add(hint)
            yield from filter(None, [hint.lemma.instance(goal, values, premise)])

    def is_spoken_of(self, goal: Goal) -> bool:
        """Whether something is known of each sum, mean and supremum in the comparison."""
        ctx = goal.context
        spoken = {t for fact in self.facts(goal) if is_scalar_fact(fact.claim) for t in unknowns(ctx, fact.claim)}
        return all(t in spoken for t in unknowns(ctx, goal.claim) if mentions_binder(t))

    def closed(self, goal: Goal, everything: bool = False) -> Step | None:
        """By algebra from what is known, without looking inside any operator."""
        ctx = goal.context
        known = {fact.claim: fact for fact in self.facts(goal) if is_scalar_fact(fact.claim)}
        linked = related(ctx, goal.claim, list(known))
        chosen = [claim for claim in known if everything or claim in linked or not has_operators(claim)]
        extra = [known[claim] for claim in chosen if claim not in ctx.hypotheses]
        briefly = partial(by_algebra, everything=everything)
        thoroughly = partial(briefly, rounds=self.rounds)
        return with_fewest(goal, extra, evident, evident) or with_fewest(goal, extra, thoroughly, briefly)

    def implied(self, goal: Goal, facts: list[Known]) -> Step | None:
        """The claim from facts about its parts."""
        monotone = partial(self._monotone, [fact.claim for fact in facts])
        step = combination(goal, *[(ONE, fact) for fact in facts]) or using(goal, facts, evident)
        if step or not all(fact.claim.op == "eq" for fact in facts):
            return step or using(goal, facts, monotone)

        def rewritten(g: Goal, rest: list[Known]) -> Step | None:
            if not rest or evident(g):
                return evident(g)
            return apply(g, "rewrite", rest[0].claim.args, ready(rest[0].step), lambda h: rewritten(h, rest[1:]))

        return rewritten(goal, facts) or using(goal, facts, monotone)

    def _monotone(self, claims: list[Term], goal: Goal) -> Step | None:
        for condition in [c for claim in claims for c in self._conditions(goal.to(claim))]:
            with self._spending(condition):
                fact = proved(goal, condition, self.side)
                return using(goal, [fact] if fact else [], partial(self._monotone, claims))
        return self.closed(goal)

    def by_alternatives(self, goal: Goal, go: Prover) -> Step | None:
        """Cases from a known disjunction about something in the claim."""
        present = {t for t in ground(goal.claim) if t.op in ("var", "index", "apply")} | goal.claim.free
        for fact in self.facts(goal)[::-1]:
            if (
                fact.claim.op == "or"
                and fact.claim not in self._spent
                and not any(map(goal.context.evident, fact.claim.args))
            ):
                subjects = [{*ground(part.args[0]), *ground(part.args[-1])} for part in fact.claim.args if part.args]
                plain = all(part.op == "eq" for part in fact.claim.args)
                if fact.claim.args[0].args[0] in present if plain else any(present & s for s in subjects):
                    with self._spending(fact.claim):
                        return apply(goal, "either", [fact.claim], ready(fact.step), go)
        return None
