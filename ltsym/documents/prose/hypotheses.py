"""What sentences say. A relation is taken only where the words before it say that it holds; the rest is doubt."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

from ltsym.documents.prose import independence, optima, properties
from ltsym.documents.prose import wording as words
from ltsym.documents.prose.doubts import note_doubts
from ltsym.documents.prose.in_force import NEAR, passages
from ltsym.documents.prose.islands import (
    EACH_INDEX,
    Island,
    apart,
    is_any_point,
    is_assignment,
    is_partial,
    is_range,
    is_symbol,
)
from ltsym.documents.prose.natures import note_natures, witnesses
from ltsym.documents.prose.passages import Task
from ltsym.documents.prose.revisions import note_old_values, reconcile, withdraw
from ltsym.documents.prose.said import Definition, Doubt, Reach, Said
from ltsym.documents.prose.sentence import (
    IN_THE_THEOREM,
    IS,
    LISTED,
    MARK,
    PLAIN_END,
    SOME,
    Place,
    Sentence,
    read_sentence,
)
from ltsym.documents.reading.outline import CLOSE, OPEN, UNREAD
from ltsym.elaborate.conventions import MATRIX, RANDOM, RANDOM_LETTERS, Conventions, Matter
from ltsym.kernel.calculus import derivative
from ltsym.kernel.goals import Rejected
from ltsym.letters import FUNCTION_LETTERS, INDEX_LETTERS
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.atoms import (
    AVERAGES,
    INNER,
    TRANSPOSE,
    arguments,
    atom,
    head,
    kind,
    outside_averages,
    stems,
    subscripts,
)
from ltsym.terms.build import REALS, ZERO, absolute, all_of, eq, forall, ge, gt, implies, integer, le, lt, member
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import BINDERS
from ltsym.terms.tree import Term, subterms, variables

FRESH = 4  # sentences for which a value given to a symbol is surely still meant

_SIGN = r"(?P<sign>positive|non-?negative|negative)"
_NOUN = r"(?P<noun>real(?: numbers?)?|reals|integers?|natural numbers?|numbers?|constants?|scalars?|parameters?)"
_RANGES = [
    re.compile(
        rf"{LISTED}{IS} {SOME}(?={_SIGN.replace('P<sign>', ':')}|real|integer|natural){_SIGN}? ?{_NOUN}?(?![\w-])"
    ),
    re.compile(rf"\b(?=positive|non-?negative|real|integer|natural){_SIGN}? ?{_NOUN} {LISTED}"),
    re.compile(rf"\b(?:take|choose) {LISTED} (?:to be )?{_SIGN}(?P<noun>){PLAIN_END}"),
    re.compile(rf"(?<!is )(?<!are )\b(?:{_SIGN}|(?P<noun>real)) (?:weights|scores|values|losses|rewards) {LISTED}"),
]
_PROBABILITIES = r"(?:(?:discrete |probability )*distributions?|probability (?:vectors?|mass functions?)|pmfs?)"
_DISTRIBUTIONS = [
    re.compile(rf"{LISTED}{IS} (?:the )?{SOME}{_PROBABILITIES}(?: (?:on|over) (?P<outcomes>{MARK})|{PLAIN_END})"),
    re.compile(rf"\b(?:an?|the|any|two|all|every|for) {_PROBABILITIES} {LISTED}(?: (?:on|over) (?P<outcomes>\S+))?"),
]
_UNIT, _VALUED = re.compile(r"\\in ?\[(?:0|-1), ?\+?1\]$"), re.compile(r"\b(?:loss(?:es)?|rewards?|costs?) §")
_SIMPLEX = re.compile(r"\\in\\Delta_\{(\w)\}$")
_MONOTONE = re.compile(
    rf"(?P<x>{MARK}){IS} (?:an? )?(?:(?:positive|strictly|monotonically),? (?:and )?)*"
    rf"(?P<way>(?:non-?)?(?:in|de)creasing)(?: sequence(?: of(?: [a-z-]+){{1,3}})?)?{PLAIN_END}"
)
_VANISHING = re.compile(
    rf"{LISTED}(?: (?:be|is|are|equals?)(?: equal to)?(?: both)? (?:zero|0)| vanish(?:es)?)(?=[,.;]|$| and| then)"
)
_PREDICATE = re.compile(rf"{LISTED}(?:{IS}| equal| vanish| denote| m(?:in|ax)imi)")
_RESPECTIVELY = re.compile(r"[^;]* and [^;]*respectively")
_EMPTY = re.compile(rf"{LISTED}{IS} (?:the )?empty")
_OF_AN_EVENT = re.compile(r"\b(?:event|probability|chance) that [^,.;:§]*")  # such as that an answer is wrong
_ANOTHER_QUESTION = re.compile(r"\bwhether\b(?! (?:§|the following|this|these|it|we|one)\W)")
_ABSURDITY = re.compile(r"\b(?:contradict\w*|absurd\w*|contrary|pretend\w*)")
_TRIED = re.compile(r"\b(?:check(?:ing)?|test)\b")  # a condition that may turn out to fail
_SUPPOSED_IN_WORDS = re.compile(r"(?:suppose|assume)(?=(?: that)? (?:the|there|it|not|no)\b)")  # perhaps to refute it
_IN_THE_LIMIT = re.compile(rf"\b[Aa]s(?= {OPEN}\w ?\\(?:to|rightarrow))")
_CUE = re.compile(r"\b(?:let|define|set|put|write|suppose|assume|where|choos\w+)(?: that)?:? $")
_FOR_SOME = re.compile(
    r"\b(?:some|one|a certain|a single|many|most|there (?:is|are|exists?)|find|choose|pick"
    r"|an? (?:sub|non-?)?(?:optimal|bad|good|active|wrong|correct|misclassified|eliminated|surviving))\b"
    rf"(?: (?!all|every|each|any)[a-z]+){{0,3}} (?P<index>{MARK})"
)
_CONDITIONED = re.compile(
    rf"\b(?:given|under|condition\w* on) {MARK},? {MARK}|\b(?:in|within|under) (?:class|component)\b"
)
_QUANTIFIER = re.compile(rf",? (?:for|and)(?: (?:all|every|each|any))?(?: real)? (?P<range>{MARK})")


def read_prose(task: Task, numbers: frozenset[str], free: set[str], conventions: Conventions) -> Said:
    """`numbers` are known to be numbers, and `free` are the chain's own symbols."""
    texts = [text for text, place, _ in passages(task) if place is not Place.AFTER]
    said = Said(is_constrained=any(map(optima.CONSTRAINED.search, texts)))
    for text, place, age in passages(task):
        if text and (place is not Place.DISTANT or words.KINDS.search(text)):
            sentence = read_sentence(text, place, age, numbers, conventions)
            _Reading(sentence, said, free, numbers - said.draws.random - RANDOM_LETTERS, conventions).run()
    said.draws.random |= conventions.subjects(Matter.RANDOMNESS, RANDOM)
    said.matrices |= conventions.subjects(Matter.VALUES, MATRIX)
    last_words = words.blanked(re.split(f"{OPEN}{words.DISPLAYED}[^{CLOSE}]*{CLOSE}", task.lead)[-1])
    own = " ".join([words.blanked(task.lead), *map(words.blanked, task.remarks), words.blanked(task.trail)])
    said.unasserted, said.doubted = _against_asserting(task, own)
    clause = re.split(r", (?:we have|one has)\b", words.CONCLUDED.split(last_words)[-1])[-1]
    required = words.REQUIRED.search(clause) or re.search(r"\b(?:solv|deriv|equat(?:e|ing)|balanc|optim)\w*", own)
    said.required = required[0] if required else ""
    return said


