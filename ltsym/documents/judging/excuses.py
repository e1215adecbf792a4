"""What could make a step true though it fails as read. An excuse turns an error into a warning."""

import re
from collections.abc import Iterable

from ltsym.documents.judging.claims import Chain
from ltsym.documents.judging.evidence import Evidence
from ltsym.documents.judging.showing import shown
from ltsym.documents.prose.islands import is_symbol
from ltsym.documents.prose.lexicon import unknown_words
from ltsym.documents.prose.said import Doubt, Reach
from ltsym.documents.prose.wording import (
    BARE,
    CENTRING,
    DISPLAYED,
    ISLAND,
    OTHER_SCRIPT,
    REVISING,
    SHAPING,
    SUPPOSED,
    TWO_VALUED,
    plain_letter,
)
from ltsym.documents.reading.outline import CLOSE, OPEN
from ltsym.elaborate.conventions import Matter
from ltsym.search.operators.forms import factors
from ltsym.syntax.latex_in.atoms import (
    DERIVATIVE,
    PRODUCT,
    TRANSPOSE,
    arguments,
    head,
    is_integral,
    is_unexplained,
    kind,
    stems,
)
from ltsym.terms.tree import Term, subterms, var

NOUGHT = re.compile(r"zero|vanish|negligib|\bno\b|without|noiseless")


# Why a relation is no claim about numbers


def why_never_refuted(evidence: Evidence, is_stated: bool) -> str:
    reason = why_not_a_claim(evidence, is_stated) or evidence.chain.said.unasserted or evidence.chain.said.doubted
    return reason or other_meaning(evidence, is_stated) or why_not_real(evidence)


def is_only_supposed(chain: Chain) -> bool:
    """A longer calculation is still meant to be right, whatever it starts from, unless it is only approximate."""
    words = chain.said.unasserted
    return bool(words) and (len(chain.task.relations) < 3 or not SUPPOSED.search(words))


def why_not_a_claim(evidence: Evidence, is_stated: bool = False) -> str:
    """In a statement that stands alone, a symbol on the right may be what the left simplifies to."""
    chain, (left, right) = evidence.chain, evidence.claim.written.args
    is_last = evidence.step == len(chain.task.relations) - 1
    names_its_value = is_last and is_symbol(right) and not (right in left.free and (is_stated or evidence.step))
    is_iterate = left.op == "pow" and is_symbol(left.base) and bool(left.exponent.free) and left.base in subterms(right)
    if evidence.is_equality and (is_symbol(left) or is_iterate and evidence.step == 0 or names_its_value):
        return "a definition, an update or an equation for one symbol"
    if chain.task.is_defining or is_only_supposed(chain):
        return f"it is not asserted ({chain.said.unasserted or 'it stands in a definition'})"
    is_rewritten = evidence.is_equality and evidence.step > 0 and bool(left.free & right.free)
    is_asked_for = evidence.is_alone and chain.said.required and not is_worked_out(evidence.claim.written)
    if chain.task.arrow and not is_rewritten or is_asked_for:
        return "a condition, or an equation being solved"
    return ""


def is_worked_out(step: Term) -> bool:
    """A derivative that is given by a formula, and not set to a number."""
    return kind(step.left) == DERIVATIVE and bool(step.right.free)


def operands_of(evidence: Evidence) -> set[str]:
    """The letters that stand for single numbers."""

    def operands(term: Term) -> set[Term]:
        if head(term):  # not the i of x_{i−1}, nor the d of P(dx)
            is_measure = "(" in head(term) and any(x.op == "mul" and x.args[0] is var("d") for x in arguments(term))
            is_indexed = "(" not in head(term) and kind(term).isascii()
            return set() if is_indexed or is_measure else set().union(*map(operands, term.args))
        parts = [part for part in term.args if part.sort[0] != "set" or not head(part)]
        return set(parts).union(*map(operands, parts))

    return {kind(x) for x in operands(evidence.claim.written) & {*evidence.origins.values()} if is_letter(x)}


def is_letter(term: Term) -> bool:
    return is_symbol(term) and "(" not in head(term) and not any(arg.free for arg in arguments(term))


