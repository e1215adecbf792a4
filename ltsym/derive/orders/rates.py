"""What one writes inside O(.), with the constant and the region that make it true."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ltsym.algebra.polynomials import outer_terms
from ltsym.algebra.products import Product, Reading
from ltsym.algebra.tidying import length, simplified
from ltsym.derive.answer import Answer
from ltsym.derive.hypotheses import refuse_empty, undefined
from ltsym.derive.orders.big_o import Bounded, bound, size
from ltsym.derive.orders.exposition import argument_for, order_symbol, scaled
from ltsym.derive.orders.leading import Limit, with_leading_term
from ltsym.derive.orders.region import K, Region, resolved
from ltsym.derive.orders.simplest import simplifications
from ltsym.derive.orders.usual import is_confidence, usual_region
from ltsym.kernel.replay import Certificate
from ltsym.models.floats import quietly
from ltsym.render.exposition import Block, Chain, Paragraph, Statement, Symbols, Words, listing
from ltsym.terms.build import INFINITY, ONE, E, conjuncts, eq, log, mul
from ltsym.terms.clock import OutOfTime, share, time_limit
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, lift, subterms, variables

_POWERS = [
    Fraction(k) for k in ("0", "1/3", "1/2", "2/3", "1", "3/2", "2", "3", "4", "6", "8")
]  # of a hidden logarithm


@dataclass(frozen=True, repr=False)
class Rate(Answer):
    """On the region, |f| <= constant * hidden * expr. Those three, and `leading`, are SymPy."""

    f: Term
    region: tuple[Term, ...]
    proposed: bool = False  # the region was not stated, or not all of it
    rate: Term | None = None
    logarithms: Term | None = None  # what Õ hides, if it was asked for
    fixed: tuple[Term, ...] = ()  # the constant may depend on these
    dependence: Term = ONE  # and this is how
    bounded: Bounded | None = None
    limit: Limit | None = None

    @property
    def status(self) -> str:
        return "proved" if self.bounded and (not self.limit or self.limit.certificate) else "undecided"

    @property
    def factor(self) -> Term | None:
        return scaled(self.bounded.factor, self.dependence) if self.bounded else None

    @property
    def certificate(self) -> Certificate | None:
        return self.bounded.certificate if self.bounded else None

    @property
    def expr(self) -> Any:
        return self._sympy(self.rate)

    @property
    def constant(self) -> Any:
        return self._sympy(self.factor)

    @property
    def hidden(self) -> Any:
        return self._sympy(self.logarithms or ONE)

    @property
    def leading(self) -> Any:
        return self._sympy(self.limit.leading if self.limit else None)

    @property
    def given(self) -> tuple[Any, ...]:
        """The region."""
        return self._relations(self.region)

    def heading(self) -> Words:
        return "A rate"

    def answers(self) -> dict[str, Any]:
        answer = {"rate": self.rate, "constant": self.factor, "hidden": self.logarithms, "fixed": self.fixed}
        region = {"given": self.region, "proposed": self.proposed}
        return {"status": self.status, "f": self.f, **region, **answer, "leading": self.limit and self.limit.leading}

    def blocks(self) -> Sequence[Block]:
        leading = self._in_the_limit(self.limit) if self.limit else []
        if not (self.rate and self.bounded and self.factor):
            return [Paragraph("Undecided: no rate was found and proved in the time allowed."), *leading]
        symbol = order_symbol("O" if self.logarithms is None else "O_tilde", self.rate)
        held = (", with ", listing(self.fixed), " fixed") if self.fixed else ""
        usual = " (the usual region)" if self.proposed else ""
        start = ("For ", listing(self.region), usual) if self.region else "Everywhere"
        taken = variables(self.f, *self.region, *self.compounds.meanings.values())
        hides = (" The tilde hides the factor ", self.logarithms, ".") if self.logarithms not in (None, ONE) else ""
        return [
            Paragraph((start, held, ",")),
            Chain(eq(self.f, symbol), end="."),
            Paragraph(("The constant can be taken to be ", self.factor, ".", hides or "")),
            Statement("proof", argument_for(self.bounded, taken, "R")),
            *self._credits(),
            *leading,
        ]

    def _in_the_limit(self, limit: Limit) -> list[Block]:
        nearing = ("As ", Symbols((limit.x, "→", limit.end or INFINITY)), " with all else fixed, ")
        if limit.leading is None:
            return [Paragraph((nearing, "no leading term was found."))]
        verb = (
            "the ratio of the bound to this leading term tends to 1:"
            if limit.certificate
            else "the leading term seems to be"
        )
        return [Paragraph((nearing, verb)), Chain(limit.leading, end=".")]


def find_rate(
    f: Term,
    given: Sequence[Term] = (),
    timeout: float = 10,
    *,
    propose: bool | None = None,
    tilde: bool = False,
    fixed: Sequence[Term] = (),
    limit: Limit | None = None,
) -> Rate:
    """With `propose`, or with no hypotheses, the region is narrowed to the usual one."""
    result = Rate(f, tuple(given), fixed=tuple(fixed), limit=limit)
    with suppress(OutOfTime), time_limit(timeout), quietly():
        refuse_empty(given, "the region is empty: its hypotheses contradict each other")
        if propose or propose is None and not given or undefined([f], given):
            usual = usual_region(f, given)
            result = replace(result, region=usual, proposed=usual != result.region)
            refuse_empty(usual, "the formula has no real value anywhere on the region")
        if limit:
            with suppress(OutOfTime), share(1 / 2):
                result = replace(result, limit=with_leading_term(limit, f, result.region))
        for guess, region in _guesses(result, tilde):
            with suppress(OutOfTime), share(1 / 2):
                if found := bound(f, _whole(guess, region), region):
                    return replace(guess, bounded=found)
    if result.limit and not result.limit.certificate:  # with nothing proved, no guess is shown
        return replace(result, limit=replace(result.limit, leading=None))
    return result


def _guesses(problem: Rate, tilde: bool) -> Iterator[tuple[Rate, Region]]:
    """The simplest form. Then, with many more paths looked at, the forms from which less and less is dropped."""
    f, tried = problem.f, set()
    for thorough in (False, True):
        region = Region(problem.region, [f], thorough)
        forms = simplifications(size(f, region), region, _keeping(f, problem.fixed))
        for form in [form for form in (forms[::-1] if thorough else forms[-1:]) if form not in tried]:
            tried.add(form)
            guess = _held(replace(problem, rate=form), region)
            yield _tilde(guess, region) if tilde else guess, region


def _whole(rate: Rate, region: Region) -> Term:
    """All of the bound but its number."""
    parts = [term for term in (rate.dependence, rate.logarithms, rate.rate) if term and term is not ONE]
    return Reading(region.ctx).product(mul(parts)).term if len(parts) > 1 else mul(parts)


def _keeping(f: Term, fixed: Sequence[Term]) -> Callable[[Term], bool]:
    """A rate keeps log(1/δ) even where the region would let it go."""

    def confidences(term: Term) -> set[Term]:
        logs = [t for t in subterms(term) if t.op in ("log", "logb", "lambertw_lower")]
        return {x for t in logs for x in t.free if is_confidence(x) and x not in fixed}

    return lambda term: confidences(f) <= confidences(term)


def _held(rate: Rate, region: Region) -> Rate:
    """With the fixed variables moved from the rate into the constant."""
    form = rate.rate
    if form is None or form.free.isdisjoint(rate.fixed) or not region.paths:
        return rate
    values = {x: simplified(substitute(v, {K: lift(2)}), region.ctx) for x, v in resolved(region.paths[0]).items()}

    def frozen(names: Sequence[Term]) -> list[Term]:
        there = {x: values[x] for x in names if x in values}
        others = [part for h in rate.region for part in conjuncts(substitute(h, there)) if part.free]
        term = substitute(form, there)
        return simplifications(term, Region(others, [term]), _keeping(term, rate.fixed))

    core, own = frozen(rate.fixed)[-1], frozen([x for x in region.variables if x not in rate.fixed])
    cruder = [1 + own[-1] + term for x in rate.fixed for term in (1 / x, x)]
    for dependence in (ONE, own[-1], 1 + own[-1], own[0], 1 + own[0], *cruder):
        if region.sign(dependence) > 0 and region.is_bounded(form, dependence * core):
            return replace(rate, rate=core, dependence=dependence)
    return rate


def _tilde(rate: Rate, region: Region) -> Rate:
    """With each logarithm but log(1/δ) moved out of the rate, to the least power that will do."""
    form, reading = rate.rate or ONE, Reading(region.ctx)
    kept, hidden = {}, []
    for term in dict.fromkeys(outer_terms(form, ["log"])):
        inside = reading.product(term.args[0]).part(lambda base: base.free)
        confident = inside.part(lambda base: any(map(is_confidence, base.free)) and base.free.isdisjoint(rate.fixed))
        if (rest := inside / confident).powers:
            kept[term] = log(confident.term) if confident.powers else ONE
            options = [log(rest.term), log(E * rest.term), 1 + term, term]
            hidden += [next((o for o in options if region.sign(o) > 0 and region.is_bounded(ONE, o)), 1 + term)]
    core = simplifications(reading.product(substitute(form, kept)).term, region, _keeping(form, rate.fixed))[-1]
    powers = dict.fromkeys(hidden, _POWERS[-1])
    for term in sorted(powers, key=lambda t: -length(t)):
        enough = (k for k in _POWERS if region.is_bounded(form, _product({**powers, term: k}) * core))
        if (least := next(enough, None)) is None:
            return replace(rate, logarithms=ONE)
        powers[term] = least
    return replace(rate, rate=core, logarithms=_product(powers))


def _product(powers: dict[Term, Fraction]) -> Term:
    return Product(tuple([(base, k) for base, k in powers.items() if k])).term
