"""The oracle's own reader of plain text, written from the manual. It imports nothing of ltsym."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

BINDERS = ("sum", "prod", "sup", "inf", "max", "min")
QUANTIFIERS = ("forall", "exists")
AVERAGES = ("E", "Pr", "Var")
BUILT_IN = ("abs", "exp", "sqrt", "max", "min", "indicator", "dot", "norm", "card", "support")
RELATIONS = ("<=", ">=", "<", ">", "=")
TOKEN = re.compile(r"\d+|[A-Za-z]+|\.\.|<=|>=|\S")


class Node(NamedTuple):
    """`name` holds digits, a variable, a function, a bound variable, a subscript of E, or a chain's relations."""

    op: str
    args: tuple["Node", ...] = ()
    name: str = ""


def nodes(tree: Node) -> Iterator[Node]:
    yield tree
    for argument in tree.args:
        yield from nodes(argument)


def free(tree: Node, skip: tuple[str, ...] = ()) -> set[str]:
    """The free names of a formula, but for those under the operators in `skip`."""
    if tree.op in skip:
        return set()
    found = set().union(*(free(argument, skip) for argument in tree.args))
    if tree.op in (*BINDERS, *QUANTIFIERS, "draw"):
        return found - {tree.name} | free(tree.args[0], skip)
    if tree.op == "name" or tree.op == "call" and tree.name not in BUILT_IN:
        found.add(tree.name)
    return found


class Reader:
    def __init__(self, text: str):
        self.text, self.tokens, self.place = text, [*TOKEN.findall(text), "", "", ""], 0

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.place + ahead]

    def take(self, *expected: str) -> str:
        token = self.peek()
        if expected and token not in expected:
            raise SyntaxError(f"expected {expected}, found {token!r}: {self.text}")
        self.place += 1
        return token

    def skip(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def until(self, closing: str) -> tuple[Node, ...]:
        items = [self.statement()]
        while self.take(",", closing) == ",":
            items.append(self.statement())
        return tuple(items)

    def joined(self, part, *operators: str) -> Node:
        tree = part()
        while self.peek() in operators:
            tree = Node(self.take(), (tree, part()))
        return tree

    def statement(self) -> Node:
        if self.peek() in QUANTIFIERS:
            quantifier, variable, domain = self.take(), self.take(), self.domain()
            self.take(":")
            return Node(quantifier, (domain, self.statement()), variable)
        return self.joined(lambda: self.joined(self.comparison, "and"), "or")

    def domain(self) -> Node:
        relation = self.take("in", "=", ">=", ">")
        first = self.total()
        if relation == "=":
            self.take("..")
            return Node("range", (first, self.total()))
        return first if relation == "in" else Node("ray", (first,), relation)

    def comparison(self) -> Node:
        sides, relations = [self.total()], []
        if self.skip("in"):
            return Node("in", (sides[0], self.total()))
        while self.peek() in RELATIONS:
            relations.append(self.take())
            sides.append(self.total())
        return Node("chain", tuple(sides), " ".join(relations)) if relations else sides[0]

    def total(self) -> Node:
        return self.joined(self.product, "+", "-")

    def product(self) -> Node:
        if self.skip("-"):
            return Node("neg", (self.product(),))
        return self.joined(self.power, "*", "/")

    def power(self) -> Node:
        base = self.atom()
        while self.skip("["):
            base = Node("entry", (base, *self.until("]")))
        return Node("^", (base, self.atom())) if self.skip("^") else base

    def atom(self) -> Node:
        token = self.take()
        if token.isdigit():
            return Node("number", name=token)
        if token == "(":
            (inner,) = self.until(")")
            return inner
        if token == "{":
            return Node("set", self.until("}"))
        if not token.isalpha():
            raise SyntaxError(f"unexpected {token!r}: {self.text}")
        if token in AVERAGES:
            return self.average(token)
        if not self.skip("("):
            return Node("name", name=token)
        if token in BINDERS and self.peek(1) in ("in", "="):
            variable, domain = self.take(), self.domain()
            self.take(")")
            return Node(token, (domain, self.product()), variable)
        return Node("call", self.until(")"), token)

    def average(self, kind: str) -> Node:
        if kind == "E" and self.skip("("):
            variable, _, law, _ = self.take(), self.take("~"), self.until(")"), self.take("[")
            return Node("draw", law + self.until("]"), variable)
        subscript = self.take() if self.skip("_") else ""
        self.take("[")
        return Node(kind, self.until("]"), subscript)


@lru_cache(4096)
def read(text: str) -> Node:
    reader = Reader(text)
    tree = reader.statement()
    reader.take("")
    return tree


class Declaration(NamedTuple):
    kind: str
    names: tuple[str, ...]
    size: str = ""  # the length of a sample or a vector
    detail: str = ""  # a law, a codomain, or the two sides of a definition


NAMES = r"(?P<names>[A-Za-z]+(?:, [A-Za-z]+)*)"
DECLARATIONS = {
    **{kind: rf" {kind}(?:\((?P<size>\w+)\))?" for kind in ("random", "independent", "iid")},
    "real draw": r" ~ (?P<detail>\w+)(?:\^(?P<size>\w+))? on R",
    "draw": r" ~ (?P<detail>\w+)(?:\^(?P<size>\w+))?",
    "sign": r" signs?(?:\((?P<size>\w+)\))?",
    "integer": r" integers?",
    "functions": r"(?P<detail> finite)? class",
    "hypotheses": r"(?P<detail> finite)? class of hypotheses",
    "subset": r" finite subset of R(?:\^(?P<size>\w+))?",
    "numbers": r" set of numbers",
    "vector": r" in R\^(?P<size>\w+)",
    "function": r": .* -> (?P<detail>.*)",
    "definition": r"(?P<detail>(?:\(.*\))? := .*)",
}


@lru_cache(4096)
def declaration(text: str) -> Declaration | None:
    for kind, pattern in DECLARATIONS.items():
        if found := re.fullmatch(NAMES + pattern, text):
            parts = found.groupdict("")
            return Declaration(kind, tuple(parts.pop("names").split(", ")), **parts)
    return None