def _against_asserting(task: Task, own: str) -> tuple[str, str]:
    """Words that speak of this display, and else words further off that may. A proof by contradiction reaches far."""

    def around(back: int, ahead: int) -> str:
        earlier = _ANOTHER_QUESTION.sub("", " ".join(map(words.blanked, task.before[-back:])))
        later = map(words.blanked, [*task.statement, *task.after[:ahead]])
        return _OF_AN_EVENT.sub("", " ".join([own, earlier, *later]))

    far = around(NEAR, len(task.after))
    near = words.SUPPOSED.search(around(2, 1)) or _ABSURDITY.search(far) or words.COUNTERFACTUAL.search(own)
    rough = words.APPROXIMATE.search(own)
    if rough and not (rough[0].startswith("approx") and "\\approx" in task.lead):  # else it has a sign for that
        near = near or rough
    tried = (
        _TRIED.search(own)
        or _IN_THE_LIMIT.search(task.lead)
        or _SUPPOSED_IN_WORDS.match(words.blanked("".join(task.before[-1:])))
    )
    doubt = words.SUPPOSED.search(far) or rough or (tried if len(task.relations) == 1 else None)
    unread = "its sentence could not be read" if UNREAD in task.lead else ""
    return near[0] if near else unread, doubt[0] if doubt else ""


