"""The sorts of names that were not declared, from how they are used: f(x), a[i], h in H, z ~ D, norm(w)."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

from ltsym.syntax.binders import AVERAGES, BIG_OPERATORS
from ltsym.syntax.calls import is_function
from ltsym.syntax.names import GREEK, split_name
from ltsym.syntax.tokens import Token, tokens
from ltsym.terms.sorts import NUMBER, VECTOR, Sort, function, law_of, set_of, tuple_of

_RESERVED = frozenset([*AVERAGES, *BIG_OPERATORS, "e", "pi", "Z", "R", "N", "Reals", "Integers", "signs", "Var"])
_FUNCTION_WORDS = ("ell", "loss", "risk", "err")  # any other word before a bracket is more likely a misspelling
_OPENING, _CLOSING = ("(", "[", "{", "⟨"), (")", "]", "}", "⟩")


def inferred(texts: Iterable[str], scope: Mapping[str, Sort]) -> dict[str, Sort]:
    """The names that are evidently not numbers."""
    uses = _Uses([token for text in texts for token in tokens(text, frozenset(scope))], scope)
    names = dict.fromkeys(token.text for token in uses.tokens if token.kind == "name" and token.text not in scope)
    names |= dict.fromkeys(stem for stem in uses.subscripted if stem not in scope)
    members = {name for name, _, _ in uses.members}
    found = {
        name: uses.sort(name) for name in sorted(names, key=lambda name: uses.shapeless(name) or name not in members)
    }
    return {name: sort for name, sort in found.items() if sort != NUMBER and not uses.is_entry(name)}


class _Uses:
    def __init__(self, found: list[Token], scope: Mapping[str, Sort]) -> None:
        self.tokens, self.known = [*found, *found[-1:] * 3], dict(scope)
        self.declared = frozenset(scope)
        self.members: list[tuple[str, str, int]] = []  # a name, its set or law, and where that stands
        self.passed: dict[str, Sort] = {}  # by the declared function that takes the name as an argument
        self.vectors: set[str] = set()
        for k, token in enumerate(found):
            if token.kind in ("in", "~") and found[k - 1].kind == found[k + 1].kind == "name":
                if found[k + 2].kind not in ("..", "(", "[", "+", "-") and found[k + 1].text not in _RESERVED:
                    self.members.append((found[k - 1].text, found[k + 1].text, k + 1))
            elif token.kind == "⟨" or token.kind == "(" and found[k - 1].text in ("dot", "norm"):
                self.vectors.update(name for start, end in self.arguments(k) for name in self.summands(start, end))
            elif token.kind == "(" and (sort := scope.get(found[k - 1].text, NUMBER))[0] == "function":
                for start, end in self.arguments(k):
                    if sort[0] == "function":
                        self.passed.update({found[start].text: sort[1]} if end == start + 1 else {})
                        sort = sort[-1]
        indices = {a.text for a, b in pairwise(found) if b.kind in ("=", "in", "->")} | {
            x for x in scope if len(x) == 1
        }
        indices -= {x for x in scope if x not in "ijk"}
        parts = [split_name(token.text) for token in found if token.kind == "name" and token.text not in scope]
        whole = {token.text for token, following in pairwise(found) if following.kind in ("(", "[")}
        self.subscripted = {s + primes for s, i, primes in parts if i in indices and f"{s}_{i}{primes}" not in whole}
        bars = [k for k, token in enumerate(found) if token.kind == "‖"]
        bars += [
            k + 1
            for k in range(len(found) - 1)
            if found[k].kind == found[k + 1].kind == "|" and found[k].end == found[k + 1].start
        ]
        for start, end in zip(bars[::2], bars[1::2], strict=False):
            self.vectors.update(self.summands(start + 1, end - (found[end].kind == "|")))

    def arguments(self, opening: int) -> list[tuple[int, int]]:
        """Where each item between a bracket and its partner starts and ends."""
        cuts, depth = [opening], 0
        for k in range(opening, len(self.tokens)):
            kind = self.tokens[k].kind
            depth += (kind in _OPENING) - (kind in _CLOSING)
            if depth == 0 or kind == "end" or depth == 1 and kind == ",":
                cuts.append(k)
                if kind != ",":
                    break
        return [(start + 1, end) for start, end in zip(cuts, cuts[1:], strict=False)]

    def summands(self, start: int, end: int) -> list[str]:
        """The last factor of each term, if it is a bare name."""
        if any(token.kind in _OPENING for token in self.tokens[start:end]):
            return []
        last = [k for k in range(start, end) if k == end - 1 or self.tokens[k + 1].kind in ("+", "-")]
        return [self.tokens[k].text for k in last if self.tokens[k].kind == "name"]

    def sort(self, name: str) -> Sort:
        if name not in self.known:
            self.known[name] = NUMBER  # for uses that refer to each other
            reserved = name in _RESERVED - {"R", "Z", "N"} or split_name(name)[0] in ("E", "Pr", "Var")
            self.known[name] = NUMBER if reserved or is_function(name) else self._guess(name)
        return self.known[name]

    def is_entry(self, name: str) -> bool:
        """Whether it is z_i, for a tuple z."""
        stem, subscript, primes = split_name(name)
        return bool(subscript) and self.sort(stem + primes)[0] == "tuple" and self.shapeless(name)

    def shapeless(self, name: str) -> bool:
        return not any(a.text == name and b.kind in ("(", "[") for a, b in pairwise(self.tokens))

    def _guess(self, name: str) -> Sort:
        for _, container, place in self.members:
            if container == name:
                shapes = [self._element(x, k) for x, other, k in self.members if other == name]
                element = next((shape for shape in shapes if shape != NUMBER), NUMBER)
                return (law_of if self.tokens[place - 1].kind == "~" else set_of)(element)
        drawn = self._as_member(name) if any(x == name and c in self.declared for x, c, _ in self.members) else None
        return drawn or self.passed.get(name) or self._shape(name) or self._as_member(name)

    def _element(self, member: str, place: int) -> Sort:
        shape = (
            self.known[member] if member in self.declared else self.passed.get(member) or self._shape(member) or NUMBER
        )
        return shape[1] if self.tokens[place + 1].kind == "^" and shape[0] == "tuple" else shape

    def _as_member(self, name: str) -> Sort:
        for member, container, place in self.members:
            if member == name and (whole := self.sort(container))[0] in ("set", "law"):
                return tuple_of(whole[1]) if self.tokens[place + 1].kind == "^" else whole[1]
        return NUMBER

    def _shape(self, name: str) -> Sort | None:
        stem = split_name(name)[0]
        callable_name = len(stem) == 1 or stem in GREEK or stem in _FUNCTION_WORDS
        for k, token in enumerate(self.tokens):
            following = self.tokens[k + 1].kind if token.text == name else ""
            if following == "[" or following == "(" and callable_name and self.tokens[k + 3].kind != "->":
                return self._applied(k + 1, name)
        return VECTOR if name in self.vectors or name in self.subscripted else None

    def _applied(self, opening: int, name: str) -> Sort | None:
        """The sort of what stands before this bracket."""
        if self.tokens[opening].kind not in ("(", "["):
            return NUMBER
        spans = self.arguments(opening)
        if any(token.text == name for token in self.tokens[opening : spans[-1][1]]):
            return None  # p(1 - p) is a product
        after = spans[-1][1] + 1
        result = (self._applied(after, name) if self.tokens[after].kind == "[" else None) or NUMBER
        for start, end in spans[::-1]:
            result = tuple_of(result) if self.tokens[opening].kind == "[" else function(self._of(start, end), result)
        return result

    def _of(self, start: int, end: int) -> Sort:
        """The sort of an argument."""
        name = self.tokens[start].text
        if self.tokens[start].kind != "name" or end > start + 1 and self.tokens[start + 1].kind not in ("(", "["):
            return NUMBER
        stem, _, primes = split_name(name)
        if name not in self.declared and self.is_entry(name):
            return self.known[stem + primes][1]
        sort, position = self.sort(name), start + 1
        while position < end and self.tokens[position].kind in ("(", "[") and sort[0] in ("function", "tuple"):
            spans = self.arguments(position)
            for _ in spans:
                sort = sort[-1] if sort[0] in ("function", "tuple") else NUMBER
            position = spans[-1][1] + 1
        return sort if position >= end else NUMBER
