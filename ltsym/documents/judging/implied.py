"""What a step's notation implies, though no sentence says it. A proof lists each of these that it is given."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import permutations

from ltsym.documents.judging.claims import Chain, ranged_by
from ltsym.documents.prose.in_force import prose_of
from ltsym.documents.prose.wording import plain_letter
from ltsym.documents.reading.outline import OPEN
from ltsym.elaborate.conventions import RANDOM_LETTERS
from ltsym.letters import COUNTING_LETTERS, INDEX_LETTERS, SIZE_LETTERS, TUNED_LETTERS
from ltsym.syntax.latex_in.atoms import (
    BOUND,
    EXPECTATION,
    INNER,
    NORM,
    arguments,
    atom,
    head,
    is_unsaid,
    kind,
    outside_averages,
    stems,
    subscripts,
)
from ltsym.terms.build import ONE, REALS, E, absolute, eq, forall, ge, gt, le, member
from ltsym.terms.definedness import conditions
from ltsym.terms.scalars import has_operators
from ltsym.terms.sorts import NUMBER
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, node, subterms, var, variables

_CONDITIONAL = re.compile(r"(?:[pP]|pi)(?:_\{[^{}]*\})?\(#(?:\||\\mid ?)[#,]+\)")  # P(s'|s, a), π_θ(a|s)
_UNNORMALISED = re.compile(r"normali[sz]|substoch|density|arbitrary|subset|\bonly\b|\bmass (?!func)|perturb")
_OF_ENTRIES = re.compile(r"\b(?:entr|coordinate|component)")
_COUNTED = re.compile(r"_\{[a-z] ?= ?1\}\^\{?([A-Za-z])\b|\\[lc]?dots ?, ?\\?[A-Za-z]+_\{?([A-Za-z])\}?(?![-+\w])")
_BEYOND_THE_CLASS = re.compile(
    r"bayes|improper|outside|\\notin|\bnot (?:\w+ ){0,3}(?:in|belong|lie|contain)|approximat|misspec|agnostic|\btrue\b"
    r"|all (?:measurable|possible|functions)|target"
)
_DOT = "(\\cdot)"  # the open place of ℓ(·, z)
_ARITHMETIC = ("add", "mul", "div", "pow")


def implied(step: Term, chain: Chain) -> tuple[Term, ...]:
    facts = [
        fact for find in (dualities, _below_sup_norms, _of_distributions, _of_lipschitz) for fact in find(step, chain)
    ]
    facts += _of_ratios(step)
    closed = [reduce(_for_all, variables(*fact.free - step.free), fact) for fact in facts]
    memberships = () if chain.said.is_constrained else _memberships(step)
    signs = [*_counters(step, chain), *_sizes(step, chain), *_of_other_sides(step, chain)]
    return tuple(dict.fromkeys([*closed, *memberships, *_chosen_members(step, chain), *signs]))


def constants(step: Term, chain: Chain) -> frozenset[str]:
    """The λ of E[exp(λX)]. Where independent variables are multiplied, so is any small letter that is not drawn."""
    means = [t for t in subterms(step) if kind(t) == EXPECTATION and t.args]
    exponents = [t.args[-1] for mean in means for t in subterms(mean) if t.op == "exp" or t.op == "pow" and t.base is E]
    scaling = [x for exponent in exponents for t in subterms(exponent) if t.op == "mul" for x in t.args[:-1]]
    letters = {x.name for factor in scaling if not head(factor) or not factor.args for x in factor.free} & {
        *TUNED_LETTERS
    }
    said, has_product = chain.said, any(t.op == "prod" for t in subterms(step))
    if has_product and not stems(step).isdisjoint(said.draws.families):
        letters |= {name for name in stems(*exponents) if name.islower() and "_" not in name} - said.described
    drawn = stems(*[x for mean in means for x in arguments(mean)[:-1]]) | said.draws.random | RANDOM_LETTERS
    return frozenset(letters - drawn - outside_averages(step) - chain.scalars - {y for y, _ in chain.moving})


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


def _sizes(step: Term, chain: Chain) -> Iterator[Term]:
    """What counts the terms of a sum nearby, or the members of a sample, is at least 1. A radius is not negative."""
    text = " ".join([prose_of(chain.task), *chain.task.sides])
    counts = {name for found in _COUNTED.findall(text) for name in found} & COUNTING_LETTERS
    ranged = {x for fact in chain.said.facts for x in ranged_by(fact)} | {d.pattern for d in chain.said.definitions}
    ends = {t.high for t in subterms(step) if t.op == "range"}
    yield from (ge(x, 1) for x in variables(step) if x.name in counts and x not in ranged | ends)
    balls = [t.body for term in chain.terms for t in subterms(term) if t.op == "filter" and t.body.op in ("le", "lt")]
    yield from (ge(ball.right, 0) for ball in balls if kind(ball.left) == NORM and ball.right in step.free)


def _of_other_sides(step: Term, chain: Chain) -> Iterator[Term]:
    """They are defined too: δ is positive in a chain that has log(1/δ)."""
    own = set(conditions(step))
    for condition in (c for side in chain.sides if side for c in conditions(side) if c not in own):
        is_plain = condition.op in ("gt", "ge") and not has_operators(condition)
        if is_plain and len(condition.free) == 1 and condition.free <= step.free:
            yield condition


def _chosen_members(step: Term, chain: Chain) -> Iterator[Term]:
    """Beside an optimum over h ∈ H, an ĥ or h* of which nothing else is said is a member of H."""
    optima = [t for t in subterms(step) if t.op in ("sup", "inf") and head(t.domain) and not is_unsaid(t.domain)]
    if len({t.domain for t in optima}) != 1 or _BEYOND_THE_CLASS.search(prose_of(chain.task).lower()):
        return
    said, outside = chain.said, arguments_in(substitute(step, dict.fromkeys(optima, ONE)))
    spoken = said.described | stems(*said.facts, *[each.pattern for each in chain.known_definitions])
    for best in optima:
        x, domain, body = best.args
        marks = ("hat", "star") if best.op == "sup" else ("hat",)  # inf R(f) − R(f*) is an approximation error
        name, places = x.name.removesuffix(BOUND), {place for place, point in arguments_in(body) if point is x}
        for point in (point for place, point in outside if place in places and point.op == "var"):
            if point.name in [f"{name}_{mark}" for mark in marks] and point.name not in spoken:
                yield member(point, domain)
