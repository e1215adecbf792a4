"""What words say that a symbol is or has: convex, positive definite, of mean zero, of norm at most R."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ltsym.documents.prose.islands import Island, is_symbol, island
from ltsym.documents.prose.lexicon import unknown_words
from ltsym.documents.prose.mentions import MEASURE_OF
from ltsym.documents.prose.said import Property
from ltsym.documents.prose.sentence import LISTED, MARK, PLAIN_END, Sentence
from ltsym.documents.prose.wording import CENTRING
from ltsym.elaborate.conventions import Conventions
from ltsym.syntax.latex_in.atoms import letter
from ltsym.syntax.latex_in.grammar import Reader
from ltsym.syntax.latex_in.pieces import Pieces, pieces_of, spell, split
from ltsym.syntax.latex_in.vocabulary import words
from ltsym.terms.build import ONE, ZERO, ge, gt, sqrt
from ltsym.terms.definedness import literal
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import NUMBER
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, var

IT = var("it")  # stands for the subject in what is said of it
_IT = r"\mathrm{it}"
_VALUE = rf"({MARK}|\d+(?:\.\d+)?|zero|one)"
_WITH = rf" with (?:(?:lipschitz |smoothness )?(?:constant|parameter|modulus) ){_VALUE}"

# Words, and the declaration that `prove` takes for them.
_DECLARED = {
    rf"{_VALUE} ?-strongly[ -]convex|strongly[ -]convex{_WITH}": "strongly convex({})",
    rf"{_VALUE} ?-smooth|smooth{_WITH}|{_VALUE} ?-lipschitz(?: continuous)? gradients?": "smooth({})",
    rf"(?:{_VALUE} ?-lipschitz|lipschitz(?: continuous)?{_WITH})(?![a-z ]* gradient)": "lipschitz({})",
    r"(?<![-\w])(?<!quasi )(?<!log )convex(?! (?:set|hull|comb|subset|body|cone|domain|conj|in\b))": "convex",
    r"(?<![-\w])convex (?:set|subset|body|domain)": "a convex set",
    r"positive[ -]semi-? ?definite|\bpsd\b": "psd",
    r"positive[ -]definite": "positive definite",
    r"(?<![-\w])symmetric|(?<![-\w])covariance(?= matri)": "symmetric",
    r"(?<![-\w])(?:invertible|non-?singular)": "invertible",
    r"orthogonal(?= matri)": "orthogonal",
    rf"{_VALUE} ?-sub-?gaussian|sub-?gaussian with parameter {_VALUE}": "subgaussian({})",
    rf"{_VALUE} ?-measurable|measurable with respect to {_VALUE}": "measurable({})",
    rf"adapted to (?:the filtration )?{_VALUE}": "adapted({})",
}
# Words, and the formula that they stand for.
_RELATIONS = {
    rf"(?:euclidean )(?:norm|length) (?:at most|bounded by) {_VALUE}": rf"\|{_IT}\|_2 \le #",
    rf"(?:ha(?:s|ve)|with|of) (?:norm|length) (?:at most|bounded by) {_VALUE}": rf"\|{_IT}\| \le #",
    rf"\bin (?:the|a) ball of radius {_VALUE}(?! (?:a|cent))": rf"\|{_IT}\| \le #",
    r"\bin the unit ball(?! of)": rf"\|{_IT}\| \le 1",
    r"\bunit (?:vectors?|norm|length)": rf"\|{_IT}\| = 1",
    r"vanish(?:es)? at (?:the origin|zero|0\b)": rf"{_IT}(0) = 0",
    r"zero[ -]mean|cent(?:e?red)(?! (?:at|a|on|in))": rf"\mathbb E[{_IT}] = 0",
    r"(?<!sample )(?<!empirical )(?<!asymptotic )mean[ -]zero": rf"\mathbb E[{_IT}] = 0",
    rf"(?:ha(?:s|ve)|with|and)(?: common| the same)? (?:mean|expectation) {_VALUE}": rf"\mathbb E[{_IT}] = #",
    rf"(?:ha(?:s|ve)|with|and)(?: common| the same)? variance {_VALUE}": rf"\mathrm{{Var}}({_IT}) = #",
    rf"(?:ha(?:s|ve)|with|and) variance at most {_VALUE}": rf"\mathrm{{Var}}({_IT}) \le #",
    r"unit variance": rf"\mathrm{{Var}}({_IT}) = 1",
    rf"(?:values|lies?|bounded|supported) (?:in|on)(?: the interval)? {_VALUE}": rf"{_IT} \in #",
}
AVERAGE = re.compile(r"\b(?:sample|empirical|their) (?:mean|average)s?\b")
_VERB = r"(?:,? (?:are|is|be|ha(?:s|ve)|takes?|taking|lies?|with|each|vanish(?:es)?|of))\b"
_SUBJECT = re.compile(rf"{LISTED}(?! ?-)(?={_VERB})")
_MEASURED = re.compile(rf"(?P<x>{MARK}) (?:is|be|equals) (?P<value>(?:at most |bounded by )?{_VALUE}){PLAIN_END}")
_NOUN = r"(?:functions?|matri(?:x|ces)|variables?|vectors?|loss(?:es)?|objective|noise)"
_INTRODUCED = re.compile(rf"(?P<said>(?:(?:{MARK} ?-)?[a-z-]+,? ){{1,5}}{_NOUN}) {LISTED}(?! ?-)")
_CONVEXITY = re.compile(rf"(?<![-\w])(?<!strong )convexity of(?: the function)? {LISTED}")
_CLAUSE_END = re.compile(
    rf"[;:]|\b(?:then|if|where|whose|which|that|so|hence|we|let|when|for|whereas|while)\b"
    rf"|(?:with|, and) {MARK}\b(?! ?-)"
)
_PREPOSITION = re.compile(r"\b(?:of|for|to|from|by|at|on|in|than|between|and|be|is|are)\b")
_QUALIFIED = re.compile(r"\b(?:called|said|say|iff?|w\.r\.t|respect to(?: \w+){0,2} (?:norm|§\d+ ?-?norm)|locally)\b")
_LAW = re.compile(r"(?:\\math[a-z]+\{)?(?P<name>[A-Za-z]+)\}?(?P<bracket>[(\[].*[)\]])")
_NORMAL = re.compile(r"(?<![-\w])(?<!approximately )(?<!asymptotically )(?:gaussians?|normal(?:ly)?)\b(?! vec)")
_ALTERED = re.compile(r"(?: random)?(?: variables?)?,? (?:(?!distributed|cent)[a-z]+ed|times|plus|minus)\b")
_BY_NAME = re.compile(
    rf",? (?:are|is|be)(?: an?)?(?P<how> i\.?i\.?d\.?| independent)? (?P<law>{MARK})(?P<noun> (?:random )?variables?)?"
    r" ?(?:[,.]|and\b|$)"
)
_IN_WORDS = re.compile(
    r",? (?:are|is|be)(?: an?)?(?: i\.?i\.?d\.?| independent)? (bernoulli|poisson)(?: (?:random )?variables?)?"
    rf" with (?:parameter|mean|rate|success probability) {_VALUE} ?(?:[,.]|and\b|$)"
)
_SPREAD = re.compile(rf"(?P<how>variance|standard deviation)(?P<plural>s?) (?P<list>{_VALUE}(?:(?:,| and) {MARK})*)")
# Words beside which a property keeps its meaning. Any other may change it: weakly convex, a Lipschitz Hessian.
_NEUTRAL = words(
    """
