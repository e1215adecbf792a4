"""The value of a sum or an integral in closed form, found piece by piece, with its proof."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from ltsym.algebra.antiderivatives import antiderivative
from ltsym.algebra.polynomials import grouped, per_context
from ltsym.algebra.roots import roots
from ltsym.kernel.context import Context
from ltsym.kernel.goals import Goal
from ltsym.kernel.poly import NOUGHT, Monomial, Poly
from ltsym.kernel.signs import NONZERO, within
from ltsym.models.sampling import plausible
from ltsym.search.estimates import Estimate
from ltsym.search.plans import SUMMARY, by, having, new_variable, quoted
from ltsym.search.steps import Plan, Then, conclusion, left_open
from ltsym.terms.build import (
    INFINITY,
    ONE,
    ZERO,
    add,
    all_of,
    eq,
    gap,
    ge,
    gt,
    is_comparison,
    le,
    log,
    lt,
    member,
    mul,
    negation,
    over,
)
from ltsym.terms.clock import tick
from ltsym.terms.definedness import conditions, is_finite_range, is_infinite
from ltsym.terms.substitution import body_at, substitute
from ltsym.terms.tree import Term, mentions, node, subterms
from ltsym.theories.sums.integrands import with_limits
from ltsym.theories.sums.transforms import binomial_part, by_primitive, evaluated, exponent_in, moments, transform_of

_MAX_DEPTH, _MAX_ORDER = 8, 16
_DIRECTLY = "by direct calculation"
_KINKS = ("indicator", "ite", "abs", "min", "max")


class Value(NamedTuple):
    term: Term
    proof: Then  # of `evaluated`


def value_of(goal: Goal, whole: Term, depth: int = 0) -> Value:
    """A piece for which nothing is found stays as it is, and the proof leaves its convergence open."""
    tick()
    if is_finite_range(whole.domain) and is_closed(written_out := Value(goal.context.normal(whole).term, left_open)):
        return written_out
    x = new_variable(goal, "kjm" if whole.op == "sum" else "xyuv", whole)
    inner, test = _inside(goal.context, whole, x)
    if test is None:
        found = _without_kinks(goal, whole, x, inner, depth)
    else:
        found = _in_pieces(goal, whole, x, test, depth) if depth < _MAX_DEPTH else None
    return found or Value(whole, left_open)


def is_closed(value: Value) -> bool:
    return not mentions(value.term, ("sum", "integral"))


def closed_forms(goal: Goal, whole: Term) -> Iterator[Estimate]:
    """For the prover of scalar claims. The proof serves the claim that the whole converges as well."""
    if (value := _closed_form(goal.context, whole)) is not None:
        proof = partial(having, fact=evaluated(whole, value.term), how=value.proof, note=SUMMARY + _DIRECTLY)
        yield Estimate(0.15, eq(whole, value.term), proof, _DIRECTLY + ",")


@per_context
def _closed_form(ctx: Context, whole: Term) -> Value | None:
    value = value_of(Goal(ctx, whole), whole)
    return value if is_closed(value) else None


def _tests(f: Term, x: Term) -> Iterator[Term]:
    """The comparisons on which the form of a function depends, innermost first."""
    for t in sorted([t for t in subterms(f) if t.op in _KINKS and x in t.free], key=lambda t: t.size):
        if t.op in ("indicator", "ite"):
            yield from [c for c in subterms(t.args[0]) if is_comparison(c) and x in c.free]
        else:
            others = [ZERO] if t.op == "abs" else t.args[1:]
            yield from [ge(a, b) for k, a in enumerate(t.args) for b in others[k:]]


def _inside(ctx: Context, whole: Term, x: Term) -> tuple[Context, Term | None]:
    """The context of one term, with the tests that seem settled there; and the first test that is not."""
    inner = ctx.assume(member(x, whole.domain))
    for test in _tests(body_at(whole, x), x):
        if not (inner.evident(test) or inner.evident(negation(test))):
            strict = [lt(*test.args), gt(*test.args)] if test.op in ("eq", "ne") else [test, negation(test)]
            if (side := next((side for side in strict if plausible(inner, side)), None)) is None:
                return inner, test
            inner = inner.assume(side)
    return inner, None


# Pieces


def _in_pieces(goal: Goal, whole: Term, x: Term, test: Term, depth: int) -> Value | None:
    """Cut where the test changes. If that may be outside the limits, the value depends on where it is."""
    ctx, (low, high) = goal.context, whole.domain.args
    inner, _ = _inside(ctx, whole, x)
    for root in roots(inner.normal(gap(test)).term, x, ctx):
        if unclear := [c for c in conditions(root) if not _holds(ctx, c)]:
            return _in_cases(goal, whole, unclear[0], depth) if is_comparison(unclear[0]) else None
        if (middle := _cut(ctx, whole, x, test, root)) is None:
            continue
        first = low - 1 if whole.op == "sum" else low
        bounds = [le(a, b) for a, b in ((first, middle), (middle, high)) if not (is_infinite(a) or is_infinite(b))]
        if any(_holds(ctx, ge(*bound.args)) for bound in bounds):
            continue
        if unclear := [bound for bound in bounds if not _holds(ctx, bound)]:
            return _in_cases(goal, whole, unclear[0], depth)
        return _split(goal, whole, middle, depth)
    return None


def _holds(ctx: Context, claim: Term) -> bool:
    return ctx.evident(claim) or not ctx.evident(negation(claim)) and plausible(ctx, claim)


def _cut(ctx: Context, whole: Term, x: Term, test: Term, root: Term) -> Term | None:
    """In a sum, the root goes with the terms at which the test comes out the same, or else alone."""
    if whole.op == "integral":
        return root
    if not ctx.is_integer(ctx.normal(root)):
        return None if root.free else ctx.normal(node("floor", root)).term
    at, after = (ctx.evident(substitute(test, {x: point})) for point in (root, root + 1))
    goes_left = at != after and (test.op not in ("eq", "ne") or ctx.evident(eq(root, whole.domain.low)))
    return ctx.normal(root if goes_left else root - 1).term


def _in_cases(goal: Goal, whole: Term, test: Term, depth: int) -> Value:
    values = [value_of(goal.to(goal.claim, case), whole, depth + 1) for case in (test, negation(test))]
    proofs = {k: partial(having, fact=evaluated(whole, v.term), how=v.proof) for k, v in enumerate(values)}
    return Value(node("ite", test, *[v.term for v in values]), lambda g: by(g, "cases", test, then=proofs))


def splitting_of(whole: Term, middle: Term) -> tuple[str, Term, Term]:
    """The axiom that applies, with its arguments."""
    if whole.op == "integral":
        return "split_interval", whole, middle
    return "split_range" if is_finite_range(whole.domain) else "split_series", whole, middle


def _split(goal: Goal, whole: Term, middle: Term, depth: int) -> Value:
    low, high = whole.domain.args
    parts = [over(whole, low, middle), over(whole, middle + 1 if whole.op == "sum" else middle, high)]
    values = [value_of(goal, part, depth + 1) for part in parts]
    facts = [evaluated(part, value.term) for part, value in zip(parts, values, strict=True)]
    equations = [eq(whole, parts[0] + parts[1]), *[fact.args[1] for fact in facts]]
    summed = partial(quoted, splitting_of(whole, middle), partial(from_equations, [(ONE, e) for e in equations]))
    proofs: dict[int, Then] = {0: values[0].proof, 1: values[1].proof, 2: summed}
    return Value(values[0].term + values[1].term, lambda g: by(g, "have", *facts, then=proofs))


def from_equations(equations: Sequence[tuple[Term, Term]], goal: Goal) -> Plan:
    """For `evaluated`, once convergence is known: the equation is a combination of known ones."""
    form, facts = add(c * gap(e) for c, e in equations), [e for _, e in equations]
    return by(goal, "conjunction", then={1: lambda g: by(g, "arithmetic", ONE, form, *facts)})


# Terms of one form throughout


def _factors(term: Term) -> list[Term]:
    return [f for arg in term.args for f in _factors(arg)] if term.op == "mul" else [term]


def _without_kinks(goal: Goal, whole: Term, x: Term, inner: Context, depth: int) -> Value | None:
    f, ctx = body_at(whole, x), goal.context
    if not inner.normal(f).terms:
        return of_zero(whole, x)
    named = node(whole.op, x, whole.domain, f)
    binomial, rest = whole.op == "sum" and binomial_part(named, _factors(f)) or (None, [f])
    groups = grouped(inner.normal(mul(rest)), lambda a: x in a.term.free)
    if whole.op == "sum" and ctx.normal(whole.domain.low).terms:
        weights = [factor for factor in _factors(f) if factor not in rest] if binomial else []
        return _as_a_tail(goal, whole, x, mul([inner.normal(mul(rest)).term, *weights]), depth)
    if binomial and not ctx.evident(eq(whole.domain.high, binomial["n"])):
        return None
    if found := _by_transforms(goal, named, groups, binomial) or _by_euler(goal, named, groups):
        return combined(whole, *found)
    return _by_antiderivative(goal, whole, x, inner, depth) if whole.op == "integral" else None


def of_zero(whole: Term, x: Term) -> Value:
    zero = node(whole.op, x, whole.domain, ZERO)
    if whole.op == "integral":
        primitive = x, ZERO, ZERO, ZERO
        dominated = all_of([node("converges", zero), le(zero, ZERO - ZERO)])
        exists: Then = partial(having, fact=dominated, how=lambda g: by(g, "antiderivative", zero, *primitive))
    else:
        exists = (
            left_open if is_finite_range(whole.domain) else partial(quoted, ("series_above", zero, ZERO), left_open)
        )
    return combined(whole, [(ZERO, evaluated(zero, ZERO))], {evaluated(zero, ZERO): exists})


def _as_a_tail(goal: Goal, whole: Term, x: Term, smooth: Term, depth: int) -> Value | None:
    """The sum from 0 of terms of this form, less the first ones."""
    ctx, (low, high) = goal.context, whole.domain.args
    full, middle = node("sum", x, node("range", 0, high), smooth), ctx.normal(low - 1).term
    defined = all_of(conditions(smooth))
    if depth >= _MAX_DEPTH or not _holds(ctx, ge(low, 0)) or not ctx.assume(member(x, full.domain)).evident(defined):
        return None
    value, head, tail = value_of(goal, full, _MAX_DEPTH), over(full, 0, middle), over(full, middle + 1, high)
    if not is_closed(value):
        return None
    fact, rest_of_it = evaluated(full, value.term), value.term - ctx.normal(head).term
    equations = [(ONE, fact.args[1]), (-ONE, eq(full, head + tail))]
    cut = partial(quoted, splitting_of(full, middle), partial(from_equations, equations))
    claim = evaluated(node("sum", x, whole.domain, smooth), rest_of_it)
    moved = partial(having, fact=evaluated(tail, rest_of_it), how=partial(having, fact=fact, how=value.proof, then=cut))
    return combined(whole, [(ONE, claim)], {claim: moved})


Parts = list[tuple[Term, Term]]  # coefficients, each with the claim `evaluated` of what it multiplies
Proofs = dict[Term, Then]  # of claims among which those are


def _by_transforms(
    goal: Goal, whole: Term, groups: dict[Monomial, Poly], binomial: dict[str, Term] | None
) -> tuple[Parts, Proofs] | None:
    x = whole.variable
    families: dict[Monomial, dict[int, Term]] = {}
    for m, c in groups.items():
        order = sum(e for a, e in m if a.term is x)
        if order not in range(_MAX_ORDER + 1):
            return None
        families.setdefault(tuple([(a, e) for a, e in m if a.term is not x]), {})[int(order)] = c.term
    parts: Parts = []
    proofs: Proofs = {}
    for m, coefficients in families.items():
        if (transform := transform_of(goal.context, whole, x, m, binomial)) is None:
            return None
        claims, proof = moments(goal, transform, list(coefficients))
        parts += zip(coefficients.values(), claims, strict=True)
        proofs[all_of(claims)] = proof
    return parts, proofs


def _by_euler(goal: Goal, whole: Term, groups: dict[Monomial, Poly]) -> tuple[Parts, Proofs] | None:
    """Multiples of x^(a - 1)·exp(-b·x^p) on the positive half of the line."""
    ctx, x = goal.context, whole.variable
    if whole.op != "integral" or whole.domain.high is not INFINITY or whole.domain.low is not ZERO:
        return None
    parts: Parts = []
    proofs: Proofs = {}
    for m, c in groups.items():
        rates = exponent_in(x, m)
        a = ctx.normal(rates.pop(log(x), NOUGHT).term + sum(e for atom, e in m if atom.term is x) + 1).term
        if len(rates) != 1 or any(atom.op != "exp" and atom.term is not x for atom, _ in m):
            return None
        [(power, rate)] = rates.items()
        p = ONE if power is x else power.exponent if power.op == "pow" and power.base is x else None
        if p is None or not plausible(ctx, all_of([gt(a, 0), lt(rate.term, 0), gt(p, 0)])):
            return None
        arguments = a, (-rate).term, p
        parts.append((c.term, conclusion("euler_integral", *arguments)))
        proofs[parts[-1][1]] = partial(_by_axiom, ("euler_integral", *arguments))
    return parts, proofs


def _by_axiom(axiom: tuple[Any, ...], goal: Goal) -> Plan:
    return by(goal, *axiom)


def combined(whole: Term, parts: Parts, proofs: Proofs) -> Value:
    """The terms of the whole are a combination of those of the parts."""
    x, domain = whole.variable, whole.domain
    axioms: list[tuple[Any, ...]] = []
    equations: list[tuple[Term, Term]] = []
    running = None
    for c, claim in parts:
        part = claim.args[1].left
        scaled = whole if len(parts) == 1 else node(whole.op, x, domain, c * body_at(part, x))
        axioms.append(("constant_factor", scaled, c, part))
        equations += [(c, claim.args[1]), (ONE, eq(scaled, c * part))]
        if running is not None:
            both = whole if claim is parts[-1][1] else node(whole.op, x, domain, running.body + scaled.body)
            axioms.append(("added_terms", both, running, scaled))
            equations.append((ONE, eq(both, running + scaled)))
            scaled = both
        running = scaled
    facts = [*proofs, *[conclusion(*axiom) for axiom in axioms]]
    steps: list[Then] = [
        *proofs.values(),
        *[partial(_by_axiom, axiom) for axiom in axioms],
        partial(from_equations, equations),
    ]
    value = add(c * claim.args[1].right for c, claim in parts)
    return Value(value, lambda g: by(g, "have", *facts, then=dict(enumerate(steps))))


def _by_antiderivative(goal: Goal, whole: Term, x: Term, inner: Context, depth: int) -> Value | None:
    ctx, f = goal.context, inner.normal(body_at(whole, x))
    for m in f.terms if depth < _MAX_DEPTH else ():
        rate = exponent_in(x, m).get(x)
        if rate is not None and not within(ctx.sign(rate), NONZERO):  # an antiderivative divides by it
            test = gt(rate.term, 0) if not ctx.evident(le(rate.term, 0)) else lt(rate.term, 0)
            return _in_cases(goal, whole, test, depth)
    found = with_limits(ctx, whole, x, antiderivative(inner, f.term, x))
    if found is None:
        return None
    plain = node("integral", x, whole.domain, f.term)
    claim = evaluated(plain, found[3] - found[2])
    return combined(whole, [(ONE, claim)], {claim: partial(by_primitive, plain, found)})
