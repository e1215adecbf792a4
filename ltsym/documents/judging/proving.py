"""A claim to the prover, with what it takes for granted made explicit."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from itertools import pairwise
from math import inf

from ltsym.documents.findings import Finding
from ltsym.documents.judging.claims import Claim, is_a_tautology, is_vacuous, ranged_by
from ltsym.documents.judging.shapes import IDENTITIES
from ltsym.documents.judging.showing import shown
from ltsym.documents.judging.solving import by_inversion
from ltsym.documents.judging.trials import Trial
from ltsym.documents.prose.draws import DRAW, SIGNS
from ltsym.documents.prose.wording import plain_letter
from ltsym.elaborate.conventions import Matter
from ltsym.elaborate.domains import is_index, where_defined
from ltsym.elaborate.grants import grantable, granted
from ltsym.elaborate.vectors import DIMENSION, DIMENSION_FACTS
from ltsym.kernel.context import Context
from ltsym.kernel.logic import ABSURD
from ltsym.kernel.replay import Certificate, obligation, replay
from ltsym.letters import COUNTING_LETTERS
from ltsym.search.operators.hints import Hint
from ltsym.search.operators.scalars import is_scalar_fact
from ltsym.search.operators.tactic import Search
from ltsym.search.prover import solve
from ltsym.syntax.latex_in.atoms import INTEGRAL, head, kind, stems
from ltsym.syntax.text import to_ascii
from ltsym.terms.build import (
    FALSE,
    REALS,
    RELATIONS,
    ZERO,
    absolute,
    all_of,
    conjuncts,
    forall,
    ge,
    is_comparison,
    lt,
    negation,
)
from ltsym.terms.clock import SECOND, OutOfTime, OutOfWork, budget, uncounted, watching
from ltsym.terms.definedness import conditions, is_finite_range, is_infinite
from ltsym.terms.errors import InputError
from ltsym.terms.lengths import declared_lengths
from ltsym.terms.scalars import has_operators
from ltsym.terms.sorts import BINDERS, NUMBER, POINT
from ltsym.terms.substitution import body_at, substitute
from ltsym.terms.tree import Term, node, subterms, var, variables

_UNSHOWN = (*BINDERS, "apply", "finite", "nonempty", "converges", "or")  # conditions with these are summed up as one
_HOW = {None: "independent", SIGNS: "independent fair signs"}
ROUNDS = 400  # of search: the same effort on every machine, unless the time limit comes first
_record: ContextVar[list[Certificate] | None] = ContextVar("record", default=None)


@contextmanager
def recording() -> Iterator[list[Certificate]]:
    """The certificates of what is proved inside it."""
    token = _record.set(certificates := list[Certificate]())
    try:
        yield certificates
    finally:
        _record.reset(token)


def prove(
    trial: Trial, timeout: float, extra: Iterable[Term] = (), hints: Sequence[Hint] = ()
) -> tuple[str, ...] | None:
    """The hypotheses of a replayed proof that the claim holds wherever both of its sides are defined; else None."""
    claim = trial.claim
    stated = [(c, fact) for c, fact in zip(claim.given, claim.facts, strict=True) if c not in trial.conflicting]
    stated = [(c, fact) for c, fact in stated if not is_vacuous(c)]
    given = [*claim.declared, *(c for c, _ in stated), *extra]
    given += [c.args[2] for c in given if _is_about_any(c) and c.args[0] in claim.statement.free]
    given += (finite := finite_sets(claim))
    if (implicit := prove_where_defined(claim.statement, given, timeout, hints)) is None:
        return None
    if any(map(has_operators, trial.untested)) and _proves_too_much(claim.statement, [*given, *implicit]):
        return None
    plain = [c for c in implicit if DIMENSION not in c.free and not any(t.op in _UNSHOWN for t in subterms(c))]
    facts = [shown(fact) for _, fact in stated if not is_a_tautology(fact)]
    hypotheses = [*map(shown, claim.definitions), *facts, *independence(claim)]
    hypotheses += [shown(as_written(claim, c)) for c in plain]
    hypotheses += ["each sum and product has finitely many terms"] if finite else []
    hypotheses += ["both sides are defined"] if plain != implicit else []
    return tuple(dict.fromkeys([*hypotheses, *conventions_used(claim)]))


@uncounted
def _proves_too_much(statement: Term, given: list[Term]) -> bool:
    """Whether any number may be added to a side. Hypotheses that have no model may clash only under a mean."""
    spoilt = Term(statement.op, (statement.left + var("any number"), statement.right))
    return statement.left.sort == NUMBER and _is_found(
        partial(Search().solve, obligation(spoilt, granted(spoilt, given)), inf)
    )


def finite_sets(claim: Claim) -> list[Term]:
    """That the sets of its sums are finite, where they are only named and the text casts no doubt on it."""

    def of(condition: Term) -> Term | None:
        if condition.op == "forall":
            body = of(condition.body)
            return body and (forall(*condition.args[:2], body) if condition.variable in body.free else body)
        total = condition.operand if condition.op == "converges" else condition
        is_named = total.op in ("sum", "prod") and bool(head(total.domain))
        return node("finite", total.domain) if is_named else None

    sets = [t.domain for t in subterms(claim.written) if t.op in ("sum", "prod") and head(t.domain)]
    letters = {plain_letter(name) for name in stems(*sets)}
    if not sets or any(name.startswith("bb") for name in letters) or claim.lowering.said.may_be_infinite:
        return []
    return list(dict.fromkeys(filter(None, map(of, conditions(claim.statement)))))


def prove_where_defined(
    statement: Term, given: list[Term], timeout: float, hints: Sequence[Hint] = ()
) -> list[Term] | None:
    """What a replayed proof takes for granted beyond the hypotheses; None if there is no proof."""
    spans = dict.fromkeys(t.domain for t in subterms(statement) if t.op == "sum" and t.domain.free <= statement.free)
    indexed = [c for c in given if _is_about_any(c) and is_index(c.variable, c.body)]
    # The search looks for what is said of the very indices that a sum has.
    given = [*given, *[forall(c.variable, span, c.body) for c in indexed for span in spans if span.op == "range"]]
    with suppress(InputError):
        implicit = _implicit(statement, given)
        return implicit if _is_proved(statement, [*given, *implicit], timeout, hints) else None
    return None


def _is_about_any(fact: Term) -> bool:
    """What holds for every real s holds for the s of the step."""
    return fact.op == "forall" and fact.args[1] is REALS


def conventions_used(claim: Claim, are_real: bool = True) -> list[str]:
    conventions, terms = claim.conventions, [claim.written, *[definition.value for definition in claim.definitions]]
    said = {kind(x) for fact in claim.facts for x in ranged_by(fact) if not is_vacuous(fact) or x.op == "var"}
    said |= {override.subject for override in conventions.overrides if override.matter is Matter.VALUES}
    said |= {*IDENTITIES} | claim.lowering.said.matrices | claim.lowering.said.vectors
    parts = [t for t in subterms(claim.written) if not head(t) and t.op not in (*BINDERS, "range")]
    operands = {arg for t in parts for arg in t.args if arg in claim.written.free and arg in claim.statement.free}
    real = [shown(x) for x in variables(*operands) if x.sort == NUMBER and x.name not in said and are_real]
    listed = conventions.listed(terms, shown, claim.lowering.numbers)
    return [*listed, Matter.VALUES.value.format(", ".join(real))] if real else listed


def ruled_out(full: Claim) -> Finding | None:
    """Why the text does not allow what a proof takes for granted. `full` has all that the text says of the step."""
    if wild := _wild(full):
        return Finding("undefined", f"the text suggests that a mean or a supremum of {wild} may not exist")
    if _distributes(full.written, full.lowering.said.nonlinear):
        return Finding("not-real", "its operator may not be linear")
    if not (wanted := taken_for_granted(full.statement, full.declared)):
        return None
    trial = Trial(full)
    given = [c for c in full.given if c not in trial.conflicting]
    context = Context().assume(*given)
    if not (wanted := [c for c in wanted if c is not FALSE and not context.evident(c)]):
        return None
    spoken = all_of(given).free
    radicands = [c for c in wanted if c.op == "ge" and c.left.args and not has_operators(c)]
    counts = [ge(x, 0) for x in variables(*radicands) if x.name in COUNTING_LETTERS and x not in spoken]
    is_excluded = trial.has_no_model_of([*wanted, *counts])  # √(log δ / n) is not defined by taking n < 0
    if is_excluded or (is_excluded is None or trial.untested or trial.conflicting) and _denies(full, wanted):
        facts = (*map(shown, full.definitions), *[shown(fact) for fact in full.facts if not is_vacuous(fact)])
        return Finding("undefined", "it is not defined at the values that the text gives", hypotheses=facts)
    any_real = {c.args[0] for c in given if is_vacuous(c)}
    limited = {x for c in given if not is_vacuous(c) and c.op != "ne" for x in c.free}
    punctured = {x for c in given if c.op == "ne" for x in c.free}
    signs = [c for c in wanted if c.op in ("gt", "ge", "ne") and c.left in any_real - limited and c.right is ZERO]
    signs = [c for c in signs if c.op != "ne" or c.left not in punctured]
    signs += [c for c in wanted if c.op == "lt" and c.left.op == "abs" and c.left.operand in any_real - limited]
    if not signs:
        return None
    needs = tuple(as_written(full, c) for c in signs)
    texts = tuple(map(shown, needs))
    message = f"it holds if {' and '.join(texts)}, but the text allows any real value"
    return Finding("needs-hypothesis", message, needs=texts, comment=as_comment(needs))


def _distributes(step: Term, operators: set[str]) -> bool:
    """Whether one of these stands before a sum."""
    products = [pair for t in subterms(step) if t.op == "mul" for pair in pairwise(t.args)]
    return any(b.op == "add" and kind(a.base if a.op == "pow" else a) in operators for a, b in products)


def _wild(claim: Claim) -> str:
    """A symbol in a term whose existence would be granted, though the text casts doubt on it."""
    letters, wild = claim.lowering.letters, claim.lowering.said.wild
    asked = [t for c in (grantable(claim.statement, claim.given) if wild else ()) for t in subterms(c) if t.op == "var"]
    names = [kind(claim.origins[x]) if x in claim.origins else letters.get(x, x.name.strip(DRAW)) for x in asked]
    return next((shown(var(name)) for name in names if name and plain_letter(name) in wild), "")


def _denies(claim: Claim, wanted: list[Term]) -> bool:
    """Whether hypotheses that no model was made to meet prove one of these false."""
    given = [c for c in claim.given if not is_vacuous(c)]
    with suppress(InputError):
        denials = [negation(c) for c in wanted if c.op in RELATIONS and any(c.free & fact.free for fact in given)]
        return any(_is_found(partial(_is_proved, c, [*given, *_implicit(c, given)], inf)) for c in denials)
    return False


def _is_proved(statement: Term, given: list[Term], timeout: float, hints: Sequence[Hint] = ()) -> bool:
    sizes = DIMENSION_FACTS if DIMENSION in all_of([statement, *given]).free else ()
    prepared = granted(statement, (*map(where_defined, given), *sizes))
    goal = obligation(statement, prepared)
    is_scalar = not has_operators(statement, *prepared)
    proof = solve(goal, timeout, ROUNDS) if is_scalar else Search(hints).solve(goal, timeout)
    proof = proof or by_inversion(statement, prepared, timeout)
    if proof is None or not _stands(certificate := Certificate(statement, prepared, proof)):
        return False
    if (record := _record.get()) is not None:
        record.append(certificate)
    return True


@uncounted
def _stands(certificate: Certificate) -> bool:
    """Contradictory hypotheses prove nothing. A search that has spent its budget must not cut these checks short."""
    given = (*certificate.given, *_instances(certificate.given))
    given += tuple(_at_the_ends(certificate.given, Context().assume(*filter(is_scalar_fact, certificate.given))))
    if replay(certificate).status != "proved":
        return False
    plain = [fact for fact in given if not has_operators(fact)]
    denials = [(negation(fact), tuple(c for c in plain if c is not fact)) for fact in plain if fact.op == "eq"]
    if given and _is_found(partial(solve, obligation(ABSURD, given), inf, 20)):
        return False
    goals = [obligation(denial, (*conditions(denial), *rest)) for denial, rest in denials]
    return not any(_is_found(partial(solve, goal, inf, 40)) for goal in goals)


def _is_found(search: Callable[[], object]) -> bool:
    """For a search whose failure lets a proof count: on a slow machine it must not fail sooner."""
    with watching() as watch, budget(SECOND / 3):
        found = search()
    if watch.ran_out:
        raise OutOfTime
    return bool(found)


def _at_the_ends(facts: Sequence[Term], context: Context) -> Iterator[Term]:
    """Of those about each index of a range: X_{i+1} is not defined for each i up to n."""
    for fact in (part for whole in facts for part in conjuncts(whole) if part.op == "forall"):
        if is_finite_range(span := fact.domain) and context.evident(ge(span.high, span.low)):
            ends = [body_at(fact, end) for end in span.args]
            yield from (part for end in ends for part in conjuncts(end) if not has_operators(part))
            yield from _at_the_ends(ends, context)


def _instances(facts: Iterable[Term]) -> Iterator[Term]:
    """Of the universal ones, at one member of each domain: two cases may have been said of every index."""
    members: dict[Term, Term] = {}
    for fact in facts:
        if fact.op == "forall" and is_comparison(fact.body) and fact.variable.sort == NUMBER:
            x = members.setdefault(fact.domain, var(f"member {len(members)}"))
            yield from (node("in", x, fact.domain), substitute(fact.body, {fact.variable: x}))


def as_comment(needs: tuple[Term, ...]) -> str:
    """The comment that states them, if plain text can."""
    is_plain = all(
        x.sort == NUMBER and x.name.isalpha() and not x.name.startswith(("bf", "cal")) for x in all_of(needs).free
    )
    return f"ltsym: given {'; '.join(map(to_ascii, needs))}" if is_plain else ""


def taken_for_granted(statement: Term, given: Iterable[Term]) -> list[Term]:
    """By an author who writes the step: its sides are defined, and its sums are not backwards."""
    wanted = [_usual_case(c, statement.op == "eq") for c in conditions(statement, declared_lengths(given))]
    return list(dict.fromkeys([*wanted, *filter(None, map(_ratio_of, wanted)), *_forwards(statement)]))


def _ratio_of(condition: Term) -> Term | None:
    """That the geometric series of q^k converges is that |q| < 1."""
    if condition.op != "converges" or (series := condition.operand).op != "sum" or series.domain.op != "range":
        return None
    power = series.body
    is_geometric = power.op == "pow" and power.exponent is series.variable and series.variable not in power.base.free
    return lt(absolute(power.base), 1) if is_geometric and is_infinite(series.domain.high) else None


def _forwards(term: Term) -> list[Term]:
    """That each range has a member, unless a limit is another's variable: the sum to n_i, but not that to i − 1."""
    found = [claim for part in dict.fromkeys(term.args) for claim in _forwards(part)]
    if term.op in BINDERS and len(term.args) == 3:
        x, domain = term.args[:2]
        counted = [c for c in found if x in c.free and domain.op == "range" and is_index(x, c)]
        return [*[c for c in found if x not in c.free], *[forall(x, domain, c) for c in counted]]
    return [*found, ge(term.args[1], term.args[0])] if is_finite_range(term) else found


