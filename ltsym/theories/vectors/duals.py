"""A linear function attains the dual norm on a ball: the other half of Cauchy–Schwarz and of Hölder's inequality."""

from collections.abc import Iterator
from functools import partial

from ltsym.kernel.goals import Goal, Step
from ltsym.search.lemmas import Lemma
from ltsym.search.operators.estimates import estimated
from ltsym.search.operators.forms import ground, new_variable, polarities
from ltsym.search.operators.reasons import SUPREMUM, named
from ltsym.search.operators.tactic import Move, Search
from ltsym.search.steps import Prover, apply, axiom, ready
from ltsym.terms.build import ZERO, eq, ge, gt, integer, le
from ltsym.terms.sorts import VECTOR
from ltsym.terms.substitution import alike
from ltsym.terms.tree import Term, node, var
from ltsym.theories.vectors.facts import Fact, case_of, general
from ltsym.theories.vectors.lemmas import at_largest, max_norm
from ltsym.theories.vectors.norms import Norm, norm_of
from ltsym.theories.vectors.spaces import Space

DUALITY = named("the duality of norms")

_D, _RADIUS, _VECTOR, _W = var("d"), var("B"), var("a", VECTOR), var("w", VECTOR)
_SPACE = Space(_D)
_A = _SPACE.entry(_VECTOR)
_DUAL = {"2": "2", "1": "oo", "oo": "1"}


def by_duality(search: Search, goal: Goal) -> Iterator[Move]:
    """For a supremum over a ball that should be large, beside the dual norm of some vector."""
    for extreme, polarity in polarities(goal.context, goal.claim).items():
        if (extreme.op, polarity) not in (("sup", 1), ("inf", -1)) or extreme.variable.sort != VECTOR:
            continue
        if (ball := extreme.domain).op != "filter" or ball.body.op != "le":
            continue
        for norm in filter(None, map(norm_of, ground(goal.claim))):
            aim = norm.space.point(norm.entry if polarity > 0 else -norm.entry)
            values = {_D: norm.space.indices.high, _RADIUS: ball.body.right, _VECTOR: aim}
            if alike((reached := case_of(ATTAINED[norm.kind], values, search.side)).claim.domain, ball):
                yield partial(_where_reached, search, goal, extreme, reached)


def _where_reached(search: Search, goal: Goal, extreme: Term, reached: Fact, go: Prover) -> Step | None:
    w = new_variable(extreme.variable, goal.context, goal.claim)

    def there(g: Goal) -> Step | None:
        bound = partial(axiom, g, "extreme_bounds", [extreme, w], search.side, note=SUPREMUM)
        return estimated(search, g, extreme, bound, go)

    return (some := reached.known(goal)) and apply(goal, "obtain", [some.claim, w], ready(some.step), there)


def _at(entry: Term, goal: Goal) -> Step | None:
    return apply(goal, "exhibit", [_SPACE.point(entry)], partial(Search().prove, choices=1))


def _along(goal: Goal) -> Step | None:
    length = _SPACE.norm(_A)
    return apply(goal, "cases", [gt(length, 0)], partial(_at, _RADIUS * _A / length), partial(_at, ZERO))


def _at_a_vertex(goal: Goal, k: Term) -> Step | None:
    ends = [partial(_at, node("indicator", eq(_SPACE.index, k)) * end) for end in (_RADIUS, -_RADIUS)]
    return apply(goal, "cases", [ge(node("index", _VECTOR, k), 0)], *ends)


def _attained(kind: str, proof: Prover) -> Lemma:
    w = _SPACE.entry(_W)
    ball = node("filter", _W, _SPACE.points, le(Norm(_DUAL[kind], _SPACE, w).term, _RADIUS))
    claim = node("exists", _W, ball, ge(_SPACE.dot(w, _A), _RADIUS * Norm(kind, _SPACE, _A).term))
    return general((integer(_D), ge(_D, 1), ge(_RADIUS, 0)), claim, proof, DUALITY)


ATTAINED = {
    "2": _attained("2", _along),
    "oo": _attained("oo", partial(at_largest, max_norm(_SPACE, _A), _at_a_vertex)),
    "1": _attained("1", partial(_at, node("ite", ge(_A, 0), _RADIUS, -_RADIUS))),
}
