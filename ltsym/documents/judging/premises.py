"""The instances of a document's earlier facts that bear on one step."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, product

from ltsym.documents.judging.claims import OPERATORS, Chain, core
from ltsym.documents.judging.rewriting import expanded, unsigned
from ltsym.documents.prose.facts import Known, composed, known
from ltsym.documents.prose.islands import is_range, is_symbol, named
from ltsym.documents.prose.revisions import is_another_circumstance, is_passed_over, other_setting
from ltsym.documents.prose.said import Definition, Reach
from ltsym.documents.prose.scope import Fact, Role
from ltsym.documents.prose.wording import DERIVED, DISPLAYED, EVERYWHERE
from ltsym.elaborate.conventions import rebuilt
from ltsym.letters import INDEX_LETTERS, RUNNING_LETTERS
from ltsym.syntax.latex_in.atoms import AVERAGES, arguments, head, is_member, kind, outside_averages, stems
from ltsym.syntax.latex_in.vocabulary import COMPARISONS
from ltsym.terms.build import INFINITY, REALS, all_of, forall, implies, is_comparison, member
from ltsym.terms.clock import tick
from ltsym.terms.definedness import literal
from ltsym.terms.sorts import BINDERS, NUMBER
from ltsym.terms.substitution import alike, substitute
from ltsym.terms.tree import Term, lift, node, subterms

MAX_PREMISES, ROUNDS = 7, 3  # and how many of the first may suggest further instances
IDLE = 6  # places in the ranking
MAX_FOREIGN = 3  # quantities that a premise may bring in
MAX_INSTANCES, MAX_USES = 24, 4  # of one fact: that are tried, and that are taken

Values = dict[Term, Term]


@dataclass(frozen=True)
class Premise:
    number: int | None  # of its fact among the chain's; None for what stands before an arrow
    claim: Term
    conditions: tuple[Term, ...] = ()  # that are yet to be shown
    definition: Definition | None = None  # if it gives a symbol a value, which is then put in


def premises(chain: Chain, written: Term) -> list[Premise]:
    """The most promising first: the line before, those that are cited, and those that explain most."""
    facts = in_reach(chain, written)
    spoken = [written, expanded(written, chain.said.definitions, {})]
    previous = {number for number, fact, _ in facts if fact.marked == DISPLAYED + chain.task.premise}
    # An equation inside a longer chain whose sides have the same quantities is mere algebra.
    links = [claim for _, _, said in facts for claim in said.claims[1:] if claim.op == "eq"]
    idle = {claim for claim in links if not one_sided(claim)}
    chosen: list[Premise] = []
    candidates: dict[Premise, bool] = {}  # and whether it is cited
    for count in range(MAX_PREMISES if facts else 0):
        if count < ROUNDS:
            for number, fact, said in facts:
                candidates |= dict.fromkeys(instances(number, said, spoken, chain), fact.is_cited)
        present = quantities(*spoken)
        wanted = one_sided(written) - quantities(*[each.claim for each in chosen])
        ranks = {
            premise: (
                bool(chosen) or premise.number not in previous or not wanted <= quantities(premise.claim),
                not is_cited or _is_used(premise, chosen),
                rank - len(wanted & quantities(premise.claim)) + IDLE * (premise.claim in idle),
                premise.number,
            )
            for premise, is_cited in candidates.items()
            if _adds_something(premise, chosen) and (rank := _rank(premise, present, spoken)) is not None
        }
        if not ranks:
            break
        chosen.append(min(ranks, key=ranks.__getitem__))
        spoken.append(chosen[-1].claim)
    return _without_loose_ends(chosen, [*spoken[:2], *chain.said.facts])


@lru_cache(maxsize=4)
def in_reach(chain: Chain, written: Term) -> list[tuple[int, Fact, Known]]:
    """Each with its number."""
    facts = [
        (number, fact, said)
        for number, fact in enumerate(chain.task.facts)
        if (said := known(fact, chain.numbers, chain.conventions)) and _reaches(fact, said, chain, written)
    ]
    facts = [(k, fact, _so_far(said, chain, written) if fact.role is Role.OWN else said) for k, fact, said in facts]
    facts = [(k, fact, _of_each_member(fact, said, chain, written)) for k, fact, said in facts if said.claims]
    facts = [(k, fact, _of_one_round(said, chain)) for k, fact, said in facts]
    defined = [head(named(said.claims[0].left)) for _, _, said in facts if said.is_definition]
    facts = [row for k, row in enumerate(facts) if not any(_supersedes(*other[1:], *row[1:]) for other in facts[:k])]
    return [row for row in facts if not _is_one_piece(*row[1:], defined) and not _is_an_example(*row[1:], chain)]


def _so_far(said: Known, chain: Chain, written: Term) -> Known:
    """The recurrences at which the step's own chain has arrived before it."""
    first, *sides = chain.sides[: chain.sides.index(written.left) + 1] if written.left in chain.sides else [None]
    signs = [COMPARISONS.get(sign, "ne") for sign in chain.task.relations]
    own = [x for x in subterms(first) if is_member(x) and shifted(x.argument)[0] in said.generic] if first else []
    claims = [
        node(op, first, side)
        for k, side in enumerate(sides)
        if first and side and "ne" not in signs and (op := composed(signs[: k + 1]))
        if any(head(x) == head(y) and x is not y for x in own for y in subterms(side) if is_member(y))
    ]
    return replace(said, claims=tuple(reversed(claims)), is_definition=False)


