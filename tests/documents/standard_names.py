"""Ask pdflatex which commands LaTeX and the commonest classes and packages define.

usage: python tests/documents/standard_names.py > ltsym/documents/reading/standard_names.txt
"""

import re
import subprocess
import tempfile
import textwrap
from pathlib import Path

CLASSES = "article report book amsart".split()
PACKAGES = (
    "amsmath amssymb amsfonts amsthm mathtools bm graphicx xcolor geometry inputenc fontenc etoolbox ifthen xparse "
    "xspace physics verbatim"
).split()


def run(folder: Path, preamble: str, body: str = "") -> None:
    (folder / "a.tex").write_text(f"{preamble}\\begin{{document}}{body}\\end{{document}}")
    command = ["pdflatex", "-recorder", "-interaction=batchmode", "a.tex"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def defined(preamble: str, kernel_words: set[str]) -> set[str]:
    """Of the words in the files that the preamble loads, those that are commands after it."""
    with tempfile.TemporaryDirectory() as name:
        run(folder := Path(name), preamble)
        loaded = set(re.findall(r"^INPUT (/.*\.(?:sty|cls|clo|def|tex|cfg))$", (folder / "a.fls").read_text(), re.M))
        words = kernel_words.union(*(words_in(Path(file)) for file in loaded))
        asked = [prefix + word for word in sorted(words) for prefix in ("", "end", "the", "if")]
        tests = "".join(f"\\ifcsname {word}\\endcsname\\immediate\\write\\found{{{word}}}\\fi\n" for word in asked)
        run(folder, preamble, f"\\newwrite\\found\\immediate\\openout\\found=names.txt\n{tests}")
        return set((folder / "names.txt").read_text().split()) - {"found"}


def words_in(file: Path) -> set[str]:
    return set(re.findall("[A-Za-z]+", file.read_text("latin-1")))


def main() -> None:
    sources = ["latex.ltx", "fontmath.ltx", "fonttext.ltx", "ot1enc.def", "ts1enc.def", "expl3-code.tex"]
    paths = subprocess.run(["kpsewhich", *sources], check=True, capture_output=True, text=True).stdout.split()
    words = set[str]().union(*(words_in(Path(path)) for path in paths))
    names = {"latex": defined(r"\documentclass{minimal}", words)}
    names |= {name: defined(f"\\documentclass{{{name}}}", words) - names["latex"] for name in CLASSES}
    for name in PACKAGES:
        found = defined(f"\\documentclass{{article}}\\usepackage{{{name}}}", words)
        names[name] = found - names["latex"] - names["article"]
    for name, found in names.items():
        print(textwrap.fill(" ".join([name, *sorted(found)]), 120, subsequent_indent=" "))


if __name__ == "__main__":
    main()
