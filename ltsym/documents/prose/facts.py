"""What an earlier relation asserts: of which values, and on what conditions."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from ltsym.documents.prose import wording as words
from ltsym.documents.prose.islands import Island, is_any_point, is_assignment, is_partial, is_range, is_symbol, named
from ltsym.documents.prose.natures import witnesses
from ltsym.documents.prose.scope import Fact, Role
from ltsym.documents.prose.sentence import MARK, Place, Sentence, read_sentence
from ltsym.documents.reading.outline import UNREAD
from ltsym.elaborate.conventions import Conventions
from ltsym.letters import COUNTING_LETTERS, INDEX_LETTERS, RUNNING_LETTERS
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.atoms import AVERAGES, arguments, head, kind, stems, subscripts
from ltsym.syntax.latex_in.grammar import Reader, has_relation
from ltsym.syntax.latex_in.pieces import pieces_of, split
from ltsym.syntax.latex_in.readings import REACH
from ltsym.terms.build import eq, is_comparison
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import NUMBER
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, node, subterms, var, variables

_NOT_ASSERTED = (words.SUPPOSED, words.REPORTED, words.APPROXIMATE, words.COUNTERFACTUAL)
_NAMING = re.compile(
    r"\b(?:called|said|(?<!can )say|iff|only if|unless|solv\w+|requir\w+|ensur\w+|enough|must|should)\b"
)
_SETTING_UP = re.compile(r"\b(?:let|suppose|assume|fix|choose|pick|take)\b")
_RUNNING = re.compile(r"\b(?:run|consider|iterat(?:e|es|ion)|updates?)\b(?!.*\b(?:satisf|is |are |ha[sv]|equal))")
_GOVERNING = re.compile(r"\b(?:if|when|whenever|provided|once|as (?:long|soon) as|such that|so that|for which)\b")
_GOING_ON = re.compile(rf"{words.CONCLUDED.pattern}|,(?! and| {MARK}(?:,| and))|\b(?:we|it|one)\b")
_CONDITION = re.compile(
    r"\b(?:if|when|whenever|provided|once|as (?:long|soon) as|in (?:the )?case)\b(?P<body>.*?)"
    r"(?=,? (?:then|we|it|one|where)\b|, (?!and)|[;:.]|$)"
)
_QUANTIFIER = re.compile(
    rf"\bfor(?P<how>(?: (?!some)[a-z-]+){{0,3}}?) "
    rf"(?P<list>{MARK}(?:(?:,| and|, and| with| such that)(?: all| any)? {MARK})*)"
)
_UNDER = re.compile(rf"\b(?:under|condition\w* on|given)(?: [a-z]+){{0,2}} (?:{MARK}(?=,| we)|null|alternative)")
_DOMAIN = re.compile(r"(?:for|given) (?:(?!\b(?:if|when|for)\b).)*")  # of a definition: whoever uses it is within it
_PIECEWISE = re.compile(r"\b(?:for|if|when|otherwise|else)\b")
_ANY = re.compile(r"\b(?:all|every|each|any)\b")
_SOME_ROUNDS = re.compile(
    r"^(?:in|on|during|within|after|before|near|until) (?!particular|other words|words|fact|addition|turn|short|sum"
    r"|general|total|view|light|the (?:other|one) hand|\w+ing\b|(?:time|round|step|iteration) §"
    r"|(?:each|every|all|any) \w+(?![\w]| (?:on|in|at|with|where|when|that)\b))"
    r"|\b(?:eventually|locally|initially|sometimes|usually|on average|in expectation|mistakes?)\b"
    r"|\bfor (?:even|odd|most|many|infinitely|at least|large|small|sufficiently)\b"
    r"|\b(?:at least one|one of the|most (?!importantly)\w+s\b|close to the)"
    r"|\bthe (?:output|returned|best|last|final) \w+ satisf"
)
_ASSERTING = (
    r"ha(?:s|ve|ving)|gets?|obtains?|know\w*|se(?:e|en|es)|saw|assum\w+|suppos\w+|let\w*|set\w*|us(?:e[sd]?|ing)"
    r"|satisf\w+|impl\w+|giv(?:es?|ing|en)|yield\w*|show[sn]|showed|proves|not(?:e|ing|ic\w+)|observ\w+|recall\w*"
    r"|follows|holds|conclude|deduce|find|found|guarantees|ensures|says|states|clear|obvious|check|verify|appl\w+"
    r"|fact|bound|inequality|identity|relation|equations?|assumption|hypothesis|property|estimate|rule|definition"
    r"|and|since|because|as|so|then|hence|thus|therefore|but|now|also|further\w*|moreover|finally|namely|clearly"
    r"|again|similarly|i\.e\.|s\.t\.|such|where|with|by|from|run|updates?|choose|pick|take|fix"
)
# Around a relation that is a clause of its sentence. Any other is a thing that the sentence speaks of.
_CLAUSE_BEGINS = re.compile(rf"(?:^|[,:;(\])⇒]|{MARK}|\b(?:{_ASSERTING}))(?: that)?\s*$")
_CLAUSE_ENDS = re.compile(
    r"\s*(?:$|[^\sa-z?]|(?:and|for|by|we|where|with|since|in|on|from|because|so|then|to|as|if|when\w*|which|almost"
    r"|always|impl\w+|yield\w*|gives?|follows|holds(?! only)|is (?:true|clear|obvious|immediate))\b)"
)
_FOR_SOME = re.compile(rf"\b(?:for some|there (?:is|are|exists?))\b.*?({MARK})")


@dataclass(frozen=True)
class Known:
    claims: tuple[Term, ...]  # from end to end of a chain, then link by link
    generic: tuple[Term, ...] = ()  # the variables that may be given any value
    conditions: tuple[Term, ...] = ()
    is_definition: bool = False


@lru_cache(maxsize=4096)
def known(fact: Fact, numbers: frozenset[str], conventions: Conventions) -> Known | None:
    """None if the relation is not asserted, or its sentence may restrict it in a way that was not read."""
    sentence = read_sentence(words.LIKELY.sub("", fact.sentence), Place.OWN, 0, numbers, conventions)
    part, mark = sentence.islands[fact.position], re.search(rf"§{fact.position}\b", sentence.words)
    if UNREAD in fact.sentence or not mark or not (claims := _claims(part, numbers, conventions)):
        return None
    before, claims = sentence.words[: mark.start()], _with_parameters(claims) if part.is_displayed else claims
    is_definition = _is_definition(part, claims[0], before)
    # What the sign defines in a display of its own does not hang on the words before it.
    is_set_off = is_definition and part.is_displayed and tex.DEFINES in part.signs and not _is_a_case(sentence, mark)
    if not is_set_off and not _is_asserted(sentence, mark, is_definition):
        return None
    if not _suits(fact.role, sentence, mark, is_definition):
        return None
    if not part.is_displayed and all(map(is_range, claims)) and not fact.is_cited:
        return None  # the reading of the prose takes these, where they are in force
    generic, conditions, is_whole = _restrictions(sentence, mark, claims)
    is_piece = is_definition and any(is_partial(each, named(claims[0].left)) for each in sentence.islands)
    has_cases = words.is_in_pieces("", fact.sentence)
    if claims[0].op == "eq" and has_cases and not conditions:
        return None
    if is_definition and words.LIKELY.search(fact.sentence.partition(fact.marked)[0].rpartition(" where ")[2]):
        return None
    if is_set_off or is_definition and _DOMAIN.fullmatch(before) and not _PIECEWISE.search(sentence.words, mark.end()):
        conditions, is_whole = conditions if is_piece or has_cases else [], True
    if is_piece and not conditions:
        return None
    if not is_whole and not fact.is_cited:
        return None
    if fact.role is Role.RESULT:
        hypotheses, is_read = _hypotheses(fact, before, numbers, conventions)
        conditions += hypotheses
        generic += _arbitrary(claims, conditions) if is_read and is_whole else []
    if is_definition:
        symbol, value = named(claims[0].left), claims[0].right
        generic += [x for x in arguments(symbol) if x.op == "var" and x.name in stems(value) and is_any_point(x)]
    is_of_some = claims[0].op == "eq" and is_symbol(claims[0].left) and words.SOME_OF_THEM.search(sentence.words)
    if not fact.is_local and not is_of_some:
        some = {name for found in _FOR_SOME.findall(sentence.words) for name in sentence.at(found).letters}
        if claims[0].op == "eq" and not some.isdisjoint(x.name for x in claims[0].free if x.name not in INDEX_LETTERS):
            some |= stems(claims[0])  # the point of a mean value is another in each round
        some |= stems(claims[0]) - stems(claims[0].left) if is_definition else set()  # such an index is a slip
        generic += [x for x in _indices(claims) if x.name not in (*fact.particular, *some)]
    letters = {x.name for x in claims[0].free}
    witnessed = {x for y, x in witnesses(sentence) if y in letters}
    generic = [x for x in generic if x.name not in witnessed]
    if claims[0].op == "eq" and is_symbol(claims[0].left) and stems(claims[0].right).isdisjoint(AVERAGES):
        generic = [x for x in generic if x in claims[0].left.free]  # or its value would be the same for all
    if _SOME_ROUNDS.search(sentence.words) or words.SOME_MEMBERS.search(before):
        generic = [x for x in generic if x.name not in RUNNING_LETTERS or tex.DEFINES in part.signs]
    return Known(claims, tuple(dict.fromkeys(generic)), tuple(dict.fromkeys(conditions)), is_definition)


def _claims(part: Island, numbers: frozenset[str], conventions: Conventions) -> tuple[Term, ...]:
    """A side that cannot be read is passed over."""
    signs = [tex.COMPARISONS.get("=" if sign == tex.DEFINES else sign, "") for sign in part.signs]
    if not all(signs) or "ne" in signs or not signs:
        return ()
    pieces = pieces_of(words.respelt(part.latex, conventions).rstrip(".,; "))
    if len(listed := split(pieces, ",")) > 1 and all(map(has_relation, listed)):
        return tuple(claim for claim in part.claims if is_comparison(claim) and not part.is_ambiguous)
    sides: dict[int, Term] = {}
    for at, side in enumerate(split(pieces, tex.RELATIONS)):
        with suppress(InputError):
            term = conventions.applied((reader := Reader(numbers=numbers)).expression(side))
            if term.sort == NUMBER and all(doubt != REACH for doubt, _ in reader.choices.met):
                sides[at] = term
    places = list(sides)
    spans = [(places[0], places[-1]), *zip(places, places[1:], strict=False)] if len(places) > 1 else []
    claims = [node(op, sides[a], sides[b]) for a, b in spans if (op := composed(signs[a:b]))]
    if any(map(is_assignment, claims)):
        return ()
    if part.signs[-1] == tex.DEFINES and claims and not head(claims[-1].args[0]):  # written with =:
        return (eq(*claims[-1].args[::-1]), *claims[:-1])
    if part.signs[0] == tex.DEFINES and claims[1:] and claims[0].op != "eq" == claims[1].op:  # x := a ≤ b
        claims[:2] = claims[1::-1]
    return tuple(dict.fromkeys(claim for claim in claims if claim.free))


def _with_parameters(claims: tuple[Term, ...]) -> tuple[Term, ...]:
    """In L(β₀, β₁, σ²) = ... each argument stands for any value."""
    symbol, value = claims[0].args
    own = arguments(symbol)[len(subscripts(symbol)) :]
    is_plain = all(is_symbol(named(x)) and not stems(*arguments(named(x))) and x in subterms(value) for x in own)
    if claims[0].op != "eq" or "," not in head(symbol).partition("(")[2] or not is_plain:
        return claims
    names = {x: var(f"{kind(named(x))}_{'abcdefgh'[k % 8]}") for k, x in enumerate(own) if x.args}
    renamed = tuple(substitute(claim, names) for claim in claims)
    return renamed if stems(symbol.head, *names).isdisjoint(stems(renamed[0].right)) else claims


def _is_a_case(sentence: Sentence, mark: re.Match[str]) -> bool:
    """Or is only supposed."""
    before = re.split(MARK, sentence.words[: mark.start()])[-3:]
    after = re.split(MARK, sentence.words[mark.end() :])[0]
    is_a_case = re.search(r"\b(?:if|when|case|otherwise|else)\b", " ".join([*before, after]))
    return bool(is_a_case or words.SUPPOSED.search(before[-1]) or words.DENIED.search(before[-1]))


def composed(signs: list[str]) -> str:
    ways = {sign[0] for sign in signs if sign != "eq"}
    if len(ways) != 1:
        return "" if ways else "eq"
    return ways.pop() + ("t" if {"lt", "gt"} & set(signs) else "e")


def _is_definition(part: Island, claim: Term, before: str) -> bool:
    symbol, value = named(claim.left), claim.right
    is_named = claim.op == "eq" and bool(head(symbol)) and kind(symbol) not in stems(value)
    is_said = _is_defining(before) and not re.search(r"(?:that|which|satisf\w+) $", before)
    if arguments(symbol) and not head(symbol).endswith("_{#}") and re.search(r"\bbe\b.* with $", before):
        is_said = False  # "let B be a matrix with det(B) = tr(B)" speaks of B alone
    return is_named and bool(tex.DEFINES in part.signs or is_said or part.is_displayed and _is_general(symbol, value))


def _is_defining(before: str) -> bool:
    return bool(words.DEFINING.search(before) or words.APPOSED.search(before))


def _is_general(symbol: Term, value: Term) -> bool:
    """As f(x) = x² is. It gives the function, and not one of its values."""
    return (
        "(" in head(symbol)
        and is_symbol(symbol)
        and all(x.op == "var" and x.name in stems(value) for x in arguments(symbol))
    )


def _is_asserted(sentence: Sentence, mark: re.Match[str], is_definition: bool) -> bool:
    before = sentence.words[: mark.start()]
    if any(pattern.search(sentence.words) for pattern in _NOT_ASSERTED) or sentence.stance(mark.start()) == "withheld":
        return False
    is_unread = words.OTHER_SCRIPT.search(sentence.words) and not sentence.at(mark[0]).is_displayed
    if is_unread or _NAMING.search(sentence.words) and not is_definition:
        return False
    part = sentence.at(mark[0])
    is_a_value = is_definition or bool(part.subjects) and part.signs[0] == "="  # as in "the estimate m = ... is"
    is_a_clause = _CLAUSE_BEGINS.search(before) and _CLAUSE_ENDS.match(sentence.words, mark.end())
    if not (part.is_displayed or is_a_value or is_a_clause):
        return False
    clause = _GOING_ON.split(before)[-1]
    if governing := _GOVERNING.search(clause):
        return "that" in governing[0] and bool(_SETTING_UP.search(before) or _FOR_SOME.search(before))
    return not re.search(r"\bfor(?: [a-z]+){0,2} $", before)


def _suits(role: Role, sentence: Sentence, mark: re.Match[str], is_definition: bool) -> bool:
    before = sentence.words[: mark.start()]
    is_assumed = bool(_SETTING_UP.search(before)) and not words.CONCLUDED.search(before)
    if role is Role.STATEMENT:
        is_run = bool(_RUNNING.search(_GOING_ON.split(before)[-1])) and sentence.at(mark[0]).signs == ("=",)
        is_assumed = is_assumed and not sentence.concludes(mark.start())
        return is_assumed or is_run or is_definition and _is_defining(before)
    if role is Role.RESULT:
        return not is_assumed or bool(re.search(r"\b(?:have|has|holds)\b", before))
    return is_definition or role is not Role.DEFINITION


def _restrictions(
    sentence: Sentence, mark: re.Match[str], claims: tuple[Term, ...]
) -> tuple[list[Term], list[Term], bool]:
    """The variables and the conditions that its sentence gives it, and whether all of those were read."""
    text, free = sentence.words, frozenset().union(*[claim.free for claim in claims])
    generic: list[Term] = []
    limits: list[Island] = []
    is_whole = not _UNDER.search(text)
    for found in _CONDITION.finditer(text):
        if not found.start() < mark.start() < found.end():
            limits += sentence.listed(found["body"])
            is_whole = is_whole and bool(re.fullmatch(rf"(?:{MARK}|that|and|[ ,])*", found["body"]))
    beside = re.match(rf"(?:,? {MARK})+(?=[.,;]|$)", text[mark.end() :])  # set beside the display, with no word
    lists = [(found["list"], bool(_ANY.search(found["how"]))) for found in _QUANTIFIER.finditer(text)]
    for marks, is_any in [*lists, *([(beside[0], False)] if beside else [])]:
        for part in [
            each for each in sentence.listed(marks) if not each.is_displayed and each is not sentence.at(mark[0])
        ]:
            limits.append(part)
            xs = [x for x in _ranged(part) if x in free]
            generic += [x for x in xs if is_any or x.name in INDEX_LETTERS | COUNTING_LETTERS and "=" not in part.signs]
            generic += [x for x in xs if part.claims and part.claims[0].op == "in"]
    is_whole = is_whole and all(part.claims or part.shape == "vector" or not part.signs for part in limits)
    return generic, [claim for part in limits for claim in part.claims], is_whole


def _ranged(part: Island) -> list[Term]:
    """The x of x ∈ A, and of a ≤ x ≤ b."""
    middle = [part.claims[0].args[1]] if len(part.signs) == len(part.claims) == 2 else []
    return [x for x in middle or part.subjects if x.op == "var"]


def _hypotheses(fact: Fact, before: str, numbers: frozenset[str], conventions: Conventions) -> tuple[list[Term], bool]:
    """The relations that a theorem assumes, and whether it assumes nothing else."""
    own = read_sentence(fact.sentence, Place.OWN, 0, numbers, conventions)
    earlier = [read_sentence(text, Place.OWN, 0, numbers, conventions) for text in fact.setting]
    hypotheses, is_read = list[Term](), True
    for sentence in [*earlier, replace(own, words=words.CONCLUDED.split(before)[0])]:
        if _SETTING_UP.search(sentence.words) and not words.CONCLUDED.search(sentence.words):
            parts = sentence.listed(sentence.words)
            hypotheses += [claim for part in parts for claim in part.claims]
            untitled = re.sub(r"^.*?[\])]", "", sentence.words)
            is_read = is_read and bool(words.BARE.fullmatch(untitled)) and all(p.claims or not p.signs for p in parts)
    return hypotheses, is_read


def _arbitrary(claims: tuple[Term, ...], conditions: list[Term]) -> list[Term]:
    """The letters that a theorem's hypotheses speak of, unless they give one a value."""
    valued = {condition.args[0] for condition in conditions if condition.op == "eq"}
    return [x for x in variables(*conditions) if x.sort == NUMBER and x not in valued and x in claims[0].free]


def _indices(claims: tuple[Term, ...]) -> list[Term]:
    parts = [t for claim in claims for t in subterms(claim) if "_{#" in head(t) or "^{(#" in head(t)]
    used = frozenset().union(*[x.free for t in parts for x in arguments(t)])
    lowered = {x for t in parts for x in subscripts(t)}
    running = {y for x in lowered if x.op == "add" for y in x.free & lowered if y.name in RUNNING_LETTERS}
    return [x for x in variables(*claims) if x in running or x in used and x.name in INDEX_LETTERS]
