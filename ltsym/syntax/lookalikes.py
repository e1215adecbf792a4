"""Statements that would be misread in print. A certificate or a SymPy symbol may give a variable any name."""

from contextlib import suppress

from ltsym.syntax.names import CONSTANTS
from ltsym.syntax.parse import from_text
from ltsym.terms.build import all_of
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import BINDERS, EVENT, NUMBER
from ltsym.terms.tree import Term, subterms, variables


def misreading(*statements: Term) -> str:
    """What a reader of these statements must be told, if anything."""
    parts = list(subterms(whole := all_of(statements)))
    for x in parts:
        if x.op == "var" and x.sort in (NUMBER, EVENT) and not _reads_as_itself(x.name):
            return f"{x.name[:80]!r} is the name of a variable"
    for scope in [variables(whole), *[variables(t.args[0], t.args[-1]) for t in parts if t.op in BINDERS]]:
        for x, y in zip(scope, scope[1:], strict=False):
            if x.name == y.name:
                return f"two different variables are called {x.name[:80]!r}"
    return ""


def _reads_as_itself(name: str) -> bool:
    with suppress(InputError):
        read = from_text(name)
        return read.op == "name" and read.data == name and name not in CONSTANTS
    return False
