"""Where the file that a command names is looked for."""

import os
from dataclasses import dataclass
from pathlib import Path

from ltsym.documents.reading.mouth import Mouth
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.tokens import Stream, text_of

IMPORTS = tex.commands("import inputfrom includefrom subimport subinputfrom subincludefrom")  # a folder, then a name
SUBFILES = tex.commands("subfile subfileinclude includestandalone")
INPUTS = tex.commands("input include @input") | IMPORTS | SUBFILES
LOADERS = {
    **dict.fromkeys(tex.commands("usepackage RequirePackage RequirePackageWithOptions require"), ".sty"),
    **dict.fromkeys(tex.commands("documentclass LoadClass LoadClassWithOptions"), ".cls"),
}

RESULTS, RESULTS_FOLDER = "ltsym-results.tex", "_ltsym-results"  # what `ltsym build` writes


@dataclass(frozen=True)
class Reading:
    """A file that is being read."""

    source: int
    imported: tuple[Path, ...] = ()  # the folders that \import has put first
    options: tuple[str, ...] = ()  # of a package
    is_preamble: bool = False  # it is read only up to \begin{document}


def is_built(path: Path) -> bool:
    """What ltsym made from a document is no part of what it reads there."""
    return path.name in (RESULTS, Path(RESULTS).stem) or RESULTS_FOLDER in path.parts


def included(name: str, folders: list[Path]) -> Path | None:
    candidates = [folder / (name.strip('"') + suffix) for folder in folders for suffix in (".tex", "")]
    try:
        return next((Path(_tidied(path)) for path in candidates if path.is_file()), None)
    except (OSError, ValueError):
        return None


def _tidied(path: Path) -> str:
    """Without its "..", unless a link makes that another file."""
    short = os.path.normpath(path)
    return short if os.path.realpath(short) == os.path.realpath(path) else str(path)


def input_name(mouth: Mouth, stream: Stream, command: str) -> tuple[str, str]:
    """The folder, which only an import has, and the name."""
    stream.take("*")
    if command in SUBFILES:
        stream.option()
    stream.skip_space()
    if command in IMPORTS:
        return mouth.name(stream), mouth.name(stream)
    if stream.ahead() == "{":
        return "", mouth.name(stream)
    name = []
    while stream and (token := mouth.unexpandable(stream)).text != " ":
        if token.text[0] in "\\}":
            stream.push([token])
            break
        name.append(token)
    return "", text_of(name)


def listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))