a again all also an and any are as assume assumed be because both by consider each every everywhere given is
let moreover of on over since some still suppose the too two with standard centered centred
iid i d mean zero zero-mean mean-zero strongly uniformly
bounded compact nonempty non-empty
closed continuous continuously convex definite differentiable fixed globally independent invertible jointly
lipschitz nonnegative non-negative positive proper real real-valued semidefinite smooth square strictly symmetric twice
data design function functions loss losses matrices matrix noise objective random variable variables vector vectors
"""
)
_OF_ANOTHER = re.compile(r"\b(?:(?<!sequence )(?<!family )(?<!class )of|or|with|ha(?:s|ve))\b(?!.*\b(?:is|are|be)\b)")
_OTHER_NORM = re.compile(r"(?:respect to|in(?: the| an?)?) (?!(?:the )?euclidean)(?:§|[^,]*\bnorm)")
_NUMERALS = {"zero": "0", "one": "1"}


def described(sentence: Sentence) -> Iterator[tuple[list[Island], str, int]]:
    """Each list of symbols, with the words that describe it and the place at which they end."""
    text = sentence.words
    subjects = [found for found in _SUBJECT.finditer(text) if sentence.subject(found)]
    for found, following in zip(subjects, [*subjects[1:], None], strict=False):
        said = _CLAUSE_END.split(text[found.end() : following.start() if following else None])[0]
        end = found.end() + len(said)
        if re.match(r"for most\b", text[end:]):
            continue
        if not _QUALIFIED.search(text, end) or text.startswith(("let", "suppose", "assume", "if")):
            yield sentence.subject(found), said, found.end() + len(re.split(rf", {MARK}\.$", said)[0]) - 1
    for found in _MEASURED.finditer(text):
        if (noun := MEASURE_OF.search(text, 0, found.start())) and not sentence.at(found["x"]).count:
            yield [sentence.at(found["x"])], f" has {noun[1]} {found['value']}", found.end() - 1
    for found in _INTRODUCED.finditer(text):
        yield sentence.listed(found["list"]), _PREPOSITION.split(found["said"])[-1], found.end() - 1
    for found in _CONVEXITY.finditer(text):
        yield sentence.listed(found["list"]), "convex", found.end() - 1


def subjects_of(part: Island) -> tuple[Term, ...]:
    """The f of f: A → B too."""
    if "\\mapsto" in part.latex and not re.match(r"[^\\]*(?::|\\colon)", part.latex):
        return ()
    name, colon, _ = part.latex.replace("\\colon", ":").partition(":")
    is_map = bool(colon) and "\\to" in part.signs
    return island(name, frozenset()).subjects if is_map else part.subjects


def declarations(sentence: Sentence, said: str, subject: Term) -> Iterator[Property]:
    if _QUALIFIED.search(said):
        return
    for pattern, declaration in _DECLARED.items():
        if (found := re.search(pattern, said)) and _is_plain(found, declaration):
            values = tuple(filter(None, [_value(sentence, text) for text in found.groups() if text]))
            is_confined = declaration.startswith("smooth") and re.search(r"\b(?:on|over) ", said)
            if len(values) == declaration.count("{}") and not is_confined:
                yield Property(subject, declaration, tuple(_as_meant(declaration, value) for value in values))


def law_by_name(sentence: Sentence, said: str, subject: Term) -> Iterator[Property]:
    """As in "be i.i.d. N(0, 1)". With no word of chance beside it, N(ε, d) may be any function."""
    if (found := _IN_WORDS.match(said)) and (value := _value(sentence, found[2])):
        yield Property(subject, f"~ {found[1].title()}({{}})", (value,))
    if (found := _BY_NAME.match(said)) and (found["how"] or found["noun"]):
        with suppress(InputError):
            yield from _drawn(subject, pieces_of(sentence.at(found["law"]).latex.rstrip(".,")))


def _drawn(subject: Term, law: Pieces) -> Iterator[Property]:
    if _LAW.fullmatch(spell(law)) and len(law) > 1:
        values = tuple(map(Reader().expression, split(law[-1].inside, ",")))
        yield Property(subject, f"~ {''.join(map(letter, law[:-1]))}({', '.join(['{}'] * len(values))})", values)


def normal_law(sentence: Sentence, said: str, subject: Term, place: int, count: int) -> Iterator[Property]:
    """Of one of several subjects, which may each have a spread of their own: "with variances a and b"."""
    if not (named := _NORMAL.search(said)) or _QUALIFIED.search(said):
        return
    if not _NEUTRAL.issuperset(unknown_words(said[: named.start()])) or re.search(r"\bof\b", said[: named.start()]):
        return  # a truncated Gaussian, or the square of one
    if _ALTERED.match(said, named.end()):
        return
    if re.search(r"\bstandard (?:normal|gaussian)", said):
        yield Property(subject, "~ Normal({}, {})", (ZERO, ONE))
        return
    found, spread = re.search(rf"\bmean {_VALUE}(?! and {_VALUE})", said), _SPREAD.search(said)
    mean = _value(sentence, found[1]) if found else ZERO if CENTRING.search(said) else None
    listed = re.findall(_VALUE, spread["list"]) if spread else []
    if not spread or mean is None or len(listed) != (count if spread["plural"] else 1):
        return
    if value := _value(sentence, listed[place if spread["plural"] else 0]):
        yield Property(subject, "~ Normal({}, {})", (mean, value if spread["how"] == "variance" else value**2))


def _is_plain(found: re.Match[str], declaration: str) -> bool:
    """Whether the words say just this, and of the subject itself."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    neighbours = [*re.findall(r"([a-z]+) $", before), *re.findall(r"^ (?!(?:for|in|at)\b)([a-z][a-z-]*)", after)]
    if found[0].endswith(("gradient", "gradients")):  # which it has
        return not _OTHER_NORM.search(after)
    if not _NEUTRAL.issuperset(neighbours) or _OF_ANOTHER.search(before):
        return False
    if declaration.startswith("subgaussian"):  # some say so of X − E[X]
        return not re.search(rf"\b(?:mean|expectation) {MARK}|\bits mean", found.string)
    return not (declaration.startswith(("strongly", "smooth", "lipschitz")) and _OTHER_NORM.search(after))


