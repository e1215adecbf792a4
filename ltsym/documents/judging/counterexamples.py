"""A counterexample to a step, found as `prove` finds one and replayed by the kernel, as text for its author."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ltsym.derive.verdict import decide
from ltsym.documents.judging.claims import Claim, core, is_vacuous
from ltsym.documents.judging.lowering import COORDINATE
from ltsym.documents.judging.proving import conventions_used, taken_for_granted
from ltsym.documents.judging.showing import shown
from ltsym.documents.judging.trials import Trial
from ltsym.documents.prose.draws import DRAW
from ltsym.elaborate.domains import is_index
from ltsym.elaborate.scope import OMEGA
from ltsym.elaborate.vectors import DIMENSION, DIMENSION_FACTS
from ltsym.kernel.replay import Certificate
from ltsym.kernel.serial import dumps
from ltsym.models.meeting import is_unlisted
from ltsym.models.ranges import Scale, root
from ltsym.models.surveys import UNMODELLED
from ltsym.models.worlds import World, plain
from ltsym.syntax.latex_in.atoms import head
from ltsym.terms.build import REALS, all_of, eq, forall, member
from ltsym.terms.clock import SECOND, OutOfWork, budget
from ltsym.terms.definedness import literal, values_of
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import BINDERS, NUMBER, POINT, Sort, function
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, node, subterms, var

REFUTING = 2 * SECOND  # of work
LAST_INDEX = 4  # of a sequence in a counterexample


@dataclass(frozen=True)
class Refutation:
    """The fields of a `Finding`."""

    hypotheses: tuple[str, ...]
    counterexample: tuple[tuple[str, str], ...]
    values: tuple[str, ...]
    certificates: tuple[str, ...]


def refutation(trial: Trial, usual: Sequence[Term], timeout: float, degenerate: bool) -> Refutation | None:
    """At values where both sides are defined, and where all the hypotheses hold, with the `usual` ones.

    No finite model is seen to meet a bound on means for all real s. A `degenerate` one has its variables 0, if that is
    proved to meet the bound.
    """
    claim = trial.claim
    stated = [(c, f) for c, f in zip(claim.given, claim.facts, strict=True) if c not in trial.conflicting]
    stated = [(c, fact) for c, fact in stated if not _is_idle(core(c), claim.statement)]
    facts = [c for c, _ in stated]
    stronger = {c: zero for c in facts if degenerate and (zero := _surely_zero(c, claim.declared, timeout))}
    given = [*claim.declared, *_within_reach(claim.statement, [stronger.get(c, c) for c in facts]), *usual]
    given += taken_for_granted(claim.statement, claim.declared)
    if DIMENSION in all_of([claim.statement, *given]).free:
        given += DIMENSION_FACTS
    with suppress(InputError, OutOfWork), budget(REFUTING):
        verdict = decide(_curried(claim.statement), map(_curried, given), timeout, rounds=0, mend=False)
        if verdict.status == "refuted" and verdict.certificate:
            return described(claim, [fact for _, fact in stated], verdict.certificate)
    return None


def described(claim: Claim, facts: Iterable[Term], certificate: Certificate) -> Refutation:
    witness = dict(certificate.witness or ())
    values = tuple[str, ...]()
    with suppress(ArithmeticError, *UNMODELLED):
        world = World(0, {}, Scale.MODERATE, positive=True)
        values = tuple(f"{plain(world.of(substitute(side, witness))):.6g}" for side in certificate.claim.args)
    return Refutation(
        (*map(shown, claim.definitions), *map(shown, facts), *conventions_used(claim)),
        tuple(_assignments(claim, witness)),
        values if len(set(values)) > 1 else (),
        (dumps(certificate),),
    )


def _is_idle(fact: Term, statement: Term) -> bool:
    """That a point lies in a set of which nothing else is said is no condition."""
    is_unused = fact.op == "in" and bool(head(fact.collection)) and fact.collection not in subterms(statement)
    return is_vacuous(fact) or is_unused


def _surely_zero(fact: Term, declared: Sequence[Term], timeout: float) -> Term | None:
    """That the random quantities of a bound for all real s are 0, if the bound follows from it."""

    def vanishing(term: Term) -> list[Term]:
        if term.op in ("forall", "E", "Pr"):
            x, domain, body = term.args
            return [forall(x, values_of(domain), h) if x in h.free else h for h in vanishing(body)]
        if term.op in ("apply", "index") and term.sort == NUMBER and OMEGA in term.free:
            return [eq(term, 0)]
        return [h for part in term.args for h in vanishing(part)]

    if not any(t.op == "forall" and t.domain is REALS and not is_index(t.variable, t.body) for t in subterms(fact)):
        return None
    zero = vanishing(fact)
    with suppress(InputError, OutOfWork), budget(REFUTING):
        if zero and decide(fact, [*declared, *zero], timeout, mend=False).status == "proved":
            return all_of(zero)
    return None


def _within_reach(statement: Term, facts: list[Term]) -> list[Term]:
    """The kernel goes through short sequences. "For all i" is said of its indices, and the step reads no other."""
    indices = node("range", 0, LAST_INDEX)
    sequences: set[Term] = set()

    def shortened(term: Term) -> Term:
        if term.op != "forall" or not is_unlisted(term.domain) or not is_index(term.variable, term.body):
            return Term(term.op, tuple(map(shortened, term.args)), term.data) if term.op in ("and", "forall") else term
        x, domain, body = term.args
        sequences.update(root(t) for t in subterms(body) if t.op in ("apply", "index") and x in t.free)
        return forall(x, node("range", domain.low, LAST_INDEX) if domain.op == "range" else indices, shortened(body))

    def reads(term: Term) -> Iterator[Term]:
        if term.op in BINDERS and len(term.args) == 3:
            x, domain, body = term.args
            yield from (forall(x, values_of(domain), fact) if x in fact.free else fact for fact in reads(body))
            return
        if term.op in ("apply", "index") and root(term) in sequences:
            yield from (member(arg, indices) for arg in term.args[1:] if arg.sort == NUMBER)
        for part in term.args:
            yield from reads(part)

    return list(dict.fromkeys([*[shortened(fact) for fact in facts], *reads(statement)]))


def _curried(term: Term) -> Term:
    """A witness gives a function one argument at a time."""
    if term.op == "var":
        return var(term.name, _curried_sort(term.sort))
    first, *rest = args = tuple(map(_curried, term.args)) or (term,)
    if term.op != "apply":
        return Term(term.op, args, term.data) if term.args else term
    for argument in rest:
        first = node("apply", first, argument)
    return first


def _curried_sort(sort: Sort) -> Sort:
    if isinstance(sort, str):
        return sort
    if sort[0] == "function" and len(sort) > 3:
        return function(_curried_sort(sort[1]), _curried_sort(function(*sort[2:])))
    return (sort[0], *map(_curried_sort, sort[1:]))


def vectors_in(statement: Term) -> set[Term]:
    return {root(t.argument) for t in subterms(statement) if t.op == "apply" and head(t) == COORDINATE}


def _assignments(claim: Claim, witness: Mapping[Term, Term]) -> Iterator[tuple[str, str]]:
    """A random variable's values are equally likely, and those of two variables on one space go together in order."""
    origins = {_curried(x): origin for x, origin in claim.origins.items()}
    vectors = set(map(_curried, vectors_in(all_of([claim.statement, *claim.given]))))
    coordinates = next((dict(_rows(value)) for x, value in witness.items() if x.name == COORDINATE), {})
    for x, value in witness.items():
        if x in origins:
            name = shown(origins[x])
            yield f"|{name}|" if x in claim.sizes else name, _text(value, coordinates if x in vectors else {})
        elif x.sort == ("law", NUMBER) or x.name.startswith(DRAW):
            yield shown(var(x.name.strip(DRAW + "°"))), _text(value, {})


