"""Cases, directions, goals and constraints reach only as far as they are meant."""

from pathlib import Path

import pytest

LINES = (Path(__file__).parent / "structures.txt").read_text(encoding="utf-8").splitlines()


def passages(label):
    rows = [line.partition(" ") for line in LINES]
    return [pytest.param(text, head != label, id=text) for head, _, text in rows if head.removeprefix("md-") == label]


def last_step(check, text, is_markdown, timeout=0.3):
    return check(text.replace("¶", "\n\n"), "notes.md" if is_markdown else "notes.tex", timeout=timeout).steps[-1]


@pytest.mark.parametrize(("text", "is_markdown"), passages("open"))
def test_nothing_is_proved_from_what_no_longer_holds(check, text, is_markdown):
    assert last_step(check, text, is_markdown).status != "proved"


@pytest.mark.parametrize(("text", "is_markdown"), passages("proved"))
def test_what_still_holds_is_used(check, text, is_markdown):
    assert last_step(check, text, is_markdown, timeout=8).status == "proved"


@pytest.mark.parametrize(("text", "is_markdown"), passages("quiet"))
def test_another_claim_is_no_slip(check, text, is_markdown):
    assert last_step(check, text, is_markdown).severity == "note"


@pytest.mark.parametrize(("text", "is_markdown"), passages("excused"))
def test_a_relation_that_is_only_tried_is_no_error(check, text, is_markdown):
    assert last_step(check, text, is_markdown, timeout=2).severity != "error"
