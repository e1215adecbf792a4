"""What the subscript of an expectation names: the things drawn, or the measure."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from ltsym.documents.prose.draws import DRAW, SIGNS, filled, law_named
from ltsym.documents.prose.said import Said
from ltsym.elaborate.scope import MEASURE
from ltsym.syntax.latex_in.atoms import AVERAGES, arguments, atom, head, kind, stems
from ltsym.syntax.latex_in.tokens import Unreadable
from ltsym.terms.sorts import NUMBER, law_of
from ltsym.terms.tree import Term, node, subterms, var

Bound = dict[str, Term | None]  # the letters that are bound or drawn around a term; the variable, if it is the letter


@dataclass(frozen=True)
class Item:
    """One of the items between its commas: S', P_1, x_t ~ p_t."""

    letter: str  # the first, with its primes
    spelling: str  # as far as the ~
    law: str  # after the ~

    @property
    def is_plain(self) -> bool:
        return self.spelling == self.letter

    @property
    def is_one_member(self) -> bool:
        """X_1 or X_i, but neither X_{1:n} nor X_1^n."""
        return "_{" in self.spelling[len(self.letter.rstrip("'")) :] and not re.search(r"[:^]|\\dots", self.spelling)


def items(average: Term) -> list[Item]:
    """None for a conditional expectation. X_1, ..., X_n is one item."""
    name, letters = head(average)[1:], list(arguments(average)[:-1])
    found: list[Item] = []
    for text in _at_commas(name[2:-1]) if letters and "[" not in name else ():
        own, letters = letters[: text.count("#")], letters[text.count("#") :]
        spelling, _, law = filled(text, own).partition("\\sim")
        if text.startswith("#"):
            found.append(Item(kind(own[0]) + "'" * spelling.count("'"), spelling.strip(), law.strip()))
    if "\\dots" not in name:
        return found
    runs = {x.letter: x for x in found}.values()
    return [x if x.is_plain else replace(x, spelling=f"{x.spelling}\\dots") for x in runs]


class Subscripts:
    """Those of a step and its hypotheses, as the subscripts of written averages."""

    def __init__(self, said: Said, parts: Sequence[Term]) -> None:
        averages = [t for t in parts if kind(t) in AVERAGES and t.args]
        self.samples = said.samples
        self.averaged = {self.samples.get(x, x) for t in averages for x in _inside(t.args[-1])}
        named = [item for t in averages for item in items(t)]
        self.spellings = {x.letter: {y.spelling for y in named if y.letter == x.letter} for x in named}
        self.laws = {
            self._member(x): {law_named(y.law) for y in named if y.law and self._member(y) == self._member(x)}
            for x in named
        }
        self.scope = said.draws.scope(self.averaged | self.laws.keys())
        self.families = {x.name[1:]: x for x in [*self.scope.laws, *self.scope.random] if x.name.startswith(DRAW)}
        self.counts = {x: n for name, x in self.families.items() if (n := said.draws.families[name].count)}
        self.letters = {x: name for name, x in self.families.items()}

    def _member(self, item: Item) -> str:
        return self.samples.get(item.letter, item.letter)

    def written(self, average: Term, bound: Bound, lower: Callable[[Term, Bound], Term]) -> tuple[list[Term], Bound]:
        """The subscripts, and the letters that are bound in the body."""
        name, letters, listed = head(average)[1:], arguments(average)[:-1], items(average)
        if not name:
            return [], bound
        if not any(self._member(x) in self.averaged or self._member(x) in self.families for x in listed):
            varying = [x for x in letters if stems(x) & bound.keys()]
            label = f"law {name}{['#' if x in varying else repr(x) for x in letters]}"
            measure = atom(label, [lower(x, bound) for x in varying], MEASURE.sort)
            self.letters[measure.args[0] if varying else measure] = label
            return [measure], bound
        own = {x.letter for x in listed if x.law or x.is_plain and self._member(x) in self.averaged}
        others = [x for x in letters if kind(x) not in own or bound.get(kind(x))]
        varies = any(stems(x) & bound.keys() for x in others)
        draws: dict[Term, tuple[Item, Term | None]] = {}
        inner = dict(bound)
        for item in listed:
            if self._member(item) in self.families:
                x, law = self._of_a_family(item, average.args[-1])
            else:
                is_one = item.is_plain or len(self.spellings.get(item.letter, ())) < 2
                x = var(DRAW + (self._member(item) if is_one else item.spelling))
                self.letters[x] = self._member(item)
                # The x and y of E_{x,y} have a joint law, unless each is given one of its own.
                joint = [y for y, (o, _) in draws.items() if o.letter in item.law or not (o.law and item.law)]
                joint = [y for y in joint if self.letters.get(y) not in self.families and y in self.letters]
                if name == "_{#\\sim#}" and not varies:
                    law = law_named(item.law)
                elif varies or joint or "\\sim" in name or "^" in name:
                    law = atom(f"law {x.name[1:]}{name}", [*[lower(y, bound) for y in others], *joint], law_of(NUMBER))
                else:
                    law = law_named(x.name[1:])
            draws.setdefault(x, (item, law))
            inner[item.letter] = None if x in self.letters else x
        if len(draws) > 1 and not all(law for _, law in draws.values()):
            raise Unreadable("an expectation over several families of variables with different laws is not read")
        return [node("in", x, node("support", law)) if law else x for x, (_, law) in draws.items()], inner

    def _of_a_family(self, item: Item, body: Term) -> tuple[Term, Term | None]:
        """The law in the subscript is the family's own, unless that has another name. A bare letter is a fresh draw."""
        name, x = self._member(item), self.families[self._member(item)]
        if item.letter == name and item.is_one_member:
            members = {arguments(t) for t in subterms(body) if kind(t) == name and t.op == "apply"}
            index = item.spelling.partition("_{")[2].partition("}")[0]
            if [" ".join(map(repr, member)) for member in members] != [index] or item.spelling.count("}") > 1:
                raise Unreadable("an expectation over one of several independent variables is not read")
        whole = self.scope.laws.get(x)
        law = whole.args[0] if whole and whole.op == "iid" else whole
        is_unnamed = (
            law in (None, SIGNS, law_named(name), law_named(name.rstrip("'"))) and len(self.laws.get(name, ())) < 2
        )
        law = law_named(item.law) if item.law and not is_unnamed else law
        if x in self.counts and item.letter == name and var(name) in body.free:
            return var(f"{x.name}°"), law or law_named(f"{name}°")
        return x, node("iid", law, self.counts[x]) if law and x in self.counts else law


def _inside(term: Term) -> set[str]:
    """Its letters, but for those that only stand in the subscript of an average."""
    if kind(term) in AVERAGES:
        return _inside(term.args[-1])
    return {kind(term)}.union(*map(_inside, arguments(term) or term.args))


def _at_commas(text: str) -> Iterable[str]:
    """Those outside all brackets."""
    depth = start = 0
    for at, sign in enumerate(text):
        depth += (sign in "({") - (sign in ")}")
        if sign == "," and not depth:
            yield text[start:at]
            start = at + 1
    yield text[start:]
