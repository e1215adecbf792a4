"""The best value of a parameter: the regimes, each with its certificate, and what they say together."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ltsym.algebra.polynomials import outer_terms
from ltsym.algebra.tidying import context_of, simplified
from ltsym.derive import numbers
from ltsym.derive.hypotheses import refuse_empty
from ltsym.derive.optima import proofs
from ltsym.derive.optima.result import Optimum, Regime
from ltsym.derive.optima.shape import NoClosedForm, NoShape, Shape, Spot, Survey
from ltsym.derive.regimes import Split, pinned
from ltsym.derive.tactics import Tactic, apply, certified, having
from ltsym.kernel.context import Context
from ltsym.models.floats import quietly
from ltsym.models.sampling import is_empty
from ltsym.search.hypotheses import undefined, without_weaker
from ltsym.search.steps import Stuck
from ltsym.syntax.layout import summands
from ltsym.syntax.text import to_ascii, to_text
from ltsym.terms.build import TRUE, ZERO, add, all_of, conjuncts, eq, gt, integer, negation
from ltsym.terms.clock import OutOfTime, time_limit
from ltsym.terms.definedness import is_infinite
from ltsym.terms.errors import InputError
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, variables

MAX_TESTS = 5  # that mark out one regime
_VALUE_DIGITS = 12


class Unbounded(InputError):
    """The objective has no finite infimum, or no finite supremum."""


@dataclass(frozen=True)
class _Leaf:
    tests: tuple[Term, ...]
    survey: Survey  # with the pinned parameters put in
    pins: tuple[tuple[Term, Term], ...]
    shape: Shape

    @property
    def best(self) -> Spot:
        return self.shape.anchors[self.shape.best]


def optimise(
    objective: Term,
    x: Term,
    given: Sequence[Term] = (),
    timeout: float = 10,
    maximum: bool = False,
    signs: Sequence[Term] = (),
) -> Optimum:
    """Hypotheses are added where the objective would be undefined or unbounded, and the result names them."""
    if x not in objective.free:
        raise InputError(f"{x.name} does not occur in {to_text(objective)}")
    result = Optimum(objective, x, given=tuple(given), sense=-1 if maximum else 1, signs=tuple(signs))
    try:
        with time_limit(timeout), quietly():
            result = replace(result, assumed=definedness(objective, x, given))
            if x not in context_of(result.hypotheses).normal(objective).term.free:
                raise InputError(f"{to_text(objective)} does not depend on {x.name}, which cancels out")
            widest = without_weaker([*_positive(result), *result.assumed], given)
            result, leaves = _surveyed(result)
            result = replace(result, regimes=tuple([_regime(leaf) for leaf in leaves]))
            for i, leaf in enumerate(leaves):
                result = replace(result, regimes=(*result.regimes[:i], _proved(result, leaf), *result.regimes[i + 1 :]))
    except NoClosedForm as failure:
        return replace(result, assumed=widest, equation=eq(failure.slope, 0))
    except NoShape as failure:
        return replace(result, obstacle=failure.args[0])
    except OutOfTime:
        return replace(result, regimes=(), obstacle="the search was not finished")
    return result


def promising_point(objective: Term, x: Term, domain: Sequence[Term], maximum: bool) -> Term | None:
    """A point that seems best, if one does whatever the parameters are. Nothing is proved of it."""
    with suppress(NoShape, NoClosedForm, Split):
        shape = Survey(objective, x, -1 if maximum else 1, context_of(domain)).shape()
        return best.point if (best := shape.anchors[shape.best]).attained else None
    return None


def definedness(objective: Term, x: Term, given: Sequence[Term]) -> tuple[Term, ...]:
    """What must be added to the hypotheses to make the objective defined. An empty domain is refused."""
    refuse_empty(given, f"the domain of {x.name} is empty: no values satisfy {_listed(given)}")
    added = undefined([objective], given)
    refuse_empty([*given, *added], f"the domain of {x.name} is empty: to be real, the objective needs {_listed(added)}")
    return added


def _listed(claims: Sequence[Term]) -> str:
    return " and ".join(map(to_text, claims))


def _surveyed(problem: Optimum) -> tuple[Optimum, list[_Leaf]]:
    """A parameter that no hypothesis mentions is taken to be positive, unless there is a finite answer without that.

    So is a compound that its theory only keeps from being negative, if its vanishing would be a regime of its own.
    """
    mentioned, positive = _mentioned(problem), _positive(problem)
    leaves: list[_Leaf] = []
    with suppress(*(NoShape, NoClosedForm) if positive else ()):
        leaves = list(_leaves(problem))
    signed = set(variables(*problem.signs)) - mentioned
    degenerate = any(v in signed for leaf in leaves for v, _ in leaf.pins)
    if positive and (not leaves or degenerate or any(is_infinite(leaf.best.value) for leaf in leaves)):
        problem = replace(problem, assumed=without_weaker([*positive, *problem.assumed], problem.given))
        leaves = list(_leaves(problem))
    unbounded = [leaf for leaf in leaves if is_infinite(leaf.best.value)]
    return _excluding(problem, leaves, unbounded) if unbounded else (problem, leaves)


def _mentioned(problem: Optimum) -> set[Term]:
    return {problem.x, *variables(*[h for h in problem.given if h not in problem.signs or h.op in ("gt", "lt")])}


def _positive(problem: Optimum) -> list[Term]:
    free = [gt(v, 0) for v in variables(problem.objective) if v not in _mentioned(problem)]
    return [h for h in free if not is_empty(context_of([*problem.hypotheses, h]))]


def _excluding(problem: Optimum, leaves: list[_Leaf], unbounded: list[_Leaf]) -> tuple[Optimum, list[_Leaf]]:
    """Assume what the bounded regimes have in common, if that rules the others out. Thin ones may go with them."""
    bounded = [leaf for leaf in leaves if leaf not in unbounded]
    main = [leaf for leaf in bounded if not leaf.pins] or bounded
    shared = [test for test in main[0].tests if all(test in leaf.tests for leaf in main)] if main else []
    kept = [leaf for leaf in leaves if not any(negation(test) in leaf.tests for test in shared)]
    for leaf in [leaf for leaf in kept if leaf in unbounded][:1]:
        raise _unbounded(problem, leaf, always=not bounded and len({leaf.best.point for leaf in leaves}) == 1)
    rest = [replace(leaf, tests=tuple([test for test in leaf.tests if test not in shared])) for leaf in kept]
    return replace(problem, assumed=without_weaker([*problem.assumed, *shared], problem.given)), rest


def _unbounded(problem: Optimum, leaf: _Leaf, always: bool) -> Exception:
    """The refusal, once the piece that leads to infinity is proved to lie in the domain."""
    x, spot, survey = problem.x, leaf.best, leaf.survey
    bounds = [Term("lt", b.args) for b in leaf.shape.pieces[leaf.shape.best].bounds if b is not TRUE]
    try:
        certified(all_of(survey.domain), [*survey.parameters.hypotheses, *bounds])
    except Stuck:
        return NoShape(("it seems to be unbounded, but the domain of ", x, " is not understood"))
    end = f"{to_text(spot.point)} from {('above', 'below')[spot.side]}" if spot.point else ("-∞", "∞")[spot.side]
    tests = without_weaker([*[h for h in problem.assumed if x not in h.free], *(() if always else leaf.tests)])
    way, infinity = ("below", "-∞") if problem.sense > 0 else ("above", "∞")
    message = f"{to_text(problem.objective)} is unbounded {way}" + (f" when {_listed(tests)}" if tests else "")
    hint = (
        f"; if {x.name} is meant to be positive, give {to_ascii(gt(x, 0))}"
        if x not in variables(*problem.given)
        else ""
    )
    return Unbounded(f"{message}: it tends to {infinity} as {x.name} tends to {end}{hint}")


def _leaves(
    problem: Optimum, tests: tuple[Term, ...] = (), pins: tuple[tuple[Term, Term], ...] = ()
) -> Iterator[_Leaf]:
    objective, hypotheses = problem.objective, [*problem.hypotheses, *tests]
    for v, value in pins:
        objective, hypotheses = substitute(objective, {v: value}), [substitute(h, {v: value}) for h in hypotheses]
    survey = Survey(objective, problem.x, problem.sense, context_of(hypotheses))
    if is_empty(survey.ctx):
        raise NoShape("no values that meet the hypotheses were found")
    if tests and (pin := pinned(survey.ctx)) and pin[0] is not problem.x:
        yield from _leaves(problem, tests, (*pins, pin))
        return
    try:
        shape = survey.shape(whole=survey.is_numeric and integer(problem.x) in survey.ctx.hypotheses)
    except Split as split:
        if len(tests) >= MAX_TESTS or split.test in tests:
            raise NoShape("its parameters fall into too many regimes; give their signs") from None
        for test in (split.test, negation(split.test)):
            yield from _leaves(problem, (*tests, test), pins)
    else:
        yield _Leaf(tests, survey, pins, shape)


def _regime(leaf: _Leaf) -> Regime:
    """Tests that pin a parameter are shown as its value."""
    pins = [eq(*pin) for pin in leaf.pins]
    shown = [*pins, *[test for test in leaf.tests if not Context().evident(substitute(test, dict(leaf.pins)))]]
    return Regime(without_weaker(shown), leaf.shape, leaf.best)


def _proved(problem: Optimum, leaf: _Leaf) -> Regime:
    regime, survey = _regime(leaf), leaf.survey
    if integer(problem.x) in survey.ctx.hypotheses and not survey.is_numeric:
        survey = replace(survey, ctx=context_of([h for h in survey.ctx.hypotheses if h is not integer(problem.x)]))
        regime = replace(regime, relaxed=True)
    if regime.is_enclosed:
        regime, claim, *tactics = _enclosed(regime, survey)
    else:
        regime = replace(regime, working=_term_by_term(survey, leaf.best))
        claim, *tactics = proofs.exact_optimum(survey, leaf.shape, regime.working)
    for pin in reversed(leaf.pins):
        tactics = [apply("eliminate", *pin, by=[having([eq(*pin)]), tactic]) for tactic in tactics]
    if leaf.pins:  # the bound is claimed of the objective as it was given
        bound, *rest = conjuncts(claim)
        claim = all_of([Term(bound.op, (problem.objective, bound.args[1])), *rest])
    for tactic in tactics:
        try:
            certificate = certified(claim, [*problem.hypotheses, *leaf.tests], tactic)
            return replace(regime, certificate=certificate, by_search=tactic is not tactics[0], gap=None)
        except Stuck as stuck:
            regime = replace(regime, gap=regime.gap or stuck.claim)
    return regime


def _enclosed(regime: Regime, survey: Survey) -> tuple[Regime, Term, Tactic]:
    """Decimals on either side of an optimum that has no closed form."""
    bracket = next(p for p in regime.shape.pieces if p.bracket and regime.best.point in (p.end(0), p.end(1)))
    point = bracket.bounds[0].args[0]
    value = survey.at(survey.function, point)
    slack = Term("abs", (value,)) / 10 ** (_VALUE_DIGITS + 1)
    low = numbers.as_term(numbers.figures(value - slack, _VALUE_DIGITS, "down"))
    high = numbers.as_term(numbers.figures(value + slack, _VALUE_DIGITS, "up"))
    sure, reached = (low, high)[:: survey.sense]
    bound = proofs.beyond(survey, survey.function, sure)
    facts = [*proofs.membership(survey, point), proofs.beyond(survey, reached, value)]
    tactic = having([*facts, (bound, proofs.bounded(survey, regime.shape, bound))])
    found = replace(regime, best=replace(regime.best, point=point), bracket=bracket, enclosure=(low, high))
    return found, all_of([bound, *facts]), tactic


def _term_by_term(survey: Survey, best: Spot) -> tuple[Term, ...]:
    """The objective's terms at the best point, each simplified, as one would first write them down."""
    if survey.function.op != "add" or not best.attained or best.point is None:
        return ()
    put_in = [survey.at(term, best.point) for term in summands(survey.function.args)]
    terms = [t if any(outer_terms(t, ["integral"])) else simplified(t, survey.ctx, [survey.function]) for t in put_in]
    whole = add([term for term in terms if term is not ZERO])
    return (whole,) if whole.op == "add" and whole is not best.value and whole.size < 30 and best.point.args else ()
