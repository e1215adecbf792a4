"""Other ways to put a step, which say no less. They may prove it, and at most make it a warning."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from ltsym.documents.judging.balls import with_whole_balls
from ltsym.documents.judging.claims import Chain, ranged_by, sample_means
from ltsym.documents.judging.implied import arguments_in, constants, dualities, implied, is_whole, may_be_an_entry
from ltsym.documents.judging.lowering import ANY_NORM
from ltsym.documents.judging.premises import shifted
from ltsym.documents.judging.rewriting import by_its_index, expanded
from ltsym.documents.judging.showing import shown
from ltsym.documents.prose.in_force import passages, prose_of
from ltsym.documents.prose.sentence import Place
from ltsym.documents.prose.wording import DISPLAYED, ISLAND, letters_in, plain_letter
from ltsym.elaborate.conventions import UNSAID, is_capital, rebuilt
from ltsym.kernel.context import Context
from ltsym.letters import INDEX_LETTERS, WHOLE_LETTERS
from ltsym.syntax.latex_in.atoms import (
    AVERAGES,
    BOUND,
    EXPECTATION,
    INNER,
    INTEGRAL,
    NAMED_EVENT,
    NORM,
    SET,
    arguments,
    atom,
    head,
    is_unsaid,
    kind,
    stems,
)
from ltsym.syntax.layout import factors
from ltsym.terms.build import ONE, REALS, absolute, all_of, exp, is_comparison, le, member, mul, sqrt
from ltsym.terms.definedness import is_finite_range, is_infinite, literal
from ltsym.terms.sorts import BINDERS, EVENT, NUMBER
from ltsym.terms.substitution import body_at, fresh, substitute
from ltsym.terms.tree import Term, node, subterms, var, variables

_GAMMA, _COUNTS = "Gamma(#)", ("factorial", "binomial", "integral", "pi")
_PAIRS = {"(#\\ne#)": "ne", "(#<#)": "lt", "(#>#)": "gt"}  # below a sum
_DENSITY = re.compile(r"[pP]\((?:#,)*#(?:(?:\||\\mid ?)#(?:,#)*)?\)")
_ANYWHERE = re.compile(r"\\(?:sup|inf|max|min)_|\\in ?\\mathbb\W*R\W*(?:\^\W*[a-z]\W*)?$")
_OF_ARRAYS = re.compile(r"vector|matri")
_OF_KERNELS = re.compile(r"transition|kernel|markov|proposal|\bmdp")  # whose p(y | x) comes from no one joint density
_A_NORM = re.compile(
    r"^(?!.*(?:quasi|squared|\\ell[_^]\{?0)).*\b(?:(?:be|is|for) an?y?|arbitrary|general|some) norm\b|\bnormed"
)
_NO_NORM = re.compile(r"[\d?/]|^(?:\\infty)?$")  # as a subscript: one that has a meaning, or may count entries


@dataclass(frozen=True)
class Recasting:
    change: Callable[[Term], Term]  # of the step and of its hypotheses alike
    note: str = ""  # what it takes the notation to mean
    facts: tuple[Term, ...] = ()  # that come with that meaning
    fixed: frozenset[str] = frozenset()  # letters that are taken not to be random


def recastings(chain: Chain, written: Term) -> list[Recasting]:
    """Those that change the step."""
    step = chain.plain(expanded(written, chain.definitions, {}))
    said, has_duals = chain.said, any(dualities(step, chain))
    text = prose_of(chain.task).lower()
    ranged = {kind(x) for fact in said.facts if is_comparison(fact) for x in ranged_by(fact)}
    is_scalar = not any(chain.arrays) and not said.dimensions and not _OF_ARRAYS.search(text)
    is_gamma = _has_gammas(step) and ("Gamma" not in said.described or "gamma function" in text)
    tried = [
        *_by_any_measure("integral", step, said.facts),
        *_by_any_measure("sum", step, said.facts),
        *([] if has_duals else [Recasting(partial(_as_any_norm, ranged), "‖·‖ with a subscript is a norm")]),
        *([Recasting(_as_a_norm, "‖·‖ is a norm")] if _A_NORM.search(text) and not has_duals else []),
        *([Recasting(_with_covariances, "Cov(X, Y) is E[XY] − E[X] E[Y]")] if is_scalar else []),
        *([] if _OF_KERNELS.search(text) else _by_joint_densities(step)),
        *([Recasting(_with_gamma, "Γ is the gamma function")] if is_gamma else []),
        *([Recasting(partial(_with_dot_products, _normed(step)))] if has_dot_products(chain, step) else []),
        *_by_entries(step, chain),
        *([] if has_duals else _over_whole_balls(step, chain)),
        *_within_one_range(step, chain),
        *_over_one_set(step),
        *_over_the_line(step, chain),
        *_by_sample_means(step, chain),
        *_by_their_events(step, said.events),
        Recasting(lambda term: term, facts=implied(step, chain), fixed=constants(step, chain)),
    ]
    return [each for each in tried if each.facts or each.fixed or each.change(step) is not step]


def recast(chain: Chain, changes: Sequence[Recasting]) -> Chain:
    other = chain.leaning_on([], [fact for each in changes for fact in each.facts])
    other = other.recast([each.change for each in changes])
    other.fixed = frozenset().union(*[each.fixed for each in changes])
    return other


def _by_any_measure(op: str, step: Term, facts: Sequence[Term]) -> Iterator[Recasting]:
    """Unless limits may stand in the wrong order, or an infinite range is taken of numbers, which may well diverge."""
    found = [t for t in subterms(step) if _is_measured(op, t)]
    endless = [t for t in found if any(map(is_infinite, t.domain.args))]
    context = Context().assume(*filter(is_comparison, facts))
    orders = [le(*t.domain.args) for t in found if t not in endless and step.op != "eq"]
    unshown = tuple(order for order in orders if not context.evident(order))
    is_spoken_of = not all_of(unshown).free.isdisjoint(all_of(facts).free) or not all(c.free for c in unshown)
    if found and not is_spoken_of and all(t.body.free - {t.variable} for t in endless):
        note = "each series converges absolutely" if op == "sum" else ""
        yield Recasting(partial(_under_any_measure, op), note, unshown)


def _is_measured(op: str, term: Term) -> bool:
    return term.op == op and term.domain.op in ("range", "interval") and not is_finite_range(term.domain)


def _under_any_measure(op: str, term: Term) -> Term:
    """Of an integral between limits, or of a series, only that it is linear and monotone."""
    term = rebuilt(term, partial(_under_any_measure, op))
    if not _is_measured(op, term):
        return term
    low, high = (shown(end) if is_infinite(end) else "#" for end in term.domain.args)
    ends = [end for end in term.domain.args if not is_infinite(end)]
    measure = atom(f"{INTEGRAL}_{{{low}}}^{{{high}}}[d{' count' if op == 'sum' else ''}]", ends, SET)
    return node("sum", term.variable, measure, term.body)


def _as_any_norm(ranged: set[str], term: Term) -> Term:
    """A subscript that is a number may be below 1."""
    term = rebuilt(term, partial(_as_any_norm, ranged))
    label, letters = head(term)[len(NORM) + 2 : -1], stems(*arguments(term)[:-1])
    is_one = kind(term) == NORM and not _NO_NORM.search(label) and letters.isdisjoint([*"pqr", "alpha", *ranged])
    return atom(head(term) + ANY_NORM, arguments(term)) if is_one else term


def _as_a_norm(term: Term) -> Term:
    term = rebuilt(term, _as_a_norm)
    return atom(head(term) + ANY_NORM, arguments(term)) if head(term) == NORM + UNSAID else term


def _has_gammas(step: Term) -> bool:
    """Γ names many things, but in an equation beside another of its values, or a factorial, it seldom does."""
    return step.op == "eq" and sum(head(t) == _GAMMA and bool(t.args) or t.op in _COUNTS for t in subterms(step)) > 1


def _with_gamma(term: Term) -> Term:
    term = rebuilt(term, _with_gamma)
    return node("Gamma", *arguments(term)) if head(term) == _GAMMA else term


def _with_covariances(term: Term) -> Term:
    term = rebuilt(term, _with_covariances)
    if head(term).lower() not in ("cov(#,#)", "cov[#,#]") or not term.args:
        return term
    x, y = arguments(term)
    return atom(EXPECTATION, [x * y]) - atom(EXPECTATION, [x]) * atom(EXPECTATION, [y])


def _by_joint_densities(step: Term) -> Iterator[Recasting]:
    """Only where p stands with and without some condition, or with two."""
    calls = [t for t in subterms(step) if t.args and _DENSITY.fullmatch(head(t))]
    points = {x for call in calls for x in arguments(call)}
    are_distinct = len({plain_letter(kind(x)) for x in points}) == len(points)  # s and s' may be two values of one
    if step.op == "eq" and are_distinct and len(set(map(_conditions_of, calls))) > 1:
        yield Recasting(_as_joint, "p(x | y) is p(x, y)/p(y), and p(x, y) is p(y, x)")


def _conditions_of(density: Term) -> tuple[Term, ...]:
    return arguments(density)[re.split(r"\||\\mid", head(density))[0].count("#") :]


def _as_joint(term: Term) -> Term:
    def joint(points: Sequence[Term]) -> Term:
        """Its letters tell one density from another."""
        points = sorted(set(points), key=lambda x: (kind(x), x.key))
        return atom(f"{kind(term)}({','.join(kind(x) + '=#' for x in points)})", points) if points else ONE

    is_density = _DENSITY.fullmatch(head(term)) and term.args and all(map(head, arguments(term)))
    return joint(arguments(term)) / joint(_conditions_of(term)) if is_density else rebuilt(term, _as_joint)


def _by_sample_means(step: Term, chain: Chain) -> Iterator[Recasting]:
    """An x̄ beside sums of x_i, of which the text says nothing. Alone on the left, it is being defined."""
    stated = {name for fact in chain.task.facts for name in letters_in(fact.marked)[:1]}
    barred = {t for t in subterms(step) if kind(t) not in (*chain.said.described, *stated) and t.sort == NUMBER}
    for mean in sample_means(barred - {step.left}, [step]) if step.op == "eq" else ():
        yield Recasting(partial(substitute, values={mean.pattern: mean.value}), shown(mean))


def _by_their_events(step: Term, events: dict[Term, Term]) -> Iterator[Recasting]:
    """With what a named event stands for. The h of E_h is any h."""

    def spelt(term: Term, name: Term) -> Term:
        symbol = term.argument if head(term) == NAMED_EVENT and term.sort == EVENT else None
        if not symbol or head(symbol) != head(name):
            return rebuilt(term, partial(spelt, name=name))
        values = {x: value for x, value in zip(arguments(name), arguments(symbol), strict=True) if x.op == "var"}
        is_renamed = any(x is not value and x.name in map(kind, events[name].free - {x}) for x, value in values.items())
        return substitute(events[name], values) if substitute(name, values) is symbol and not is_renamed else term

    for name in reversed(events):
        if (changed := spelt(step, name)) is not step:
            yield Recasting(partial(spelt, name=name), f"{shown(name)} is the event {shown(events[name])}")
            step = changed


# Ranges that are left unsaid


def _within_one_range(step: Term, chain: Chain) -> Iterator[Recasting]:
    """A sum over i, or over i ≠ j, runs within the range that the step's other sums over the same symbols have."""
    binders = [t for t in subterms(step) if t.op in BINDERS and t.variable.name in INDEX_LETTERS and len(t.args) == 3]
    spans = {t: t.domain.domain if t.domain.op == "filter" else t.domain for t in binders}
    spans = {t: span for t, span in spans.items() if is_finite_range(span)}
    if len(set(spans.values())) != 1 or (span := next(iter(spans.values()))).free & {t.variable for t in binders}:
        return
    places = {place for t in spans for place in _places_of(t)}
    loose = [t for t in binders if t not in spans]
    if is_whole(span, chain) and all(head(t.domain).rstrip() in _PAIRS or places & _places_of(t) for t in loose):
        left_out = {y for t in loose if head(t.domain) in _PAIRS for y in arguments(t.domain)} & _valued(step)
        facts = tuple(member(y, span) for y in variables(*left_out - span.free))
        yield Recasting(partial(_within, span, _valued(step)), f"each index runs within {shown(span)}", facts)


