"""The natural hypothesis that a step with operators lacks: X >= 0 for Markov's inequality, X > 0 under a logarithm."""

from collections.abc import Sequence
from itertools import combinations

from ltsym.kernel.goals import Step
from ltsym.kernel.replay import Certificate, defined, obligation, replay
from ltsym.models import finite_models
from ltsym.search.operators import tactic
from ltsym.syntax.layout import call_of, is_unnamed
from ltsym.terms.build import forall, ge, gt
from ltsym.terms.clock import remaining, share
from ltsym.terms.definedness import values_of
from ltsym.terms.sorts import NUMBER
from ltsym.terms.tree import Term, subterms, variables


def missing(claim: Term, given: Sequence[Term]) -> tuple[Term, ...]:
    """Further hypotheses under which the kernel accepts the claim; none if no few will do. Call it under a limit."""
    ctx = obligation(claim, tuple(given)).context
    undefined = [c for c in defined(claim, tuple(given)) if not _solved(c, tuple(given), 0.1)]
    signs = [h for h in _signs(claim) if not ctx.evident(h)]
    for extra in [few for size in (1, 2, 3) for few in combinations([*undefined[:3], *signs[:5]], size)]:
        whole = (*given, *extra)
        truths = [holds for _, holds in finite_models.cases(claim, whole, 60, spread=4)]
        proof = _solved(claim, whole, 0.4) if truths and all(truths) else None
        if proof and replay(Certificate(claim, whole, proof)).status == "proved":
            return extra
    return ()


def _solved(claim: Term, given: tuple[Term, ...], fraction: float) -> Step | None:
    goal = obligation(claim, given)
    with share(fraction):
        return tactic.solve(goal, remaining())


def _signs(claim: Term) -> list[Term]:
    found = []
    for mean in [t for t in subterms(claim) if t.op in ("E", "Pr") and is_unnamed(t.args[1])]:
        x, law, body = mean.args
        random = [t for t in subterms(body) if t is x or t.op == "apply" and t.args[1] is x and not call_of(t)[1]]
        found += [forall(x, values_of(law), ge(t, 0)) for t in random if t.sort == NUMBER]
    return list(dict.fromkeys([*found, *[gt(x, 0) for x in variables(claim) if x.sort == NUMBER]]))
