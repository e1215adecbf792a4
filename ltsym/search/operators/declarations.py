"""Declarations as one says them at the blackboard: "X, Y independent", "z ~ D^n", "F finite class"."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ltsym.elaborate.reading import is_latex, listed, parse, read_claim
from ltsym.render.exposition import Words, listing
from ltsym.search.operators.setting import Setting
from ltsym.search.operators.standing import DIMENSION
from ltsym.syntax.layout import OUTCOME, UNNAMED
from ltsym.syntax.names import canonical
from ltsym.syntax.tokens import tokens
from ltsym.terms.build import ONE, eq, ge, integer
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import BINDERS, HYPOTHESIS, NUMBER, POINT, VECTOR, Sort, function, law_of, set_of, tuple_of
from ltsym.terms.tree import Term, node, subterms, var, variables


class Declared(NamedTuple):
    words: Words  # what follows "Let"
    facts: Sequence[Term] = ()


_NAME = r"[^\W\d][\w'′]*"
_NAMES = rf"\s*(?P<names>{_NAME}(?:\s*(?:,|\band\b)\s*{_NAME})*?)"
_IS = r"\s+(?:(?:is|are)\s+)?(?:an?\s+)?"
_SIZE = r"\s*\((?P<size>.+)\)"
_SPACE = r"(?:R|ℝ|Reals)(?:\^(?P<size>.+))?"
_FORMS: list[tuple[re.Pattern[str], Callable[..., Declared]]] = []


def _form(pattern: str) -> Callable[[Callable[..., Declared]], Callable[..., Declared]]:
    def register(meaning: Callable[..., Declared]) -> Callable[..., Declared]:
        _FORMS.append((re.compile(_NAMES + pattern + r"\s*"), meaning))
        return meaning

    return register


def is_declaration(text: Any) -> bool:
    return isinstance(text, str) and any(pattern.fullmatch(text) for pattern, _ in _FORMS)


def declare(setting: Setting, text: str) -> Declared:
    for pattern, meaning in _FORMS:
        if found := pattern.fullmatch(text):
            parts = found.groupdict()
            names = [canonical(name.replace("′", "'")) for name in re.split(r"\s*(?:,|\band\b)\s*", parts.pop("names"))]
            return meaning(setting, names, **parts)
    raise InputError(f"{text!r} declares nothing; say, for example, 'X random', 'z ~ D^n' or 'F finite class'")


def _count(setting: Setting, size: str | None) -> tuple[Term, list[Term]]:
    n = setting.read(size).meant if size else DIMENSION
    if n.sort != NUMBER:
        raise InputError(f"{size} is not a number")
    return n, [integer(n), ge(n, 1)] * bool(n.free)


def _be(xs: Sequence[Term], one: Words, many: Words) -> Words:
    return listing(xs), " be ", many if len(xs) > 1 else one


@_form(rf"{_IS}(?P<kind>random|independent|iid|i\.i\.d\.)(?:\s+(?:random\s+)?variables?)?(?:{_SIZE})?")
def _random(setting: Setting, names: list[str], kind: str, size: str | None) -> Declared:
    """Variables that are not said to be independent are functions of one outcome."""
    n, facts = _count(setting, size) if size else (ONE, [])
    xs = [_new(setting, name, VECTOR if size else NUMBER) for name in names]
    for x in xs:
        law, i = var(f"{UNNAMED}_{x.name}", law_of(NUMBER)), var("i")
        if kind == "random":
            _of_outcome(setting, x)
        elif kind == "independent" and size:
            outcomes = var(OUTCOME + x.name, tuple_of(POINT))
            setting.draws[outcomes] = node("iid", var(law.name, law_of(POINT)), n)
            each = node("index", var(x.name, tuple_of(function(POINT, NUMBER))), i)
            setting.definitions[x] = node("tuple", i, node("apply", each, node("index", outcomes, i)))
        else:
            setting.draws[x] = node("iid", law, n) if size else law
        setting.lengths.update({x: n} if size else {})
    adjective = {"random": "", "independent": "independent "}.get(kind, "i.i.d. ")
    if size:
        return Declared((listing(xs), " consist of ", n, f" {adjective}random variables"), facts)
    return Declared(_be(xs, "a random variable", f"{adjective}random variables"))


def _new(setting: Setting, name: str, sort: Sort) -> Term:
    if (x := setting.add(name, sort)) in setting.draws or x in setting.definitions:
        raise InputError(f"{name} is declared twice")
    return x


def _of_outcome(setting: Setting, x: Term) -> None:
    outcome = var(OUTCOME + "0", POINT)
    setting.draws[outcome] = var(f"{UNNAMED}_0", law_of(POINT))
    setting.definitions[x] = node("apply", var(x.name, function(POINT, x.sort)), outcome)


@_form(rf"{_IS}(?:[Rr]ademacher|signs?)(?:{_SIZE})?")
def _signs(setting: Setting, names: list[str], size: str | None) -> Declared:
    n, facts = _count(setting, size) if size else (ONE, [])
    xs = _drawn(setting, names, node("iid", node("signs"), n) if size else node("signs"))
    words = (listing(xs), " consist of ", n, " independent random signs")
    return Declared(words if size else _be(xs, "a random sign", "independent random signs"), facts)


def _drawn(setting: Setting, names: list[str], law: Term) -> list[Term]:
    xs = [_new(setting, name, law.sort[1]) for name in names]
    setting.draws.update(dict.fromkeys(xs, law))
    setting.lengths.update(dict.fromkeys(xs, law.args[1]) if law.op == "iid" and law.sort[1] == VECTOR else {})
    return xs


@_form(r"\s*[~∼]\s*(?P<source>[^\[\]]+?)(?P<real>\s+on\s+(?:R|ℝ|Reals))?")
def _sample(setting: Setting, names: list[str], source: str, real: str | None) -> Declared:
    first = tokens(source)[0]
    if first.kind == "name" and first.text not in ("signs", "uniform", "iid", *setting.scope):
        setting.add(first.text, law_of(NUMBER if real else POINT))
    law = setting.read(source).meant
    if law.sort[0] != "law":
        raise InputError(f"{source} is not a distribution")
    xs = _drawn(setting, names, law)
    facts = [integer(law.args[1]), ge(law.args[1], 1)] if law.op == "iid" and law.args[1].free else []
    return Declared(_be(xs, ("drawn from ", law), ("drawn independently from ", law)), facts)


@_form(rf"{_IS}(?P<finite>finite\s+)?(?:(?P<kind>class|set)(?:\s+of\s+(?P<of>\w+))?|subset\s+of\s+{_SPACE})")
def _collection(
    setting: Setting, names: list[str], finite: str | None, kind: str | None, of: str | None, size: str | None
) -> Declared:
    """A class is of functions on the examples, unless it is said to be of hypotheses."""
    kinds = {"functions": function(POINT, NUMBER), "hypotheses": HYPOTHESIS, "points": POINT, "examples": POINT}
    of = of or {"class": "functions", "set": "points"}.get(kind or "", "vectors" if size else "numbers")
    if of not in (sorts := {**kinds, "vectors": VECTOR, "numbers": NUMBER}):
        raise InputError(f"a set may be of {', '.join(sorts)}, but not of {of}")
    xs = [setting.add(name, set_of(sorts[of])) for name in names]
    n, facts = _count(setting, size) if of == "vectors" else (ONE, [])
    setting.lengths.update(dict.fromkeys(xs, n) if of == "vectors" else {})
    for x in xs:
        facts += [node("finite", x), ge(node("card", x), 1)] if finite else []
        facts += [node("regular", x)] if kind != "set" or finite else []
    adjective = ("finite, " if finite else "") + ("non-empty " if kind != "set" or finite else "")
    members = (f" of {of}", (" with ", n, " entries") * bool(size))
    noun = kind or "set"
    return Declared(
        _be(xs, (f"a {adjective}{noun}", members), (f"{adjective}{noun}{'e' * (noun == 'class')}s", members)), facts
    )


@_form(r"(?:\s*(?:\bin\b|∈)\s*(?:R|ℝ|Reals)\^(?P<size>\S+)|" + _IS + "vectors?)")
def _vector(setting: Setting, names: list[str], size: str | None) -> Declared:
    n, facts = _count(setting, size)
    xs = [setting.add(name, VECTOR) for name in names]
    setting.lengths.update(dict.fromkeys(xs, n))
    return Declared(_be(xs, ("a vector with ", n, " entries"), ("vectors with ", n, " entries")), facts)


@_form(r"\s*:(?!=)\s*(?P<sources>[^:]+?)\s*(?:->|→)\s*(?P<target>.+?)")
def _function(setting: Setting, names: list[str], sources: str, target: str) -> Declared:
    """A space is R, R^n, a declared set, or a distribution for its outcomes."""
    sort = _space(setting, target)
    for source in re.split(r"\s*(?:,|×|\sx\s)\s*", sources)[::-1]:
        sort = tuple_of(sort) if ".." in source else function(_space(setting, source), sort)
    xs = [setting.add(name, sort) for name in names]
    found = re.fullmatch(_SPACE, target)
    n, facts = _count(setting, found["size"]) if found and found["size"] else (None, [])
    setting.lengths.update(dict.fromkeys(xs, n) if n else {})
    return Declared(_be(xs, "a function", "functions"), facts)


def _space(setting: Setting, text: str) -> Sort:
    if found := re.fullmatch(_SPACE, text):
        return VECTOR if found["size"] else NUMBER
    if (sort := setting.read(text).meant.sort)[0] not in ("set", "law"):
        raise InputError(f"{text} is not R, R^n, or a set or a distribution that has been declared")
    return sort[1]


@_form(r"\s*(?:\((?P<parameters>[^:]*)\))?\s*:=\s*(?P<body>(?s:.+))")
def _definition(setting: Setting, names: list[str], parameters: str | None, body: str) -> Declared:
    """A parameter is of the sort that its use or its set shows: L(h) := ..., or Phi(f in F) := ..."""
    if len(names) > 1 or names[0] in setting.scope:
        raise InputError(f"{', '.join(names)} must be one name that is not yet in use")
    heads = [head.strip() for head in (parameters or "").split(",") if head.strip()]
    scope = setting.infer([body, *[re.sub("~(.*)", r" in support(\1)", head) for head in heads]])
    xs = [var(name, scope.get(name, NUMBER)) for name in [tokens(head)[0].text for head in heads]]
    written, meaning = setting.read(body, {x.name: x.sort for x in xs})
    for x in xs[::-1]:
        meaning = node("lambda", x, meaning)
    defined = setting.add(names[0], meaning.sort)
    setting.definitions[defined] = meaning
    for x in xs:
        defined = node("apply", defined, x)
    return Declared(eq(defined, written))


# Claims that come without a proof's declarations

_OPERATOR = re.compile(
    r"""  \b(?:E|Pr?|Var)(?:_\w+)?[\[({] | [𝔼ℙ]                            # an average
        | \b(?:sup|inf|card)\( | \b(?:max|min)\(\w+\s*=(?!=)               # a supremum or a size
        | \b(?:norm|dot)\( | [‖⟨] | \|\|\w.*\w\|\|                          # vectors
        | \w\s+in\s+\w+\) | \bin\s+(?![RZN]\b|Reals|Integers|Naturals)[A-Z]\w*\s*(?:$|:)  # a set with a name
        | \w\[ | \((\w)\s*=.*\w_\1\b | \w_(\w)\b.*\(\2\s*,                   # a sequence
        | \bsum\(\w+\s*=.*\b[a-zA-Z]\(                                     # a function under a sum
    """,
    re.VERBOSE,
)


def read_problem(claim: Any, given: Any = ()) -> tuple[Term, tuple[Term, ...]] | None:
    """A claim with operators and its hypotheses, declarations among them. None if it is all scalar algebra."""
    given = listed(given)
    texts = [text for text in [claim, *given] if isinstance(text, str) and not is_latex(text)]
    declarations = [text for text in given if is_declaration(text)]
    if not declarations and not any(map(_OPERATOR.search, texts)):
        return None
    setting, formulas = Setting(), [item for item in [claim, *given] if not is_declaration(item)]
    facts = [fact for text in declarations for fact in declare(setting, text).facts]
    if not setting.draws and claim in texts:
        sorts = setting.infer(formulas)
        for name in _seem_random(claim, sorts):
            _of_outcome(setting, setting.add(name, sorts.get(name, NUMBER)))
    meant = [read_claim(setting.read(formula, alongside=formulas).meant) for formula in formulas]
    claim, *given = (setting.surely(term, setting.random_in(term)) for term in meant)
    return claim, tuple(dict.fromkeys([*facts, *given]))


def _seem_random(claim: str, sorts: dict[str, Sort]) -> list[str]:
    """The variables that occur only inside E[...] and Pr[...]; of those, the capitals if there are any."""
    inside: list[Term] = []

    def noted(op: str, body: Term, *named: str) -> Term:
        inside.append(body)
        return var("_")

    outside = parse(claim, sorts, noted)
    bound = {t.args[0].name for term in (outside, *inside) for t in subterms(term) if t.op in BINDERS}
    names = [x.name for x in variables(*inside) if x not in outside.free and x.sort in (NUMBER, VECTOR)]
    names = [name for name in names if name not in bound | {"_"}]
    return [name for name in names if name[0].isupper()] or names
