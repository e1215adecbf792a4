"""A proof's statements as a lecturer would say them."""

from collections.abc import Sequence
from dataclasses import replace

from ltsym.render.exposition import Block, Chain, Nested, Paragraph, Words, listing
from ltsym.syntax.layout import averaged, is_unnamed
from ltsym.terms.build import INTEGERS, REALS, member
from ltsym.terms.tree import Term

_INLINE = 14  # the size of the largest formula that stays in its sentence
ADMITTED = "admitted without proof"


def likely(claim: Term) -> tuple[Term, Term] | None:
    """The event and the probability, if the claim says that an event has at least some probability."""
    chance = claim.args[0] if claim.op == "ge" else claim
    if chance.op in ("E", "Pr") and is_unnamed(chance.args[1]) and (found := averaged(chance))[0] == "Pr":
        return found[2], claim.args[1]
    return None


def opened(claim: Term) -> tuple[list[Words], Term]:
    """The clauses that lead up to the formula at the heart of a statement, and that formula."""
    if found := likely(claim):
        clause, rest = ("with probability at least ", found[1]), found[0]
    elif claim.op == "forall":
        x, domain, rest = claim.args
        if domain is REALS and rest.op == "implies":
            clause, rest = ("for every ", rest.args[0]), rest.args[1]
        else:
            clause = "for every ", x if domain is REALS else member(x, domain)
    elif claim.op == "implies":
        clause, rest = ("if ", claim.args[0]), claim.args[1]
    else:
        return [], claim
    clauses, heart = opened(rest)
    return [clause, *clauses], heart


def in_words(claim: Term) -> Words:
    """A hypothesis, for the middle of a sentence."""
    clauses, heart = opened(claim)
    if heart.op == "in" and heart.args[1] is INTEGERS:
        return heart.args[0], " is an integer"
    said = {"finite": " is finite", "regular": " is not empty"}.get(heart.op)
    return (heart.args[0], said) if said else heart, (" ", listing(clauses)) * bool(clauses)


def sentence(claim: Term, reason: Words = "", checked: bool = True, begun: bool = False) -> list[Block]:
    """A statement with its reason, as a sentence of its own or as the rest of one that has been begun."""
    clauses, heart = opened(claim)
    if not checked:
        clauses = ["we admit without proof that" if not begun else "admitted without proof", *clauses]
    elif reason:
        clauses = [("by ", reason), *clauses]
    commas = [(clause, ", " if checked or begun or position else " ") for position, clause in enumerate(clauses)]
    words = commas if begun else capitalised(commas or "we have ")
    if heart.size <= _INLINE:
        return [Paragraph((words, heart, "."))]
    return [Paragraph(_trimmed(words))] * bool(words) + [Chain(heart, end=".")]


def _trimmed(words: Words) -> Words:
    if isinstance(words, str):
        return words.rstrip()
    return (*words[:-1], _trimmed(words[-1])) if isinstance(words, tuple | list) and words else words


def ends_sentence(words: Words) -> bool:
    if isinstance(words, tuple | list):
        return bool(words) and ends_sentence(words[-1])
    return isinstance(words, str) and words.rstrip().endswith((".", "!", "?"))


def capitalised(words: Words) -> Words:
    if isinstance(words, str):
        return words[:1].upper() + words[1:]
    return (capitalised(words[0]), *words[1:]) if isinstance(words, tuple | list) and words else words


def flowing(blocks: Sequence[Block]) -> list[Block]:
    """With consecutive sentences in one paragraph. Routine detail waits until the next display is over."""
    joined: list[Block] = []
    waiting: list[Block] = []
    for block in blocks:
        if isinstance(block, Nested) and block.folded:
            waiting.append(block)
        elif joined and isinstance(block, Paragraph) and isinstance(joined[-1], Paragraph):
            joined[-1] = replace(block, words=(joined[-1].words, " ", block.words))
        elif isinstance(block, Paragraph):
            joined.append(block)
        else:
            joined, waiting = [*joined, block, *waiting], []
    return joined + waiting


def setting_of(declared: Sequence[Words], given: Sequence[Term]) -> list[Block]:
    """Let ... Suppose that ..."""
    objects = [Paragraph(capitalised((listing(("let ", words) for words in declared), ".")))] * bool(declared)
    return flowing(objects + [Paragraph(("Suppose that ", listing(map(in_words, given)), "."))] * bool(given))