def _rows(table: Term) -> list[tuple[str, Term]]:
    """A function's values where they were read, if it is a list of cases."""
    rows, body = [], table.body
    while body.op == "ite":
        test, value, body = body.args
        rows.append((_text(test.right, {}) if test.op == "eq" else shown(test), value))
    return sorted(rows, key=lambda row: (len(row[0]), row[0]))


def _text(value: Term, coordinates: Mapping[str, Term]) -> str:
    """`coordinates` has the vector for which each number stands, if they do."""

    def listed(parts: Iterable[Term]) -> str:
        return ", ".join(_text(part, coordinates) for part in parts)

    if value.op in ("listed", "vector", "uniform"):
        ending = " at random" if value.op == "uniform" else ""
        return f"{{{listed(value.args)}}}" if value.op == "listed" else f"({listed(value.args)}){ending}"
    if value.op in ("lambda", "tuple"):
        if not (rows := _rows(value)):
            return f"({shown(value.variable)} ↦ {shown(value.body)})" if value.body.free else listed([value.body])
        if value.variable.sort == POINT or [key for key, _ in rows] == [str(k + 1) for k in range(len(rows))]:
            return f"({listed(entry for _, entry in rows)})" + (" at random" if value.variable.sort == POINT else "")
        return f"({'; '.join(f'{key} ↦ {listed([entry])}' for key, entry in rows)})"
    if value.op in (POINT, "hypothesis"):
        return _text(value.operand, {})
    number = literal(value)
    text = f"{float(number):g}" if number is not None and Fraction(f"{float(number):g}") == number else shown(value)
    return _text(coordinates[text], {}) if text in coordinates else text
