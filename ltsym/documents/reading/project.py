"""Which files to read, and through which root."""

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from functools import cache
from itertools import product
from pathlib import Path

from ltsym.documents.reading.expansion import Expander
from ltsym.documents.reading.headers import folders_above
from ltsym.documents.reading.inputs import included, is_built
from ltsym.documents.reading.outline import Block, outline
from ltsym.documents.reading.requirements import standing_comments
from ltsym.documents.reading.sources import MARKDOWN, SUFFIXES, Library, Problem
from ltsym.settings import Settings, settings
from ltsym.syntax.latex_in.tokens import Token
from ltsym.terms.errors import InputError

_ROOT_COMMENT = re.compile(r"^%\s*!\s*TEX\s+root\s*=\s*(.+?)\s*$|^\\documentclass\[(.+)\]\{subfiles\}", re.I | re.M)
_INPUT = re.compile(
    r"\\(?:(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{([^}\n]*)\}|subfile(?:include)?|InputIfFileExists|input|include)"
    r"\s*\{?([^{}\s][^{}\n]*)"
)
_BUILT = frozenset(["node_modules", "_build", "_site", "_book", "venv", "site-packages"])


def documents(paths: Iterable[Path], library: Library) -> Iterator[tuple[list[Block], Settings]]:
    """The blocks of each file named, or found in a folder named. A file that another takes in is read only there."""
    paths = list(paths)
    files = list({file.resolve(): file for path in paths for file in files_in(path, library)}.values())
    library.allowed += tuple(path for path in paths if not path.is_symlink() or path.is_dir())
    if len(paths) == 1 and files == paths:
        library.confine(files[0], files[0])
        library.load(files[0])  # with nothing else to check, a file that cannot be read is plain bad input
    finder = _RootFinder(library)
    wanted: dict[int, Path] = {}
    for file in files:
        try:
            library.confine(file, file)  # it may be a link
            wanted[library.load(file)] = finder.root(file)
        except InputError as error:
            library.problems[Problem(file, 1, 1, str(error), "error")] = None
    seen: set[int] = set()
    for root in dict.fromkeys(wanted.values()):
        yield from _through(root, library.load(root), wanted.keys() - seen, seen, library)
    for source, root in wanted.items():
        if source not in seen:  # its root leaves it out, and gives it only a preamble
            path = library.sources[source].path
            yield from _through(path if finder.is_root(path) else root, source, {source}, seen, library)


def whole(file: Path, library: Library) -> tuple[Path, list[Token]]:
    """A file's root, and the tokens of that whole document. If the root leaves the file out, of the file alone."""
    if not file.is_file() or file.suffix.lower() not in SUFFIXES:
        raise InputError(f"there is no LaTeX file, Markdown file or notebook {file}")
    library.confine(file, file)
    source, root = library.load(file), _RootFinder(library).root(file)
    for first in (library.load(root), source):
        expander = Expander(library, root, settings(root.parent).macros)
        expander.read(first)
        if source in dict(expander.spans):
            break
    return root, expander.tokens


def _through(
    root: Path, first: int, wanted: set[int], seen: set[int], library: Library
) -> Iterator[tuple[list[Block], Settings]]:
    if not wanted:
        return
    chosen = settings(root.parent)
    expander = Expander(library, root, chosen.macros)
    expander.read(first)
    covered = range(0)
    for source, span in reversed(expander.spans):  # a file comes before those that it takes in
        is_inside = bool(covered) and covered.start <= span.start and span.stop <= covered.stop
        if not is_inside and source in wanted and source not in seen:
            covered, is_inside = span, True
            standing = standing_comments(expander.tokens[: span.start], expander.spans[-1][0], library)
            yield outline([*standing, *expander.tokens[span.start : span.stop]], library), chosen
        if is_inside:
            seen.add(source)


def files_in(path: Path, library: Library) -> list[Path]:
    if not path.is_dir():
        if not path.is_file() and path.resolve() not in library.unsaved:
            raise InputError(f"there is no file or folder {path}")
        if path.suffix.lower() not in SUFFIXES:
            raise InputError(f"{path} is not LaTeX, Markdown or a notebook ({', '.join(SUFFIXES)})")
        return [] if _is_excluded(path) else [path]
    found = []

    def report(error: OSError) -> None:
        message = f"cannot read {error.filename}: {error.strerror}"
        library.problems[Problem(Path(error.filename), 1, 1, message, "error")] = None

    for folder, folders, names in os.walk(path, onerror=report):
        folders[:] = sorted(name for name in folders if name not in _BUILT and not name.startswith("."))
        found += [Path(folder, name) for name in sorted(names) if name.lower().endswith(SUFFIXES) and name[0] != "."]
    if not found:
        raise InputError(f"{path} holds no LaTeX, Markdown or notebook")
    return [file for file in found if (file.is_file() or not file.exists()) and not _is_excluded(file)]


def _is_excluded(file: Path) -> bool:
    if is_built(file):
        return True
    chosen = settings(file.parent)
    relative = Path(os.path.relpath(file.resolve(), chosen.path.parent)) if chosen.path else file
    parts = [relative, *relative.parents]
    return any(fnmatch(part.as_posix(), pattern.rstrip("/")) for pattern in chosen.check.exclude for part in parts)


class _RootFinder:
    def __init__(self, library: Library) -> None:
        self.library = Library(library.encoding, library.allowed, library.unsaved)
        self.text, self.reach = cache(self._text), cache(self._reach)

    def _text(self, path: Path) -> str:
        try:
            self.library.confine(path, path)
            return self.library.sources[self.library.load(path)].text
        except InputError:
            return ""

    def root(self, file: Path) -> Path:
        if file.suffix.lower() in MARKDOWN:
            return file
        named = _ROOT_COMMENT.search(self.text(file))
        if named and (path := included(named[1] or named[2], [file.parent])):
            self.library.confine(path, file)
            if self.text(path):
                return path
        if self.is_root(file):
            return file
        for with_comments, folder in product((False, True), folders_above(file)):
            for candidate in sorted(folder.glob("*.tex")):
                if (
                    candidate.is_file()
                    and self.is_root(candidate)
                    and file.resolve() in self.reach(candidate, with_comments)
                ):
                    return candidate
        return file

    def is_root(self, path: Path) -> bool:
        return bool(re.search(r"^[^%\n]*\\(documentclass|begin\{document\})", self.text(path), re.MULTILINE))

    def _reach(self, root: Path, with_comments: bool) -> set[Path]:
        """A chapter that is commented out still belongs to its root."""
        reached, waiting = set(), [root]
        while waiting:
            file = waiting.pop()
            text = self.text(file) if with_comments else re.sub(r"(?<!\\)%.*", "", self.text(file))
            for folder, name in _INPUT.findall(text):
                path = included(os.path.join(folder, name.strip()), [root.parent, file.parent])
                if path and path.resolve() not in reached and self.library.permits(path, root):
                    reached.add(path.resolve())
                    waiting.append(path)
        return reached