def _of_one_round(said: Known, chain: Chain) -> Known:
    """A fact is of one t only if a letter in it stands for something that changes with t."""
    letters = {x.name for claim in said.claims for x in claim.free}
    fixed = {x for y, x in chain.moving if y in letters} if said.generic else ()
    return replace(said, generic=tuple(x for x in said.generic if x.name not in fixed))


def _of_each_member(fact: Fact, said: Known, chain: Chain, written: Term) -> Known:
    """A probability or a mean that was bounded for an h ∈ H, of which nothing else is said, is bounded for each."""
    if fact.is_local or kind(said.claims[0].left) not in AVERAGES:
        return said
    for x, domain in (t.args[:2] for t in subterms(written) if t.op == "sum" and t.variable not in said.generic):
        is_described = any(doubt.reach is Reach.PINS and x.name in doubt.letters for doubt in chain.said.doubts)
        spoken = [c for c in (*chain.said.facts, *[d.pattern for d in chain.said.definitions]) if x in c.free]
        is_any = all(c.op == "in" and c.args[1] is domain for c in spoken if c.args[:1] == (x,) or c is x)
        if member(x, domain) in spoken and x in said.claims[0].free and is_any and not is_described:
            said = replace(said, generic=(*said.generic, x), conditions=(*said.conditions, member(x, domain)))
    return said


def _supersedes(later: Fact, new: Known, fact: Fact, old: Known) -> bool:
    """A second equation for one quantity is of another method or example, unless its words say that it follows."""
    first, second = old.claims[0], new.claims[0]
    is_rival = first.op == second.op == "eq" and first.left is second.left and bool(head(first.left))
    is_apart = later.sentence != fact.sentence and not later.is_cited and not fact.is_cited
    return is_rival and is_apart and not DERIVED.search(later.sentence)


def _is_an_example(fact: Fact, said: Known, chain: Chain) -> bool:
    """A number that a letter was given some sentences ago must not prove a step that is meant in general."""
    symbol, value = said.claims[0].args
    is_near = fact.is_cited or fact.sentence in chain.task.before[-1:] or fact.marked in chain.task.lead
    is_a_number = said.claims[0].op == "eq" and symbol.op == "var" and not value.free
    first, last = chain.sides[0], chain.sides[-1]
    if not is_near and not said.generic and first and last and is_passed_over(said.claims[0], first, last):
        return True
    return is_a_number and (not is_near or symbol.name in chain.said.revised or symbol in chain.said.general)


def _is_one_piece(fact: Fact, said: Known, defined: list[str]) -> bool:
    """As in "For x ≥ 0 let f(x) = x. For x < 0 let ...", where the range is more than a domain."""
    is_repeated = said.is_definition and defined.count(head(named(said.claims[0].left))) > 1
    return is_repeated and not said.conditions and fact.sentence.lower().startswith(("for ", "given "))


def _reaches(fact: Fact, said: Known, chain: Chain, written: Term) -> bool:
    """What holds in one case, or on an event, says nothing of an average."""
    if not fact.is_cited and not chain.said.ended.isdisjoint(said.claims):
        return False
    if not fact.is_cited and other_setting(fact.sentence, chain.task.lead).startswith(("a ", "an ")):
        return False  # it is of another kind of point
    is_in_words = DISPLAYED not in fact.sentence and not fact.is_cited
    if is_in_words and is_another_circumstance(fact.sentence, chain.task.lead):
        return False
    if not fact.is_local:
        return True
    own = set(subterms(said.claims[0]))  # it may bound the very average
    averaged = stems(*[t for t in subterms(written) if kind(t) in AVERAGES and t.args and t not in own])
    return not EVERYWHERE.search(chain.task.lead) and averaged.isdisjoint(outside_averages(said.claims[0]))