def _over_one_set(step: Term) -> Iterator[Recasting]:
    """Σ_i a_i and Σ_j a_j, where no range is given at all."""
    sums = [t for t in subterms(step) if t.op in ("sum", "prod") and t.variable.name in INDEX_LETTERS]
    if sums and all(is_unsaid(t.domain) for t in sums):
        first = min(sums, key=lambda t: t.variable.name)
        places = {place for t in sums if t.domain is first.domain for place in _places_of(t)}
        alike = {t.domain: first.domain for t in sums if places & _places_of(t)}
        yield Recasting(lambda term: substitute(term, alike), "the sums with no range run over one set")


def _spoken_of(texts: Iterable[str]) -> set[str]:
    """The letters of their inline formulas, unless those bind them, or put them in all of ℝ or ℝ^d."""
    inline = [latex for text in texts for latex in ISLAND.findall(text) if not latex.startswith(DISPLAYED)]
    return {name for latex in inline if not _ANYWHERE.search(latex) for name in letters_in(latex)}


def _over_whole_balls(step: Term, chain: Chain) -> Iterator[Recasting]:
    """Unless the words beside the step say more of the vector that runs over one."""
    task = chain.task
    balls = {plain_letter(t.variable.name.removesuffix(BOUND)) for t in subterms(step) if t.op == "filter"}
    if balls and not chain.arrays[0] and balls.isdisjoint(_spoken_of([*task.before[-1:], task.lead, task.trail])):
        yield Recasting(with_whole_balls, "the vectors are those of ℝ^d")


