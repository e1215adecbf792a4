"""`% ltsym: require` and `check --since`."""

import json
import subprocess
from pathlib import Path

import pytest
from conftest import program

TRUE, OPEN = r"\[ (x+1)^2 = x^2+2x+1 \]", r"\[ f(a) \le g(b) \]"
OTHER = r"\[ u(c) \le v(d) \]"
REQUIRE, ALL = "% ltsym: require", "% ltsym: require all"
PREAMBLE, BEGIN, END = r"\documentclass{article}", r"\begin{document}", r"\end{document}"


def error_lines(report):
    return sorted(each.line for each in (*report.steps, *report.problems) if each.severity == "error")


@pytest.mark.parametrize(
    ("lines", "errors"),
    [
        ([REQUIRE, OPEN, OPEN], [2]),
        ([REQUIRE, TRUE, OPEN], []),
        ([f"{OPEN} {REQUIRE}", OPEN], [1]),
        ([r"\begin{align}", r"f(a) &\le g(b) \\", rf"&\le h(c) {REQUIRE}", r"\end{align}"], [3]),
        ([r"\begin{align}", REQUIRE, r"f(a) &\le g(b) \\", r"&\le h(c)", r"\end{align}", OPEN], [3, 4]),
        ([REQUIRE, r"\begin{align}", r"f(a) &\le g(b) \\", r"&\le h(c) % ltsym: ignore", r"\end{align}"], [3]),
        ([REQUIRE, r"\[ a \lesssim b \]"], [2]),
        ([REQUIRE, r"\[ a + b \]", TRUE], [1]),
        ([TRUE, REQUIRE], [2]),
        ([r"\begin{proof}", ALL, OPEN, r"\[ a + b \]", OTHER, r"\end{proof}", OPEN], [3, 5]),
        ([ALL, r"\[\begin{array}{c} a = b \end{array}\]"], [2]),
        ([PREAMBLE, REQUIRE, BEGIN, TRUE, r"\section{Next}", OPEN, END], [6]),
    ],
)
def test_what_a_requirement_covers(check, lines, errors):
    report = check("\n".join(lines) + "\n")
    assert (error_lines(report), report.fails) == (errors, bool(errors))


@pytest.mark.parametrize(("root", "errors"), [([BEGIN, REQUIRE, TRUE], []), ([REQUIRE, BEGIN], [1, 2])])
def test_only_a_standing_requirement_reaches_a_chapter(check, root, errors):
    main = "\n".join([PREAMBLE, *root, r"\input{chapter}", END])
    assert error_lines(check(f"{OPEN}\n{OTHER}\n", "chapter.tex", {"main.tex": main})) == errors


def test_a_required_step_fails_the_run_and_is_not_called_refuted(run, project):
    Path("notes.md").write_text("<!-- ltsym: require -->\n\n$$ f(a) \\le g(b) $$\n")
    result = run("check", "notes.md")
    assert result.exit_code == 1
    assert "notes.md:3:9: error[" in result.stdout and "a proof is required" in result.stdout
    assert "0 refuted, 1 undecided (1 error)" in result.stdout


@pytest.fixture
def since(run, project):
    """Commit some files, change or delete them, and list the lines of the steps that have lost their proofs."""

    def write(files):
        for name, text in files.items():
            Path(name).unlink() if text is None else Path(name).write_text(text)

    def lost(before, after, path="."):
        write(before)
        for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.org commit -qm a"):
            subprocess.run([program("git"), *command.split()], check=True)
        write(after)
        result = run("check", path, "--since=HEAD", "--format=json", "--timeout=60")
        steps = [step for step in json.loads(result.stdout)["steps"] if step["proved_at"]]
        assert all(step["severity"] != "note" and "proved at HEAD" in step["message"] for step in steps)
        return [step["line"] for step in steps]

    return lost


GIVEN, STEP = "Let $f(a)\\le b$. Then\n", "\\[ f(a) + c \\le b + c. \\]\n"
MACRO = "\\input{macros}\n" + GIVEN + STEP.replace("b +", "\\bound +")


@pytest.mark.parametrize(
    ("before", "after", "lines"),
    [
        (GIVEN + STEP, "Now\n" + STEP, [2]),
        (GIVEN + STEP, GIVEN + STEP.replace("b + c", "b + d"), [2]),
        (GIVEN + STEP + TRUE, f"{TRUE}\n\\section{{Later}}\n{STEP}", [3]),
        (GIVEN + STEP, GIVEN + r"\[ u_n \le v^2 \]", []),
        (STEP, "Now\n" + STEP, []),
        (GIVEN + STEP, f"{STEP}\\section{{Later}}\n{GIVEN}{STEP}", []),
        (GIVEN + STEP, GIVEN + STEP.replace("b + c", "b + d") + STEP.replace("b + c", "b + c + 1"), []),
        (GIVEN + STEP, "% ltsym: ignore\n" + STEP, []),
    ],
)
def test_a_step_is_followed_through_edits(since, before, after, lines):
    assert since({"notes.tex": before}, {"notes.tex": after}) == lines


def test_a_step_is_followed_into_a_renamed_file(since):
    assert since({"old.tex": GIVEN + STEP}, {"old.tex": None, "new.tex": STEP}, "new.tex") == [1]


def test_the_commit_is_read_with_its_own_macros(since):
    before = {"notes.tex": MACRO, "macros.tex": r"\newcommand{\bound}{b}"}
    assert since(before, {"macros.tex": r"\newcommand{\bound}{d}"}, "notes.tex") == [3]


def test_the_commit_is_read_with_its_own_settings(since):
    before = {"notes.tex": STEP, "ltsym.toml": "[check]\ngiven = ['f(a) \\le b']"}
    assert since(before, {"ltsym.toml": None}) == [1]


def test_an_input_that_git_ignores_is_taken_as_it_is(since):
    before = {"notes.tex": MACRO, "macros.tex": r"\newcommand{\bound}{b}", ".gitignore": "macros.tex"}
    assert since(before, {"notes.tex": MACRO.replace(GIVEN, "Now\n")}, "notes.tex") == [3]


def test_a_commit_that_does_not_exist_is_bad_input(since, run):
    since({"notes.tex": TRUE}, {})
    for name in ("HEAD~3", "--output=x", "HEAD:notes.tex", ""):
        result = run("check", "notes.tex", f"--since={name}")
        assert (result.exit_code, "no such commit" in result.stderr) == (2, True)