def quantities(*terms: Term) -> set[Term]:
    """The symbols, with their indices and arguments."""
    found: set[Term] = set()
    for term in terms:
        if head(term) and kind(term) not in OPERATORS - {""}:
            found |= {term} | quantities(*[x for x in arguments(term) if "(" in head(term) and x.op == "apply"])
        else:
            inner = quantities(*(arguments(term) or term.args))
            found |= inner - {term.args[0]} if term.op in BINDERS else inner
    return found


def _foreign(claim: Term, present: set[Term]) -> set[Term]:
    """Under a binder, a symbol with arguments stands for all of its like."""
    running = {head(x) for x in present}
    has_binder = any(t.op in BINDERS for t in subterms(claim))
    return {x for x in quantities(claim) - present if not (has_binder and x.args and head(x) in running)}


def one_sided(relation: Term) -> set[Term]:
    left, right = relation.args
    return _foreign(left, quantities(right)) | _foreign(right, quantities(left))


def _rank(premise: Premise, present: set[Term], spoken: Sequence[Term]) -> float | None:
    own, foreign = quantities(premise.claim), _foreign(premise.claim, present)
    if premise.definition and any(expanded(term, [premise.definition], {}) is not term for term in spoken):
        return len(foreign) / 4 - len(own - foreign)
    if len(foreign) > MAX_FOREIGN or own <= foreign:
        return None
    return 2 * len(foreign) - len(own - foreign)


def _is_used(premise: Premise, chosen: Sequence[Premise]) -> bool:
    return any(old.number == premise.number for old in chosen)


def _adds_something(new: Premise, chosen: Sequence[Premise]) -> bool:
    own = [old for old in chosen if old.number == new.number]
    is_covered = len(own) >= MAX_USES or any(old.claim.op == "forall" for old in own) and new.claim.op != "forall"
    return not is_covered and not any(_is_rival(new, old) for old in chosen)


def _is_rival(new: Premise, old: Premise) -> bool:
    """Two values for one symbol need not hold together, so only the first is taken."""
    is_same_symbol = new.claim.op == old.claim.op == "eq" and new.claim.args[0] is old.claim.args[0]
    is_renewed = is_same_symbol and new.number != old.number and is_symbol(new.claim.args[0])
    return is_renewed or alike(new.claim, old.claim)


def _without_loose_ends(chosen: list[Premise], others: Sequence[Term]) -> list[Premise]:
    """A premise says nothing if it has a quantity of any sign that nothing else speaks of."""
    for premise in reversed(chosen):
        rest = [other.claim for other in chosen if other is not premise]
        heads = {head(x) for x in quantities(*others, *rest)}
        if not premise.definition and any(head(x) not in heads for x in quantities(unsigned(premise.claim))):
            return _without_loose_ends([other for other in chosen if other is not premise], others)
    return chosen


def instances(number: int, said: Known, spoken: Sequence[Term], chain: Chain) -> Iterator[Premise]:
    ground = [t for term in spoken for t in subterms(term) if t.free <= term.free and t.sort == NUMBER]
    has_binder = any(t.op in BINDERS for term in spoken for t in subterms(term))
    for claim in said.claims:
        generic = [x for x in said.generic if x in claim.free]
        if said.is_definition and claim is said.claims[0] and not said.conditions:
            symbol, value = claim.args
            yield Premise(number, claim, (), Definition(symbol, value, tuple(generic), is_sure=False))
            continue
        if generic and has_binder:
            yield quantified(number, claim, generic, said.conditions)
        for values in _guesses(claim, [x for x in generic if _is_replaceable(x, claim)], ground):
            is_idle = has_binder and any(value is x and x not in ground for x, value in values.items())
            if not is_idle and all(_may_stand_in(x, value, claim, chain) for x, value in values.items()):
                instance, *conditions = (_folded(substitute(term, values)) for term in (claim, *said.conditions))
                yield Premise(number, instance, _bearing(conditions, instance), _as_definition(instance, ()))


def _bearing(conditions: Iterable[Term], claim: Term) -> tuple[Term, ...]:
    return tuple(c for c in conditions if c.op != "in" or not c.free or c.args[0].free <= claim.free)


