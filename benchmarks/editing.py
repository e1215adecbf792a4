"""`ltsym lsp` on a chapter of 100 steps: from an edit to one step until the editor has that step's mark, or loses it.

The chapter is the tests' documents, as in checking.py, read through a root. In each of its sections that has a slip
that can be refuted, the slip is typed and then mended. Each text is new to the server, so no verdict is remembered.
The baseline is `ltsym check` on the saved file, with its cache. Beside the clock stands the server's CPU time with its
pause for the next keystroke, which is what the clock shows on an idle machine. It needs Linux's /proc.

usage: python benchmarks/editing.py [--steps N]
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from checking import TESTS, count_steps

from ltsym.api.checking import TIMEOUT
from ltsym.editor.alone import verdict
from ltsym.editor.draft import Draft
from ltsym.editor.worker import PAUSE

sys.path.insert(0, str(TESTS.parent))
from editor.client import Client  # noqa: E402

ROOT = "\\documentclass{article}\n\\usepackage{amsmath}\n\\begin{document}\n\\input{chapter}\n\\end{document}\n"
SLIP = re.compile("«(.*?)¦(.*?)»")


def sections(path, steps):
    parts = [p for name in ("slips.txt", "traps.txt") for p in (TESTS / name).read_text("utf-8").split("\n=== ")[1:]]
    texts = [part.split("\n", 1)[1] for part in parts if ".tex\n" in part and "{document}" not in part]
    chosen, total = [], 0
    while total < steps:
        chosen.append(texts[len(chosen) % len(texts)])
        path.write_text(SLIP.sub(r"\1", chosen[-1]), "utf-8")
        total += count_steps(path)
    return chosen


def chapter(texts, edited=None, *, slip=False):
    """Its text, and the lines of the edited section, which gets a hypothesis that makes it new."""
    parts = [
        f"\\section{{}}\n% ltsym: given q_0 >= {k + 1000 * (k == edited and not slip)}\n"
        + SLIP.sub(r"\2" if k == edited and slip else r"\1", text)
        + "\n"
        for k, text in enumerate(texts)
    ]
    start = "".join(parts[:edited]).count("\n")
    return "".join(parts), range(start, start + parts[edited or 0].count("\n"))


def is_refuted(texts, k, path):
    text, lines = chapter(texts, k, slip=True)
    draft = Draft(path, {path: text}, (), TIMEOUT)
    steps = [step for step in draft.steps if draft.point(draft.sign(step).start)[0] in lines]
    return any(verdict(step, TIMEOUT).code.startswith("false") for step in steps)


def errors(marks, lines):
    return any(mark["severity"] == 1 and mark["range"]["start"]["line"] in lines for mark in marks)


def show(name, seconds):
    within = sum(each <= 1 for each in seconds)
    print(f"{name:36}{statistics.median(seconds):9.2f}{max(seconds):9.2f}   {within} of {len(seconds)}")


def clocks(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return time.perf_counter(), (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=100)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        texts = sections(path := folder / "chapter.tex", args.steps)
        (folder / "main.tex").write_text(ROOT)

        def check(text):
            path.write_text(text, "utf-8")
            start = time.perf_counter()
            done = subprocess.run([sys.executable, "-m", "ltsym", "check", path], capture_output=True, text=True)
            return time.perf_counter() - start, done

        print(check(chapter(texts)[0])[1].stdout.splitlines()[-1])
        slips = [k for k, text in enumerate(texts) if SLIP.search(text) and is_refuted(texts, k, path)]
        client, uri = Client(folder), path.as_uri()
        client.type(uri, chapter(texts)[0])
        client.marks(uri)
        typed, mended = [], []
        for k in slips:
            for slip, seconds in ((True, typed), (False, mended)):
                text, lines = chapter(texts, k, slip=slip)
                start = clocks(client.process)
                client.type(uri, text)
                client.marks(uri, lambda marks, lines=lines, slip=slip: errors(marks, lines) == slip)
                seconds.append([now - then for now, then in zip(clocks(client.process), start, strict=True)])
        client.close()
        print(f"{'':36}{'median s':>9}{'worst s':>9}   within 1 s")
        for name, seconds in (("a slip is marked", typed), ("its mark is gone", mended)):
            show(f"{name}, clock", [clock for clock, _ in seconds])
            show(f"{name}, CPU and pause", [cpu + PAUSE for _, cpu in seconds])
        show("ltsym check after a save, clock", [check(chapter(texts, k, slip=True)[0])[0] for k in slips[::5]])


if __name__ == "__main__":
    main()