def says_more(said: str) -> bool:
    """Whether a description has a word that is not read, as "idempotent" is not."""
    rest = re.sub("|".join([*_DECLARED, *_RELATIONS]), " ", said)
    return not _NEUTRAL.issuperset(unknown_words(rest))


def signs(said: Property) -> Iterator[Term]:
    """Of its constant, which hold where the function itself is out of sight."""
    if said.words.startswith(("strongly", "smooth", "lipschitz")) and is_symbol(constant := said.values[0]):
        yield gt(constant, 0) if said.words.startswith("strongly") else ge(constant, 0)


def _as_meant(declaration: str, value: Term) -> Term:
    """Some call a variable σ²-sub-Gaussian that others call σ-sub-Gaussian."""
    is_squared = declaration.startswith("subgaussian") and value.op == "pow" and literal(value.exponent) == 2
    return sqrt(value) if is_squared else value


def _latex(sentence: Sentence, text: str) -> str:
    if not text.startswith("§"):
        return _NUMERALS.get(text, text)
    part = sentence.at(text)
    return re.split(r"[<>]|\\[lg]e", part.latex)[0] if len(part.signs) == 1 and part.claims else part.latex


def _value(sentence: Sentence, text: str) -> Term | None:
    """Of a filtration in brackets, its typical member."""
    latex = re.sub(r"^(?:\(|\\\{)(.*_.*?)(?:\)|\\\})(?:_.*)?$", r"\1", _latex(sentence, text))
    with suppress(InputError):
        term = Reader().expression(pieces_of(latex))
        return term if term.sort == NUMBER else None
    return None


