"""The edit after which a step follows from the facts that the document has stated."""

import re
from collections.abc import Sequence

from ltsym.documents.judging import excuses
from ltsym.documents.judging.claims import Chain, ranged_by
from ltsym.documents.judging.edits import Slip
from ltsym.documents.judging.evidence import Evidence
from ltsym.documents.judging.fixes import advising, certain_mendings, turned
from ltsym.documents.judging.leaning import applicable, from_premises, proved_outright, with_premises
from ltsym.documents.judging.licence import is_up_to_a_factor
from ltsym.documents.judging.misses import proved_mending
from ltsym.documents.judging.premises import Premise, given_means, premises
from ltsym.documents.judging.recasting import recast, recastings
from ltsym.documents.judging.rules import has_an_optimum
from ltsym.documents.judging.telling import is_telling
from ltsym.documents.judging.trials import Trial
from ltsym.documents.prose.facts import known
from ltsym.documents.prose.islands import is_symbol, island
from ltsym.documents.prose.passages import Task
from ltsym.documents.prose.scope import Fact, Role
from ltsym.documents.prose.wording import (
    CONCLUDED,
    DEFINING,
    DISPLAYED,
    ISLAND,
    OTHER_SCRIPT,
    REVISING,
    WISHED,
    blanked,
    letters_in,
)
from ltsym.letters import INDEX_LETTERS
from ltsym.syntax.latex_in.atoms import AVERAGES, stems
from ltsym.terms.build import MIRRORED, all_of, eq
from ltsym.terms.tree import Term

_FOLLOWS = re.compile(rf"(?!then){CONCLUDED.pattern}|\b(?:so|becomes|conclude)\b")
# These may begin a claim that is only like the last.
_ANOTHER = re.compile(r"\b(?:similar|likewise|converse|other|also|symmetr|same|case|(?:if|when|for)\b)")
_SUBJECT = re.compile(r"\W*(?:(?:for|with|in) [a-z][^,]*,|[a-z][a-z' -]* (?:is|achieves|satisfies))\W*$")
_GOING_ON = re.compile(
    rf"{CONCLUDED.pattern}|\b(?:so|we|this|that|these|it|which|all|any|every|each|particular|words|summary|total)\b"
)
_IMPROVED = re.compile(r"\b(?:sharper|tighter|better|more careful|improved|refined|instead)\b")
_CONVERSE = re.compile(
    r"converse|reverse|opposite|other (?:hand|direction|way)|tight|match|equality|case|contra"
    r"|same|similar|likewise|symmetr|swap|(?:ex|inter)chang"
)


def mended_from_scope(chain: Chain, step: int, timeout: float) -> str:
    task = chain.task
    means, is_stated = given_means(chain), not all(map(ranged_by, chain.said.facts))
    is_alone, is_derived = len(task.relations) == 1, _is_derived(task)
    if not (task.facts or is_stated) or task.arrow or chain.said.unasserted:
        return ""
    written = chain.readings(step)[0].value
    may_define = written.op == "eq" and is_symbol(written.left) and (is_alone or DEFINING.search(task.lead))
    may_require = chain.said.required or may_be_asked_for(task)
    if (may_define or may_require and is_alone) and not is_derived or not written.right.free:
        return ""
    if _has_a_case_of_its_own(chain) or is_alone and is_another_claim(task):
        return ""
    if not written.left.free or not means and holds_alone(chain, step, written):
        return ""
    chosen = [each for each in premises(chain, written) if all(c.op != "eq" for c in each.conditions)]  # no case
    for used in dict.fromkeys((*chosen[:count], *means) for count in (1, None)) if chosen or is_stated else ():
        leaning = with_premises(chain, used)
        claim = leaning.claim(step, written)
        unspoken = (claim.statement.left.free ^ claim.statement.right.free) - all_of(claim.given).free
        if len(unspoken & claim.origins.keys()) > (1 if written.op == "eq" and not may_define else 0):
            continue
        evidence = Evidence(leaning, step, Trial(claim), timeout)
        if not evidence.trial.failure or evidence.trial.conflicting or excuses.absorbing(evidence):
            return ""
        if not evidence.is_equality and not all(map(evidence.is_linked, evidence.one_sided)):
            continue
        fix = _mended_in_scope(
            evidence, chain, can_turn=(is_derived or not is_alone) and not _is_a_goal(chain, written)
        )
        if not fix and not evidence.is_equality:
            fix = proved_mending(chain, step, written, used, timeout)
        if fix and not _follows_from_all(chain, step, written, used, chosen):
            return fix
    return ""


def _has_a_case_of_its_own(chain: Chain) -> bool:
    """An equation in its own sentence that was not taken may be what sets it apart from the earlier facts."""
    own = [fact for fact in chain.task.facts if "=" in fact.marked and fact.marked in chain.task.lead]
    unread = [
        fact for fact in own if not known(fact, chain.numbers, chain.conventions) and DISPLAYED not in fact.marked
    ]
    letters = set(letters_in(" ".join(chain.task.sides))) - INDEX_LETTERS
    return any(letters_in(fact.marked)[:1] and letters_in(fact.marked)[0] in letters for fact in unread)


