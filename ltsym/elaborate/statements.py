"""A claim with its declarations and hypotheses, in any syntax, as one statement."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ltsym.elaborate import meaning, unsaid
from ltsym.elaborate.averages import hypothesised, is_undefined_at_ties, on_outcomes, surely
from ltsym.elaborate.declarations import Declared, declare_all, is_declaration, make_random
from ltsym.elaborate.domains import where_defined
from ltsym.elaborate.parameters import refuse_random_parameters
from ltsym.elaborate.reading import listed, read_claim
from ltsym.elaborate.scope import MEASURE, OMEGA, Formula, Scope, always
from ltsym.elaborate.vectors import in_coordinates, with_lengths, worth_saying
from ltsym.kernel.context import Context
from ltsym.terms.build import INTEGERS, REALS, TRUE, all_of, conjuncts, member
from ltsym.terms.definedness import own_conditions
from ltsym.terms.errors import InputError
from ltsym.terms.operators import LAWS
from ltsym.terms.scalars import has_operators
from ltsym.terms.sorts import NUMBER, VECTOR, Sort
from ltsym.terms.substitution import body_at
from ltsym.terms.tree import Term, subterms, var, variables


@dataclass(frozen=True)
class Statement:
    scope: Scope
    declared: tuple[Declared, ...]
    stated: tuple[Formula, ...]
    claim: Formula
    implied: tuple[Term, ...]  # the lengths of vectors that were not declared, and the ranges of laws' parameters

    @property
    def given(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys([*self.scope.hypotheses, *[hypothesis.meant for hypothesis in self.stated]]))


def read_statement(claim: Any, given: Any = (), scope: Scope | None = None) -> Statement:
    """Declarations may stand among the givens. With None for the claim, it is the setting of a proof."""
    items = [(item, is_declaration(item)) for item in listed(given)]
    scope, declared = declare_all(scope or Scope(), [item for item, declares in items if declares])
    claims, stated = _written(scope, claim, [item for item, declares in items if not declares])
    while claims and (opened := _opened(scope, claims[0], stated)):
        claims, stated = opened[:1], [*stated, *opened[1:]]
    scope = unsaid.with_conditioning(scope, [*claims, *stated])
    if random := unsaid.seem_random(scope, claims, stated):
        scope, said = make_random(scope, random)
        declared.append(said)
    refuse_random_parameters(scope)
    stated = unsaid.termwise(scope, claims, stated)
    scope = unsaid.with_measures(meaning.knowing(scope, [*claims, *stated]), [*claims, *stated])
    meanings = [all_of(hypothesised(scope, meaning.unfolded(scope, h))) for h in stated]
    if scope.laws and any(is_undefined_at_ties(h, [*scope.facts, *meanings]) for h in meanings):
        scope = replace(scope, is_conditioned=True)
        meanings = [all_of(hypothesised(scope, meaning.unfolded(scope, h))) for h in stated]
    goal = _claimed(scope, meaning.unfolded(scope, claims[0])) if claims else TRUE
    before, scope = scope, with_lengths(scope, [*meanings, goal])
    hypotheses = [Formula(h, where_defined(_assumed(scope, whole))) for h, whole in zip(stated, meanings, strict=True)]
    conclusion = Formula(claims[0] if claims else TRUE, in_coordinates(goal, scope.lengths))
    implied = (*_ranges(scope, [h for h in meanings if not has_operators(h)]), *worth_saying(before, scope))
    statement = Statement(scope, tuple(declared), tuple(hypotheses), conclusion, implied)
    for refuse in meaning.CONFLICTS:
        refuse(statement.given)
    return statement


def _ranges(scope: Scope, stated: Sequence[Term]) -> list[Term]:
    """What named laws need of their parameters, where the hypotheses do not say it."""
    laws = [t for law in scope.laws.values() for t in subterms(law) if t.op in LAWS]
    needed = dict.fromkeys(h for law in laws for h in own_conditions(law) if h.free)
    return [h for h in needed if not Context().assume(*stated).evident(h)]


def _written(scope: Scope, claim: Any, given: Sequence[Any]) -> tuple[list[Term], list[Term]]:
    """Beside a_t with a running t, b_t is an entry too."""
    texts, sequences = [] if claim is None else [claim], dict[str, Sort]()
    while True:
        terms = meaning.written(scope, [*texts, *given], sequences)
        claims = [read_claim(term) for term in terms[: len(texts)]]
        stated = [read_claim(term, "a hypothesis") for term in terms[len(texts) :]]
        letters, numbers = unsaid.running_indices(scope, claims, stated), variables(*stated)
        stems = {meaning.entry_stem(x, t): x for t in letters for x in numbers if x.sort == NUMBER}
        if not (stems := {stem: x for stem, x in stems.items() if stem}):
            return claims, stated
        for stem, x in stems.items():
            if stem in sequences or scope.in_use(stem) or var(stem) in all_of(terms).free:
                raise InputError(f"{x.name} would be one number for every entry, as {stem} is not a sequence here")
        sequences |= dict.fromkeys(stems, VECTOR)


def _opened(scope: Scope, claim: Term, stated: Sequence[Term]) -> list[Term]:
    """A claim about every number of some kind, as a claim about any one and its hypotheses: so it can be refuted."""
    if claim.op != "forall" or has_operators(claim):
        return []
    x, domain, body = claim.args
    source = domain.args[1] if domain.op == "filter" else domain
    if source not in (REALS, INTEGERS) or scope.in_use(x.name) or x in all_of([claim, *stated]).free:
        return []
    *premises, body = body.args if body.op == "implies" else [body]
    return [body, *conjuncts(member(x, source)), *premises, *([body_at(domain, x)] if domain.op == "filter" else [])]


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