def _implicit(statement: Term, given: list[Term]) -> list[Term]:
    """What is taken for granted, and is not evident from the hypotheses."""
    context, implicit = Context().assume(*given), []
    for condition in taken_for_granted(statement, given):
        if condition is not FALSE and condition.free and not _is_soon_evident(context, condition):
            implicit.append(condition)
            context = context.assume(condition)
    return implicit


def _is_soon_evident(context: Context, condition: Term) -> bool:
    """To show that the mean of a supremum exists may take more work than the step itself."""
    with suppress(OutOfWork), budget(SECOND / 10):
        return context.evident(condition)
    return False


def _usual_case(condition: Term, is_identity: bool) -> Term:
    """In an identity, the base of a power with a symbol for its exponent is positive. No sum is taken as empty."""
    if condition.op == "forall":
        body = _usual_case(condition.args[2], is_identity)
        return Term("forall", (*condition.args[:2], body)) if condition.args[0] in body.free else body
    is_power = condition.op == "or" and condition.args[0].op == "gt"
    return condition.args[0] if is_power and is_identity and condition.args[0].args[0].op != "neg" else condition


def independence(claim: Claim) -> list[str]:
    """What the declarations say, and what is taken not to be random."""
    lowering, parts = claim.lowering, list(subterms(claim.statement))
    drawn = {t.name[1:] for t in parts if t.op == "var" and t.name.startswith(DRAW)}
    families = {shown(var(name)): family for name, family in lowering.said.draws.families.items() if name in drawn}
    singles = [name for name, family in families.items() if family.count is None]
    groups = [name if name in singles else f"({name}_i)" for name in families]
    notes = [f"{' and '.join(groups)} are independent"] if len(groups) > 1 else []
    notes += [f"the {name}_i are {_HOW.get(f.law, 'i.i.d.')}" for name, f in families.items() if name not in singles]
    means = [t for t in parts if t.op in ("E", "Pr") and kind(t.domain) != INTEGRAL]
    averaged = {x for t in means for x in t.body.free if x in claim.statement.free and kind(x) != INTEGRAL}
    named = {x: shown(claim.origins[x]) for x in variables(*averaged) if x in claim.origins and not _is_drawn(x)}
    named = {x: text for x, text in named.items() if x.sort[0] != "set" or not head(claim.origins[x]).startswith("(")}
    fixed = [text if x.sort == NUMBER else re.split(r"(?<![_^])\(", text)[0] for x, text in named.items()]
    return [*notes, Matter.RANDOMNESS.value.format(", ".join(fixed))] if fixed else notes


def _is_drawn(symbol: Term) -> bool:
    """Whether a draw or the outcome is among an unknown's arguments."""
    return DRAW in symbol.name[1:] or symbol.sort[:2] == ("function", POINT)


def as_written(claim: Claim, term: Term) -> Term:
    return substitute(term, {x: origin for x, origin in claim.origins.items() if x.sort == origin.sort == NUMBER})
