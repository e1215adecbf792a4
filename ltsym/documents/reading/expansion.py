"""A document's tokens with its inputs read, its macros expanded, and what it hides left out. No program is run."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from ltsym.documents.reading.branches import chosen
from ltsym.documents.reading.execution import MAX_FAULTS, Executor, TooManyFaults
from ltsym.documents.reading.headers import Header, header_of
from ltsym.documents.reading.inputs import (
    IMPORTS,
    INPUTS,
    LOADERS,
    SUBFILES,
    Reading,
    included,
    input_name,
    is_built,
    listed,
)
from ltsym.documents.reading.macros import Macro
from ltsym.documents.reading.markdown import markdown_tokens
from ltsym.documents.reading.meanings import Meanings, standard_names
from ltsym.documents.reading.packages import KERNEL, PACKAGES, usual_macros
from ltsym.documents.reading.sources import MARKDOWN, MAX_CHARACTERS, Library
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.tokens import Stream, Token, placed, text_of, tokenize
from ltsym.terms.errors import InputError

MAX_GROWTH = 30  # of a document, by its macros
MAX_INPUTS, MAX_INPUT_DEPTH = 2_000, 30
MAX_TOTAL = 4 * MAX_CHARACTERS  # of a document with its inputs

_HOOKS = tex.commands("AtBeginDocument AtEndPreamble AfterPreamble AfterEndPreamble")


@cache
def _kernel() -> dict[str, Macro]:
    executor = Executor(Library(), Meanings({}))
    executor.run(Stream(tokenize(KERNEL, at=True)))
    return {name: meaning for name, meaning in executor.mouth.meanings.own.items() if isinstance(meaning, Macro)}


class Expander(Executor):
    """The executor, with the commands that take in other files."""

    def __init__(self, library: Library, root: Path, own_macros: Mapping[str, str]) -> None:
        self.header = header_of(root, library) if root.suffix.lower() in MARKDOWN else Header()
        own_macros = {**self.header.macros, **own_macros}
        declared = frozenset(f"\\{name}" for name in own_macros)
        super().__init__(library, Meanings(_kernel() | usual_macros(own_macros), declared))
        self.root = root
        self._open: list[Reading] = []
        self._hooks: list[Token] = []
        self._class_options: tuple[str, ...] = ()
        self._has_begun = self._at_is_letter = False
        self._characters = 0
        self.commands |= {
            **dict.fromkeys(INPUTS, self._input),
            **dict.fromkeys(LOADERS, self._load),
            **dict.fromkeys(_HOOKS, self._hook),
            **dict.fromkeys(["\\IfFileExists", "\\InputIfFileExists"], self._if_file_exists),
            **dict.fromkeys(["\\ProcessOptions", "\\ExecuteOptions"], self._run_options),
            **dict.fromkeys(["\\makeatletter", "\\makeatother"], self._make_at),
            "\\document": self._begin_document,
            "\\endinput": self._end_input,
            "\\ExplSyntaxOn": self._pass_over_expl3,
        }

    def read(self, source: int) -> None:
        """The root, or else a file after the root's preamble. With no preamble, anything may have been defined."""
        root = self.library.load(self.root)
        is_whole = re.search(r"\\documentclass|\\begin\{document\}", self.library.sources[root].text)
        self.mouth.meanings.has_unread_packages = not is_whole or self.root.suffix.lower() in MARKDOWN
        for path, token in self.header.files.items():
            if not (found := included(str(path), [Path()])):
                self.library.complain(token, f"the input {path.name} was not found")
                continue
            with self.silently():
                self._enter(token, found, Reading(0))
        if source != root:
            self._read(Reading(root, is_preamble=True))
        self._read(Reading(source))

    def _read(self, reading: Reading) -> None:
        mouth, file, start = self.mouth, self.library.sources[reading.source], len(self.tokens)
        outer = self.is_markdown, self.faults, self._at_is_letter, len(mouth.conditionals)
        self.is_markdown, self.faults = file.path.suffix.lower() in MARKDOWN, 0
        self._at_is_letter |= file.path.suffix in (".sty", ".cls")
        if self.is_markdown:
            tokens = markdown_tokens(self.library, reading.source)
        else:
            tokens = tokenize(file.text, source=reading.source, at=self._at_is_letter)
        mouth.meanings.note_definitions(file.text)
        mouth.allowance += MAX_GROWTH * len(tokens)
        self._characters += len(file.text)
        self._open.append(reading)
        try:
            self.run(Stream(token for token in tokens if token.text[0] != "%" or "ltsym" in token.text))
        except TooManyFaults as stop:
            is_long = mouth.allowance < 0
            cause = f"macros make it over {MAX_GROWTH} times as long" if is_long else f"{MAX_FAULTS} macros have failed"
            self.library.complain(
                stop.token, f"the rest of this file is not read: {cause}", is_error=not self.is_silent
            )
            mouth.allowance, mouth.meanings.has_unread_packages = max(mouth.allowance, 0), True
        self._open.pop()
        self.is_markdown, self.faults, self._at_is_letter, level = outer
        self.is_leaving = False
        del mouth.conditionals[level:]
        self.spans.append((reading.source, range(start, len(self.tokens))))

    def _enter(self, token: Token, path: Path, reading: Reading) -> None:
        try:
            if len(self.spans) > MAX_INPUTS or len(self._open) > MAX_INPUT_DEPTH or self._characters > MAX_TOTAL:
                limits = f"{MAX_INPUTS:,} files, {MAX_INPUT_DEPTH} deep, and {MAX_TOTAL:,} characters"
                raise InputError(f"{path.name} is not read: inputs are limited to {limits}")
            self.library.confine(path, self.root)
            source = self.library.load(path, token)
        except InputError as error:
            self.library.complain(token, error, is_error=True)
            self.mouth.meanings.has_unread_packages = True
            return
        if any(each.source == source for each in self._open):
            self.library.complain(token, f"{path.name} is an input of itself, so it is not read again")
        else:
            self._read(replace(reading, source=source))

    @property
    def _folders(self) -> list[Path]:
        reading = self._open[-1]
        return [*reading.imported, self.root.parent, self.library.sources[reading.source].path.parent]

    def _input(self, token: Token, stream: Stream) -> None:
        folder, name = input_name(self.mouth, stream, token.text)
        if is_built(Path(name)):
            return
        folders, imported = self._folders, self._open[-1].imported
        if token.text in IMPORTS:
            folders = [base / folder for base in (folders if "sub" in token.text else folders[-2:])]
        if self.is_markdown:
            folders.reverse()
        if not (path := included(name, folders)):
            self.library.complain(token, f"the input {Path(folder, name)} was not found")
            self.mouth.meanings.has_unread_packages = True
            return
        if token.text in IMPORTS | SUBFILES:
            imported = (path.parent, *imported)
        if token.text in SUBFILES:
            self.mouth.meanings.open("subfile")
        self._enter(token, path, Reading(0, imported))
        if token.text in SUBFILES:
            self.mouth.meanings.close("subfile")

    def _if_file_exists(self, token: Token, stream: Stream) -> None:
        """A package, or a file that the document may not read, is left in doubt."""
        name, yes, no = self.mouth.name(stream), stream.argument(), stream.argument()
        is_confined = all(self.library.permits(folder / name, self.root) for folder in self._folders)
        is_found = included(name, self._folders) is not None
        is_sure = is_confined and (is_found or not name.endswith((".sty", ".cls", ".def", ".cfg", ".fd")))
        if token.text == "\\InputIfFileExists" and (is_found or not is_confined):
            yes += [token._replace(text=text) for text in ("\\input", "{", *name, "}")]
        stream.push(chosen(self.mouth, token, is_found if is_sure else None, yes, no))

    def _load(self, token: Token, stream: Stream) -> None:
        """The author's own packages and classes are read for their definitions."""
        options, names = listed(text_of(stream.option() or [])), listed(self.mouth.name(stream))
        if token.text == "\\documentclass" and self._has_begun:  # a subfile, whose own preamble counts for nothing
            while stream and "".join(map(stream.ahead, range(11))) != "\\begin{document}":
                stream.pop()
            return
        if token.text == "\\documentclass":
            self._class_options = options
            if names == ("subfiles",) and options and (main := included(options[0], self._folders)):
                self._enter(token, main, Reading(0, (main.parent,), is_preamble=True))
                return
        for name in names:
            meanings, file = self.mouth.meanings, name + LOADERS[token.text]
            if meanings.packages.get(file):
                continue
            meanings.packages[file] = True
            level = len(meanings.groups)
            with self.silently():
                if path := included(file, self._folders):
                    self._enter(token, path, Reading(0, self._open[-1].imported, (*self._class_options, *options)))
                else:
                    self.run(Stream(placed(PACKAGES.get(file, ""), token)))
                    meanings.has_unread_packages |= name not in standard_names()
            del self.mouth.meanings.groups[level:]  # those that seem left open come from changes of \catcode

    def _run_options(self, token: Token, stream: Stream) -> None:
        stream.take("*")
        options = listed(stream.name()) if token.text == "\\ExecuteOptions" else self._open[-1].options
        stream.push([token._replace(text=f"\\ds@{option}") for option in options])

    def _hook(self, token: Token, stream: Stream) -> None:
        code = stream.argument()
        if self._has_begun:
            stream.push(code)
        else:
            self._hooks += (
                self.mouth.fork(token._replace(text=self.open_forks[0]), code, []) if self.open_forks else code
            )

    def _begin_document(self, token: Token, stream: Stream) -> None:
        if self._open[-1].is_preamble:
            stream.rest()
            return
        self._has_begun, hooks, self._hooks = True, self._hooks, []
        with self.silently():
            self.run(Stream(hooks))

    def _end_input(self, token: Token, stream: Stream) -> None:
        """TeX still reads the rest of the line."""
        text = self.library.sources[token.source].text
        end = text.find("\n", token.offset)
        stream.push([each for each in stream.rest() if end < 0 or each.offset <= end])
        self.is_leaving = True

    def _make_at(self, token: Token, stream: Stream) -> None:
        self._at_is_letter = token.text == "\\makeatletter"

    def _pass_over_expl3(self, token: Token, stream: Stream) -> None:
        """Its names have other letters, so what it defines stays as it was typed, and no formula with it is read."""
        while stream and stream.pop().text != "\\ExplSyntaxOff":
            pass
        self.mouth.meanings.has_unread_packages = True
