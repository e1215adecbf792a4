"""A claim to the prover, with what it takes for granted made explicit."""

from collections.abc import Iterable

from ltsym.documents.judging.claims import Claim, core
from ltsym.documents.judging.lowering import COORDINATE
from ltsym.documents.judging.showing import shown
from ltsym.documents.judging.thresholds import by_inversion
from ltsym.documents.judging.trials import Trial
from ltsym.documents.prose.setting import SIGNS
from ltsym.kernel.context import Context
from ltsym.kernel.logic import ABSURD
from ltsym.kernel.replay import Certificate, obligation, replay
from ltsym.search.operators import prepare, tactic
from ltsym.search.operators.standing import DIMENSION
from ltsym.search.prover import solve
from ltsym.syntax.latex_in.atoms import head
from ltsym.syntax.text import to_ascii
from ltsym.terms.build import FALSE, REALS, all_of, ge
from ltsym.terms.definedness import conditions, is_finite_range
from ltsym.terms.errors import InputError
from ltsym.terms.scalars import has_operators
from ltsym.terms.sorts import BINDERS, NUMBER
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, subterms, var, variables

_UNSHOWN = (*BINDERS, "apply", "finite", "regular", "or")  # conditions with these are summed up as one
_HOW = {"": "independent", SIGNS: "independent fair signs"}
ROUNDS = 400  # of search: the same effort on every machine, unless the time limit comes first


def prove(trial: Trial, timeout: float, extra: Iterable[Term] = ()) -> tuple[str, ...] | None:
    """The hypotheses of a replayed proof that the claim holds wherever both of its sides are defined; else None."""
    claim = trial.claim
    stated = [(c, fact) for c, fact in zip(claim.given, claim.facts, strict=True) if c not in trial.conflicting]
    stated = [(c, fact) for c, fact in stated if not is_vacuous(c)]
    given = [*(c for c, _ in stated), *extra]
    try:
        implicit = _implicit(claim.statement, given)
        if not _is_proved(claim.statement, [*given, *implicit], timeout):
            return None
    except InputError:
        return None
    plain = [c for c in implicit if DIMENSION not in c.free and not any(t.op in _UNSHOWN for t in subterms(c))]
    hypotheses = [*map(shown, claim.definitions), *(shown(fact) for _, fact in stated), *_independence(claim)]
    hypotheses += [shown(as_written(claim, c)) for c in plain] + ["both sides are defined"] * (plain != implicit)
    return tuple(dict.fromkeys(hypotheses))


def _is_proved(statement: Term, given: list[Term], timeout: float) -> bool:
    """Contradictory hypotheses prove nothing."""
    statement, prepared = prepare(statement, given)
    goal = obligation(statement, prepared)
    proof = tactic.solve(goal, timeout) if has_operators(statement, *prepared) else solve(goal, timeout, ROUNDS)
    proof = proof or by_inversion(statement, prepared, timeout)
    if proof is None or replay(Certificate(statement, prepared, proof)).status != "proved":
        return False
    return not prepared or not solve(goal.to(ABSURD), timeout / 10, 20)


def as_comment(needs: tuple[Term, ...]) -> str:
    """The comment that states them, if plain text can."""
    is_plain = all(
        x.sort == NUMBER and x.name.isalpha() and not x.name.startswith(("bf", "cal")) for x in all_of(needs).free
    )
    return f"ltsym: given {'; '.join(map(to_ascii, needs))}" if is_plain else ""


def is_vacuous(fact: Term) -> bool:
    return core(fact).op == "in" and core(fact).args[1] is REALS


def _implicit(statement: Term, given: list[Term]) -> list[Term]:
    """What an author takes for granted by writing the step: its sides are defined, and its sums are not backwards."""
    wanted = [_usual_case(c, statement.op == "eq") for c in conditions(statement)]
    ranges = [t for t in subterms(statement) if is_finite_range(t) and t.free and t.free <= statement.free]
    wanted += [ge(span.args[1], span.args[0]) for span in ranges]
    context, implicit = Context().assume(*given), []
    for condition in dict.fromkeys(wanted):
        if condition is not FALSE and condition.free and not context.evident(condition):
            implicit.append(condition)
            context = context.assume(condition)
    return implicit


def _usual_case(condition: Term, is_identity: bool) -> Term:
    """In an identity, the base of a power with a symbol for its exponent is positive. No sum is taken as empty."""
    if condition.op == "forall":
        body = _usual_case(condition.args[2], is_identity)
        return Term("forall", (*condition.args[:2], body)) if condition.args[0] in body.free else body
    is_power = condition.op == "or" and condition.args[0].op == "gt"
    return condition.args[0] if is_power and is_identity and condition.args[0].args[0].op != "neg" else condition


def _independence(claim: Claim) -> list[str]:
    """What the translation itself takes for granted."""
    lowering, parts = claim.lowering, list(subterms(claim.statement))
    drawn = {t.args[0].name[1:] for t in parts if t.op in ("E", "Pr")}
    families = {shown(var(name)): family for name, family in lowering.setting.families.items() if name in drawn}
    singles = [name for name, family in families.items() if family.count is None]
    notes = [f"{' and '.join(singles)} are independent"] * (len(singles) > 1)
    notes += [f"the {name}_i are {_HOW.get(f.law, 'i.i.d.')}" for name, f in families.items() if name not in singles]
    averaged = {x for t in parts if t.op in ("E", "Pr") for x in t.args[2].free if x in claim.statement.free}
    named = {x: shown(lowering.origins[x]) for x in variables(*averaged) if x in lowering.origins and "~" not in x.name}
    fixed = [text if x.sort == NUMBER else text.partition("(")[0] for x, text in named.items()]
    notes += [f"not random: {', '.join(fixed)}"] * bool(fixed)
    return notes + ["a norm with no subscript is Euclidean"] * any(
        head(t) == "‖" for t in subterms(claim.written) if COORDINATE in map(head, parts)
    )


def as_written(claim: Claim, term: Term) -> Term:
    return substitute(
        term, {x: origin for x, origin in claim.lowering.origins.items() if x.sort == origin.sort == NUMBER}
    )
