"""The points that a sentence calls minimisers or maximisers."""

import re

from ltsym.documents.prose import properties
from ltsym.documents.prose.islands import island, optimal
from ltsym.documents.prose.said import Said
from ltsym.documents.prose.sentence import IS, MARK, PLAIN_END, Sentence
from ltsym.syntax.latex_in.atoms import BOUND, anything, arguments, atom, head, kind
from ltsym.terms.tree import Term, var

IN = "\\in"
_OVER = rf"(?: (?:over|on|in) (?P<set>{MARK}))?{PLAIN_END}"
_OPTIMUM = r"(?:(?:an?|the|its) )?(?:(?:global|unique|empirical risk) )*(?P<way>min|max)imi[sz]er"
MINIMISERS = [
    re.compile(rf"(?P<point>{MARK}) (?P<way>min|max)imi[sz]es? (?P<function>{MARK}){_OVER}"),
    re.compile(rf"(?P<point>{MARK})(?:{IS}| denotes?) {_OPTIMUM} of (?P<function>{MARK}){_OVER}"),
    re.compile(rf"(?P<function>{MARK}){IS} (?:[a-z, -]|{MARK} ?[-,])+ with {_OPTIMUM} (?P<point>{MARK}){_OVER}"),
]
_CONFINED = re.compile(r"\b(?:over|among|within|subject|constrain|feasible|class|domain|set|local|empirical risk)")
CONSTRAINED = re.compile(
    r"(?i:constrain|feasible|project|subject to|s\.t\.|\b(?:over|ball|simplex|domain|convex set|subset)\b)"
    r"|arg ?\\?m(?:in|ax)[^.]*\b(?:such that|satisfying|with ⟦|among)"
    r"|\\Pi_|\\underset|\\m(?:in|ax)\\\{"
    r"|m(?:in|ax)_\{[^{}]*(?:\\in(?!f| ?\\mathbb\{R\}\^\{\w\}\})|\\[lg]e|[<>]|\\lVert)"
    r"|:(?!\\mathbb\{R\})[^:]{1,20}\\to|\\in ?(?:\\mathcal\{)?[CDKWX]\b"
)


def minimiser(sentence: Sentence, said: Said, found: re.Match[str]) -> bool:
    point, function = sentence.at(found["point"]), sentence.at(found["function"])
    within = f"{point.latex.partition(IN)[0]}{IN} {sentence.at(found['set']).latex}" if found["set"] else ""
    sets = [c.args[1] for c in (island(within, frozenset()) if within else point).claims if c.op == "in"]
    named = properties.subjects_of(function)
    is_confined = found["set"] or point.signs and point.shape != "vector" or _CONFINED.search(sentence.words)
    is_confined = is_confined or said.is_constrained
    if len(point.subjects) != 1 or len(named) != 1 or is_confined and len(sets) != 1 or "(" in head(named[0]):
        return False
    x, is_least = var("u" + BOUND), found["way"] == "min"
    value = atom(f"{head(named[0])}(#)", [*arguments(named[0]), x])
    note(said, optimal(point.subjects[0], x, next(iter(sets), anything(var("points"))), value, is_least))
    return found.re is MINIMISERS[0]


def note(said: Said, facts: tuple[Term, ...]) -> None:
    said.facts += facts
    said.optima[kind(facts[0].args[0])] = facts
