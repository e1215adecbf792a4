"""The move for a claim about norms, inner products and convex functions: gather facts, and complete the square."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ltsym.algebra.polynomials import grouped
from ltsym.kernel.goals import Goal, Step
from ltsym.kernel.poly import Monomial, Poly
from ltsym.models.floats import quietly
from ltsym.models.sampling import direction
from ltsym.search.operators.forms import ground, replaced
from ltsym.search.operators.tactic import Move, Search
from ltsym.search.steps import Prover, apply, axiom, evident, first, ready, restated
from ltsym.terms.build import ONE, add, gap, ge, gt, is_comparison
from ltsym.terms.definedness import literal
from ltsym.terms.lengths import place
from ltsym.terms.scalars import has_operators
from ltsym.terms.sorts import BINDERS
from ltsym.terms.substitution import body_at, substitute
from ltsym.terms.tree import Term, lift, mentions
from ltsym.theories.vectors import duals, lemmas, norms, orders, sums
from ltsym.theories.vectors.facts import (
    DEEP,
    Fact,
    consequence,
    for_each,
    granting,
    is_sign_of_squares,
    never_negative,
    radicands,
    restating,
    scalar,
    specialised,
)
from ltsym.theories.vectors.geometry import (
    Euclid,
    equation_in,
    is_companion,
    is_geometric,
    is_linear,
    is_other_norm,
    is_root,
    over,
    product_of,
)
from ltsym.theories.vectors.situations import Situation, closed_parts, functions_in, situation
from ltsym.theories.vectors.spaces import Space
from ltsym.theories.vectors.squares import by_squares, parameters

_CASES = 2  # in which a parameter vanishes, one inside another


def by_geometry(search: Search, goal: Goal) -> Iterator[Move]:
    ctx, claim = goal
    if is_sign_of_squares(claim):
        yield lambda _: never_negative(goal)
    elif is_comparison(claim) and (plain := _written_out(claim)) is not claim:
        yield partial(restated, goal, plain)
    elif (key := (by_geometry, claim)) not in ctx.memo:  # what failed once would fail again
        functions = functions_in(ctx)
        if is_comparison(claim) and orders.has_orders(claim):
            yield lambda _: granting(goal, radicands(claim), orders.by_orders)
        elif is_comparison(claim) and _is_ours(goal, functions, search.is_aside):
            yield lambda _: sums.term_by_term(goal, functions, compared)
            yield lambda _: compared(goal)
        elif (functions or _has_squares(goal)) and equation_in(Fact(claim, evident)):
            yield lambda _: equal(goal)
        ctx.memo[key] = None


def _written_out(term: Term) -> Term:
    """With the entries of listed vectors, as they stand in a counterexample."""
    if not mentions(term, ["vector"]):
        return term
    if term.op == "sum" and (space := over(term)) and (size := literal(space.indices.high)) and size % 1 == 0:
        return add(_written_out(body_at(term, lift(k + 1))) for k in range(int(size)))
    args = term.args if term.op in BINDERS else tuple(map(_written_out, term.args))
    if term.op == "index" and args[0].op == "vector" and (k := literal(args[1])) in range(1, len(args[0].args) + 1):
        return args[0].args[int(k or 0) - 1]
    return Term(term.op, args, term.data)


def _is_ours(goal: Goal, functions: frozenset[Term], is_aside: bool) -> bool:
    """It has no mean or supremum to be entered first. A claim about parameters may follow from the vectors."""
    ctx, claim = goal
    calls = [t for t in ground(claim) if t.op == "apply" and place(t)[0] in functions]
    closed = {"Pr", "sup", "inf", "prod"} if any(map(sums.means_in, calls)) else {"E", "Pr", "sup", "inf", "prod"}
    if any(t.op in closed and not is_other_norm(t) for t in ground(claim)):
        return False
    if is_geometric(claim, functions):
        return is_geometric(ctx.normal(gap(claim)).term, functions)
    about = [h for h in ctx.hypotheses if not h.free.isdisjoint(claim.free) and is_geometric(h, functions)]
    return not (is_aside or has_operators(claim)) and bool(about) and bool(functions or _has_squares(goal))


def _has_squares(goal: Goal) -> bool:
    return any(product_of(t) for h in goal.context.hypotheses if is_comparison(h) for t in ground(h))


def equal(goal: Goal) -> Step | None:
    """Two vectors are equal if their distance is 0."""
    if not (equation := equation_in(Fact(goal.claim, evident))):
        return compared(goal)
    null = lemmas.null_vector(equation.space, equation.entry, compared)
    return for_each(goal, lambda g, k: restating(specialised(null, k, body_at(null.claim, k), evident), g))


def compared(goal: Goal, cases: int = _CASES) -> Step | None:
    return granting(goal, [*radicands(goal.claim), *_of_unequal_vectors(goal)], partial(_gathering, cases=cases))


def _gathering(goal: Goal, cases: int) -> Step | None:
    """What the facts say of the parameters alone goes into the context, where the scalar prover finds it."""
    around = situation(goal)
    if label := next(_open_labels(around), None):
        values = axiom(goal, "unfold", [label.claim], label.prover)
        return values and apply(goal, "either", [values.claim], ready(values.step), partial(_gathering, cases=cases))
    geometry = Euclid(goal.context, functions_in(goal.context))
    facts = _facts_in(around)
    for equation in around.equations.values():
        if not geometry.solve(equation):
            facts.append(equation.against(equation.entry))
    geometry.know(*[fact.claim for fact in facts])
    facts += [*sums.about_sums(around, geometry, _facts_in), *sums.about_means(around, _facts_in)]
    geometry.know(*[fact.claim for fact in facts])
    ctx = geometry.ctx
    plain = [fact for fact in facts if not is_geometric(fact.claim, geometry.functions)]
    signs = [sign for fact in facts for sign in norms.implied_signs(ctx, geometry, fact)]
    signs = [sign for sign in signs if not parameters(ctx, geometry, []).evident(sign.claim)]
    known = [*[replace(fact, reason="") for fact in plain if not goal.context.evident(fact.claim)], *signs]
    geometry.ctx = ctx.assume(*[fact.claim for fact in known])
    facts = [fact for fact in facts if fact not in plain and fact.claim.op != "ne"]
    facts += [square for fact in facts for square in norms.squared(geometry.ctx, geometry, fact)]
    return granting(goal, known, _Attempt(geometry, facts, cases).at)


def _open_labels(around: Situation) -> Iterator[Fact]:
    """That a coefficient is one of two numbers, such as a label is."""
    settled = {h.left for h in around.ctx.hypotheses if h.op == "eq"}
    spoken = {t for claim in [around.goal.claim, *around.equations] for t in closed_parts(claim)}
    for claim, fact in around.members.items():
        if claim.collection.op == "listed" and len(claim.collection.args) == 2 and claim.element in spoken - settled:
            yield fact


def _facts_in(around: Situation) -> list[Fact]:
    return [part for fact in around.comparisons.values() for part in norms.without_sizes(fact)]


def _of_unequal_vectors(goal: Goal) -> Iterator[Fact]:
    """Two vectors that differ at an index are some way apart."""
    hypotheses = goal.context.hypotheses
    for h in [h for h in hypotheses if h.op == "ne" and is_comparison(h)]:
        for k, d in [bound.args for bound in hypotheses if bound.op == "le" and is_linear(gap(h), bound.left)]:
            total = Space(d).square(substitute(gap(h), {k: Space(d).index}))
            yield consequence(gt(total, 0), [lemmas.one_term(total, k)])


@dataclass(frozen=True)
class _Attempt:
    geometry: Euclid
    facts: Sequence[Fact]
    cases: int

    def at(self, goal: Goal) -> Step | None:
        claim = goal.claim
        if step := evident(goal):
            return step
        if not is_geometric(claim, self.geometry.functions):
            return scalar(goal) or self._by_squares(goal)
        if claim.op == "ne":
            strict = (Fact(Term(op, claim.args), self.at) for op in ("gt", "lt"))
            return first(granting(goal, [fact], evident) for fact in strict)
        if claim.op == "eq":
            return by_squares(goal, self.facts, self.geometry) or apply(goal, "antisymmetry", claim.args, self.at)
        if step := norms.by_one_inequality(goal, self.geometry):
            return step
        groups = grouped(goal.context.normal(gap(claim)), self.geometry.is_unknown)
        if all(map(_is_length, groups.keys() - {()})):
            ways: list[Prover] = [partial(self._squaring, groups=groups), self._by_squares]
            is_euclidean = not any(map(is_other_norm, ground(claim)))
            return first(way(goal) for way in (ways if is_euclidean else ways[::-1]))
        sizes = [t for t in ground(claim) if t.op in ("abs", "max", "min") and is_geometric(t, self.geometry.functions)]
        return self._by_sign(goal, sizes[0]) if sizes else self._by_squares(goal)

    def _by_sign(self, goal: Goal, size: Term) -> Step | None:
        x, *others = size.args
        y = -x if size.op == "abs" else others[0] if len(others) == 1 else Term(size.op, tuple(others))
        test = ge(x, 0) if size.op == "abs" else ge(x, y) if size.op == "max" else ge(y, x)

        def case(value: Term, g: Goal) -> Step | None:
            known = [Fact(h, evident, cost=2) for h in g.context.hypotheses[len(goal.context.hypotheses) :]]
            return restated(g, replaced(g.claim, {size: value}), replace(self, facts=[*self.facts, *known]).at)

        return apply(goal, "cases", [test], partial(case, x), partial(case, y))

    def _squaring(self, goal: Goal, groups: dict[Monomial, Poly]) -> Step | None:
        """Compare the squares of the lengths that count for the claim and of those that count against it."""
        with quietly():
            known = parameters(goal.context, self.geometry, groups.values())
            signs = {m: direction(known, c) for m, c in groups.items()}
        if not all(signs.values()) or not any(m and sign < 0 for m, sign in signs.items()) and () not in signs:
            return None
        large, small = (
            add(c.scaled(side).term * Poly({m: 1}).term for m, c in groups.items() if signs[m] == side)
            for side in (1, -1)
        )
        weights = [Fact(ge(c.term, 0), scalar) for m, c in groups.items() if signs[m] > 0 and c.term.free]
        sign = partial(granting, facts=weights, then=partial(apply, rule="arithmetic", args=[ONE, large]))
        squares = partial(self._by_squares, written=goal.claim)
        return restating(lemmas.by_squaring(small, large, sign, squares, goal.claim.op in ("lt", "gt")), goal)

    def _by_squares(self, goal: Goal, written: Term | None = None) -> Step | None:
        """First from the hypotheses alone, then with what is known of norms, then with squares of norms' sums."""
        again = partial(compared, cases=self.cases - 1) if self.cases else None
        claims = [written or goal.claim, *[fact.claim for fact in self.facts]]
        has_norms = any(norms.norm_of(t) for claim in claims for t in closed_parts(claim))
        plain = [fact for fact in self.facts if fact.cost < DEEP]
        if len(plain) < len(self.facts) and (step := by_squares(goal, plain, self.geometry)):
            return step
        if step := by_squares(goal, self.facts, self.geometry, None if has_norms else again):
            return step
        if not has_norms:
            return None
        facts = [*self.facts, *norms.about_norms(goal.to(claims[0]), self.geometry, self.facts)]
        step = by_squares(goal, facts, self.geometry, again)
        return step or by_squares(goal, facts, replace(self.geometry, of_norms=True), again)


def _is_length(m: Monomial) -> bool:
    """A norm; on the line, the size of a combination of gradients."""
    if is_root(m):
        return True
    calls = [t for a, _ in m for t in ground(a.term) if t.op == "apply"]
    is_size = len(m) == 1 and m[0][0].op == "abs" and not mentions(m[0][0].term, ["sum"])
    return is_size and bool(calls) and all(map(is_companion, calls))


MOVES, STRATEGIES = [by_geometry], [duals.by_duality]
