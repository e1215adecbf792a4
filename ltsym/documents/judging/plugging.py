"""The earlier equations after which, once they are put in, the two sides of a step speak of the same things."""

from collections.abc import Iterator
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count

from ltsym.documents.judging.claims import Chain
from ltsym.documents.judging.premises import Premise, in_reach, instances, one_sided, quantities
from ltsym.documents.judging.rewriting import expanded
from ltsym.documents.prose.said import Definition
from ltsym.syntax.latex_in.atoms import AVERAGES, head, is_integral, kind
from ltsym.terms.tree import Term, subterms

MAX_STATES, MAX_PLUGGED = 12, 6


def pluggings(chain: Chain, written: Term) -> Iterator[tuple[Premise, ...]]:
    """By a search that goes on from where the fewest quantities stand on one side only."""
    facts = [(k, said) for k, _, said in in_reach(chain, written) if any(claim.op == "eq" for claim in said.claims)]
    order, seen = count(), set[Term]()
    queue: list[tuple[int, int, Term, tuple[Premise, ...]]] = []
    for start in dict.fromkeys([written, expanded(written, chain.said.definitions, {})]) if facts else ():
        heappush(queue, (len(_strays(start)), next(order), start, ()))
    while queue and len(seen) < MAX_STATES:
        left, _, step, used = heappop(queue)
        if step in seen:
            continue
        seen.add(step)
        if used and not left:
            yield used
            continue
        strays = _strays(step)
        for number, said in facts if len(used) < MAX_PLUGGED else ():
            for premise in (way for each in instances(number, said, [step], chain) for way in _ways(each)):
                if premise.definition and _may_remove(premise.definition, strays) and premise not in used:
                    plugged = expanded(step, [premise.definition], {})
                    if plugged is not step and not strays <= (after := _strays(plugged)):
                        heappush(queue, (len(after), next(order), plugged, (*used, premise)))


def _strays(step: Term) -> set[Term]:
    """An average counts if the other side has none."""
    left, right = ({t for t in subterms(side) if kind(t) in AVERAGES or is_integral(t)} for side in step.args)
    return one_sided(step) | (set() if left and right else left | right)


def _may_remove(definition: Definition, strays: set[Term]) -> bool:
    own = {*subterms(definition.pattern), *quantities(definition.pattern)}
    return not {head(x) or x.op for x in own}.isdisjoint(head(x) or x.op for x in strays)


def _ways(premise: Premise) -> Iterator[Premise]:
    """An equation gives a value to a symbol, or to either of its sides."""
    if premise.definition:
        yield premise
    if premise.claim.op == "eq":
        for old, new in (premise.claim.args, premise.claim.args[::-1]):
            if old.free and old not in subterms(new) and not (premise.definition and premise.definition.pattern is old):
                yield replace(premise, definition=Definition(old, new, is_sure=False))
