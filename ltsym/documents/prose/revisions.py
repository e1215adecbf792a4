"""What a sentence takes back of what was said before it."""

import re
from collections.abc import Sequence
from itertools import combinations

from ltsym.documents.prose import properties
from ltsym.documents.prose import wording as words
from ltsym.documents.prose.islands import is_range, is_symbol
from ltsym.documents.prose.said import Definition, Doubt, Reach, Said
from ltsym.documents.prose.sentence import IN_THE_THEOREM, MARK, Place, Sentence
from ltsym.kernel.context import Context
from ltsym.syntax.latex_in.atoms import kind
from ltsym.terms.build import ZERO, eq, is_comparison, negation
from ltsym.terms.clock import remembered
from ltsym.terms.tree import Term, subterms

_DEPENDENT = re.compile(
    r"\b(?:are|be|is)(?: now)? (?:dependent(?! on)|correlated)|\bmarkov chain"
    r"|\b(?:drop|remov|without|no longer|not)\w* [a-z ]{0,24}independen"
)
_SHAPE = re.compile(r"convex|smooth|lipschitz")
_CONTRARY = re.compile(r"\b(?:non-?|not )(convex|smooth|lipschitz)|\b(concav)")
_LAW = re.compile(r"\b(?:uniform|bernoulli|binomial|poisson|exponential|laplace|rademacher|gaussian|normal|cauchy)\b")
_ANEW = re.compile(r"\b(?:let|consider)\b[^§]*$")
_NAMED = re.compile(r"\b(?:let|consider|suppose|assume|define|denote by|call|take|set|fix|choose)(?: [a-z]+){0,3} $")
_REVISING = re.compile(r"\b(?:now|suppose|assume|let|take)\b")
_RENEWING = re.compile(r"\b(?:now|instead|extend|generali[sz]|generally|relax|in fact|also (?:holds|true|valid))")
_ELSEWHERE = re.compile(r"\b(?:extends? to|generali[sz]es to|switch\w* to|relabel)")
_SETTING = re.compile(
    r"(in|on|for) (?!particular|the (?:other|one) hand|fact|addition|general|all|every|each|any)([a-z -]+?)(?:,| §|$)"
)
_CIRCUMSTANCE = re.compile(
    r"(in|on|at|for|under|with|without|before|after|during) (?!particular|the (?:other|one) hand|fact|addition"
    r"|other words|turn|sum|short|total|all|every|each|any|this|these|that|the same|(?:high )?prob|\w+ing §|simplicity)"
    r"[a-z -]+?(?=,| §|$)"
)
_TURNING = re.compile(r"\b(?:turn|move(?: on)?|switch|pass) to the [a-z-]+ (?:case|setting)")
_EVERY = re.compile(rf"\bfor (?:all|every|each|any|general)(?: real)? ({MARK})")
_ABSURD = re.compile(
    r"(?:,|\b(?:is|gives|yields|get|have|at)) a contradiction|\bcontradict(?:s|ing)|\bis (?:absurd|impossible)"
)
_FREED = re.compile(
    rf"\b(?:general|arbitrary|(?:all|any) real|holds for some) ({MARK})|({MARK}) (?:be|is) (?:any|arbitrary|now)\b"
)