def _over_the_line(step: Term, chain: Chain) -> Iterator[Recasting]:
    """An optimum with no set, whose variable is only computed with and not spoken of, as in sup_λ (λt − λ²/2)."""
    optima = [t for t in subterms(step) if t.op in ("sup", "inf") and is_unsaid(t.domain)]
    if len(optima) == 1 and not _places_of(best := optima[0]) and best.variable in best.body.free:
        name = best.variable.name.removesuffix(BOUND)
        spoken = _spoken_of(text for text, place, _ in passages(chain.task) if place is not Place.DISTANT)
        if name not in WHOLE_LETTERS | spoken and name not in stems(best.body) - {best.variable.name}:
            line = node(best.op, best.variable, REALS, best.body)
            yield Recasting(lambda term: substitute(term, {best: line}), f"{shown(var(name))} runs over ℝ")


def _places_of(binder: Term) -> set[tuple[str, int]]:
    return {place for place, x in arguments_in(binder.body) if x is binder.variable}


def _valued(term: Term) -> frozenset[Term]:
    """The variables that stand outside every sum over them. The range i ≠ j only spells its letters."""
    if term.op in BINDERS:
        return _valued(term.body) - {term.variable}
    return frozenset().union(*map(_valued, term.args)) if term.args else term.free


def _within(span: Term, outer: frozenset[Term], term: Term) -> Term:
    """`outer` are the variables that have a value."""
    if term.op not in BINDERS or len(term.args) != 3 or term.variable.name not in INDEX_LETTERS:
        return rebuilt(term, partial(_within, span, outer))
    x, domain, body = term.args
    test = None
    if term.op == "sum" and (relation := _PAIRS.get(head(domain))) and body.op == "sum":
        test, body = node(relation, *arguments(domain)), body.body
        if y := next((y for y in arguments(domain) if y is not x and y not in outer), None):
            if x not in outer:
                pairs = node("indicator", test) * _within(span, outer | {x, y}, body)
                return node("sum", x, span, node("sum", y, span, pairs))
            x = y
    elif term.op == "sum" and domain.op == "filter" and domain.domain in (REALS, span):
        test = body_at(domain, x)
    body = _within(span, outer | {x}, body)
    if test:
        return node("sum", x, span, node("indicator", test) * body)
    return Term(term.op, (x, span if is_unsaid(domain) else domain, body))