@dataclass
class _Reading:
    sentence: Sentence
    said: Said
    free: set[str]
    numbers: frozenset[str]
    conventions: Conventions
    defined: list[Definition] = field(default_factory=list)

    def run(self) -> None:
        sentence = self.sentence
        if re.match(r"otherwise|else\b|in the other case|on the other hand, if", sentence.words):
            self.said.doubts += [Doubt(frozenset(), sentence.text, Reach.PINS)]
        note_natures(sentence, self.said)
        withdraw(sentence, self.said)
        known = set(self.said.facts)
        for found in re.finditer(MARK, sentence.words):
            if int(found[0][1:]) not in sentence.read:
                for part in apart(sentence.at(found[0]), self.numbers, self.conventions):
                    self._relation(found, part)
        about = sentence, self.said
        takers: list[tuple[list[re.Pattern[str]], Callable[[re.Match[str]], bool]]]
        takers = [(_RANGES, self._range), (independence.FAMILIES, partial(independence.family, *about, self.free))]
        takers += [(optima.MINIMISERS, partial(optima.minimiser, *about))]
        takers += [([_VANISHING], self._vanishing), ([_EMPTY], self._empty), ([_MONOTONE], self._monotone)]
        takers += [(_DISTRIBUTIONS, self._distribution), (independence.COPIES, partial(independence.copy, *about))]
        for patterns, take in takers:
            for found in (found for pattern in patterns for found in pattern.finditer(sentence.words)):
                is_quantifier = any(start <= found.end() - 1 < end for start, end in sentence.understood)
                if predicate := _PREDICATE.match(sentence.words, found.start()):
                    if not (subject := sentence.subject(predicate)):
                        continue
                    if patterns is not independence.FAMILIES and _RESPECTIVELY.match(sentence.words, found.end()):
                        continue
                    last = predicate.start() + predicate["list"].rindex("§")
                    found = found.re.match(sentence.words, last) or found if len(subject) == 1 else found
                if not is_quantifier and sentence.stance(found.end() - 1) != "withheld" and take(found):
                    sentence.understood.append(found.span())
        count = len(self.said.properties)
        self._properties()
        if _CONDITIONED.search(sentence.words):
            self.said.properties[count:] = [each for each in self.said.properties[count:] if each.words[0] != "~"]
        reconcile(sentence, self.said, [fact for fact in self.said.facts if fact not in known], self.defined)
        note_doubts(sentence, self.said, self.free, self.numbers)
        said = self.said
        note_old_values(sentence, said, [fact for fact in said.facts if fact not in known], self.defined)
        said.definitions = [
            replace(d, doubts_before=len(said.doubts)) if d in self.defined else d for d in said.definitions
        ]
        if sentence.age > FRESH:
            stale = frozenset(words.plain_letter(kind(definition.pattern)) for definition in self.defined)
            said.doubts += [Doubt(stale, sentence.text, Reach.PINS)] if stale else []

    def _properties(self) -> None:
        """Their words still raise their doubts."""
        sentence, said = self.sentence, self.said
        for mark in re.finditer(MARK, sentence.words):
            part = sentence.at(mark[0])
            if part.signs and sentence.stance(mark.start()) != "withheld":
                said.properties += properties.shaped(part)
                claims = properties.target(part, self.conventions)
                said.values += [(f, claim) for f in properties.subjects_of(part) for claim in claims]
        for parts, description, end in properties.described(sentence):
            if properties.says_more(description):
                said.special |= {kind(x) for part in parts for x in properties.subjects_of(part)}
            if sentence.stance(end) == "withheld" or words.DENIED.search(description):
                continue
            claims = tuple(properties.relations(sentence, description, self.conventions))
            subjects = [x for part in parts for x in properties.subjects_of(part)]
            for place, x in enumerate(subjects):
                said.properties += properties.normal_law(sentence, description, x, place, len(subjects))
                if len(subjects) > 1 and _RESPECTIVELY.match(description):
                    continue
                said.properties += properties.law_by_name(sentence, description, x)
                if properties.AVERAGE.search(description):
                    said.averages.add(x)
                found = list(properties.declarations(sentence, description, x))
                said.properties += found
                said.facts += [self._generalised(sign) for each in found for sign in properties.signs(each)]
                said.facts += [self._generalised(properties.of(claim, x)) for claim in claims]
                said.values += [(x, claim) for claim in claims if is_range(claim)]

    def _relation(self, found: re.Match[str], part: Island) -> None:
        sentence = self.sentence
        stance = sentence.stance(found.start())
        if words.APPOSED.search(sentence.words, 0, found.start()) and sentence.place in IN_THE_THEOREM:
            stance = "stated" if part.subjects and part.signs == ("=",) and not part.is_displayed else stance
        if part.signs[:1] in (("=",), (tex.DEFINES,)):
            self.said.events = {x: event for x, event in self.said.events.items() if x not in part.subjects}
        if stance == "withheld":
            return
        if part.event and (stance == "assumed" or "event" in sentence.words or part.signs == (tex.DEFINES,)):
            self.said.events[part.subjects[0]] = part.event
        if part.optimality:  # it still raises its doubts, as no model knows all that follows of an optimum
            optima.note(self.said, part.optimality)
            return
        is_cued = bool(_CUE.search(sentence.words, 0, found.start())) or part.signs == (tex.DEFINES,)
        is_earlier_step = part.is_displayed and (len(part.signs) > 1 or not is_cued)
        definitions = self._definitions(part, "stated" if is_earlier_step else stance, found.start())
        if is_earlier_step or part.is_ambiguous:
            for definition in definitions if len(part.signs) == 1 else ():
                self._define(replace(definition, is_sure=False))
            return
        if part.shape == "sample":
            self.said.samples[kind(part.subjects[0])] = part.law
            independence.sample(sentence, self.said, part)
        elif part.shape == "vector":
            self.said.facts += [self._generalised(member(x, REALS)) for x in part.subjects]
        elif part.claims and all(map(is_range, part.claims)) and not self._is_quantified(part, found.end()):
            self.said.facts += [self._of_each_point(self._generalised(claim), part) for claim in part.claims]
            if simplex := _SIMPLEX.search(part.latex):
                self.said.distributions |= dict.fromkeys(part.subjects, f"[{simplex[1]}]")
        elif definitions:
            for definition in definitions:
                self._define(self._for_every(definition, found.end()))
        elif part.claims and stance == "assumed" and not any(map(is_assignment, part.claims)):
            self._general_fact(part, found.end())
        else:
            return
        sentence.read.add(int(found[0][1:]))

    def _is_quantified(self, part: Island, end: int) -> bool:
        """Whether "for all f" follows, where f is an argument in the relation, or is an unusual letter for an index."""
        found = _QUANTIFIER.match(self.sentence.words, end)
        parts = [t for claim in part.claims for t in subterms(claim)]
        inner = {arg for t in parts if "(" in head(t) for arg in arguments(t)}
        if found and re.search("all|every|each|any", found[0]) and self.sentence.stance(end - 1) == "assumed":
            inner |= {x for t in parts for x in subscripts(t) if x.op == "var" and x.name not in INDEX_LETTERS}
        return bool(found and " for " in found[0] and inner.intersection(self.sentence.at(found["range"]).subjects))

    def _for_every(self, definition: Definition, end: int) -> Definition:
        """In "a_i = 0 for all i" the value does not show that i is a parameter."""
        found = _QUANTIFIER.match(self.sentence.words, end)
        limits = self.sentence.at(found["range"]) if found and re.search("all|every|each|any", found[0]) else None
        if not limits or limits.signs or definition.parameters or kind(definition.pattern) in stems(definition.value):
            return definition
        return replace(definition, parameters=tuple(x for x in arguments(definition.pattern) if x in limits.subjects))

    def _definitions(self, part: Island, stance: str, position: int) -> list[Definition]:
        """One for `x = a = b`, and two for `x = a, y = b`; none unless that is all that the mathematics says."""
        claims = part.claims
        if any(claim.op != "eq" for claim in claims):
            return []
        is_chain = claims and all(a.args[1] is b.args[0] for a, b in pairwise(claims))
        pairs = [claim.args for claim in claims]
        if is_chain:
            value = claims[-1].args[1]
            others = [x for x, _ in pairs[1:] if x.op == "var" and not value.free]
            pairs = [(x, value) for x in (claims[0].args[0], *others)]
        found = [_definition(pattern, value, stance, self.sentence.words[:position]) for pattern, value in pairs]
        return list(filter(None, found)) if all(found) else []

    def _define(self, definition: Definition) -> None:
        """With f(x) come f'(x) and f''(x), unless they are defined later."""
        if definition.parameters and self._is_partial(definition):
            definition = replace(definition, parameters=(), is_sure=False)
        new = [definition]
        if kind(definition.pattern) == TRANSPOSE and definition.value not in arguments(definition.pattern):
            self.said.special |= stems(*arguments(definition.pattern))
        if len(xs := definition.parameters) == 1 and head(definition.pattern) == f"{kind(definition.pattern)}(#)":
            while len(new) < 3 and (value := _derivative(new[-1].value, xs[0])):
                new.append(Definition(atom(f"{kind(new[-1].pattern)}'(#)", xs), value, xs, is_sure=False))
        patterns = [each.pattern for each in new]
        self.said.definitions = [old for old in self.said.definitions if old.pattern not in patterns] + new
        self.defined += new
        self._inherit(kind(definition.pattern), definition)

    def _is_partial(self, definition: Definition) -> bool:
        sentence, symbol = self.sentence, definition.pattern
        is_of_some = subscripts(symbol) == definition.parameters and words.SOME_OF_THEM.search(sentence.words)
        return bool(is_of_some) or any(is_partial(part, symbol) for part in sentence.islands)

    def _inherit(self, name: str, definition: Definition) -> None:
        """A symbol is random if its value is, and is no longer independent of what it is made from."""
        said = self.said
        made_of = outside_averages(definition.value) - {name, *map(kind, definition.parameters)}
        if name not in AVERAGES and made_of & said.draws.random:
            said.draws.random.add(name)
        if made_of & said.draws.families.keys():
            said.draws.families.pop(name, None)

    def _generalised(self, claim: Term) -> Term:
        """What is said of w_i is said of every i, unless it is said of some i, or the chain has an i of its own."""
        indexed = [t for t in subterms(claim) if "_{" in head(t) and is_symbol(t)]
        indices = [x for t in indexed for x in subscripts(t) if x.op == "var"]
        some = [found["index"] for found in _FOR_SOME.finditer(self.sentence.words)]
        particular = {name for mark in some for name in self.sentence.at(mark).letters}
        particular |= INDEX_LETTERS if words.SOME_MEMBERS.search(self.sentence.words) else set()
        particular |= {x for y, x in witnesses(self.sentence) if y in stems(claim)}
        for x in [x for x in dict.fromkeys(indices) if x.name not in particular]:
            if x is EACH_INDEX or x.name in INDEX_LETTERS and x.name not in self.free and x in claim.free:
                claim = forall(x, REALS, claim)
        return claim

    def _of_each_point(self, claim: Term, part: Island) -> Term:
        """A loss ℓ(h, z) ∈ [0, 1] is so at each point of which the text says nothing else."""
        others = [each for each in self.sentence.islands if each is not part]
        named = {x for each in others if each.shape != "drawn" for x in each.subjects}
        named |= {x for fact in self.said.facts for x in fact.free} | {d.pattern for d in self.said.definitions}
        is_a_loss = _UNIT.search(part.latex) and _VALUED.search(self.sentence.words)
        for x in variables(*[x for f in part.subjects if "(" in head(f) and is_a_loss for x in arguments(f)]):
            claim = forall(x, REALS, claim) if x in claim.free and x not in named else claim
        return claim

    def _general_fact(self, part: Island, end: int) -> None:
        """A relation, with the quantifiers that follow it."""
        sentence, claim = self.sentence, all_of(part.claims)
        while (found := _QUANTIFIER.match(sentence.words, end)) and (limits := sentence.at(found["range"])).subjects:
            xs = [x for x in limits.subjects if x in claim.free]
            is_bare_and = found[0].lstrip(", ") == f"and {found['range']}" and not sentence.understood
            if not xs or is_bare_and or limits.signs and not limits.claims and limits.shape != "vector":
                break
            for x in xs:
                sets = [c.args[1] for c in limits.claims if c.op == "in" and c.args[0] is x]
                tests = [c for c in limits.claims if not (sets and c is member(x, sets[0]))]
                claim = forall(x, sets[0] if sets else REALS, implies(all_of(tests), claim) if tests else claim)
            sentence.read.add(int(found["range"][1:]))
            sentence.understood.append(found.span())
            end = found.end()
        claims = part.claims if claim is all_of(part.claims) else [claim]
        self.said.facts += [each for each in map(self._generalised, claims) if each.free]

    def _range(self, found: re.Match[str]) -> bool:
        xs = [x for part in self.sentence.listed(found["list"]) for x in part.subjects]
        noun, sign = found["noun"] or "", found["sign"] or ""
        if not sign and noun.startswith("natural"):
            sign = "nonnegative"
        if not noun and re.match(r" (?:semi|def|part|or\b)", self.sentence.words[found.end() :]):
            return False
        for x in xs:
            claims = [integer(x) if noun.startswith(("integer", "natural")) else member(x, REALS)]
            claims += [{"pos": gt, "non": ge, "neg": lt}[sign[:3]](x, 0)] if sign else []
            self.said.facts += map(self._generalised, claims)
        return bool(xs)

    def _vanishing(self, found: re.Match[str]) -> bool:
        parts = [part for part in self.sentence.listed(found["list"]) if not part.signs]
        for x in (x for part in parts for x in part.subjects):
            self._define(Definition(x, ZERO, is_sure=False))
        return False  # its words still raise their doubts

    def _empty(self, found: re.Match[str]) -> bool:
        parts = [part for part in self.sentence.listed(found["list"]) if not part.signs]
        self.said.facts += [eq(absolute(x), 0) for part in parts for x in part.subjects]
        return False  # its words still raise their doubts

    def _distribution(self, found: re.Match[str]) -> bool:
        parts = [part for part in self.sentence.listed(found["list"]) if not part.count]
        outcomes = "".join(part.latex for part in self.sentence.listed(found["outcomes"] or "")) or found["outcomes"]
        self.said.distributions |= {x: outcomes or "" for part in parts for x in part.subjects}
        return False  # its words still raise their doubts

    def _monotone(self, found: re.Match[str]) -> bool:
        (x, *others), way = self.sentence.at(found["x"]).subjects or [ZERO], found["way"].replace("-", "")
        if not others and head(x) == f"{kind(x)}_{{#}}" and x.argument.op == "var" and kind(x) not in FUNCTION_LETTERS:
            falls, rises = (forall(x.argument, REALS, op(atom(head(x), [x.argument + 1]), x)) for op in (le, ge))
            self.said.facts = [fact for fact in self.said.facts if fact not in (falls, rises)]
            self.said.facts.append(falls if way in ("decreasing", "nonincreasing") else rises)
        return False  # its words still raise their doubts


