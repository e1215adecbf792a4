"""The macros that a Markdown file gets from its front matter, and from the settings of its book."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from ltsym.documents.reading.markdown import FRONT_MATTER
from ltsym.documents.reading.sources import Library
from ltsym.syntax.latex_in.tokens import Token
from ltsym.terms.errors import InputError

BOOKS = ("_quarto.yml", "_output.yml", "_config.yml", "myst.yml")  # Quarto, bookdown, Jupyter Book, MyST
LEVELS = 4  # how many folders, from a chapter's own upwards, are searched for its root

_FILES = ("include-in-header", "include-before-body", "in_header", "before_body")
_TABLES = ("macros", "Macros", "math")
_KEY = re.compile(rf"\b(?:{'|'.join([*_FILES, *_TABLES])})[\"']? ?:")


@dataclass
class Header:
    macros: dict[str, str] = field(default_factory=dict)
    files: dict[Path, Token] = field(default_factory=dict)  # of LaTeX, each with a place to report it at


def folders_above(file: Path) -> list[Path]:
    """Its own first, and none beyond its repository."""
    folders = [Path(os.path.normpath(file.parent.joinpath(*[".."] * level))) for level in range(LEVELS)]
    return folders[: next((k + 1 for k, folder in enumerate(folders) if (folder / ".git").exists()), LEVELS)]


def header_of(file: Path, library: Library) -> Header:
    header = Header()
    nearest = ([folder / name for name in BOOKS if (folder / name).is_file()] for folder in folders_above(file))
    for book in next(filter(None, nearest), []):
        try:
            library.confine(book, file)
            source = library.load(book)
        except InputError as error:
            library.complain(Token("", 0, library.load(file)), error)
        else:
            _read(library.sources[source].text, source, library, header)
    if front := FRONT_MATTER.match(library.sources[source := library.load(file)].text):
        _read(front[0][:-3], source, library, header)
    return header


def _read(text: str, source: int, library: Library, header: Header) -> None:
    if not (first := _KEY.search(text)):
        return
    place, folder = Token("", first.start(), source), library.sources[source].path.parent
    try:
        entries = list(_entries(yaml.compose(text, yaml.SafeLoader), set()))
    except (yaml.YAMLError, RecursionError):
        library.complain(place, "these settings are not valid YAML, so their macros are not read")
        return
    for key, value in entries:
        if key in _FILES:
            names = [name for name in _texts(value) if name.endswith((".tex", ".sty")) and "\n" not in name]
            header.files |= dict.fromkeys((folder / name for name in names), place)
        elif key in _TABLES and isinstance(value, yaml.MappingNode):
            rows = [(str(name.value).removeprefix("\\"), _texts(body)[:1]) for name, body in value.value]
            header.macros |= {name: body[0] for name, body in rows if body and re.fullmatch("[A-Za-z]+", name)}


def _entries(node: yaml.Node | None, seen: set[int]) -> Iterator[tuple[object, yaml.Node]]:
    """At any depth. An alias may repeat a part without end."""
    if isinstance(node, yaml.CollectionNode) and id(node) not in seen:
        seen.add(id(node))
        for key, value in node.value if isinstance(node, yaml.MappingNode) else ((None, each) for each in node.value):
            yield key and key.value, value
            yield from _entries(value, seen)


def _texts(node: yaml.Node) -> list[str]:
    """As in `a`, `[a, 1]`, `macro: a` and `- file: a`."""
    parts = [node, *[value for key, value in _entries(node, set()) if key in (None, "file", "macro")]]
    return [part.value for part in parts if isinstance(part, yaml.ScalarNode)]