def other_meaning(evidence: Evidence, is_stated: bool = False) -> str:
    if evidence.chain.conventions.meaning(Matter.RELATION, "=") and evidence.is_equality:
        return "the text gives its equations another meaning"
    return "it may hold a generic constant" if _generic_constants(evidence, is_stated) else ""


def _generic_constants(evidence: Evidence, is_stated: bool = False) -> set[str]:
    chain, letters = evidence.chain, operands_of(evidence)
    short = {name for name in letters if name[1:2] in "'_"}
    usual = {name for name in short if name[0] == "C" or name[0] == "c" and name not in chain.scalars and not is_stated}
    return letters & chain.said.generic | usual


def absorbing(evidence: Evidence) -> str:
    """The other meaning, if it is likely enough to keep silent for. A constant that absorbs has no number beside it."""
    if not evidence.is_equality or evidence.chain.conventions.meaning(Matter.RELATION, "="):
        return other_meaning(evidence)
    constants = _generic_constants(evidence)

    def has_a_bare_one(term: Term) -> bool:
        parts = factors(term)
        is_counted = any(part.op == "num" or part.op == "div" and part.denominator.op == "num" for part in parts)
        if not is_counted and any(kind(part) in constants for part in parts):
            return True
        inside = [x for part in parts if kind(part) not in constants for x in arguments(part) or part.args]
        return any(map(has_a_bare_one, inside))

    return other_meaning(evidence) if has_a_bare_one(evidence.claim.written.right) else ""


def why_not_real(evidence: Evidence) -> str:
    chain, origins = evidence.chain, evidence.origins.values()
    if stems(evidence.claim.written) & {*chain.arrays[0], TRANSPOSE} or any(kind(x) == PRODUCT for x in origins):
        return "it may be about matrices or operators"
    if "i" in operands_of(evidence) - chain.scalars or any(map(chain.unreal.is_complex, origins)):
        return "it may be about numbers that are not real"
    return ""


# What was not read


def all_doubts(evidence: Evidence) -> list[Doubt]:
    """Those of the prose, and the hypotheses that no model has."""
    claim = evidence.claim
    unmet = [fact for c, fact in zip(claim.given, claim.facts, strict=True) if c in evidence.trial.conflicting]
    return [*evidence.chain.said.doubts, *[Doubt(frozenset(letters_of(f)), shown(f), Reach.PINS) for f in unmet]]


def letters_of(*terms: Term) -> set[str]:
    return {plain_letter(name) for name in stems(*terms) if name}


def quoted(doubts: Iterable[Doubt], letters: set[str]) -> str:
    found = [doubt.text for doubt in doubts if letters and doubt.touches(letters)]
    if not found:
        return ""
    text = found[-1].replace(OPEN, "$").replace(CLOSE, "$").replace(DISPLAYED, "")
    return f"this was not read, and may excuse it: “{text[:100]}{'…' * (len(text) > 100)}”"


def unread(evidence: Evidence, letters: set[str], least: Reach) -> str:
    """An equation ties its letters only if the step has them all."""
    own = {*letters_of(evidence.claim.written, *evidence.origins.values()), *"ijktnEP", "bbE", "bbP"}
    doubts = all_doubts(evidence)
    return quoted([d for d in doubts if d.reach >= least or d.reach is Reach.TIES and d.letters <= own], letters)


def degenerate(evidence: Evidence, letters: set[str]) -> str:
    """Words that could make one of these 0, constant or symmetric."""
    patterns = (NOUGHT, CENTRING, SHAPING, TWO_VALUED)
    return quoted([d for d in all_doubts(evidence) if d.letters and any(p.search(d.text) for p in patterns)], letters)


def extreme_case(evidence: Evidence, letters: set[str]) -> str:
    """Any word may make the sides of a reversed inequality equal: events may be disjoint, or a game have a value."""
    if excuse := quoted([doubt for doubt in all_doubts(evidence) if doubt.reach is Reach.VAGUE], letters):
        return excuse
    if {"sup", "inf"} <= {t.op for t in subterms(evidence.statement)}:
        return "there may be a saddle point"
    unknown = unread_words(evidence)
    is_open = unknown and letters and not all(map(evidence.is_ranged, evidence.symbols))
    return f"the words “{' '.join(unknown[:6])}” were not read, and may make the sides equal" if is_open else ""