def relations(sentence: Sentence, said: str, conventions: Conventions) -> Iterator[Term]:
    """Claims about `IT`."""
    for pattern, formula in _RELATIONS.items():
        if (found := re.search(pattern, said)) and not _QUALIFIED.search(said):
            latex = formula.replace("#", _latex(sentence, found[1])) if found.groups() else formula
            yield from island(latex, frozenset(), conventions).claims


def target(part: Island, conventions: Conventions) -> tuple[Term, ...]:
    """What ℓ: Z → [0, 1] says of each value."""
    values = re.split(r"\\(?:to|rightarrow)(?![a-z])", part.latex)[-1].strip()
    is_numeric = (
        "\\to" in part.signs and values.startswith(("[", "(", "\\{")) and ":" in part.latex.replace("\\colon", ":")
    )
    return island(f"{_IT}\\in{values}", frozenset(), conventions).claims if is_numeric else ()


def shaped(part: Island) -> Iterator[Property]:
    """What a formula declares: a size, a named law, a sign of a matrix, a function of one number."""
    with suppress(InputError):
        sides = split(pieces_of(part.latex.rstrip(".,")), part.signs)
        right = spell(sides[-1])
        for subject in subjects_of(part):
            if part.shape in ("vector", "matrix") and sides[-1][-1].text == "^":
                sizes = tuple(map(Reader().expression, split(sides[-1][-1].inside, ["\\cdot"])))
                yield Property(subject, "in", sizes)
            elif part.shape == "drawn":
                yield from _drawn(subject, sides[-1])
            elif part.signs in (("\\succ",), ("\\succeq",)) and right == "0":
                yield Property(subject, "psd" if part.signs == ("\\succeq",) else "positive definite")
            elif re.search(r":\\mathbb\{R\}\\to", spell(pieces_of(part.latex))):
                yield Property(subject, "on R")


def of(claim: Term, subject: Term) -> Term:
    """What is said of `IT`, said of this."""
    called = {x: var(subject.name + x.name[2:], x.sort) for x in claim.free if x.name[:3] == "it(" and not subject.args}
    return substitute(claim, {IT: subject, **called})
