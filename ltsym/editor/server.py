"""The Language Server Protocol over standard input and output. No handler waits for the checker."""

import asyncio
import gc
import re
from itertools import islice
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from ltsym import __version__
from ltsym.documents.report import Step
from ltsym.editor.actions import actions
from ltsym.editor.draft import LINE_END, Draft, Point
from ltsym.editor.hover import account
from ltsym.editor.worker import Mark, Worker

_SUFFIXES = {"latex": ".tex", "tex": ".tex", "markdown": ".md", "quarto": ".qmd", "rmd": ".rmd"}
_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}
MAX_SELECTED = 5  # steps, whose actions are offered at once


class Server(LanguageServer):
    def __init__(self, allowed: tuple[Path, ...], timeout: float) -> None:
        # Whole texts: pygls would apply an edit as if a form feed ended a line.
        super().__init__("ltsym", __version__, lsp.TextDocumentSyncKind.Full)
        self.worker = Worker(self._publish_soon, allowed, timeout)
        self.paths: dict[str, Path] = {}  # of the open documents, by URI
        self.loop: asyncio.AbstractEventLoop

    def _publish_soon(self, draft: Draft, marks: list[Mark]) -> None:
        if not self.loop.is_closed():
            self.loop.call_soon_threadsafe(self._publish, draft, marks)

    def _publish(self, draft: Draft, marks: list[Mark]) -> None:
        for uri in [uri for uri, path in self.paths.items() if path == draft.path]:
            if (document := self.workspace.get_text_document(uri)).source == draft.typed:
                diagnostics = [self._diagnostic(draft, mark) for mark in marks]
                self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, diagnostics, document.version))

    def _diagnostic(self, draft: Draft, mark: Mark) -> lsp.Diagnostic:
        span, found = mark
        message = found.summary if isinstance(found, Step) else found.message
        return lsp.Diagnostic(self.range(draft, span), message, _SEVERITIES[found.severity], found.code, source="ltsym")

    def range(self, draft: Draft, span: range) -> lsp.Range:
        units = self.workspace.position_codec.client_num_units
        ends = map(draft.point, (span.start, span.stop))
        return lsp.Range(*[lsp.Position(row, units(draft.lines[row][:column])) for row, column in ends])

    def point(self, draft: Draft, position: lsp.Position) -> Point:
        found = self.workspace.position_codec.position_from_client_units([f"{s}\n" for s in draft.lines], position)
        return found.line, found.character


def serve(allowed: tuple[Path, ...], timeout: float) -> None:
    server = Server(allowed, timeout)
    server.feature(lsp.INITIALIZE)(_initialize)
    server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(_open)
    server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(_change)
    server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(_close)
    server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)(_save)
    server.feature(lsp.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))(_actions)
    gc.freeze()  # what is loaded stays, and the collector need not walk it after every edit
    gc.set_threshold(50_000)
    server.start_io()


def _initialize(ls: Server, params: lsp.InitializeParams) -> None:
    ls.loop = asyncio.get_running_loop()
    ls.worker.start()


def _open(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    """A text that is no file stands in the workspace, under a name that no file has."""
    document = params.text_document
    name = to_fs_path(document.uri) if document.uri.startswith("file:") else None
    if not name:
        stem = re.sub(r"\W", "-", document.uri)[-200:]
        name = str(Path(ls.workspace.root_path or "", stem + _SUFFIXES.get(document.language_id, "")))
    ls.paths[document.uri] = Path(name).resolve()
    ls.worker.edit(ls.paths[document.uri], document.text)


def _change(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    if path := ls.paths.get(uri := params.text_document.uri):
        ls.worker.edit(path, ls.workspace.get_text_document(uri).source)


def _close(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    if path := ls.paths.pop(uri := params.text_document.uri, None):
        ls.worker.edit(path, None)
        ls.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))


def _save(ls: Server, params: lsp.DidSaveTextDocumentParams) -> None:
    ls.worker.refresh()


async def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    def hover(draft: Draft) -> lsp.Hover | None:
        point = ls.point(draft, params.position)
        if not (steps := draft.steps_at(point, point)):
            return None
        text = account(draft, steps[0], ls.worker.finding(steps[0]))
        return lsp.Hover(_as_text(ls, text), ls.range(draft, draft.extent(steps[0])))

    path = ls.paths.get(params.text_document.uri)
    return await asyncio.wrap_future(ls.worker.ask(path, hover)) if path else None


def _as_text(ls: Server, text: str) -> lsp.MarkupContent:
    """In a fence, so that nothing of the document's is taken for Markdown."""
    wanted = ls.client_capabilities.text_document
    if not (wanted and wanted.hover and lsp.MarkupKind.Markdown in (wanted.hover.content_format or ())):
        return lsp.MarkupContent(lsp.MarkupKind.PlainText, text)
    fence = "``" + max(re.findall("`+", text), key=len, default="`")
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, f"{fence}text\n{text}\n{fence}")


async def _actions(ls: Server, params: lsp.CodeActionParams) -> list[lsp.CodeAction] | None:
    uri = params.text_document.uri

    def offered(draft: Draft) -> list[lsp.CodeAction]:
        line_end = found[0] if (found := LINE_END.search(draft.typed)) else "\n"
        steps = draft.steps_at(ls.point(draft, params.range.start), ls.point(draft, params.range.end))
        unproved = (step for step in steps if ls.worker.finding(step).code != "proved")
        return [
            lsp.CodeAction(
                action.title,
                lsp.CodeActionKind.QuickFix,
                edit=lsp.WorkspaceEdit(
                    {uri: [lsp.TextEdit(ls.range(draft, action.span), action.text.replace("\n", line_end))]}
                ),
            )
            for step in islice(unproved, MAX_SELECTED)
            for action in actions(draft, step, ls.worker.finding)
        ]

    path = ls.paths.get(uri)
    return await asyncio.wrap_future(ls.worker.ask(path, offered)) if path else None
