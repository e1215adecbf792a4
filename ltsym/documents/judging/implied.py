"""What a step's notation implies, though no sentence says it. A proof lists each of these that it is given."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import permutations

from ltsym.documents.judging.claims import Chain, ranged_by
from ltsym.documents.prose.in_force import prose_of
from ltsym.documents.prose.wording import plain_letter
from ltsym.documents.reading.outline import OPEN
from ltsym.letters import INDEX_LETTERS, SIZE_LETTERS
from ltsym.syntax.latex_in.atoms import INNER, NORM, arguments, atom, head, is_unsaid, kind, stems, subscripts
from ltsym.terms.build import ONE, REALS, absolute, eq, forall, ge, gt, le, member
from ltsym.terms.sorts import NUMBER
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, node, subterms, var, variables

_CONDITIONAL = re.compile(r"(?:[pP]|pi)(?:_\{[^{}]*\})?\(#(?:\||\\mid ?)[#,]+\)")  # P(s'|s, a), π_θ(a|s)
_UNNORMALISED = re.compile(r"normali[sz]|substoch|density|arbitrary|subset|\bonly\b|\bmass (?!func)|perturb")
_OF_ENTRIES = re.compile(r"\b(?:entr|coordinate|component)")
_DOT = "(\\cdot)"  # the open place of ℓ(·, z)
_ARITHMETIC = ("add", "mul", "div", "pow")


def implied(step: Term, chain: Chain) -> tuple[Term, ...]:
    facts = [
        fact for find in (dualities, _below_sup_norms, _of_distributions, _of_lipschitz) for fact in find(step, chain)
    ]
    facts += _of_ratios(step)
    closed = [reduce(_for_all, variables(*fact.free - step.free), fact) for fact in facts]
    memberships = () if chain.said.is_constrained else _memberships(step)
    return tuple(dict.fromkeys([*closed, *memberships, *_counters(step, chain)]))


def _for_all(claim: Term, x: Term) -> Term:
    return forall(x, REALS, claim) if x.sort == NUMBER else claim


def is_whole(span: Term, chain: Chain) -> bool:
    """Whether it seems to run over all that there are: from 1 to a count that is not said to be below another."""
    if span.op != "range" or span.low is not ONE or span.high.op != "var" or span.high.name not in SIZE_LETTERS:
        return False
    orders = [c.args if c.op[0] == "l" else c.args[::-1] for c in chain.said.facts if c.op in ("lt", "le", "gt", "ge")]
    return not any(low is span.high and high.free for low, high in orders)


def may_be_an_entry(member: Term, chain: Chain) -> bool:
    """The x_i beside x is a member of a sequence if the prose brings it in, and not as an entry."""
    text = prose_of(chain.task).lower()
    is_brought_in = re.search(rf"{OPEN}\\?{re.escape(kind(member).lower())}[_(]", text) and not _OF_ENTRIES.search(text)
    return not is_brought_in and "t" not in stems(member.args[-1])


def arguments_in(term: Term) -> list[tuple[tuple[str, int], Term]]:
    """Each with its function and its place."""
    return [((head(t), k), x) for t in subterms(term) for k, x in enumerate(arguments(t))]


def dualities(step: Term, chain: Chain) -> Iterator[Term]:
    """What defines the dual norm, of each inner product that the step could bound by it."""
    parts = list(subterms(step))
    duals = {t.argument: t for t in parts if head(t) == NORM + "_{*}" and t.args}
    for product in (t for t in parts if head(t) == INNER and t.args):
        for a, b in permutations(arguments(product)):
            if a in duals:
                size = absolute(product) if absolute(product) in parts or -product in parts else product
                yield le(size, duals[a] * chain.conventions.applied(atom(NORM, [b])))


def _below_sup_norms(step: Term, chain: Chain) -> Iterator[Term]:
    """|U(s) − V(s)| ≤ ‖U − V‖_∞, where the step has values of both."""
    parts = [t for t in subterms(step) if t.op == "apply"]

    def value(f: Term, suffix: str, points: tuple[Term, ...]) -> Term | None:
        if f.op in ("add", "neg"):
            values = [value(part, suffix, points) for part in f.args]
            return None if None in values else Term(f.op, tuple(filter(None, values)))
        return found if head(f) and (found := atom(head(f) + suffix, [*arguments(f), *points])) in parts else None

    for norm in (t for t in parts if head(t) == NORM + "_{\\infty}"):
        for call in parts:
            if suffix := re.search(r"\([#,]+\)$|^\w+?(_\{#\})$", head(call)):
                shape = suffix[1] or suffix[0]
                if not call.args[-1].free or suffix[1] and not may_be_an_entry(call, chain):
                    continue
                if entry := value(norm.argument, shape, arguments(call)[-shape.count("#") :]):
                    yield le(absolute(entry), norm)


def _of_lipschitz(step: Term, chain: Chain) -> Iterator[Term]:
    """What defines it for ℓ(·, z), at each two points whose distance the step has."""
    parts = list(subterms(step))
    distances = [t for t in parts if t.op == "abs" or head(t) in (NORM, NORM + "_{2}") and t.args]
    for said in (each for each in chain.said.properties if each.words.startswith("lipschitz")):
        slots = [head(x) == _DOT for x in arguments(said.subject)]
        others = {x for x in arguments(said.subject) if head(x) != _DOT}
        if slots.count(True) != 1 or any(x.op != "var" or x in said.values[0].free for x in others):
            continue
        for a, b in permutations([t for t in parts if head(t) == head(said.subject) and t.args], 2):
            if [x is not y for x, y in zip(arguments(a), arguments(b), strict=True)] == slots:
                gap = arguments(a)[slots.index(True)] - arguments(b)[slots.index(True)]
                yield from (le(absolute(a - b), said.values[0] * d) for d in distances if d.args[-1] is gap)


def _of_distributions(step: Term, chain: Chain) -> Iterator[Term]:
    """No probability is negative, and those of all outcomes add up to 1."""
    parts = list(subterms(step))
    if _UNNORMALISED.search(prose_of(chain.task).lower()):
        return
    for chance, outcome in ((t, x) for t in parts if (x := _outcome_of(t, chain))):
        yield ge(chance, 0)
        for total in (t for t in parts if t.op == "sum" and t.variable is outcome and chance in subterms(t.body)):
            if _has_every_outcome(total, chance, chain) and arguments(chance).count(outcome) == 1:
                yield eq(node("sum", outcome, total.domain, chance), 1)


def _has_every_outcome(total: Term, chance: Term, chain: Chain) -> bool:
    span, name = total.domain, plain_letter(total.variable.name)
    if is_unsaid(span) or head(span) == f"cal{name.upper()}" and head(span) not in chain.said.described:
        return name != "t"
    written = {outcomes.replace(" ", "") for p, outcomes in chain.said.distributions.items() if kind(p) == kind(chance)}
    n = span.high.name if is_whole(span, chain) else None
    matching = rf"\[{n}\]|\\\{{1,(?:2,)?\\dots,{n}\\\}}" + ("|" if n not in ("m", "T") else "")
    return n is not None and all(re.fullmatch(matching, outcomes) for outcomes in written)


def _outcome_of(term: Term, chain: Chain) -> Term | None:
    """The i of p_i or p_t(i), where p is called a distribution, and the s' of P(s'|s, a)."""
    if term.op != "apply":
        return None
    if _CONDITIONAL.fullmatch(head(term)):
        return arguments(term)[len(subscripts(term))]
    is_entry = any(
        kind(p) == kind(term) and len(arguments(p)) + 1 == len(arguments(term)) for p in chain.said.distributions
    )
    return arguments(term)[-1] if is_entry else None


def _of_ratios(step: Term) -> Iterator[Term]:
    """An identity takes the logarithm of W_{t+1}/W_t of a sequence that is positive."""
    for ratio in (t.operand for t in subterms(step) if t.op == "log" and t.operand.op == "div" and step.op == "eq"):
        name = head(ratio.numerator)
        if name == head(ratio.denominator) == f"{kind(ratio.numerator)}_{{#}}" and not ratio.free <= step.free:
            yield forall(var("iota"), REALS, gt(atom(name, [var("iota")]), 0))


def _memberships(step: Term) -> Iterator[Term]:
    """An optimum over x, with no set, is over whatever the step calls x: x itself, x*, x_t."""
    optima = [t for t in subterms(step) if t.op in ("sup", "inf") and is_unsaid(t.domain)]
    outside = arguments_in(substitute(step, dict.fromkeys(optima, ONE)))
    for x, domain, body in (t.args for t in optima):
        places = {place for place, point in arguments_in(body) if point is x}
        for point in (point for place, point in outside if place in places and point.free <= step.free):
            if plain_letter(kind(point)).partition("_")[0] == plain_letter(x.name):
                yield member(point, domain)


def _counters(step: Term, chain: Chain) -> Iterator[Term]:
    """What numbers the members of a sequence is not negative, unless the text gives it a range of its own."""
    parts = [t for term in (*chain.terms, *[each.pattern for each in chain.said.definitions]) for t in subterms(term)]
    indices = frozenset().union(*[x.free for t in parts for x in subscripts(t)])
    ranged = {x for fact in chain.said.facts for x in ranged_by(fact)}
    ranged |= {t.operand for t in subterms(step) if t.op == "abs"}
    ranged |= indices if "{z}" in prose_of(chain.task).lower() else set()
    lowered = {part for t in subterms(step) for x in subscripts(t) for part in subterms(x)}
    operands = {x for t in subterms(step) if t.op in _ARITHMETIC and t not in lowered for x in t.args}
    return (ge(x, 0) for x in variables(step) if x in operands & indices - ranged and x.name in INDEX_LETTERS)
