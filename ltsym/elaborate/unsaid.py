"""What a statement leaves unsaid: which names are random, which are measures, and which hypotheses hold termwise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from ltsym.elaborate.averages import sources
from ltsym.elaborate.meaning import without_subscripts
from ltsym.elaborate.scope import MEASURE, Scope, at_outcome
from ltsym.terms.build import INFINITY, ONE, all_of, conjuncts, forall, implies
from ltsym.terms.definedness import conditions
from ltsym.terms.lengths import place
from ltsym.terms.sorts import AVERAGES, BINDERS, NUMBER, POINT, VECTOR, law_of
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, node, subterms, var, variables


def _averages(terms: Sequence[Term]) -> list[Term]:
    return list(dict.fromkeys(t for term in terms for t in subterms(term) if t.op in AVERAGES))


def outside_averages(term: Term) -> Term:
    if term.op in AVERAGES:
        return ONE
    return Term(term.op, tuple(map(outside_averages, term.args))) if _averages([term]) else term


def varies(scope: Scope, term: Term) -> bool:
    """Whether something that is declared random occurs in the written term."""
    return any(scope.is_random(x) or x in scope.definitions and sources(scope, scope.definitions[x]) for x in term.free)


def seem_random(scope: Scope, claims: Sequence[Term], given: Sequence[Term]) -> list[Term]:
    """Nobody averages a constant. And if nothing is declared random, capitals that occur only in averages are."""
    terms = [*claims, *given]
    free = frozenset().union(*[term.free for term in terms])
    counts = {x for term in terms for t in subterms(term) if t.op in ("range", "iid") for x in t.free}
    counts |= {x for fact in scope.facts if fact.op == "in" for x in fact.free}
    outside = {x for claim in claims for x in outside_averages(claim).free}

    def open_to_doubt(term: Term) -> list[Term]:
        xs = [x for x in variables(without_subscripts(term)) if x in free and x.sort in (NUMBER, VECTOR)]
        return [x for x in xs if x not in counts and x not in scope.definitions and not scope.is_random(x)]

    def capitals(xs: list[Term]) -> list[Term]:
        return [x for x in xs if x.name.removeprefix("cal").removeprefix("bf")[:1].isupper()]

    averages, is_declared = _averages(terms), bool(scope.random or scope.laws)
    found = [x for t in averages for x in t.args[1:] if x in open_to_doubt(t.args[0])]
    if not is_declared:
        inside = [x for t in averages for x in open_to_doubt(t.args[0]) if x not in outside]
        found += capitals(inside) or [x for x in inside if not found and x in all_of(claims or given).free]
    for t in sorted(averages, key=lambda t: t.size):
        if not varies(scope, t.args[0]) and t.args[0].free.isdisjoint(found):
            xs = open_to_doubt(t.args[0])
            found += capitals(xs) or ([] if is_declared or capitals(found) else xs)
    return variables(*found)


def with_measures(scope: Scope, terms: Sequence[Term]) -> Scope:
    """A subscript that names nothing else is a measure. If it is the only one, it is the one that is meant anyway."""
    averages = _averages(terms)
    named = [x.name for t in averages for x in t.args[1:] if x.op == "var" and not scope.in_use(x.name)]
    named = [name for name in dict.fromkeys(named) if name not in scope.measures]
    if len(named) == 1 and not scope.measures and all(t.args[1:] for t in averages):
        return replace(scope, measures={named[0]: MEASURE})
    return replace(scope, measures={**scope.measures, **{name: var(name, law_of(POINT)) for name in named}})


def _reads(term: Term, binders: tuple[Term, ...] = ()) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """The entries that the term reads, each with the binders around it."""
    if term.op == "index":
        yield term, binders
    for position, arg in enumerate(term.args):
        is_body = term.op in BINDERS and position == len(term.args) - 1
        yield from _reads(arg, (*binders, term) if is_body else binders)


def termwise(scope: Scope, claims: Sequence[Term], given: Sequence[Term]) -> list[Term]:
    """`a_t >= 0` is about every entry, if t is an index of which the claim says nothing in particular."""
    given = list(given)
    indices = [x for h in given for entry, _ in _reads(h) for x in variables(entry.args[1]) if x in h.free]
    limits = {x for term in [*claims, *given] for t in subterms(term) if t.op == "range" for x in t.free}
    limits |= {x for fact in [*claims, *scope.facts] for x in fact.free}
    for t in [t for t in dict.fromkeys(indices) if t.sort == NUMBER and t not in limits and not scope.is_random(t)]:
        about = [h for h in given if any(t in entry.args[1].free for entry, _ in _reads(h)) and t in h.free]
        restrictions = [h for h in given if t in h.free and h not in about]
        is_summed = any(b.op in BINDERS and b.args[0] is t for claim in claims for b in subterms(claim))
        if is_summed or claims and not restrictions:
            others = [*claims, *[h for h in given if t not in h.free]]
            spread = {h: _everywhere(scope, t, h, restrictions, others) for h in about}
            given = [new for h in given if h not in restrictions for new in spread.get(h, [h])]
    return list(dict.fromkeys(given))


def _everywhere(scope: Scope, t: Term, h: Term, restrictions: list[Term], others: list[Term]) -> list[Term]:
    """At each place where its sequences are read; or from the first place on, if it relates several entries."""
    entries = [entry for entry, _ in _reads(h) if t in entry.args[1].free]
    roots = {place(entry) for entry in entries}
    reads = [(entry, binders) for term in others for entry, binders in _reads(term) if place(entry) in roots]
    if any(entry.args[1] is not t for entry in entries):
        starts = [b.args[1].args[0] for _, binders in reads for b in binders if b.args[1].op == "range"]
        within = [c for c in conditions(h, scope.lengths) if c not in conditions(h)]
        low = next((start for start in starts if not start.free), ONE)
        return [forall(t, node("range", low, INFINITY), _provided([*restrictions, *within], h))]
    lengths = [n for entry in entries if (n := scope.lengths.get(place(_itself(scope, entry.args[0]))))]
    if lengths:
        return [forall(t, node("range", ONE, lengths[0]), _provided(restrictions, h))]
    found = []
    for entry, binders in reads:
        instance = substitute(_provided(restrictions, h), {t: entry.args[1]})
        around = [b for b in binders if b.args[0] in entry.args[1].free]
        if all(b.args[1].sort[0] == "set" and len(b.args) == 3 for b in around):
            needed = [b for b in binders if b in around or any(b.args[0] in a.args[1].free for a in around)]
            found.append(reduce(lambda inner, b: forall(b.args[0], b.args[1], inner), needed[::-1], instance))
    return found or [h, *restrictions]


def _itself(scope: Scope, sequence: Term) -> Term:
    return at_outcome(sequence) if sequence in scope.random else sequence


def _provided(premises: Sequence[Term], claim: Term) -> Term:
    return implies(all_of(part for h in premises for part in conjuncts(h)), claim) if premises else claim
