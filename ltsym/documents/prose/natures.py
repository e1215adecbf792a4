"""What kind of thing a sentence makes of its letters: matrices, random variables, generic constants."""

import re
from collections.abc import Iterator

from ltsym.documents.prose import wording as words
from ltsym.documents.prose.islands import is_range, is_symbol
from ltsym.documents.prose.notation import declared
from ltsym.documents.prose.said import Said
from ltsym.documents.prose.sentence import IS, LISTED, MARK, Sentence
from ltsym.elaborate.conventions import COMPLEX
from ltsym.syntax.latex_in.atoms import EXPECTATION, VARIANCE, kind

_CONSTANT = re.compile(rf"(?:(?<!lipschitz )constants?|some) {MARK}|{MARK}[a-z ]* constants?")
_WILD = re.compile(
    r"\b(?:cauchy(?![ –—-]*(?:schwar|and schwar|bun|seq|crit))|pareto(?![ -](?:opt|front))"
    r"|l[ée]vy|student|heavy[ -]tail"
    r"|(?:no|infinite|undefined|without(?: an?)?) (?:finite |first |second )*(?:mean|expect|variance|moment)"
    r"|(?:not|non-?) ?(?:be )?(?:square[ -])?integrable|not (?:exist|have (?:an? )?(?:finite|mean|expect|variance))"
    r"|(?:is|are|be) (?:infinite|undefined|unbounded|not finite))"
)
_OF = re.compile(rf"\b(?:covariance matrix|hessian|jacobian)(?: matrix)? of {LISTED}")
_COVARIANCE = re.compile(rf"{LISTED}(?:{IS}| denotes?) (?:the|its|their|an?) [a-z ]*covariance")
_VECTOR_NAME = re.compile(r"[abguvwxyz](?![a-z])|theta|bf|beta|xi")
_CALLED_A_VECTOR = re.compile(rf"\bvectors? (?:of [a-z ]+)?{MARK}|{LISTED}{IS} [a-z -]*vector")
_GREEK_VECTORS = {"alpha", "gamma", "zeta"}  # more often numbers
_MOMENTS = (EXPECTATION, VARIANCE)
_NONLINEAR = re.compile(r"\b(?:bellman|non-?linear|proximal|threshold\w*)(?: [a-z]+)? (?:operator|backup)")
_A_COVARIANCE = re.compile(r"N\W*\(.*, ?\\Sigma ?\)")
_ENDLESS = re.compile(r"countabl|\binfinit|\bseries\b")
_INFINITE = re.compile(r"= ?[+-]?\\infty$|\\sim.*(?:Cauchy|Pareto)")
_DEPENDING = re.compile(
    rf"(?P<y>{MARK})(?:{IS} (?:the|an?) |, which )(?!.*(?:\bnot\b|indep|const|uniform|max|min|bound|larg|small))"
    rf"[a-z, -]*\b(?:of|on|at|in|with)(?: [a-z]+){{0,2}} (?P<x>{MARK})"
)
_EACH_ROUND = re.compile(r"\b(?:(?:each|every|this) (?:round|step(?! size)|iteration|epoch)|current(?! value of))\b")
_SCHEDULED = re.compile(
    rf"\b(?:decreasing|diminishing|decaying|varying|adaptive) (?:step[ -]?size|learning rate) ({MARK})"
)
_ALL_ROUNDS = re.compile(r"\b(?:const|fixed|same|at most|at least|bounded)")
_FOR_ALL = re.compile(rf"\b(?:for|given) (?:all|each|every|any)(?: [a-z-]+){{0,2}} {LISTED}")
_WITNESS = re.compile(
    r"\b(?:there (?:is|are|exists?|must (?:be|exist))|pick|choose|find|let|has an?"
    r"|for some(?! (?:[a-z]+ )?const| universal| absolute))"
    rf"(?: (?!that|we)[a-z-]+){{0,3}} {LISTED}"
)
_RANDOM = r"(?<!non-)(?<!non)(?<!not )(?:random|stochastic(?= (?:sub)?gradient\b(?! descent| method)))"
_CALLED_RANDOM = re.compile(rf"{LISTED}{IS} [^§,;]*{_RANDOM}|{_RANDOM} [a-z ]*?{MARK}")
_DATA = r"(?:the |our )?(?:past|data|sample|history|previous|observ|training)"
_FROM_THE_DATA = re.compile(
    rf"{LISTED},?(?: (?:which|that|is|are|may|can|be))* (?:depends? on {_DATA}|after (?:seeing|observing)|adaptively"
    rf"|(?:learned|estimated|computed|chosen) (?:from|using|based on) {_DATA}|data-dependent)"
    rf"|data-dependent [a-z ]*{MARK}"
    rf"|{MARK}(?:{IS}| denotes?) (?:chosen by cross|an? stopping time|the (?:first (?:time|round)|stopping time"
    r"|number of (?:times|heads|successes|pulls)|sample (?:variance|standard deviation)))"
)