def unread_words(evidence: Evidence, sentences_back: int = 0) -> list[str]:
    """Of the display's own sentence, and of as many before it."""
    task = evidence.chain.task
    own = ISLAND.sub("", " ".join([*task.before[::-1][:sentences_back], task.lead, *task.remarks, task.trail])).lower()
    return [word for word in unknown_words(own) if not BARE.fullmatch(word)]


def is_bare(evidence: Evidence) -> bool:
    """Whether the text gives each symbol that matters a range, and says nothing else of it."""
    symbols = evidence.symbols
    return all(map(evidence.is_ranged, symbols)) and not unread(evidence, evidence.letters(*symbols), Reach.CENTRES)


def revised_letters(evidence: Evidence) -> set[str]:
    return letters_of(evidence.claim.written) & evidence.chain.said.revised


def in_general(evidence: Evidence) -> str:
    """What stands in the way of an error, whatever the evidence."""
    chain, task = evidence.chain, evidence.chain.task
    if reason := other_meaning(evidence):
        return reason
    if task.arrow:
        return "it may be an equation that is being solved"
    if words := chain.said.unasserted or chain.said.doubted:
        return f"it may not be asserted ({words})"
    if reason := why_not_real(evidence) or _stale_definition(evidence):
        return reason
    products = [factors(t) for t in subterms(evidence.claim.written) if t.op == "mul"]
    if any(sum(kind(x) in chain.arrays[1] for x in parts) > 1 for parts in products):
        return "its products of vectors may be cross products"
    if parts := [evidence.origins[x] for x in evidence.symbols if is_unexplained(evidence.origins[x])]:
        return f"{shown(parts[0])} was read only as some function of its letters"
    if any(map(is_integral, subterms(evidence.claim.written))):
        return "its integrals were read as under any measure"
    if DERIVATIVE in stems(evidence.claim.written):
        return "a letter that was held fixed may vary"
    if evidence.trial.conflicting:
        return "the hypotheses around it seem to conflict"
    if revised := revised_letters(evidence):
        return f"the text gives {min(revised)} more than one range or value"
    if not evidence.is_equality and evidence.letters(*evidence.symbols) & chain.said.borrowed:
        return "its ranges were stated for an earlier display"
    if evidence.changes_its_draws:
        return "it may rest on how its random variables are distributed"
    if OTHER_SCRIPT.search(task.lead + task.trail) and not evidence.is_impossible:
        return "the words around it were not read"
    unranged = [x for x in evidence.statement.free & evidence.origins.keys() if not evidence.is_ranged(x)]
    capitals = {name for name in evidence.letters(*unranged) if name[0].isupper()}
    if len(capitals) > 1 and (excuse := unread(evidence, capitals, Reach.UNKNOWN)):  # they may be no numbers
        return excuse
    constants = evidence.letters(*filter(evidence.is_plain, unranged)) & {"K", "L", "kappa"} - chain.said.described
    if constants and evidence.has_a_fixed_ratio:
        return f"{min(constants)} may be a constant that absorbs the factor, as nothing says what it is"
    return ""


def _stale_definition(evidence: Evidence) -> str:
    """A symbol may have been given a new value in words."""
    left, right = map(stems, evidence.claim.written.args)
    task = evidence.chain.task
    for definition in evidence.claim.definitions:
        name = kind(definition.pattern)
        if evidence.is_equality and name in left & right and evidence.mendings:
            continue  # its value does not matter
        if not definition.is_sure or REVISING.search(" ".join([*task.before[-1:], task.lead])):
            return f"it is not sure that {shown(definition)} is meant"
        later = evidence.chain.said.doubts[definition.doubts_before :]
        if excuse := quoted(
            [d for d in later if d.reach is Reach.PINS or REVISING.search(d.text)], {plain_letter(name)}
        ):
            return excuse
    return ""
