"""`check` on a zip or a tar file."""

import gzip
import io
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest

from ltsym.documents import archives

SLIP = "Let $x>0$. Then\n\\[ (x+1)^2 = x^2+\\two x+2. \\]\n"
PAPER = {
    "main.tex": "\\documentclass{article}\\usepackage{own}\\begin{document}\\input{parts/one}\\end{document}",
    "own.sty": "\\newcommand{\\two}{2}",
    "parts/one.tex": SLIP,
    "__MACOSX/parts/one.tex": "\0",
}


def pack(name, files):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w") as archive:
            for member, text in files.items():
                archive.writestr(member, text)
    else:
        with tarfile.open(name, "w" if name.endswith(".tar") else "w:gz") as archive:
            for member, text in files.items():
                info = tarfile.TarInfo(member)
                if isinstance(text, Path):
                    info.type, info.linkname, text = tarfile.SYMTYPE, str(text), ""
                info.size = len(text)
                archive.addfile(info, io.BytesIO(text.encode()))
    return name


@pytest.fixture(autouse=True)
def nothing_is_left(project, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setenv("XDG_CACHE_HOME", str(scratch))
    yield
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("name", ["paper.zip", "paper.tar.gz", "paper.tgz", "paper.tar", "2401.00001.gz"])
def test_a_slip_is_placed_inside_the_archive(run, name):
    result = run("check", pack(name, PAPER))
    assert result.exit_code == 1
    assert result.stdout.startswith(f"{name}/parts/one.tex:2:12: error[false-equality]")
    assert "problem" not in result.stdout


def test_a_lone_packed_file(run):
    Path("2401.00001.gz").write_bytes(gzip.compress(SLIP.replace("\\two ", "2").encode()))
    assert run("check", "2401.00001.gz").stdout.startswith("2401.00001.gz/2401.00001.tex:2:12: error")


@pytest.mark.parametrize("name", ["paper.zip", "paper.tar.gz"])
def test_no_member_is_written_outside(run, name, tmp_path):
    names = ["../../../out.tex", str(tmp_path / "out.tex"), "..\\..\\..\\out.tex"]
    result = run("check", pack(name, {"main.tex": "Text.", **dict.fromkeys(names, "")}))
    assert (result.exit_code, result.stdout.count("leads out of the archive")) == (2, 3)
    assert not list(tmp_path.rglob("out.tex"))


def test_nothing_outside_is_read_and_no_link_is_made(run, tmp_path):
    Path("mine.tex").write_text("\\[ 1 + 1 = 3 \\]")
    main = f"\\input{{{tmp_path}/mine}} \\input{{link/mine}}"
    result = run("check", pack("paper.tar", {"main.tex": main, "link": tmp_path, "link/new.tex": ""}))
    assert result.exit_code == 2 and "0 steps" in result.stdout and "paper.tar/link:1:1" in result.stdout
    assert "scratch" not in result.stdout and not Path("new.tex").exists()


@pytest.mark.parametrize(
    ("name", "damage", "place"),
    [
        ("paper.zip", lambda data: data[:-40], "paper.zip: "),
        ("paper.zip", lambda data: data.replace(b"Then", b"Than"), "paper.zip/parts/one.tex: "),
        ("paper.tar.gz", lambda data: data[:-5], "paper.tar.gz: "),
        ("paper.tar.gz", lambda data: data[:-8] + bytes(8), "paper.tar.gz: "),
        ("paper.tar.gz", lambda data: b"", "paper.tar.gz: "),
        ("paper.tar", lambda data: data[:1024], "paper.tar: "),
        ("paper.tar", lambda data: data.replace(b"own.sty", b"own.cls"), "paper.tar: "),
    ],
)
def test_a_damaged_archive_is_bad_input(run, name, damage, place):
    file = Path(pack(name, PAPER))
    file.write_bytes(damage(file.read_bytes()))
    result = run("check", name)
    assert result.exit_code == 2 and result.stderr.startswith(f"Error: {place}the archive is damaged")


@pytest.mark.parametrize("name", ["paper.zip", "paper.tar.gz"])
@pytest.mark.parametrize("limit", ["MAX_MEMBERS", "MAX_UNPACKED"])
def test_limits(run, monkeypatch, name, limit):
    monkeypatch.setattr(archives, limit, 2)
    result = run("check", pack(name, PAPER))
    assert result.exit_code == 2 and "the limit of 2 " in result.stderr


def test_a_damaged_archive_does_not_cost_the_others(run):
    Path("bad.zip").write_text("")
    result = run("check", "bad.zip", pack("paper.zip", PAPER))
    assert "bad.zip:1:1: error" in result.stdout and "1 refuted" in result.stdout


def test_the_report_does_not_replace_the_archive(run):
    before = Path(pack("paper.zip", PAPER)).read_bytes()
    assert run("check", "paper.zip", "-o", "paper.zip").exit_code == 2
    assert Path("paper.zip").read_bytes() == before
