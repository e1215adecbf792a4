"""`FILE#LABEL` in place of a formula."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ltsym.terms.errors import InputError

if TYPE_CHECKING:  # the readers are slow to load, and most calls name no document
    from ltsym.documents.living.formulas import StatedBound, StatedClaim
    from ltsym.documents.living.labels import Document, Excerpt

T = TypeVar("T")
_REFERENCE = re.compile(r"(?P<file>[^#]+\.(?i:tex|ltx|md|markdown|qmd|rmd|ipynb))?#(?P<label>[^#{}\\]+)")
RESULT = re.compile(r"\\text\{\\ltsym(formula|value)\{([^{}]*)\}\}")


@dataclass
class Shelf:
    """The documents of one run, each read once."""

    home: Document | None = None  # the one that is being built, which `#LABEL` refers to
    documents: dict[Path, Document] = field(default_factory=dict)
    filled: Callable[[str], Excerpt] | None = None  # how a build looks a reference up

    def document(self, file: str | None) -> Document:
        from ltsym.documents.living.labels import Document

        if not file:
            if not self.home:
                raise InputError("a label needs its file before the #, as in notes.tex#eq:gap")
            return self.home
        path = Path(file)
        if self.home:
            self.home.library.confine(path, Path(self.home.root.name))  # a build works in the root's folder
        if path.resolve() not in self.documents:
            self.documents[path.resolve()] = Document(path)
        return self.documents[path.resolve()]

    def excerpt(self, reference: str) -> Excerpt:
        file, label = parts(reference)
        return self.document(file).excerpt(label)


_shelf: ContextVar[Shelf | None] = ContextVar("shelf", default=None)


@contextmanager
def reading(shelf: Shelf) -> Iterator[Shelf]:
    token = _shelf.set(shelf)
    try:
        yield shelf
    finally:
        _shelf.reset(token)


def is_reference(thing: Any) -> bool:
    return isinstance(thing, str) and "#" in thing and bool(_REFERENCE.fullmatch(thing.strip()))


def parts(reference: str) -> tuple[str, str]:
    file, _, label = reference.strip().partition("#")
    return file, label.strip()


def bound_at(reference: str) -> StatedBound:
    from ltsym.documents.living.formulas import bound_of

    return _read(reference, bound_of)


def claim_at(reference: str) -> StatedClaim:
    from ltsym.documents.living.formulas import claim_of

    return _read(reference, claim_of)


def relations(given: list[Any]) -> list[Any]:
    """Hypotheses, with each label's relation in its place."""
    return [claim_at(h).claim if is_reference(h) else h for h in given]


def _read(reference: str, meaning: Callable[[Excerpt], T]) -> T:
    shelf = _shelf.get() or Shelf()
    excerpt = (shelf.filled or shelf.excerpt)(reference)
    if any(map(RESULT.search, [*excerpt.task.sides, *[text for _, text in excerpt.theorem]])):
        raise excerpt.error("it holds a result of `ltsym build`, so only a make comment can use it")
    try:
        return meaning(excerpt)
    except InputError as error:
        raise excerpt.error(error) from None
