"""Slips in what a sum runs over: its term has another index than its own, or takes a thing from itself."""

import re
from collections.abc import Iterator

from ltsym.documents.judging.claims import Chain
from ltsym.documents.judging.showing import shown
from ltsym.documents.prose.islands import is_symbol, island
from ltsym.documents.prose.wording import ISLAND, plain_letter
from ltsym.letters import RUNNING_LETTERS
from ltsym.syntax.latex_in.atoms import (
    INNER,
    NORM,
    arguments,
    head,
    is_member,
    is_unexplained,
    is_unsaid,
    kind,
    outside_averages,
    stems,
    subscripts,
)
from ltsym.terms.sorts import BINDERS
from ltsym.terms.tree import Term, subterms, var

_IDENTIFIED = re.compile(r"\\?[A-Za-z]+(?:[_^]\S*)? ?= ?\\?[A-Za-z]+(?:[_^]\S*)?")  # as in "put y = x"


def misbound(chain: Chain, step: int) -> tuple[str, str] | None:
    """The variable of a sum or an optimum that its body lacks, and the letter that the body has in its place."""
    sides = [side for side in chain.sides if side]
    for side, binder in _new_parts(chain, step):
        if binder.op not in BINDERS or len(binder.args) != 3 or not _is_idle(binder):
            continue
        if binder.op in ("sup", "inf"):
            others = _namesakes(binder, side)
        else:
            members = [(y, i) for y in subterms(binder.body) for i in subscripts(y) if _is_loose(i, side)]
            is_meant = not _counts(binder) or any(_is_meant(y, i, binder, sides) for y, i in members)
            others = [] if is_meant else [i for _, i in members]
        if others and not _is_brought_in(others[0], binder, chain):
            return shown(binder.variable), shown(others[0])
    return None


def self_difference(chain: Chain, step: int) -> str:
    """An x − x that is a length, a factor, a denominator or what is summed. Among terms it is put in on purpose."""
    texts = [chain.task.lead, *chain.task.remarks, chain.task.trail]
    if any(_IDENTIFIED.fullmatch(latex) for text in texts for latex in ISLAND.findall(text)):
        return ""
    for side, holder in _new_parts(chain, step):
        is_holder = holder.op in ("abs", "sum", "prod", "div") or kind(holder) == NORM and bool(holder.args)
        parts = holder.args[-1:] if is_holder and holder is not side or holder.op in ("sum", "prod") else ()
        if (holder.op == "mul" or kind(holder) == INNER) and holder is not side:  # a recursion may end in f₀ − f₀
            parts = tuple(part for part in holder.args if any(x.free for t in part.args for x in subscripts(t)))
        for part in (each.base if each.op == "pow" else each for each in parts):
            is_nought = part.op == "add" and len(part.args) == 2 and part.args[1] is -part.args[0]
            is_named = is_nought and (is_symbol(part.args[0]) or is_member(part.args[0]))
            if is_named and all(other.free for other in filter(None, chain.sides[step:])):
                return shown(part)
    return ""


def _new_parts(chain: Chain, step: int) -> Iterator[tuple[Term, Term]]:
    """Those that first stand in this step, each with its side."""
    first = step + bool(step)
    earlier = {t for side in chain.sides[:first] if side for t in subterms(side)}
    return ((side, t) for side in chain.sides[first : step + 2] if side for t in subterms(side) if t not in earlier)


def _is_brought_in(letter: Term, binder: Term, chain: Chain) -> bool:
    """As by "in epoch k" or "to each f associate an f′". Under a mean, one variable may stand for its like."""
    texts = [*chain.task.before[-1:], chain.task.lead, chain.task.trail]
    parts = [island(latex, chain.numbers) for text in texts for latex in ISLAND.findall(text)]
    named = {x for part in parts if not part.is_displayed for x in part.subjects}
    if binder.op in ("sup", "inf"):
        return {letter, binder.variable} <= named
    return letter in named or letter.name not in outside_averages(binder.body)


def _is_idle(binder: Term) -> bool:
    return binder.variable.name not in stems(binder.body) and not any(map(is_unexplained, subterms(binder.body)))


def _namesakes(best: Term, side: Term) -> list[Term]:
    """The x* of f(x*) under a minimum over x. Outside a call, the star may be an adjoint."""
    calls = [t for t in subterms(best.body) if "(" in head(t) and t.args]
    letters = [x for t in calls for x in (var(kind(t)), *arguments(t)) if x.op == "var" and x.name in stems(side)]
    is_named = head(best.domain) and not is_unsaid(best.domain) and not is_unexplained(best.domain)
    return [
        x for x in letters if is_named and x.name.islower() and plain_letter(x.name) == plain_letter(best.variable.name)
    ]


def _counts(total: Term) -> bool:
    """Whether it runs over numbers. Over a named set, its term may well be the same for each member."""
    domain = total.domain
    return total.op in ("sum", "prod") and (domain.op == "range" or is_unsaid(domain) or head(domain) == "(#=1)")


def _is_loose(i: Term, side: Term) -> bool:
    return i.op == "var" and i.name in {*RUNNING_LETTERS, "h"} and i in side.free


def _is_meant(member: Term, i: Term, total: Term, sides: list[Term]) -> bool:
    """A constant term also stands by itself, or beside one that varies. The last term may bound the others."""

    def stands(term: Term) -> bool:
        if term.op in BINDERS and len(term.args) == 3 and (term.variable is i or _is_idle(term)):
            return False
        return term is member or any(map(stands, term.args))

    running = [t for side in sides for t in subterms(side) if t.op == total.op and t.domain is total.domain]
    return any(map(stands, sides)) or i in total.domain.free and not all(map(_is_idle, running))