def _definition(pattern: Term, value: Term, stance: str, words_before: str) -> Definition | None:
    """What is only stated in passing defines a symbol if it gives it a formula. "Such that f(x) = 0" is about one x."""
    is_update = kind(pattern) in stems(value) and not arguments(pattern) or pattern in subterms(value)
    if not head(pattern) or is_update or kind(pattern) in (*AVERAGES, INNER) and not value.free:
        return None
    is_condition = bool(re.search(r"(?:that|which|satisf\w+) $", words_before))
    is_condition = is_condition or "(" in head(pattern) and words_before.endswith("with ")
    if stance != "assumed" and (is_condition or not value.free or not is_symbol(pattern)):
        return None
    letters = [x for x in arguments(pattern) if x.op == "var"] if is_symbol(pattern) and not is_condition else []
    is_general = (
        all(map(is_any_point, letters))
        and set(letters) <= value.free
        and kind(pattern) not in (*stems(value), TRANSPOSE)
    )
    return Definition(pattern, value, tuple(letters) if is_general else ())


def _derivative(term: Term, x: Term) -> Term | None:
    if term.size > 150 or any(t.op in ("apply", *BINDERS) for t in subterms(term)):
        return None
    try:
        return derivative(term, x)
    except (Rejected, InputError):
        return None
