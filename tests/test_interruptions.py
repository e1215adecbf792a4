"""What a time limit or Ctrl-C has cut short is never taken for a result."""

import signal
from itertools import count

import pytest

import ltsym
from ltsym.elaborate.reading import parse
from ltsym.kernel import intervals
from ltsym.terms.clock import OutOfTime, tick, time_limit, watching


def test_a_watch_sees_a_time_out_that_was_caught():
    with watching() as outer:
        with watching() as inner, pytest.raises(OutOfTime), time_limit(-1):
            tick()
        with watching() as later, time_limit(100):
            tick()
    assert (outer.ran_out, inner.ran_out, later.ran_out) == (True, True, False)


@pytest.mark.parametrize("pause", [3, 1_000])
def test_a_time_out_is_not_cached(pause, tmp_path, monkeypatch):
    """A short pause is caught inside the search, and a long one ends the step."""
    from ltsym.search.engine import Search

    (notes := tmp_path / "notes.tex").write_text(r"Let $x > 0$. Then \[ \log x \le x - 1 \]")
    now, search = [0], Search.run

    def paused(*arguments, **options):
        now[0] += pause
        return search(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr("ltsym.terms.clock.monotonic", lambda: now[0])
        patch.setattr(Search, "run", paused)
        (step,) = ltsym.check(notes).steps
    assert step.status == "undecided" and "time limit" in step.message
    assert ltsym.check(notes, timeout=2).status == "proved"


@pytest.mark.parametrize("handler", [signal.default_int_handler, lambda *_: None])
def test_ctrl_c_inside_an_integral(handler, monkeypatch):
    calls = count()

    def exp(z):
        if next(calls) == 5:
            signal.raise_signal(signal.SIGINT)
        return z.exp()

    monkeypatch.setitem(intervals._HOLOMORPHIC, "exp", exp)
    integral, before = parse("integral(x=0..3) exp(-x^2/7)"), signal.signal(signal.SIGINT, handler)
    try:
        if handler is signal.default_int_handler:
            with pytest.raises(KeyboardInterrupt):
                intervals.enclose(integral, {})
        else:
            assert intervals.enclose(integral, {}) is None
    finally:
        assert signal.signal(signal.SIGINT, before) is handler
