"""How a failing step fails. These are the questions that the rules in `verdicts` ask."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations, islice, permutations
from typing import Any

from flint import arb

from ltsym.documents.judging.claims import Chain, ranged_by
from ltsym.documents.judging.counterexamples import vectors_in
from ltsym.documents.judging.edits import Edit, edits
from ltsym.documents.judging.lowering import COORDINATE
from ltsym.documents.judging.models import ANYTHING, Model, Undefined, Unmodelled, compare
from ltsym.documents.judging.proving import prove
from ltsym.documents.judging.trials import ALLOWED, Trial
from ltsym.documents.judging.unreal import NotReal
from ltsym.documents.prose.islands import is_symbol
from ltsym.documents.prose.said import Reach
from ltsym.documents.prose.wording import plain_letter
from ltsym.elaborate.conventions import rebuilt
from ltsym.elaborate.vectors import DIMENSION
from ltsym.syntax.latex_in.atoms import SET, arguments, head, kind, stems
from ltsym.syntax.latex_in.vocabulary import COMPARISONS
from ltsym.terms.build import ONE, ge, gt, le
from ltsym.terms.clock import OutOfTime, tick, time_limit
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import NUMBER
from ltsym.terms.tree import Term, lift, node, subterms, var, variables

SEEKS_FIXES = ContextVar("seeks_fixes", default=True)  # an editor marks a slip before it knows the fix
MAX_EDITS, MAX_WORK = 1_500, 200_000
TIGHT = 0.05  # the relative gap within which an inequality counts as sharp
EXACT = 1e-12
Rule = Callable[[Model, float], Any]
Tie = Callable[..., arb]

# What a symbol most often is for a reason of its own: a sign or an indicator; or 1, a fair weight or 2.
_KINDS: list[Rule] = [lambda model, u: 1 if u < 0.5 else -1, lambda model, u: int(u < 0.5)]
_VALUES: list[Rule] = [lambda model, u: 1, lambda model, u: Fraction(1, 2), lambda model, u: 2]
# The ways in which one symbol is most often tied to another.
_PAIRED: list[Tie] = [lambda p: 1 - p, lambda p: p / (p - 1), lambda p: 1 / p, lambda p: (1 - p * p).sqrt()]
_MADE_UP: list[Tie] = [lambda y, z: y + z, lambda y, z: y * z, lambda y, z: 1 - y - z]


class Evidence:
    def __init__(self, chain: Chain, step: int, trial: Trial, timeout: float) -> None:
        self.chain, self.step, self.trial, self.timeout = chain, step, trial, timeout
        self.claim, self.statement = trial.claim, trial.statement
        self.origins = trial.claim.origins

    def letters(self, *symbols: Term) -> set[str]:
        return {plain_letter(name) for x in symbols for name in stems(self.origins[x]) if name}

    def is_ranged(self, symbol: Term) -> bool:
        """Whether the author says what the symbol may be. A count that ends a sum says so itself."""
        origin = self.origins[symbol]
        stated = [x for fact in self.chain.said.facts for x in ranged_by(fact)]
        is_stated = any(x is origin or head(x) == head(origin) and any(a.free for a in arguments(x)) for x in stated)
        is_count = bool(self.trial.ranges.get(symbol, ANYTHING).size)
        sets = [self.origins[x] for x in self.statement.free if x.sort == SET and x in self.origins]
        owners = sets if symbol.name.startswith("((") else [origin] * (not self.is_plain(symbol))  # f(x) for f in F
        is_object = bool(owners) and all(plain_letter(kind(x)) in self.chain.said.introduced for x in owners)
        return is_stated or is_count or is_object or kind(origin) in self.chain.said.draws.families

    def is_plain(self, symbol: Term) -> bool:
        """Whether it is one number, named by a letter that may have a digit."""
        origin = self.origins[symbol]
        is_letter = "(" not in head(origin) and not any(arg.free for arg in arguments(origin))
        return symbol.sort == NUMBER and is_letter and symbol not in self.vectors

    @cached_property
    def vectors(self) -> set[Term]:
        return vectors_in(self.statement)

    @cached_property
    def fails_always(self) -> bool:
        return len(self.trial.failures) == len(self.trial.survey) >= 5

    @cached_property
    def keeps_its_sign(self) -> bool:
        return self.fails_always and len(self.trial.signs) == 1

    @cached_property
    def has_a_fixed_ratio(self) -> bool:
        """Whether the sides differ by one positive factor wherever the step fails."""
        ratios = [outcome.left / outcome.right for outcome in self.trial.failures]
        return all(ratio > 0 and ratio.overlaps(ratios[0]) for ratio in ratios)

    @cached_property
    def one_sided(self) -> list[Term]:
        """The symbols that matter and that one side lacks; a function, if the sides take it at different points."""
        left, right = self.statement.args
        lopsided = [x for x in self.trial.symbols if (x in left.free) != (x in right.free)]
        points = []
        for side in (left, right):
            model = replace(self.trial.first_failures[0].model, drawn={})
            model.number(side, {})
            points.append(set(model.drawn))
        return list(
            dict.fromkeys([*lopsided, *[x for x, at in points[0] ^ points[1] if at and x in self.trial.symbols]])
        )

    @cached_property
    def changes_its_draws(self) -> bool:
        """Whether the sides average over different things, so that the step rests on how those are distributed."""
        left, right = (
            {t for t in subterms(side) if t.sort[0] == "law" and t.op != "iid"} for side in self.statement.args
        )
        return left != right

    def is_linked(self, symbol: Term) -> bool:
        """Whether a hypothesis relates the symbol to another of the step's, or it counts the terms of a sum."""
        is_count = bool(self.trial.ranges.get(symbol, ANYTHING).size)
        return is_count or any(
            symbol in fact.free and len(fact.free & self.statement.free) > 1 for fact in self.trial.tested
        )

    def _is_rescued(self, **changes: Any) -> bool:
        """Whether the step holds in such models, and not just as 0 = 0."""
        outcomes = []
        for outcome in self.trial.outcomes(5, style="moderate", **changes):
            if self.trial.fails(outcome):
                return False
            outcomes.append(outcome)
        return any(not outcome.left.contains(0) or not outcome.right.contains(0) for outcome in outcomes)

    def special_cases(self) -> Iterator[tuple[list[Term], Reach]]:
        """Symbols whose special values would make the step hold, with the least that it takes to give them those.

        Many words can make a number a sign, or a vector a unit one. Only a few can make a stated parameter exactly 1.
        """
        symbols = self.trial.symbols
        counts = [x for x in symbols if self.trial.ranges.get(x, ANYTHING).size]
        pairs = {x: lambda model, u: 2 for x in counts}
        for x in (x for x in symbols if x not in counts):
            may_vanish = (
                not self.is_plain(x) and "(" not in head(self.origins[x]) or self.letters(x) & self.pinned_letters
            )
            if any(self._is_rescued(special={**pairs, x: rule}) for rule in _KINDS) and self._admits_a_kind(x):
                yield [x], Reach.UNKNOWN
            elif any(self._is_rescued(special={**pairs, x: rule}) for rule in [*_VALUES, *[_zero] * bool(may_vanish)]):
                yield [x], Reach.PINS if self.is_plain(x) and self.is_ranged(x) else Reach.UNKNOWN
        on_axes = ({COORDINATES: rule, DIMENSION: lambda model, u: 4} for rule in (_on_an_axis, _unit_vector))
        if self.vectors and any(self._is_rescued(special=special) for special in on_axes):
            yield [x for x in symbols if x in self.vectors], Reach.UNKNOWN
        if self.holds_by_symmetry:
            yield [x for x in symbols if x.sort != NUMBER], Reach.CENTRES

    def _admits_a_kind(self, symbol: Term) -> bool:
        """Whether the hypotheses let it be 0, as those on a sign or an indicator do."""
        return any(self.trial.outcomes(1, special={symbol: _zero})) or not self.is_ranged(symbol)

    @cached_property
    def holds_at_an_end(self) -> bool:
        """Whether it is about one number, and holds at an end of its range: g ≤ g/2 shows that a gap g ≥ 0 is 0."""
        x, *others = self.trial.symbols or [DIMENSION]
        limits = self.trial.ranges.get(x, ANYTHING)
        ends = [end for end in (limits.low, limits.high) if math.isfinite(end)]
        outcomes = (self.trial.outcomes(2, special={x: lambda model, u, end=end: end}) for end in ends)
        return not others and any(not self.trial.fails(outcome) for some in outcomes for outcome in some)

    @cached_property
    def holds_by_symmetry(self) -> bool:
        """Whether it holds if laws and classes are symmetric, as those of signs and of centred variables may be."""
        return any(x.sort != NUMBER for x in self.trial.symbols) and self._is_rescued(odd=True)

    @cached_property
    def counts_coincidences(self) -> bool:
        """Whether it turns on two values being equal, which they never are in a model drawn at random."""
        return any(t.op in ("eq", "ne") for side in self.statement.args for t in subterms(side))

    @cached_property
    def natural_hypotheses(self) -> list[Term]:
        """Plain hypotheses under which the step holds in every model tried: signs, and at most one more."""
        numbers, (left, right) = variables(self.statement), (side.free for side in self.statement.args)
        if (
            not left & right
            or len(numbers) > 6
            or not all(x.sort == NUMBER and is_symbol(self.origins.get(x, ONE)) for x in numbers)
        ):
            return []
        if not (left <= right or right <= left or all(map(self.is_plain, numbers))) or self.fails_always:
            return []
        limits = {x: self.trial.ranges.get(x, ANYTHING) for x in numbers}
        signs = [gt(x, 0) for x in numbers if limits[x].low < 0 < limits[x].high and not limits[x].size]
        outcomes = [*self.trial.outcomes(120, positive=True), *self.trial.outcomes(positive=True, style="round")]
        failing = [outcome.model for outcome in outcomes if self.trial.fails(outcome)]
        if not failing:
            return signs
        bounds = [relation(x, c) for c in (ONE, ONE / 2, lift(2), lift(3)) for x in numbers for relation in (le, ge)]
        for candidate in [*[le(x, y) for x, y in permutations(numbers, 2)], *bounds]:
            strict = Term(candidate.op[0] + "t", candidate.args)
            is_enough = not any(model.holds(candidate, {}) for model in failing)
            if is_enough and sum(outcome.model.holds(strict, {}) for outcome in outcomes) >= len(outcomes) / 16:
                implied = candidate.args[candidate.op == "le"]
                return [*[sign for sign in signs if sign.args[0] is not implied], candidate]
        return []

    @cached_property
    def pinned_letters(self) -> set[str]:
        return {name for doubt in self.chain.said.doubts if doubt.reach is Reach.PINS for name in doubt.letters}

    @cached_property
    def has_usual_tie(self) -> bool:
        """Whether it holds when two symbols are complementary, conjugate or reciprocal, or two make up a third."""
        numbers = [x for x in self.trial.symbols if x.sort == NUMBER and x not in self.vectors][:6]
        ties = [(x, [y], tie) for x, y in combinations(numbers, 2) for tie in _PAIRED]
        ties += [(x, [y, z], tie) for x, y, z in permutations(numbers, 3) if y.key < z.key for tie in _MADE_UP]
        return self.statement.op == "eq" and any(
            self._is_rescued(special={x: _tied(others, tie)}) for x, others, tie in ties
        )

    @cached_property
    def holds_loosely(self) -> str:
        """The convention, if any, under which the step holds."""
        for convention, change in _CONVENTIONS.items():
            changed = _everywhere(self.statement, change)
            if changed is not self.statement and self.trial.with_statement(changed, self.claim.written).is_plausible(
                positive=True
            ):
                return convention
        has_decimal = any(t.op == "num" and t.data[1] for t in subterms(self.statement))
        is_near = all(abs(o.left - o.right) < abs(o.left) / 20 for o in self.trial.failures)
        return "its decimals are rounded" if has_decimal and is_near and self.statement.op == "eq" else ""

    def _mended(self) -> Iterator[tuple[Edit, Trial]]:
        """The edits after which the step holds in every model tried. Symbols with no range are positive."""
        first = next((o.model for o in self.trial.failures if o.model.positive), None)
        for edit in islice(edits(self.claim.written), MAX_EDITS) if first else ():
            tick()
            try:
                statement = self.chain.relowered(self.claim, edit.result)
                if first is None or first.work > MAX_WORK:
                    return
                if compare(*[first.number(side, {}) for side in statement.args]) not in ALLOWED[statement.op]:
                    continue
                mended = self.trial.with_statement(statement, edit.result)
                if mended.is_plausible(positive=True):
                    yield edit, mended
            except (Undefined, Unmodelled, InputError, NotReal):
                continue

    @cached_property
    def near_misses(self) -> list[tuple[Edit, Trial]]:
        """Many edits make an inequality true. Those count that leave it sharp, and the sharpest comes first."""
        if self.statement.op == "eq":
            return list(islice(self._mended(), 6))
        scored = []
        for edit, trial in islice(self._mended(), 30):
            scored.append((gaps := _gaps(trial), edit, trial))
            if max(gaps, default=1) < EXACT and not edit.is_substitution and edit.old.op == "num":
                break  # none is sharper
        sharp = [row for row in scored if min(row[0], default=1) < TIGHT and not row[1].is_substitution]
        return [(edit, trial) for _, edit, trial in sorted(sharp, key=lambda row: sum(row[0]) / len(row[0]))]

    @cached_property
    def is_near_identity(self) -> bool:
        """Whether one small edit makes the sides equal. Giving a symbol on the left a value is no such edit."""
        vanished = stems(self.claim.written.args[0]) - stems(self.claim.written.args[1])
        return self.statement.op == "eq" and any(
            not edit.is_substitution or edit.new.op == "num" and kind(edit.old) not in vanished
            for edit, _ in self.near_misses
        )

    def reversed_step(self, strictly: bool = False) -> Trial:
        """The step with the relation that holds in every model."""
        op = ("gt" if strictly else "ge") if self.trial.first_failures[0].sign > 0 else "lt" if strictly else "le"
        return self.trial.with_statement(Term(op, self.statement.args), Term(op, self.claim.written.args))

    @cached_property
    def is_impossible(self) -> bool:
        """Whether the kernel shows that the step fails at every value of its symbols."""
        is_scalar = all(map(self.is_plain, self.trial.symbols))
        return self.keeps_its_sign and is_scalar and prove(self.reversed_step(strictly=True), self.timeout) is not None

    def fix(self) -> str:
        if not SEEKS_FIXES.get():
            return ""
        with suppress(OutOfTime), time_limit(2 * self.timeout):
            return self._fix()
        return ""

    def _fix(self) -> str:
        reverse = self.reversed_step()
        turned = f"write {'≥' if reverse.statement.op == 'ge' else '≤'} for the relation"
        is_algebra = self.statement.op == "eq" and all(map(self.is_plain, self.trial.symbols))
        is_scaled = self.statement.op != "eq" and self.keeps_its_sign and self.has_a_fixed_ratio
        if self.keeps_its_sign and not is_algebra and not is_scaled and self._is_wrong_way_round():
            return turned
        positive = [
            gt(x, 0) for x in self.trial.symbols if self.is_plain(x) and self.trial.ranges.get(x, ANYTHING).low < 0
        ]
        for edit, trial in self.near_misses[:3]:
            if prove(trial, self.timeout / 2, positive) is not None:
                return edit.advice()
        return turned if self.keeps_its_sign and not is_scaled and prove(reverse, self.timeout / 2) is not None else ""

    def _is_wrong_way_round(self) -> bool:
        """Whether the relation that holds is proved, and fits the rest of the chain."""
        reverse = self.reversed_step()
        others = {COMPARISONS.get(sign, "eq")[0] for k, sign in enumerate(self.chain.task.relations) if k != self.step}
        fits = others - {"e"} == {reverse.statement.op[0]} or others <= {"e"} and self.statement.op != "eq"
        return fits and prove(reverse, self.timeout / 2) is not None