def note_natures(sentence: Sentence, said: Said) -> None:
    """These only make the checker more careful, so they are taken from any sentence."""
    named = {kind(x) for part in sentence.islands for x in part.subjects if not any(map(is_range, part.claims))}
    if words.NOT_NUMBERS.search(sentence.words):
        # Where it is not plain which of them are complex, any may be.
        is_placed = any(each.override.meaning == COMPLEX for each in declared(sentence.text))
        is_complex = not is_placed and re.search(r"(?<!more )(?<!less )(?<!too )\bcomplex\b", sentence.words)
        objects = _named_in(sentence, _OF)
        letters = {name for part in sentence.islands for name in part.letters} - {"bbR"}
        has_capitals = any(name.removeprefix("bf")[:1].isupper() for name in (named | letters) - objects)
        said.matrices |= {
            name for name in named if is_complex or _may_be_matrix(name, has_capitals) and name not in objects
        }
    said.matrices |= set(filter(_may_be_matrix, _named_in(sentence, _COVARIANCE)))
    if words.GENERIC.search(sentence.words):
        said.generic |= {kind(x) for part in sentence.islands for x in part.subjects if kind(x)[0] in "cCKkL"}
    if _WILD.search(sentence.words) or any(_INFINITE.search(part.latex) for part in sentence.islands):
        said.wild |= {name for part in sentence.islands if not part.is_displayed for name in part.letters}
    said.varying |= set(_varying(sentence))
    said.may_be_infinite |= bool(_ENDLESS.search(sentence.words))
    if words.CHANGING.search(sentence.words):
        said.generic |= named
    means = [t for part in sentence.islands if not part.is_displayed for claim in part.claims for t in claim.args]
    said.draws.random |= {kind(t.args[-1]) for t in means if kind(t) in _MOMENTS and t.args and is_symbol(t.args[-1])}
    if _NONLINEAR.search(sentence.words):
        said.nonlinear |= {kind(x) for part in sentence.islands if not part.signs for x in part.subjects}
        said.nonlinear |= {"T", "calT"}  # its usual names
    if any(_A_COVARIANCE.search(part.latex) for part in sentence.islands):
        said.matrices.add("Sigma")
    said.draws.random |= _named_in(sentence, _CALLED_RANDOM) | _named_in(sentence, _FROM_THE_DATA)
    if re.search(r"\bvectors?\b", sentence.words):
        said.vectors |= set(filter(_VECTOR_NAME.match, named))
        said.vectors |= _named_in(sentence, _CALLED_A_VECTOR) & _GREEK_VECTORS
    said.generic |= {name for name in _named_in(sentence, _CONSTANT) if name[0] in "cCK"}
    for part in sentence.islands:
        names = {kind(x) for x in part.subjects}
        said.dimensions |= dict.fromkeys(names, part.dimension) if part.dimension else {}
        {"matrix": said.matrices, "vector": said.vectors, "drawn": said.draws.random}.get(part.shape, set()).update(
            names
        )
        if any(sign.startswith(("\\succ", "\\prec")) for sign in part.signs):
            said.matrices |= set(filter(_may_be_matrix, part.letters))


def _named_in(sentence: Sentence, phrase: re.Pattern[str]) -> set[str]:
    parts = [part for found in phrase.finditer(sentence.words) for part in sentence.listed(found[0])]
    return {kind(x) for part in parts for x in part.subjects}


def _varying(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """As in "let n be the number of pulls of arm a", and of a letter that is chosen "in each round"."""
    for found in _DEPENDING.finditer(sentence.words):
        y, x = sentence.at(found["y"]), sentence.at(found["x"])
        yield from ((kind(a), kind(b)) for a in y.subjects for b in x.subjects if not b.args and not x.signs)
    yield from witnesses(sentence)
    for found in _SCHEDULED.finditer(sentence.words):
        yield from ((y.name, k) for y in sentence.at(found[1]).subjects if y.op == "var" for k in "tk")
    if _EACH_ROUND.search(sentence.words) and not _ALL_ROUNDS.search(sentence.words):
        for found in re.finditer(rf"({MARK})(?:{IS} (?:chosen|drawn|the)| denote| at random)", sentence.words):
            yield from ((kind(y), k) for y in sentence.at(found[1]).subjects for k in "tk")


def witnesses(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """The y of "for each x there is a y", with that x."""
    for every in _FOR_ALL.finditer(sentence.words):
        xs = [x.name for part in sentence.listed(every["list"]) for x in part.subjects if x.op == "var"]
        for found in _WITNESS.finditer(sentence.words, every.end()):
            chosen = [part for part in sentence.listed(found["list"]) if not part.is_displayed and not part.is_equation]
            # "a_i ≤ c for all i, for some c" has one c.
            if "§" not in sentence.words[: every.start()] or not found[0].startswith("for"):
                yield from ((y.name, x) for part in chosen for y in part.subjects if y.op == "var" for x in xs)


def _may_be_matrix(name: str, beside_capitals: bool = True) -> bool:
    """Beside a capital, a bold small letter is a vector."""
    return (
        name.removeprefix("bf")[:1].isupper() or name.startswith("cal") or name.startswith("bf") and not beside_capitals
    )