# Vectors beside their entries


def _normed(step: Term) -> set[Term]:
    """The symbols that stand as vectors in its Euclidean norms."""

    def vectors(term: Term) -> list[Term]:
        if term.op in ("add", "neg", "mul"):
            return [x for part in (term.args[-1:] if term.op == "mul" else term.args) for x in vectors(part)]
        return [term] if head(term) else []

    norms = [t for t in subterms(step) if head(t) in (NORM, NORM + "_{2}") and t.args]
    return {x for norm in norms for x in vectors(norm.args[-1])}


def has_dot_products(chain: Chain, step: Term) -> bool:
    return "\\cdot" in "".join(chain.task.sides) and _with_dot_products(_normed(step), step) is not step


def _with_dot_products(vectors: set[Term], term: Term) -> Term:
    """w · x, beside ‖w + x‖. What holds of an inner product holds of a product of numbers too."""

    def is_vector(t: Term) -> bool:
        parts = t.args[-1:] if t.op == "mul" else t.args[:1] if t.op == "div" else t.args
        return t in vectors or t.op in ("add", "neg", "mul", "div") and all(map(is_vector, parts))

    if kind(term) in (NORM, INNER):
        return term
    parts = factors(term.args) if term.op == "mul" else []
    if len(pair := list(filter(is_vector, parts))) == 2:
        return mul([*[part for part in parts if not is_vector(part)], atom(INNER, pair)])
    return rebuilt(term, partial(_with_dot_products, vectors))


