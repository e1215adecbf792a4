import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from ltsym import InputError
from ltsym.files import read_text, write_whole


def test_a_failed_run_leaves_the_file_alone(run, tmp_path):
    path = tmp_path / "out.tex"
    path.write_text("a day's work")
    for arguments in (["table", "vc", "--vary", "n=10"], ["handout", "vcc"], ["show", "nothing"]):
        assert run(*arguments, "-o", path).exit_code == 2
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out.tex", "a day's work")]


def test_an_interrupted_write_leaves_nothing_behind(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    path = tmp_path / "out.tex"
    path.write_text("old")
    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_whole(path, b"new")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out.tex", "old")]


def test_a_link_and_a_mode_survive(tmp_path):
    path, link = tmp_path / "real.tex", tmp_path / "link.tex"
    path.write_text("old")
    path.chmod(0o640)
    link.symlink_to(path)
    write_whole(link, b"new")
    assert link.is_symlink() and path.read_text() == "new" and path.stat().st_mode & 0o777 == 0o640


def test_what_cannot_be_read_or_written(tmp_path):
    (path := tmp_path / "notes.tex").write_bytes("é".encode("utf-16"))
    with pytest.raises(InputError, match="save it as UTF-8"):
        read_text(path, 100)
    with pytest.raises(InputError, match="larger than the limit"):
        read_text(path, 2)
    with pytest.raises(InputError, match="cannot write"):
        write_whole(tmp_path / "no folder" / "out.tex", b"")


@pytest.mark.parametrize(
    ("arguments", "victim"),
    [
        (["finite", "class.csv", "-o"], "class.csv"),
        (["finite", "link.csv", "-o"], "class.csv"),
        (["finite", "class.csv", "-o"], "style/../link.csv"),
        (["verify", "proof.json", "-o"], "proof.json"),
        (["eval", "1", "-o"], "ltsym.toml"),
        (["prove", "x^2 >= 0", "--certificate"], "ltsym.toml"),
        (["eval", "1", "-o"], "style/text/document.jinja"),
        (["prove", "x^2 >= 0", "--certificate"], "style/text/document.jinja"),
        (["check", "notes.tex", "-o"], "macros.def"),
        (["prove", "x^2 >= 0", "--certificate", "proof.json", "-o"], "proof.json"),
        (["prove", "x^2 >= 0", "--certificate", "new.json", "-o"], "style/../new.json"),
    ],
)
def test_no_output_replaces_an_input_or_another_output(arguments, victim, run, project, tmp_path):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    project("templates = 'style'")
    Path("style/text").mkdir(parents=True)
    Path("style/text/document.jinja").write_text("{{ body }}")
    Path("class.csv").write_text("0,1\n1,1\n")
    Path("link.csv").symlink_to("class.csv")
    Path("notes.tex").write_text(r"\input{macros.def} \[ \one = 1 \]")
    Path("macros.def").write_text(r"\def\one{1}")
    for _ in range(2):  # what an earlier run wrote may be replaced
        assert run("prove", "exp(x) > 0", "--certificate", "proof.json", "-o", "proof.txt").exit_code == 0
    before, result = contents(), run(*arguments, victim)
    assert result.exit_code == 2 and re.search("is an input|two outputs", result.stderr) and contents() == before


def ltsym(*arguments, **options):
    return subprocess.run([sys.executable, "-m", "ltsym", *arguments], stderr=subprocess.PIPE, **options)


def test_standard_output_is_a_file_like_any_other(tmp_path):
    (log := tmp_path / "log").write_text("kept\n")
    with log.open("a") as file:
        assert ltsym("eval", "6*7", "-o", "/dev/stdout", stdout=file).returncode == 0
        assert ltsym("prove", "1 < 2", "--certificate", log, stdout=file).returncode == 2
    assert log.read_text().startswith("kept\n") and log.read_text().endswith("42\n")


@pytest.mark.parametrize("saves", [False, True])
def test_a_broken_pipe_is_no_refutation(saves, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    result = ltsym(*["prove", "1 < 2", "--certificate", tmp_path / "p.json"] if saves else ["--help"], stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr, (tmp_path / "p.json").exists()) == (141, b"", saves)


@pytest.mark.parametrize("name", ["link", "linked/secret", "../secret", "{folder}/secret"])
def test_a_template_reads_nothing_outside_its_folder(name, run, project, tmp_path):
    project("templates = 'style'")
    Path("secret").write_text("PRIVATE")
    Path("style/text").mkdir(parents=True)
    Path("style/link").symlink_to("../secret")
    Path("style/linked").symlink_to("..")
    Path("style/text/document.jinja").write_text(f'{{% include "{name.format(folder=tmp_path)}" %}}')
    result = run("eval", "1")
    assert result.exit_code == 2 and "PRIVATE" not in result.output


def test_the_template_folder_may_be_a_link(run, project):
    project("templates = 'style'")
    Path("shared/latex").mkdir(parents=True)
    Path("style").symlink_to("shared")
    Path("shared/latex/preamble.jinja").write_text("% ours")
    assert "% ours" in run("eval", "1", "--standalone").stdout
    Path("shared/latex/preamble.jinja").write_text("\n<< missing >>")
    assert "preamble.jinja:2: 'missing' is undefined" in run("eval", "1", "--standalone").stderr
