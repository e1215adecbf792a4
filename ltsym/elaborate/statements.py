"""A claim with its declarations and hypotheses, in any syntax, as one statement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ltsym.elaborate import meaning, unsaid
from ltsym.elaborate.averages import hypothesised, on_outcomes, surely
from ltsym.elaborate.declarations import Declared, declare_all, is_declaration, make_random
from ltsym.elaborate.reading import listed, read_claim
from ltsym.elaborate.scope import MEASURE, OMEGA, Formula, Scope, always
from ltsym.elaborate.vectors import in_coordinates, with_lengths
from ltsym.terms.build import INTEGERS, REALS, TRUE, all_of, conjuncts, member
from ltsym.terms.scalars import has_operators
from ltsym.terms.sorts import VECTOR
from ltsym.terms.substitution import body_at
from ltsym.terms.tree import Term


@dataclass(frozen=True)
class Statement:
    scope: Scope
    declared: tuple[Declared, ...]
    stated: tuple[Formula, ...]
    claim: Formula

    @property
    def given(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys([*self.scope.hypotheses, *[hypothesis.meant for hypothesis in self.stated]]))


def read_statement(claim: Any, given: Any = (), scope: Scope | None = None) -> Statement:
    """Declarations may stand among the givens. With None for the claim, it is the setting of a proof."""
    scope, declared = declare_all(scope or Scope(), [item for item in listed(given) if is_declaration(item)])
    texts = [] if claim is None else [claim]
    terms = meaning.written(scope, [*texts, *[item for item in listed(given) if not is_declaration(item)]])
    claims = [read_claim(term) for term in terms[: len(texts)]]
    stated = [read_claim(term, "a hypothesis") for term in terms[len(texts) :]]
    while claims and (opened := _opened(scope, claims[0], stated)):
        claims, stated = opened[:1], [*stated, *opened[1:]]
    if random := unsaid.seem_random(scope, claims, stated):
        scope, said = make_random(scope, random)
        declared.append(said)
    stated = unsaid.termwise(scope, claims, stated)
    scope = unsaid.with_measures(meaning.knowing(scope, [*claims, *stated]), [*claims, *stated])
    meanings = [all_of(hypothesised(scope, meaning.unfolded(scope, h))) for h in stated]
    goal = _claimed(scope, meaning.unfolded(scope, claims[0])) if claims else TRUE
    scope = with_lengths(scope, [*meanings, goal])
    hypotheses = [Formula(h, _assumed(scope, whole)) for h, whole in zip(stated, meanings, strict=True)]
    conclusion = Formula(claims[0] if claims else TRUE, in_coordinates(goal, scope.lengths))
    return Statement(scope, tuple(declared), tuple(hypotheses), conclusion)


def _opened(scope: Scope, claim: Term, stated: Sequence[Term]) -> list[Term]:
    """A claim about every number of some kind, as a claim about any one and its hypotheses: so it can be refuted."""
    if claim.op != "forall" or has_operators(claim):
        return []
    x, domain, body = claim.args
    source = domain.args[1] if domain.op == "filter" else domain
    if source not in (REALS, INTEGERS) or scope.in_use(x.name) or x in all_of([claim, *stated]).free:
        return []
    return [body, *conjuncts(member(x, source)), *([body_at(domain, x)] if domain.op == "filter" else [])]


def _claimed(scope: Scope, claim: Term) -> Term:
    claim = on_outcomes(scope, claim) if scope.is_mixed else claim
    others = [m for m in dict.fromkeys(scope.measures.values()) if OMEGA in claim.free and m is not MEASURE]
    return all_of([surely(scope, claim), *[always(claim, measure) for measure in others]])


def _assumed(scope: Scope, hypothesis: Term) -> Term:
    """Vectors that are equal entry by entry may also replace each other."""
    whole = in_coordinates(hypothesis, scope.lengths)
    return all_of(dict.fromkeys([*_equal_vectors(conjuncts(hypothesis)), whole]))


def _equal_vectors(claims: Sequence[Term]) -> list[Term]:
    return [h for h in claims if h.op == "eq" and all(side.op == "var" and side.sort == VECTOR for side in h.args)]