def _as_definition(claim: Term, parameters: tuple[Term, ...]) -> Definition | None:
    symbol = named(claim.left)
    is_named = claim.op == "eq" and kind(symbol) not in OPERATORS and symbol not in subterms(claim.right)
    is_named = is_named and (symbol is claim.left or bool(claim.right.free))  # x² = 1 speaks of x
    return Definition(claim.left, claim.right, parameters, is_sure=False) if is_named else None


def quantified(number: int, claim: Term, generic: list[Term], conditions: Sequence[Term]) -> Premise:
    definition = None if conditions else _as_definition(claim, tuple(generic))
    for x in generic:
        own = [c for c in conditions if x in c.free]
        conditions = [c for c in conditions if c not in own]
        domain = REALS
        if own and own[0].op == "in" and own[0].args[0] is x:
            domain = own.pop(0).args[1]
        elif own and own[0].op == "ge" and own[0].args[0] is x and x.name in INDEX_LETTERS:
            domain = node("range", own.pop(0).args[1], INFINITY)
        claim = forall(x, domain, implies(all_of(own), claim) if own else claim)
    return Premise(number, claim, tuple(conditions), definition)


def tight(claim: Term) -> Term:
    """With an equation for each inequality that is more than a range."""
    if is_comparison(claim):
        return claim if is_range(claim) else Term("eq", claim.args)
    return rebuilt(claim, lambda part: tight(part) if part.sort == claim.sort else part)


def _is_replaceable(x: Term, claim: Term) -> bool:
    """Not the h of h(z), nor a letter that an average draws."""
    parts = [t for t in subterms(claim) if t.op == "apply"]
    return not any(kind(t) == x.name or kind(t) in AVERAGES and x in arguments(t)[:-1] for t in parts)


def _may_stand_in(x: Term, value: Term, claim: Term, chain: Chain) -> bool:
    """What holds of an average for each fixed x need not hold for one that is random."""
    is_averaged = any(kind(t) in AVERAGES and x in t.free for t in subterms(claim))
    return not is_averaged or value is x or stems(value) <= chain.scalars | INDEX_LETTERS


def _guesses(claim: Term, generic: list[Term], ground: Sequence[Term]) -> Iterator[Values]:
    """Each variable takes the values at which some part of the claim is a part of the step, or keeps its letter."""
    options: dict[Term, dict[Term, None]] = {x: {} for x in generic}
    patterns = [t for t in subterms(claim) if t.args and t.sort == NUMBER and not t.free.isdisjoint(generic)]
    for pattern in [t for t in patterns if t.op not in ("add", "neg", "mul", "div") or t in claim.args]:
        for target in ground:
            tick()
            found: Values = {}
            if pattern.op == target.op and _fits(pattern, target, generic, found):
                for x, value in found.items():
                    options[x][value] = None
    for values in islice(product(*[{**options[x], x: None} for x in generic]), MAX_INSTANCES):
        yield dict(zip(generic, values, strict=True))


def _fits(pattern: Term, term: Term, generic: list[Term], found: Values) -> bool:
    x, shift = shifted(pattern)
    if x in generic and term.sort == NUMBER and (not shift or x.name in RUNNING_LETTERS or not term.free):
        value = _folded(term - shift) if shift else term
        return found.setdefault(x, value) is value
    if pattern.op != term.op or len(pattern.args) != len(term.args) or not pattern.args:
        return pattern is term
    return all(_fits(p, t, generic, found) for p, t in zip(pattern.args, term.args, strict=True))


def shifted(term: Term) -> tuple[Term, int]:
    """The t and the 1 of t + 1."""
    if term.op == "add" and len(term.args) == 2 and (shift := literal(term.args[1])) is not None and shift % 1 == 0:
        base, more = shifted(term.args[0])
        return base, int(shift) + more
    return term, 0


def _folded(term: Term) -> Term:
    """With t + 1 − 1 as t, and 2 + 1 as 3, as an author writes an index."""
    term = rebuilt(term, _folded)
    base, shift = shifted(term)
    if base is term:
        return term
    if (value := literal(base)) is not None:
        return lift(value + shift)
    return base + shift if shift > 0 else base - -shift if shift else base


def given_means(chain: Chain) -> list[Premise]:
    """The means and variances that the prose gives, as values to put in: random models seldom have them."""
    found = []
    for fact in chain.said.facts:
        claim, xs = core(fact), [t.variable for t in subterms(fact) if t.op == "forall" and t.domain is REALS]
        if claim.op == "eq" and kind(claim.left) in AVERAGES and stems(claim.left) - stems(*xs) <= stems(*chain.terms):
            found.append(Premise(None, fact, (), Definition(claim.left, claim.right, tuple(xs), is_sure=False)))
    return found