def withdraw(sentence: Sentence, said: Said) -> None:
    """Before the sentence is read."""
    if sentence.place in (Place.DISTANT, Place.AFTER, Place.PART):
        return
    _independence(sentence, said)
    _properties(sentence, said)
    before, defined, stated = said.latest
    if words.ELSEWHERE.search(sentence.words) and words.SOME_OF_THEM.search(before.lower()):
        said.facts = [fact for fact in said.facts if fact not in stated]
    for found in _FREED.finditer(sentence.words) if sentence.place is not Place.TRAIL else ():
        freed = set(sentence.at(found[1] or found[2]).subjects)
        _forget(said, {limit for limit in _limits(said.facts, said.definitions) if freed & {*limit.args}})
    if other_setting(before, sentence.text):
        _forget(said, set(_limits(stated, defined)))
    if is_another_circumstance(before, sentence.text):
        _go_back(said, said.earlier)
    for found in _EVERY.finditer(sentence.words) if sentence.place is not Place.TRAIL else ():
        freed = set(sentence.at(found[1]).subjects)
        _forget(said, {value for value in _limits((), said.definitions) if value.left in freed})
        said.general |= freed if sentence.place is Place.OWN else set()
    if _ELSEWHERE.search(sentence.words) and not any(part.claims for part in sentence.islands):
        _forget(said, set(_limits(said.facts, said.definitions)) - said.supposed)
    if re.search(r"\b(?:instead|only that)\b", sentence.words):
        new, old = _limits([c for part in sentence.islands for c in part.claims], ()), _limits(said.facts, ())
        _forget(said, {a for a in old for b in new if a.free == b.free and a not in new})
    if "general case" in sentence.words:
        _forget(said, set(_limits((), said.definitions)))
    if defined and words.is_in_pieces(before, sentence.text):
        pieces = {kind(each.pattern).rstrip("'") for each in defined if each.parameters}
        said.definitions = [each for each in said.definitions if kind(each.pattern).rstrip("'") not in pieces]
    for mark in re.finditer(MARK, sentence.words) if sentence.place is not Place.TRAIL else ():
        part, before = sentence.at(mark[0]), sentence.words[: mark.start()]
        named = set() if part.is_displayed else {kind(x) for x in properties.subjects_of(part)}
        if _ANEW.search(before):
            said.properties = [each for each in said.properties if kind(each.subject) not in named]
            said.distributions = {p: size for p, size in said.distributions.items() if kind(p) not in named}
            singles = {name for name, family in said.draws.families.items() if not family.count and not part.signs}
            for name in singles & named:
                del said.draws.families[name]
        if _ANEW.search(before) and re.match(r" (?:be|denote) (?:the|an?) ", sentence.words[mark.end() :]):
            ranges = _limits(said.facts, ()) if part.claims and all(map(is_range, part.claims)) else []
            _forget(said, {old for old in ranges if old not in part.claims and {*old.args} & {*part.subjects}})
        if _NAMED.search(before) and not any(is_range(claim) for claim in part.claims):
            gone = [fact for name in named for fact in said.optima.pop(name, ())]
            said.facts = [fact for fact in said.facts if fact not in gone]
    said.earlier = said.held
    if sentence.place in (Place.EARLIER, Place.NEAR) and re.search(r"\b(?:suppose|assume)\b", sentence.words):
        said.unsupposed = said.earlier


def is_another_circumstance(earlier: str, later: str) -> bool:
    """As "After training" is to "At the start", where the first sentence only states what holds there."""
    first, second = (_CIRCUMSTANCE.match(words.blanked(text).strip()) for text in (earlier, later))
    second = second or _TURNING.search(later)
    if not first or not second or first[0] == second[0] or first[1] == "for":
        return False
    return not words.ASSUMED.search(first.string, first.end())


def _go_back(said: Said, held: frozenset[object]) -> None:
    said.properties = [each for each in said.properties if each in held]
    _forget(said, {claim for claim in said.held - held if isinstance(claim, Term)})


def other_setting(earlier: str, later: str) -> str:
    """That of the second of two sentences that begin "In classification" and "In regression"."""
    first, second = (_SETTING.match(words.blanked(text).strip()) for text in (earlier, later))
    return second[2] if first and second and first[1] == second[1] and first[2] != second[2] else ""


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
    """With the `facts` and definitions that it brought.

    Of two ranges or values that exclude each other, the later holds if it is plainly supposed. Otherwise it may be an
    aside, and neither is taken. A remark after the display ends nothing.
    """
    is_piece = defined and words.is_in_pieces("", sentence.text)
    said.definitions = [each for each in said.definitions if not (is_piece and each in defined and each.pattern.args)]
    if said.unsupposed is not None and sentence.place in (Place.EARLIER, Place.NEAR) and _ABSURD.search(sentence.words):
        _go_back(said, said.unsupposed)
    said.latest = sentence.text, tuple(defined), tuple(facts)
    if sentence.place in (Place.EARLIER, Place.NEAR, Place.OWN):
        _forget(said, _of_a_lemma(said, facts, defined))
    new = _limits(facts, defined)
    said.supposed |= set(new) if sentence.place in IN_THE_THEOREM else set()
    old = [limit for limit in _limits(said.facts, said.definitions) if limit not in new] if new else []
    is_renewed = bool(_RENEWING.search(sentence.words))
    clashes = [(a, b) for a in old for b in new if _excludes(a, b) or is_renewed and _are_rivals(a, b)]
    values = [each.pattern for each in defined if _as_limit(each)]
    is_twice = len(values) > len(set(values))  # "p = 1 for the lasso and p = 2 for ridge"
    cases = new if len(re.findall(rf"\b(?:for|if|when) {MARK}", sentence.words)) > 1 else []
    clashes += [pair for a, b in combinations(cases, 2) if _excludes(a, b) for pair in ((a, b), (b, a))]
    if sentence.place in (Place.TRAIL, Place.AFTER):
        _forget(said, {b for _, b in clashes})
        return
    is_supposed = _REVISING.search(sentence.words) or words.BARE.fullmatch(sentence.words) or is_renewed
    unsure = {b for a, b in clashes if not is_supposed or not said.supposed.isdisjoint((a, b))}
    _forget(said, {a for a, _ in clashes} | unsure | set(new if is_twice else ()))
    _forget(said, _of_another_case(sentence, said, new))


