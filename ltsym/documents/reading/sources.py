"""The files of a document, and places in them."""

import codecs
import json
import os
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ltsym.syntax.latex_in.tokens import Token
from ltsym.terms.errors import InputError, TooLarge

MAX_BYTES = 50_000_000  # a notebook holds its pictures
MAX_CHARACTERS = 5_000_000
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd", ".ipynb")
SUFFIXES = (".tex", ".ltx", *MARKDOWN)

_JSON_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
_IS_KEY = re.compile(r'\s*:\s*["[]')
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True, order=True)
class Problem:
    """Something that kept a part of a document from being read."""

    path: Path
    line: int
    column: int
    message: str
    severity: str = "warning"  # "error" if a file, or the rest of one, could not be checked
    code: str = "unread"  # or "require", where a comment asks for a proof of what is not read


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    file_lines: tuple[int, ...] = ()  # for a notebook, the line of the file that holds each line of the text
    cells: tuple[int, ...] = ()  # and where in the text each of its cells starts

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def place(self, offset: int) -> tuple[Path, int, int]:
        row = bisect_right(self._starts, offset) - 1
        return self.path, self.file_lines[row] if self.file_lines else row + 1, offset - self._starts[row] + 1


@dataclass
class Library:
    """The files read so far, each once, and the problems met."""

    encoding: str = "utf-8"
    allowed: tuple[Path, ...] = ()  # files and folders that may be read from any repository
    unsaved: Mapping[Path, str] = field(default_factory=dict)  # an editor's texts, by resolved path
    sources: list[Source] = field(default_factory=lambda: [Source(Path("ltsym.toml"), "")])
    problems: dict[Problem, None] = field(default_factory=dict)
    _numbers: dict[Path, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except (LookupError, ValueError):
            raise InputError(f"--encoding {self.encoding} is not known; try latin-1, cp1252 or utf-16") from None

    def permits(self, path: Path, document: Path) -> bool:
        """Whether a document may take in a file. One that lies in no repository may take in any."""
        folder = Path(os.path.realpath(document.parent))
        repository = next((each for each in (folder, *folder.parents) if os.path.lexists(each / ".git")), None)
        real = Path(os.path.realpath(path))
        return repository is None or any(real.is_relative_to(os.path.realpath(p)) for p in (repository, *self.allowed))

    def confine(self, path: Path, document: Path) -> None:
        if not self.permits(path, document):
            raise InputError(f"{path} lies outside the repository, so it is not read; name its folder with --allow")

    def load(self, path: Path, included_at: Token | None = None) -> int:
        """The number of the file's source, which its tokens carry.

        An input with a few bytes that cannot be decoded is reported and still read, as the rest needs its macros.
        """
        if (key := path.resolve()) not in self._numbers:
            text, lost = re.subn("[\udc80-\udcff]", "\ufffd", self._text(path))
            if lost or "\0" in text:
                message = f"{path} is not {self.encoding} text; name its encoding, as in --encoding latin-1"
                if included_at is None or "\0" in text:
                    raise InputError(message)
                self.complain(included_at, message)
            source = _notebook(path, text) if path.suffix.lower() == ".ipynb" else Source(path, text)
            _limit(path, len(source.text))
            self._numbers[key] = len(self.sources)
            self.sources.append(source)
        return self._numbers[key]

    def _text(self, path: Path) -> str:
        if (typed := self.unsaved.get(path.resolve())) is not None:
            return unicodedata.normalize("NFC", _LINE_END.sub("\n", typed))
        encoding = "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding
        try:
            if path.stat().st_size > MAX_BYTES:
                raise TooLarge(f"{path} is larger than the limit of {MAX_BYTES:,} bytes")
            is_notebook = path.suffix.lower() == ".ipynb"
            with path.open(encoding=encoding, errors="surrogateescape") as file:
                text = file.read(-1 if is_notebook else MAX_CHARACTERS + 1)
            _limit(path, 0 if is_notebook else len(text))
            return text if is_notebook else unicodedata.normalize("NFC", text)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except UnicodeError:
            raise InputError(f"{path} is not {self.encoding} text; check --encoding") from None

    def place(self, token: Token) -> tuple[Path, int, int]:
        return self.sources[token.source].place(token.offset)

    def complain(self, token: Token, message: object, *, is_error: bool = False) -> None:
        self.problems[Problem(*self.place(token), str(message), "error" if is_error else "warning")] = None

    @contextmanager
    def leniently(self) -> Iterator[None]:
        """Only errors are kept."""
        outer, self.problems = self.problems, {}
        try:
            yield
        finally:
            outer.update((problem, None) for problem in self.problems if problem.severity == "error")
            self.problems = outer


def _limit(path: Path, length: int) -> None:
    if length > MAX_CHARACTERS:
        raise TooLarge(f"{path} has more than the limit of {MAX_CHARACTERS:,} characters")


def _notebook(path: Path, raw: str) -> Source:
    """The Markdown cells, one after another."""
    strings, line, position = _JSON_STRING.finditer(raw), 1, 0
    rows: list[str] = []
    places: list[int] = []
    cells, length = [], 0
    try:
        for cell in json.loads(raw)["cells"]:
            source = [cell["source"]] if isinstance(cell["source"], str) else cell["source"]
            next(found for found in strings if found[0] == '"source"' and _IS_KEY.match(raw, found.end()))
            if cell["cell_type"] != "markdown":
                continue
            ends_line = True
            for entry, found in zip(source, strings, strict=False):
                position, line = found.start(), line + raw.count("\n", position, found.start())
                places += [line] * (len(_LINE_END.findall(entry.removesuffix("\n").removesuffix("\r"))) + ends_line)
                ends_line = entry.endswith(("\n", "\r"))
            text = unicodedata.normalize("NFC", re.sub("[\0\ud800-\udfff]", "\ufffd", "".join(source)))
            held = [*_LINE_END.split(text), ""]
            rows += held
            del places[len(rows) :]
            places += [line] * (len(rows) - len(places))
            cells.append(length)
            length += sum(len(row) + 1 for row in held)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, StopIteration):
        raise InputError(f"{path} is not a Jupyter notebook of format 4") from None
    return Source(path, "\n".join(rows), (*places, line), tuple(cells))