def _may_be_turned(chain: Chain) -> bool:
    """It is no condition, nor the second half of the proof of an equation."""
    task, said = chain.task, chain.said
    is_asked_for = task.arrow or may_be_asked_for(task) or said.required and len(task.relations) == 1
    words = blanked(" ".join([*task.before[-1:], task.lead]))
    return not (is_asked_for or said.unasserted or _CONVERSE.search(words))


def _is_a_goal(chain: Chain, written: Term) -> bool:
    """Whether the text has set out to show it, or it is one half of an equation."""
    forms = {written, eq(*written.args), eq(*written.args[::-1])}
    goals = [fact for fact in chain.task.facts if fact.role is Role.EARLIER and WISHED.search(fact.sentence)]

    def states(facts: Sequence[Fact], claims: set[Term]) -> bool:
        return any(claims.intersection(island(fact.marked, chain.numbers, chain.conventions).claims) for fact in facts)

    halves = {Term(MIRRORED[written.op], written.args), Term(written.op, written.args[::-1])}
    earlier = [fact for fact in chain.task.facts if fact.role is Role.EARLIER and not fact.is_cited]
    return states(goals, forms) or len(chain.task.relations) == 1 and written.op != "eq" and states(earlier, halves)


def follows_when_turned(chain: Chain, step: int, timeout: float) -> str:
    """The fix, if the reverse is proved and needs more than signs. An optimum may be attained."""
    written = chain.readings(step)[0].value
    if written.op == "eq" or has_an_optimum(written) or not written.left.free or not _may_be_turned(chain):
        return ""
    if is_up_to_a_factor(chain.task, step) or _is_a_goal(chain, written) or holds_alone(chain, step, written):
        return ""
    reverse = Term(MIRRORED[written.op], written.args)
    chosen = applicable(chain, step, reverse, timeout)[:3]
    found = proved_outright(chain, step, reverse, timeout) or from_premises(chain, step, reverse, chosen, timeout)
    if not found and (changes := recastings(chain, reverse)):
        found = proved_outright(chain := recast(chain, changes), step, reverse, timeout)
    is_tight = found and Trial(with_premises(chain, chosen).claim(step, written)).is_plausible(positive=True)
    return advising(reverse.op) if found and not is_tight else ""


def may_be_asked_for(task: Task) -> bool:
    """A lone inequality after words in another script, which may say "we want" as well as "we have"."""
    return (
        len(task.relations) == 1 and "=" not in task.relations and bool(OTHER_SCRIPT.search(ISLAND.sub("", task.lead)))
    )


def is_another_claim(task: Task) -> bool:
    """Whether its sentence has a condition or a subject of its own, as "The unbiased version is" has."""
    words = blanked(task.lead)
    if re.search(r"\bif\b.*\bthen\b", words):
        return True
    if any(fact.role is Role.CONCLUSION or fact.is_cited for fact in task.facts):
        return False
    has_a_subject = _SUBJECT.match(words) and not _GOING_ON.search(words)
    return bool(has_a_subject or _IMPROVED.search(words))


def _is_derived(task: Task) -> bool:
    """Whether the display is said to follow, or is what a proof is to arrive at."""
    if any(fact.role is Role.CONCLUSION for fact in task.facts):
        return True
    words = blanked(task.lead.rpartition(DISPLAYED)[2])
    return bool(_FOLLOWS.search(words)) and not any(each.search(words) for each in (DEFINING, REVISING, _ANOTHER))


def _follows_from_all(chain: Chain, step: int, written: Term, used: Sequence[Premise], all_: Sequence[Premise]) -> bool:
    return not set(all_) <= set(used) and not Trial(with_premises(chain, all_).claim(step, written)).failure


def holds_alone(chain: Chain, step: int, written: Term, everything: bool = True) -> bool:
    return bool(Trial(chain.claim(step, written, everything)).is_plausible(positive=True))


def _mended_in_scope(evidence: Evidence, alone: Chain, can_turn: bool) -> str:
    """An inequality is too strong where its premises are just met, or it points the wrong way.

    An edit that makes it true without them shows nothing.
    """
    if evidence.is_equality:
        # A fact may be about a part of a product of matrices, as BX = 0 is of BXβ.
        whole = (edit for edit in certain_mendings(evidence) if edit.slip is not Slip.FACTOR or not alone.arrays[0])
        return next((edit.advice() for edit in whole if is_telling(evidence, edit)), "")
    fits_its_chain = evidence.statement.op[0] in evidence.directions
    if evidence.fails_always and can_turn and not fits_its_chain and evidence.has_a_proved_reverse:
        return turned(evidence)
    # Jensen's inequality moves a mean on purpose.
    retyped = [(e, t) for e, t in evidence.mendings if e.slip is not Slip.LAW or stems(e.old).isdisjoint(AVERAGES)]
    sharp = [(edit, trial) for edit, trial in retyped if edit.side and is_telling(evidence, edit)]
    leaning = ((e, t) for e, t in sharp[:2] if not holds_alone(alone, evidence.step, e.result, everything=False))
    return next((edit.advice() for edit, trial in leaning if evidence.is_provable(trial)), "")