def _by_entries(step: Term, chain: Chain) -> Iterator[Recasting]:
    """Where x stands in a norm or an inner product, and x_i in sums over one range."""
    parts = list(subterms(step))
    vectors = {t for whole in parts if kind(whole) in (NORM, INNER) for x in arguments(whole) for t in subterms(x)}
    spelt: dict[Term, Callable[[Term], Term]] = {}
    spans: set[Term] = set()
    for binder in (t for t in parts if t.op in ("sum", "prod", "sup") and len(t.args) == 3 and t.variable.name != "t"):
        for entry in subterms(binder.body):
            if (vector := _vector_of(entry, binder.variable)) in vectors and vector and entry not in vectors:
                if "(" in head(entry) and binder.op != "sup" or not may_be_an_entry(entry, chain):
                    continue  # the norm of a function may be an integral
                spelt[vector] = partial(_at, entry)
                spans.add(binder.domain)
    if len(spans) != 1:
        return
    span, sizes = spans.pop(), {chain.said.dimensions.get(kind(x)) for x in spelt} - {None}
    is_stated = bool(sizes) and span.op == "range" and span.low is ONE and sizes == {span.high}
    if is_stated or is_unsaid(span) or not sizes and is_whole(span, chain) and span.high.name != "m":
        note = f"the sums run over the entries of {', '.join(map(shown, spelt))}"
        yield Recasting(partial(_in_entries, fresh(var("iota"), [step]), span, spelt, chain.scalars), note)


def _vector_of(entry: Term, index: Term) -> Term | None:
    """The x of x_i, and the x_t of x_{t,i}."""
    shapes = {"_{#}": "", "_{#,#}": "_{#}", "_{##}": "_{#}", "(#)": "", "_{#}(#)": "_{#}"}
    places = [shifted(x)[0] for x in arguments(entry)[-1:]]  # an index that is off by one is a slip to be found
    if places != [index] or (shape := shapes.get(head(entry).removeprefix(kind(entry)))) is None:
        return None
    return atom(kind(entry) + shape, arguments(entry)[:-1])


def _at(entry: Term, index: Term) -> Term:
    return atom(head(entry), [*arguments(entry)[:-1], index])


def _in_entries(
    i: Term, span: Term, spelt: dict[Term, Callable[[Term], Term]], numbers: frozenset[str], term: Term
) -> Term:
    def entry(vector: Term) -> Term | None:
        if vector in spelt:
            return spelt[vector](i)
        if head(vector).startswith(("(1_", "(\\mathbf{1}")):
            return ONE
        if vector.op == "div":
            return (top := entry(vector.numerator)) and top / vector.denominator
        if vector.op == "mul":
            parts = [(entry(part), part) for part in factors(vector.args)]
            is_scaled = sum(own is not None for own, _ in parts) == 1
            is_plain = not any(map(is_capital, stems(*[part for own, part in parts if own is None]) - numbers))
            return mul(own or part for own, part in parts) if is_scaled and is_plain else None
        entries = list(map(entry, vector.args)) if vector.op in ("add", "neg") else [None]
        return None if None in entries else Term(vector.op, tuple(filter(None, entries)))

    def walk(t: Term) -> Term:
        entries = list(map(entry, arguments(t))) if kind(t) in (NORM, INNER) else [None]
        match head(t).removeprefix(NORM), entries:
            case "" | "_{2}", [Term() as x]:
                return sqrt(node("sum", i, span, x**2))
            case "_{1}" | "_{\\infty}" as label, [Term() as x]:
                return node("sum" if label == "_{1}" else "sup", i, span, absolute(x))
            case name, [Term() as x, Term() as y] if name == INNER:
                return node("sum", i, span, x * y)
        return rebuilt(t, walk)

    return walk(term)


# Parts that a step only carries


def with_names(step: Term) -> Term:
    """With an unknown function of its letters, of the same sign, for each compound number that both sides have."""
    shared = set(subterms(step.left)) & set(subterms(step.right))

    def named(t: Term) -> Term:
        is_compound = kind(t) in (NORM, INNER) or t.op not in ("add", "neg", "mul", "div", "apply", "var")
        # The letters of an average would seem to stand outside it.
        if head(t) == NORM and t.args and stems(t).isdisjoint(AVERAGES) and (indexed := by_its_index(t)):
            return absolute(_name(*indexed))
        if t in shared and is_compound and t.free and t.sort == NUMBER and stems(t).isdisjoint(AVERAGES):
            value = _name(t)
            is_square = t.op == "pow" and literal(t.exponent) == 2
            is_signed = kind(t) == NORM or t.op in ("abs", "sqrt") or is_square
            return exp(value) if t.op == "exp" else absolute(value) if is_signed else value
        if t.op in BINDERS or kind(t) in AVERAGES and t.args:
            return Term(t.op, (*t.args[:-1], named(t.args[-1])))
        return t if head(t) else rebuilt(t, named)

    return rebuilt(step, named)


def _name(term: Term, *indices: Term) -> Term:
    letters = [var(name) for name in sorted(stems(term) - {"iota"}) if name[:1].isalpha()]
    return atom(f"({shown(term)})".replace("#", ""), [*letters, *indices])
