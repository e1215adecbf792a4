"""`ltsym lsp`, from a small client and from Neovim."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from queue import Queue
from threading import Event

import pytest
from conftest import program
from editor.client import PATIENCE, Client

from ltsym.documents.judging import verdicts
from ltsym.editor import alone
from ltsym.editor.worker import Worker
from ltsym.terms.clock import tick

SQUARE = "Let $x>0$. Then\n\\[ (x+1)^2 = x^2+2x+{}. \\]\n"
MANUAL = Path(__file__).parents[2] / "docs" / "editors.md"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    client = Client(tmp_path_factory.mktemp("workspace"), "--timeout=60")
    yield client
    assert client.close() == 0


@pytest.fixture
def uri(client, tmp_path):
    """Of a file that has never been saved."""
    yield (tmp_path / "my notes.tex").as_uri()
    for each in list(client.versions):
        client.notify("textDocument/didClose", textDocument={"uri": each})
        del client.versions[each]
        assert client.marks(each) == []


def test_a_slip_is_marked_and_mended(client, uri):
    client.type(uri, SQUARE.format(2))
    [mark] = client.marks(uri)
    assert (mark["severity"], mark["code"]) == (1, "false-equality") and "fix: write " in mark["message"]
    assert mark["range"] == {"start": {"line": 1, "character": 11}, "end": {"line": 1, "character": 21}}
    assert client.hover(uri, 1).startswith("refuted") and client.hover(uri, 0) is None
    client.type(uri, SQUARE.format(1))
    assert client.marks(uri) == []
    assert "Proof." in client.hover(uri, 1)
    client.type(uri, SQUARE.format(3))
    assert "fix" not in client.marks(uri)[0]["message"]  # the mark does not wait for it
    assert "fix: write " in client.marks(uri)[0]["message"]


def test_columns_count_as_the_editor_does(client, uri):
    line = "Cafe\u0301 \U0001f600\f. Let $x>0$. Then \\[ (x+1)^2 = x^2+2x+2. \\]"
    client.type(uri, f"Text.\r\n{line}\r\n")
    [mark] = client.marks(uri)
    assert mark["range"]["start"] == {"line": 1, "character": line.index("=") + 1}
    asked = {"textDocument": {"uri": uri}, "range": mark["range"], "context": {"diagnostics": [mark]}}
    fix, ignore = [action["edit"]["changes"][uri][0] for action in client.request("textDocument/codeAction", **asked)]
    assert (fix["range"]["start"]["character"], fix["newText"]) == (line.index("2.") + 1, "1")
    assert ignore["newText"] == "% ltsym: ignore\r\n"


def test_an_unsaved_macro_reaches_the_chapter(client, uri, tmp_path):
    root = "\\documentclass{article}\\newcommand{\\one}{%d}\\begin{document}\\input{chapter}\\end{document}"
    (main := tmp_path / "main.tex").write_text(root % 1)
    (chapter := tmp_path / "chapter.tex").write_text("")
    client.type(chapter.as_uri(), SQUARE.format("\\one"))
    assert client.marks(chapter.as_uri()) == []
    client.type(main.as_uri(), root % 2)
    assert [mark["range"]["start"]["line"] for mark in client.marks(chapter.as_uri())] == [1]
    assert client.marks(main.as_uri()) == []


def test_half_typed_text_and_a_buffer_with_no_name(client, uri):
    client.type("untitled:Untitled-1", "\\[ \\frac{1}{2 = 3 \\]")
    assert [(mark["severity"], mark["code"]) for mark in client.marks("untitled:Untitled-1")][0] == (2, "unread")


def test_bad_settings_are_a_mark(client, uri, tmp_path):
    (tmp_path / "ltsym.toml").write_text("[chek]")
    client.type(uri, SQUARE.format(1))
    assert "unknown key" in client.marks(uri)[0]["message"]


def test_an_edit_cancels_stale_work_and_other_marks_stay(tmp_path, monkeypatch):
    judge, began, published, judged = verdicts.judge, Event(), Queue(), []

    def endless_on_77(task, *options):
        judged.append(task.sides[-1])
        while task.sides[-1] == "77":
            began.set()
            tick()
        return judge(task, *options)

    monkeypatch.setattr(verdicts, "judge", endless_on_77)
    monkeypatch.setattr(alone, "judge", endless_on_77)
    worker = Worker(lambda draft, marks: published.put([found.line for _, found in marks]), (), 60)
    worker.start()
    text = "\\[ 1+1 = 3 \\]\n\\section{Next}\n\\[ 2+2 = %d \\]"
    worker.edit(tmp_path / "notes.tex", text % 77)
    assert began.wait(PATIENCE) and published.get(timeout=PATIENCE) == [1]
    assert worker.ask(tmp_path / "notes.tex", lambda draft: len(draft.steps)).result(PATIENCE) == 2
    worker.edit(tmp_path / "notes.tex", text % 5)
    assert published.get(timeout=PATIENCE) == [1, 3]
    assert judged.count("3") == 1


DRIVER = """
local function wait(test) assert(vim.wait(%d, test, 20), "nothing came") end
local function ask(method, params)
  return select(2, next(vim.lsp.buf_request_sync(0, method, params, %d))).result
end
vim.cmd("edit notes.tex")
vim.api.nvim_buf_set_lines(0, 0, -1, false, { "Let $x>0$. Then", [=[\\[ (x+1)^2 = x^2+2x+2. \\]]=] })
wait(function() return #vim.diagnostic.get(0) == 1 end)
local mark, document = vim.diagnostic.get(0)[1], { uri = vim.uri_from_bufnr(0) }
local at = { line = mark.lnum, character = mark.col }
local range = { start = at, ["end"] = at }
local asked = { textDocument = document, range = range, context = { diagnostics = {} } }
local fix = ask("textDocument/codeAction", asked)[1]
vim.lsp.util.apply_workspace_edit(fix.edit, "utf-16")
wait(function() return #vim.diagnostic.get(0) == 0 end)
local hover = ask("textDocument/hover", { textDocument = document, position = at }).contents.value
vim.fn.writefile({ vim.json.encode({ at, vim.fn.getline(2), hover }) }, "seen.json")
"""


def test_neovim_with_the_manuals_set_up(tmp_path):
    [set_up] = re.findall(r"```lua\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    (tmp_path / "init.lua").write_text(set_up)
    (tmp_path / "driver.lua").write_text(DRIVER % (PATIENCE * 1000, PATIENCE * 1000))
    own = {f"XDG_{kind}_HOME": str(tmp_path / "home") for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    own["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    command = [program("nvim"), "--headless", "-n", "-u", "init.lua", "+luafile driver.lua", "+qall!"]
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | own, stdin=subprocess.DEVNULL, capture_output=True, timeout=5 * PATIENCE
    )
    assert (tmp_path / "seen.json").exists(), done.stderr
    at, line, hover = json.loads((tmp_path / "seen.json").read_text("utf-8"))
    assert (at, line) == ({"line": 1, "character": 11}, SQUARE.format(1).splitlines()[1])
    assert hover.startswith("```text\nproved") and not (tmp_path / "notes.tex").exists()
