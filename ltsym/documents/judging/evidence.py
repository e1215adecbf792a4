"""How a failing step fails: the questions that `rules` and `silence` ask."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, permutations

from ltsym.documents.judging.claims import Chain, ranged_by
from ltsym.documents.judging.counterexamples import vectors_in
from ltsym.documents.judging.edits import MAX_EDITS, Edit, Slip, edits, is_unknown_function
from ltsym.documents.judging.gauges import Gauge
from ltsym.documents.judging.proving import prove
from ltsym.documents.judging.rewriting import unsigned
from ltsym.documents.judging.trials import Trial
from ltsym.documents.judging.unreal import NotReal
from ltsym.documents.prose.islands import is_symbol
from ltsym.documents.prose.wording import plain_letter
from ltsym.kernel.goals import Rejected
from ltsym.models.ranges import ANYTHING, Range, Scale
from ltsym.models.surveys import EXTREME, POSITIVE, ROUND, SIGNED, UNMODELLED, Outcome
from ltsym.syntax.latex_in.atoms import SET, arguments, head, kind, stems
from ltsym.syntax.latex_in.vocabulary import COMPARISONS
from ltsym.terms.build import MIRRORED, ONE, ZERO, all_of, conjuncts, ge, gt, le
from ltsym.terms.clock import SECOND, OutOfWork, budget, tick
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import NUMBER
from ltsym.terms.tree import Term, lift, subterms, variables

TIGHT = 0.05  # the relative gap within which an inequality counts as sharp
EDITING, PROVING = 3 * SECOND, SECOND / 2  # the work for finding the edits that mend a step, and for one proof
_PIECEWISE = ("Pr", "indicator", "ite")  # these are often constant across all the models that are drawn


class Evidence:
    def __init__(self, chain: Chain, step: int, trial: Trial, timeout: float) -> None:
        self.chain, self.step, self.trial, self.timeout = chain, step, trial, timeout
        self.claim, self.statement = trial.claim, trial.statement
        self.origins = trial.claim.origins
        self.is_equality, self.is_alone = self.statement.op == "eq", len(chain.task.relations) == 1

    # Its symbols

    def letters(self, *symbols: Term) -> set[str]:
        return {plain_letter(name) for x in symbols for name in stems(self.origins[x]) if name}

    def limits(self, symbol: Term) -> Range:
        return self.trial.ranges.get(symbol, ANYTHING)

    def is_ranged(self, symbol: Term) -> bool:
        """Whether the author says what the symbol may be. A count that ends a sum says so itself."""
        origin, said = self.origins[symbol], self.chain.said
        stated = [x for fact in said.facts for x in ranged_by(fact)]
        if any(x is origin or head(x) == head(origin) and any(a.free for a in arguments(x)) for x in stated):
            return True
        if symbol.name.startswith("(("):  # f(x) for f in F
            owners = [self.origins[x] for x in self.statement.free if x.sort == SET and x in self.origins]
        else:
            owners = [] if self.is_plain(symbol) else [origin]
        is_object = bool(owners) and all(plain_letter(kind(x)) in said.introduced for x in owners)
        return is_object or bool(self.limits(symbol).size) or kind(origin) in said.draws.families

    def is_plain(self, symbol: Term) -> bool:
        """Whether it is one number, named by a letter that may have a digit."""
        origin = self.origins[symbol]
        is_letter = "(" not in head(origin) and not any(arg.free for arg in arguments(origin))
        return symbol.sort == NUMBER and is_letter and symbol not in self._vectors

    def is_any(self, symbol: Term) -> bool:
        """Whether the author brings it in as any random variable or any number."""
        is_random = kind(self.origins[symbol]) in self.chain.said.draws.random
        return self.is_ranged(symbol) and (self.is_plain(symbol) or is_random)

    def may_be_zero(self, symbol: Term) -> bool:
        is_strict = any(fact.op in ("gt", "lt") and {*fact.args} == {symbol, ZERO} for fact in self._bounds)
        return self.limits(symbol).admits(0) and not is_strict

    @cached_property
    def _bounds(self) -> list[Term]:
        return conjuncts(all_of(self.claim.given))

    def is_linked(self, symbol: Term) -> bool:
        """Whether a hypothesis relates the symbol to another of the step's, or it counts the terms of a sum."""
        linking = (fact for fact in self.trial.tested if len(fact.free & self.statement.free) > 1)
        return bool(self.limits(symbol).size) or any(symbol in fact.free for fact in linking)

    @cached_property
    def _vectors(self) -> set[Term]:
        return vectors_in(self.statement)

    @cached_property
    def symbols(self) -> list[Term]:
        """The author's symbols on which the difference of the sides depends."""
        left, right = ({t for t in subterms(side) if t.op in _PIECEWISE} for side in self.statement.args)
        unseen = {x for t in left ^ right for x in t.free}  # one model may not show it of these
        return [x for x in variables(self.statement) if x in self.origins and (x in unseen or x in self.trial.symbols)]

    @cached_property
    def one_sided(self) -> list[Term]:
        """Those of them that one side lacks."""
        left, right = self.statement.args
        return [x for x in self.symbols if (x in left.free) != (x in right.free)]

    @cached_property
    def at_new_points(self) -> list[Term]:
        """The functions that the sides take at different points."""
        if not (failure := self.trial.failure):
            return []
        left, right = (set(failure.world.cells(side)) for side in self.statement.args)
        moved = {cell.symbol for cell in left ^ right if cell.table}
        return [x for x in self.symbols if x in moved and x not in self.one_sided]

    @cached_property
    def changes_its_draws(self) -> bool:
        """Whether the sides average over different things, so that the step rests on how those are distributed."""
        left, right = (
            {t for t in subterms(side) if t.sort[0] == "law" and t.op != "iid"} for side in self.statement.args
        )
        return left != right and (self.is_equality or bool(left and right))

    # Its failures

    def outcomes(self) -> Iterator[Outcome]:
        """Where the letters that have no stated sign are positive, and in an inequality their denominators too."""
        usual = [x for x in self.symbols if self.is_plain(x) and not self.is_ranged(x)]
        below = [t.denominator for t in subterms(self.statement) if t.op == "div" and not self.is_equality]
        usual += [t for t in below if t.op == "add" and t.free <= {*usual}]
        with suppress(Rejected):
            yield from (o for o in self.trial.of_all_kinds() if all(o.world.of(x) > 0 for x in usual))

    @cached_property
    def fails_always(self) -> bool:
        """An inequality nowhere holds strictly; an equality holds only by chance."""
        if self.is_equality:
            generic = [o.fails for o in islice(self.outcomes(), 6) if o.world.scale is not Scale.ROUND]
            return sum(generic) >= max(3, 0.7 * len(generic))
        is_never_strict = all(outcome.fails or not outcome.sign for outcome in self.outcomes())
        return is_never_strict and sum(outcome.fails for outcome in self.outcomes()) >= 3

    @cached_property
    def needs_only_signs(self) -> bool:
        """Whether it holds once weights, densities and step sizes are positive, as authors seldom say that they are."""
        bare = stems(unsigned(self.claim.written))
        may_be_negative = [x for x in self.symbols if self.limits(x).low < 0 and not self.is_any(x)]
        is_unsaid = any(kind(self.origins[x]) in bare for x in may_be_negative)
        return is_unsaid and bool(self.trial.is_plausible(positive=True))

    @cached_property
    def has_a_fixed_ratio(self) -> bool:
        """Whether the sides differ by one positive factor wherever the step fails."""
        ratios = [outcome.left / outcome.right for outcome in self.outcomes() if outcome.fails]
        return bool(ratios) and all(ratio > 0 and ratio.overlaps(ratios[0]) for ratio in ratios)

    def is_proved(self, trial: Trial, extra: tuple[Term, ...] = ()) -> bool:
        with suppress(OutOfWork), budget(PROVING):
            return prove(trial, self.timeout / 2, extra) is not None
        return False

    def reversed_step(self, strictly: bool = False) -> Trial:
        """The step with the relation that holds where it fails."""
        is_above = self.trial.failure is not None and self.trial.failure.sign > 0
        op = ("gt" if strictly else "ge") if is_above else "lt" if strictly else "le"
        return self.trial.with_statement(Term(op, self.statement.args), Term(op, self.claim.written.args))

    @cached_property
    def has_a_proved_reverse(self) -> bool:
        return bool(self.reversed_step().is_plausible()) and self.is_proved(self.reversed_step())

    @cached_property
    def is_impossible(self) -> bool:
        """Whether the kernel shows that the step fails at every value of its symbols."""
        if not all(map(self.is_plain, self.symbols)) or not self.fails_always:
            return False
        return bool(self.reversed_step().is_plausible()) and self.is_proved(self.reversed_step(strictly=True))

    @cached_property
    def directions(self) -> list[str]:
        """Of the chain's other inequalities: "l" for less, and "g" for greater."""
        others = [COMPARISONS.get(sign, "") for k, sign in enumerate(self.chain.task.relations) if k != self.step]
        return [op[0] for op in others if op in MIRRORED and op not in ("eq", "ne")]

    @cached_property
    def natural_hypotheses(self) -> list[Term]:
        """Plain hypotheses under which the step holds in every model tried: signs, and at most one more."""
        numbers, (left, right) = variables(self.statement), (side.free for side in self.statement.args)
        is_scalar = all(x.sort == NUMBER and is_symbol(self.origins.get(x, ONE)) for x in numbers)
        if not left & right or len(numbers) > 6 or not is_scalar:
            return []
        if not (left <= right or right <= left or all(map(self.is_plain, numbers))):
            return []
        signs = [gt(x, 0) for x in numbers if self.limits(x).low < 0 < self.limits(x).high and not self.limits(x).size]
        try:
            outcomes = [o for kind in (POSITIVE, EXTREME, ROUND) for o in self.trial.outcomes(kind, 40)]
        except Rejected:
            return []
        failing = [outcome.world for outcome in outcomes if outcome.fails]
        if not failing or self.fails_always:
            return [] if failing else signs
        bounds = [relation(x, c) for c in (ONE, ONE / 2, lift(2), lift(3)) for x in numbers for relation in (le, ge)]
        for candidate in [*[le(x, y) for x, y in permutations(numbers, 2)], *bounds]:
            strict = Term(candidate.op[0] + "t", candidate.args)
            is_enough = not any(world.of(candidate) for world in failing)
            if is_enough and sum(outcome.world.of(strict) for outcome in outcomes) >= len(outcomes) / 16:
                implied = candidate.right if candidate.op == "le" else candidate.left
                return [*[sign for sign in signs if sign.left is not implied], candidate]
        return []

    # Its edits

    def edited(self, written: Term) -> Trial:
        return self.trial.with_statement(self.chain.relowered(self.claim, written), written)

    def _may_mend(self, edit: Edit) -> bool:
        """A symbol that only one side has, and only once, must go, or come to the other side."""
        is_about_symbols = edit.slip in (Slip.FACTOR, Slip.SYMBOL, Slip.INDEX)
        atoms = [t for t in edit.holders if is_unknown_function(t)]
        if not self.strays:
            return not atoms or bool(self.one_sided or self.at_new_points)
        touched = set(map(plain_letter, stems(edit.old, edit.new, *atoms[:1])))
        return (is_about_symbols or bool(atoms)) and all(self.letters(x) & touched for x in self.strays)

    @cached_property
    def strays(self) -> list[Term]:
        """The symbols that stand just once in the step, and that no hypothesis relates to the others."""
        return [x for x in self.one_sided if _occurrences(x, self.statement) == 1 and not self.is_linked(x)]

    def _mended(self) -> Iterator[tuple[Edit, Trial]]:
        """The edits after which the step holds in every model tried. Symbols with no range are positive."""
        may_be_positive = any(self.trial.worlds(POSITIVE))  # a centred variable cannot be
        failing = (o.world for o in self.outcomes() if o.fails and o.world.positive == may_be_positive)
        if len(self.strays) > 2 or len(self.one_sided) > 4 or not (first := next(failing, None)):
            return
        gauge = Gauge(self.chain, self.claim, first)
        for edit in filter(self._may_mend, islice(edits(self.claim.written), MAX_EDITS)):
            tick(2)
            with suppress(*UNMODELLED, ArithmeticError, InputError, NotReal):
                if gauge.holds(edit.result) and not gauge.annuls(edit):
                    mended = self.edited(edit.result)
                    if mended.is_plausible(positive=first.positive):
                        yield edit, mended

    @cached_property
    def mendings(self) -> list[tuple[Edit, Trial]]:
        """Many edits make an inequality true. Those count that leave it sharp, and the sharpest comes first."""
        found: list[tuple[float, Edit, Trial]] = []
        with suppress(OutOfWork), budget(EDITING):
            for edit, trial in islice(self._mended(), 40):
                gaps = [0.0] if self.is_equality else _gaps(trial)
                if min(gaps, default=1) < (3 * TIGHT if edit.slip is Slip.LAW else TIGHT):  # few laws fit by chance
                    found.append((sum(gaps) / len(gaps), edit, trial))
                if sum(not gap for gap, _, _ in found) >= 6:
                    break
        is_piecewise = any(t.op in _PIECEWISE for t in subterms(self.statement))
        ranked = [(edit, trial) for _, edit, trial in sorted(found, key=lambda row: (row[0], row[1].plainness))][:6]
        return [(edit, trial) for edit, trial in ranked if not is_piecewise or self.is_proved(trial)]

    def is_provable(self, mended: Trial) -> bool:
        """If need be, with its letters positive."""
        letters = [x for x in self.symbols if self.is_plain(x) and self.limits(x).low < 0]
        return self.is_proved(mended, tuple(gt(x, 0) for x in letters))

    # Its neighbours

    def neighbour(self, side: int) -> "Evidence | None":
        """The other step that has this side."""
        return self._after if side else self._before

    @cached_property
    def _before(self) -> "Evidence | None":
        return self._at(self.step - 1)

    @cached_property
    def _after(self) -> "Evidence | None":
        return self._at(self.step + 1)

    def _at(self, step: int) -> "Evidence | None":
        relations = self.chain.task.relations
        if 0 <= step < len(relations) and COMPARISONS.get(relations[step], "ne") != "ne":
            with suppress(InputError, NotReal):
                claim = self.chain.claim(step, self.chain.readings(step)[0].value)
                return Evidence(self.chain, step, Trial(claim), self.timeout)
        return None

    def holds_with(self, side: int, term: Term) -> bool:
        """Whether it holds in every model tried, with this for one of its sides."""
        written = self.claim.written
        sides = (written.left, term) if side else (term, written.right)
        with suppress(*UNMODELLED, InputError, NotReal):
            return bool(self.edited(Term(written.op, sides)).is_plausible(positive=True))
        return False

    def effect(self, edit: Edit) -> int:
        """On the other step that has the edited side: 1 if it is mended, -1 if it is broken, and otherwise 0."""
        if not (other := self.neighbour(edit.side)):
            return 0
        held = bool(other.trial.is_plausible(positive=True))
        return other.holds_with(1 - edit.side, edit.result.args[edit.side]) - held


def _occurrences(x: Term, term: Term) -> int:
    return 1 if term is x else sum(_occurrences(x, arg) for arg in term.args if x in arg.free)


def _gaps(trial: Trial) -> list[float]:
    """The relative differences of the sides in some models."""
    outcomes = [o for kind in (POSITIVE, SIGNED, ROUND) for o in trial.outcomes(kind, 10) if not o.fails]
    gaps = [abs(o.left - o.right) / (abs(o.left) + abs(o.right)) for o in outcomes]
    return [0.0 if gap.contains(0) else float(gap) for gap in gaps if gap.is_finite()]