COORDINATES = var(COORDINATE, ("function", NUMBER, NUMBER, NUMBER))


def _tied(others: list[Term], tie: Tie) -> Rule:
    return lambda model, u: tie(*map(model.value, others))


def _zero(model: Model, u: float) -> int:
    return 0


def _unit_vector(model: Model, u: float) -> int:
    """The first vector met lies along the first axis, and so on."""
    met = list(dict.fromkeys([*[at[0] for symbol, at in model.drawn if symbol is COORDINATES], model.asked[0]]))
    return int(met.index(model.asked[0]) % 4 + 1 == model.asked[1])


def _on_an_axis(model: Model, u: float) -> float:
    return (1 + u) * _unit_vector(model, u)


def _gaps(trial: Trial) -> list[float]:
    """The relative differences of the sides in some models."""
    gaps = [abs(o.left - o.right) / (abs(o.left) + abs(o.right)) for o in trial.outcomes(24, positive=True)]
    return [float(gap) for gap in gaps if gap.is_finite()]


def _everywhere(term: Term, change: Callable[[Term], Term]) -> Term:
    return change(rebuilt(term, lambda part: _everywhere(part, change)))


_CONVENTIONS: dict[str, Callable[[Term], Term]] = {
    "its logarithms are to base 2": lambda t: node("logb", t.args[0], 2) if t.op == "log" else t,
    "its logarithms are to base 10": lambda t: node("logb", t.args[0], 10) if t.op == "log" else t,
    "rounding is ignored": lambda t: t.args[0] if t.op in ("floor", "ceiling") else t,
}