def _of_a_lemma(said: Said, facts: Sequence[Term], defined: Sequence[Definition]) -> set[Term]:
    """After "for x ≤ 1, ...", that a value put in for x is at most 1 is to be shown. Only its sign goes unsaid."""
    put = {
        each.pattern for each in defined if each.value.free and words.plain_letter(kind(each.pattern)) in said.borrowed
    }
    ranges = [fact for fact in said.facts if is_comparison(fact) and fact not in facts and fact not in said.supposed]
    return {c for c in ranges if c.op != "eq" and ZERO not in c.args and put & c.free and len(c.free) <= 2}


def note_old_values(sentence: Sentence, said: Said, facts: Sequence[Term], defined: Sequence[Definition]) -> None:
    """Where the script is not read, neither is the end of a sentence."""
    values = {*[c for c in facts if c.op == "eq"], *[eq(d.pattern, d.value) for d in defined if not d.parameters]}
    is_long = words.OTHER_SCRIPT.search(sentence.words) and any(part.is_displayed for part in sentence.islands)
    is_old = sentence.age > 1 or is_long
    said.old_values = said.old_values | values if is_old else said.old_values - values


def end_special_cases(said: Said, first: Term | None, last: Term | None) -> None:
    """A chain that keeps what was given a special value some sentences ago is meant in general."""
    ended = {value for value in said.old_values if first and last and is_passed_over(value, first, last)}
    _forget(said, ended)


def is_passed_over(equation: Term, first: Term, last: Term) -> bool:
    """Whether it gives a number or another letter for what a chain has at both ends, or 0 for what it ends with."""
    symbol, value = equation.args
    if equation.op != "eq" or value.free and not (value.op == symbol.op == "var") or not symbol.free:
        return False
    ends = [last] if value is ZERO and symbol is not last else [first, last]
    return all(x in subterms(end) for x in equation.args if x.free for end in ([last] if x is value else ends))


def _of_another_case(sentence: Sentence, said: Said, new: Sequence[Term]) -> set[Term]:
    """A range that is only stated in passing is not taken if the text also mentions one that excludes it."""
    for mark in re.finditer(MARK, sentence.words):
        ranges = _limits(sentence.at(mark[0]).claims, ())
        said.mentioned |= set(ranges)
        said.passing |= set(ranges) & set(new) if sentence.stance(mark.start()) == "stated" else set()
    taken = said.passing & set(_limits(said.facts, ()))
    return {limit for limit in taken if any(_excludes(limit, other) for other in said.mentioned - {limit})}


def _forget(said: Said, limits: set[Term]) -> None:
    if limits:
        said.facts = [fact for fact in said.facts if fact not in limits]
        said.definitions = [each for each in said.definitions if eq(each.pattern, each.value) not in limits]
        said.ended |= limits
        said.doubts.append(Doubt(frozenset(said.revised), said.latest[0], Reach.PINS))


def _limits(facts: Sequence[Term], definitions: Sequence[Definition]) -> list[Term]:
    """The ranges and the numerical values."""
    values = filter(None, map(_as_limit, definitions))
    bounds = [fact for fact in facts if is_comparison(fact) and fact.op != "eq" and any(map(is_symbol, fact.args))]
    return [*bounds, *[fact for fact in facts if fact.op == "or" and is_range(fact)], *values]


def _as_limit(definition: Definition) -> Term | None:
    is_number = definition.pattern.op == "var" and not definition.value.free
    return eq(definition.pattern, definition.value) if is_number else None


@remembered(4_000)
def _excludes(first: Term, second: Term) -> bool:
    """Or only touch, as two cases do."""
    if first.free != second.free:
        return False
    if first.op == second.op == "or":  # labels in {0, 1}, and then in {−1, 1}
        return first.args[0].left is second.args[0].left and set(first.args) != set(second.args)
    if {first.op, second.op} <= {"le", "ge"}:
        first = Term(first.op[0] + "t", first.args)
    return any(Context().assume(a).evident(negation(b)) for a, b in ((first, second), (second, first)))


def _are_rivals(first: Term, second: Term) -> bool:
    """Whether they bound one symbol from one side, or one lists the values of a symbol of the other."""
    if "or" in (first.op, second.op):
        return first.free == second.free
    if not {first.op, second.op} <= {"lt", "le", "gt", "ge"}:
        return False
    (a, b), (c, d) = (limit.args if limit.op[0] == "l" else limit.args[::-1] for limit in (first, second))
    return a is c and bool(a.free) and b is not d or b is d and bool(b.free) and a is not c
