"""A fact that leads from one index to the next, put so that the prover can unroll it."""

from collections.abc import Iterator

from ltsym.documents.judging.claims import Chain
from ltsym.documents.judging.premises import Premise, in_reach, quantified, shifted
from ltsym.documents.judging.rewriting import by_its_index
from ltsym.elaborate.conventions import rebuilt
from ltsym.syntax.latex_in.atoms import NORM, atom, head, is_member, kind
from ltsym.terms.build import absolute, ge, integer
from ltsym.terms.definedness import literal
from ltsym.terms.sorts import BINDERS, NUMBER
from ltsym.terms.tree import Term, subterms


def unrollings(chain: Chain, written: Term) -> Iterator[tuple[Chain, Premise]]:
    """Where the step has a first member of the sequence. Its other indices are taken to be later ones."""
    members = _members(as_sequences(written))
    for number, _, said in in_reach(chain, written):
        for claim in said.claims:
            steps = [(head(x), *shifted(x.argument)) for x in _members(as_sequences(claim))]
            for name, k in dict.fromkeys((name, k) for name, k, _ in steps if k in said.generic):
                shifts = {shift for other, base, shift in steps if (other, base) == (name, k)}
                places = [x.argument for x in members if head(x) == name]
                starts = [start for place in places if (start := literal(place)) is not None]
                if len(shifts) > 1 and starts and len(starts) < len(places):
                    first = [] if any(k in c.free for c in said.conditions) else [ge(k, min(starts) - min(shifts))]
                    later = [c for x in places if x.free for c in (integer(shifted(x)[0]), ge(x, min(starts)))]
                    posed = chain.folding(chain.definitions).leaning_on([], later).recast([as_sequences])
                    yield posed, quantified(number, claim, [k], [*said.conditions, *first])


def as_sequences(term: Term) -> Term:
    """With one unknown sequence for f(x_0), f(x_k) and f(x_{k+1}), and likewise for a norm or a mean."""
    if term.op in BINDERS and term.op != "forall" or is_member(term):
        return term
    if not head(term):
        return rebuilt(term, as_sequences)
    typical, index = by_its_index(term) or (term, None)
    if not index or term.sort != NUMBER or not index.free.isdisjoint(typical.free):
        return term
    value = atom(f"({repr(typical).replace('#', '')})_{{#}}", [index])
    return absolute(value) if kind(term) == NORM else value


def _members(term: Term) -> list[Term]:
    return list(filter(is_member, subterms(term)))
