"""The thread that checks the open documents. An edit or a question stops whatever it is proving."""

import threading
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass
from os.path import commonprefix
from pathlib import Path
from typing import Any, TypeVar

from ltsym.documents.cache import Cache
from ltsym.documents.checker import judge_batch
from ltsym.documents.findings import Finding
from ltsym.documents.reading.sources import SUFFIXES, Problem
from ltsym.documents.report import Step, located_step
from ltsym.editor import alone
from ltsym.editor.draft import Draft, Position
from ltsym.terms.clock import Cancelled, cancelled_when

T = TypeVar("T")
PAUSE = 0.05  # seconds without a keystroke before a text is read
MAX_FINDINGS = 20_000  # chains remembered, so that undoing an edit costs nothing
MAX_EDITED = 3  # steps; when more have changed, none is put before its chain
_STACK = 64 << 20  # bytes; on some systems a thread gets too few for Python's depth of recursion

Mark = tuple[range, Step | Problem]


@dataclass
class _Document:
    cache: Cache
    verdicts: dict[tuple[str, int], Finding]  # each step's last, which is shown until it has been judged again
    draft: Draft | None = None  # None once it is stale
    waiting: list[Position] | None = None  # the most urgent last; None once all is published
    shown: list[Mark] | None = None


class Worker:
    """`edit`, `refresh` and `ask` return at once. All else runs on the worker's thread, as does `publish`."""

    def __init__(self, publish: Callable[[Draft, list[Mark]], None], allowed: tuple[Path, ...], timeout: float) -> None:
        self._publish, self._allowed, self._timeout = publish, allowed, timeout
        self._changed = threading.Condition()
        self._typed: dict[Path, str] = {}  # the last edited comes last
        self._cursors: dict[Path, int] = {}  # about where, as an offset
        self._is_stale = False
        self._questions: deque[tuple[Path, Callable[[Draft], Any], Future[Any]]] = deque()
        self._texts: dict[Path, str] = {}
        self._documents: dict[Path, _Document] = {}
        self._findings: dict[str, list[Finding]] = {}
        self._passing: set[str] = set()  # keys whose findings another run might not repeat

    def start(self) -> None:
        threading.stack_size(_STACK)
        threading.Thread(target=self._run, daemon=True).start()

    def edit(self, path: Path, text: str | None) -> None:
        """None closes it."""
        with self._changed:
            old = self._typed.pop(path, "")
            if text is not None:
                self._typed[path], self._cursors[path] = text, len(commonprefix([old, text]))
            self.refresh()

    def refresh(self) -> None:
        with self._changed:
            self._is_stale = True
            while self._questions:
                _answer(self._questions.pop()[-1], None)
            self._changed.notify()

    def ask(self, path: Path, question: Callable[[Draft], T]) -> "Future[T | None]":
        """The answer is None if the document is not checked, or changes first."""
        answer: Future[T | None] = Future()
        with self._changed:
            self._questions.append((path, question, answer))
            self._changed.notify()
        return answer

    def finding(self, step: Position) -> Finding:
        if step.key not in self._findings:
            [(key, found, lasts)] = judge_batch([(step.key, (step.chain.task, step.chain.ignored))], self._timeout)
            self._findings[key] = found
            if not lasts:
                self._passing.add(key)
        return self._findings[step.key][step.index]

    def _has_judged(self, step: Position) -> bool:
        return step.key in self._findings

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._is_stale or self._questions or self._unfinished())
                if self._is_stale:
                    self._take_texts()
                asked = self._questions.popleft() if self._questions else None
            path = None if asked else self._unfinished()
            try:
                if asked:
                    self._serve(*asked)
                elif path:
                    self._advance(path)
            except Cancelled:
                pass
            except Exception:  # the server outlives a fault, which goes to the editor's log
                traceback.print_exc()
                if path:
                    del self._documents[path]  # until the next edit

    def _unfinished(self) -> Path | None:
        documents = reversed(self._documents.items())
        return next((path for path, each in documents if each.draft is None or each.waiting is not None), None)

    def _take_texts(self) -> None:
        """Any text may define what another uses, so all are read again."""
        while self._is_stale:
            self._is_stale = False
            if not self._questions:
                self._changed.wait(PAUSE)
        self._texts = dict(self._typed)
        if len(self._findings) > MAX_FINDINGS:
            self._findings = dict(list(self._findings.items())[-MAX_FINDINGS // 2 :])
        former, self._documents = self._documents, {}
        for path in self._texts:
            if path.suffix.lower() in SUFFIXES and path.suffix.lower() != ".ipynb":
                document = self._documents[path] = former.get(path) or _Document(Cache(path), {})
                document.draft = None

    def _serve(self, path: Path, question: Callable[[Draft], Any], answer: "Future[Any]") -> None:
        try:
            if path in self._documents and not answer.cancelled():
                with cancelled_when(lambda: self._is_stale or answer.cancelled()):
                    _answer(answer, question(self._draft(path)))
        finally:
            _answer(answer, None)

    def _draft(self, path: Path) -> Draft:
        document = self._documents[path]
        if document.draft is None:
            draft, cursor = Draft(path, self._texts, self._allowed, self._timeout), self._cursors[path]
            self._findings = document.cache.old | self._findings
            document.draft = draft
            document.waiting = sorted(
                (step for step in draft.steps if step.key not in self._findings),
                key=lambda step: (step.name in document.verdicts, _distance(draft.sign(step).start, cursor)),
                reverse=True,
            )
        return document.draft

    def _advance(self, path: Path) -> None:
        """Judge a step that was edited, or else one more chain, and publish the marks if they are new or final."""
        document = self._documents[path]
        with cancelled_when(lambda: self._is_stale or bool(self._questions)):
            draft = self._draft(path)
            edited = [step for step in document.waiting or () if step.name not in document.verdicts]
            if document.shown is not None and 0 < len(edited) <= MAX_EDITED:
                document.verdicts[edited[-1].name] = alone.verdict(edited[-1], self._timeout)
            elif document.waiting:
                self.finding(document.waiting[-1])
        document.waiting = [step for step in document.waiting or () if not self._has_judged(step)] or None
        marks = self._marks(document, draft)
        if document.waiting is None or marks != (document.shown or []):
            document.shown = marks
            self._publish(draft, marks)
        if document.waiting is None and draft.steps:
            document.cache.new = {s.key: self._findings[s.key] for s in draft.steps if s.key not in self._passing}
            document.cache.save()
            document.cache.old = document.cache.new

    def _marks(self, document: _Document, draft: Draft) -> list[Mark]:
        marks: list[Mark] = [(draft.token_at(draft.offset(p.line, p.column)), p) for p in draft.problems]
        verdicts = {}
        for step in draft.steps:
            if finding := self.finding(step) if self._has_judged(step) else document.verdicts.get(step.name):
                verdicts[step.name] = finding
                if (found := located_step(draft.library, step.chain, step.index, finding)).severity != "note":
                    marks.append((draft.extent(step), found))
        document.verdicts = verdicts
        return marks


def _distance(sign: int, cursor: int) -> tuple[bool, int]:
    """An edit is most often to the right side of the step before it."""
    return sign > cursor + 1, abs(sign - cursor)


def _answer(future: "Future[Any]", value: object) -> None:
    with suppress(InvalidStateError):  # it was cancelled, or is answered
        future.set_result(value)
