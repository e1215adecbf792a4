"""What a sentence takes back of what was said before it."""

import re
from collections.abc import Sequence

from ltsym.documents.prose import properties
from ltsym.documents.prose import wording as words
from ltsym.documents.prose.islands import is_range
from ltsym.documents.prose.said import Definition, Doubt, Reach, Said
from ltsym.documents.prose.sentence import MARK, Place, Sentence
from ltsym.kernel.context import Context
from ltsym.syntax.latex_in.atoms import kind, stems
from ltsym.terms.build import eq, is_comparison, negation
from ltsym.terms.tree import Term

_DEPENDENT = re.compile(
    r"\b(?:are|be|is)(?: now)? (?:dependent(?! on)|correlated)|\bmarkov chain"
    r"|\b(?:drop|remov|without|no longer|not)\w* [a-z ]{0,24}independen"
)
_SHAPE = re.compile(r"convex|smooth|lipschitz")
_CONTRARY = re.compile(r"\b(?:non-?|not )(convex|smooth|lipschitz)|\b(concav)")
_LAW = re.compile(r"\b(?:uniform|bernoulli|binomial|poisson|exponential|laplace|rademacher|gaussian|normal|cauchy)\b")
_ANEW = re.compile(r"\b(?:let|consider)\b[^§]*$")
_NAMED = re.compile(r"\b(?:let|consider|suppose|assume|define|denote by|take|set|fix|choose)(?: [a-z]+){0,3} $")


def withdraw(sentence: Sentence, said: Said) -> None:
    """Before the sentence is read."""
    if sentence.place in (Place.DISTANT, Place.AFTER):
        return
    _independence(sentence, said)
    _properties(sentence, said)
    before, defined = said.latest
    if defined and words.is_in_pieces(before, sentence.text):
        pieces = {kind(each.pattern).rstrip("'") for each in defined if each.parameters}
        said.definitions = [each for each in said.definitions if kind(each.pattern).rstrip("'") not in pieces]
    for mark in re.finditer(MARK, sentence.words) if sentence.place is not Place.TRAIL else ():
        part, before = sentence.at(mark[0]), sentence.words[: mark.start()]
        named = set() if part.is_displayed else {kind(x) for x in properties.subjects_of(part)}
        if _ANEW.search(before):
            said.properties = [each for each in said.properties if kind(each.subject) not in named]
            said.distributions = {p for p in said.distributions if kind(p) not in named}
        if _NAMED.search(before) and not any(is_range(claim) for claim in part.claims):
            gone = [fact for name in named for fact in said.optima.pop(name, ())]
            said.facts = [fact for fact in said.facts if fact not in gone]


def _independence(sentence: Sentence, said: Said) -> None:
    """Of the variables named, or else of all."""
    families = said.draws.families
    if _DEPENDENT.search(sentence.words):
        named = {kind(x) for part in sentence.islands for x in part.subjects}
        for name in families.keys() & named if named else list(families):
            del families[name]


def _properties(sentence: Sentence, said: Said) -> None:
    """Of every function if a property is dropped by name, and of its subject if a description is against it."""
    if not said.properties:
        return
    dropped = words.WITHDRAWN.search(sentence.words)
    for shape in _SHAPE.findall(sentence.words[dropped.start() : dropped.end() + 30]) if dropped else ():
        said.properties = [each for each in said.properties if shape not in each.words]
    for parts, description, _ in properties.described(sentence):
        ended = [found[1] or "convex" for found in _CONTRARY.finditer(description)]
        ended += ["~"] if _LAW.search(description) and re.search(r"\b(?:suppose|assume)", sentence.words) else []
        named = {kind(x) for part in parts for x in properties.subjects_of(part)}
        said.properties = [
            each
            for each in said.properties
            if kind(each.subject) not in named or not any(word in each.words for word in ended)
        ]


def reconcile(sentence: Sentence, said: Said, facts: Sequence[Term], defined: Sequence[Definition]) -> None:
    """With the `facts` and definitions that it brought. Of two ranges or values that exclude each other the later
    holds, unless one is a theorem's: which part of a theorem is being proved is not read."""
    is_piece = defined and words.is_in_pieces("", sentence.text)
    said.definitions = [each for each in said.definitions if not (is_piece and each in defined and each.parameters)]
    said.latest = sentence.text, tuple(defined)
    new = _limits(facts, defined)
    said.supposed |= set(new) if sentence.place is Place.STATEMENT else set()
    old = [limit for limit in _limits(said.facts, said.definitions) if limit not in new] if new else []
    clashes = [(a, b) for a in old for b in new if a.free == b.free and _excludes(a, b)]
    unsure = {b for a, b in clashes if not said.supposed.isdisjoint((a, b))}
    gone = {a for a, _ in clashes} | unsure
    said.facts = [fact for fact in said.facts if fact not in gone]
    said.definitions = [each for each in said.definitions if not gone or _as_limit(each) not in gone]
    if unsure:
        said.doubts.append(Doubt(frozenset(map(words.plain_letter, stems(*unsure))), sentence.text, Reach.PINS))


def _limits(facts: Sequence[Term], definitions: Sequence[Definition]) -> list[Term]:
    """The ranges and the numerical values."""
    values = filter(None, map(_as_limit, definitions))
    return [*[fact for fact in facts if is_comparison(fact) and is_range(fact)], *values]


def _as_limit(definition: Definition) -> Term | None:
    is_number = definition.pattern.op == "var" and not definition.value.free
    return eq(definition.pattern, definition.value) if is_number else None


def _excludes(first: Term, second: Term) -> bool:
    return any(Context().assume(a).evident(negation(b)) for a, b in ((first, second), (second, first)))
