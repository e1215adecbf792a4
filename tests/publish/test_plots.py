from math import ceil, comb, log, sqrt
from xml.etree import ElementTree

import pytest

from ltsym import InputError, plot

AT = {"d": 10, "H": "2^200", "delta": 0.05}


def test_coordinates_crossings_and_the_vacuous_region():
    result = plot("hoeffding", "50/n", at={"delta": 0.05})
    ((points,), _) = (curve.pieces for curve in result.figure.curves)
    assert all(y == pytest.approx(sqrt(log(40) / (2 * n)), rel=1e-6) for n, y in points)
    assert [crossing.x for crossing in result.crossings] == [ceil(5000 / log(40))]
    assert result.figure.vacuous_above == 1 and "cross near n = 1,360" in result.render()


def test_equal_curves_do_not_cross():
    assert plot("hoeffding", "dkw", at={"delta": 0.05}).crossings == []


def test_a_curve_stops_where_its_hypotheses_fail():
    ((points,),) = (curve.pieces for curve in plot("vc", at={"d": 1000, "delta": 0.05}).figure.curves)
    assert 1000 <= points[0][0] < 1300


def test_sample_sizes():
    ((points,),) = (curve.pieces for curve in plot("hoeffding", at={"delta": 0.05}, solve_for="n").figure.curves)
    assert all(n == ceil(log(40) / (2 * eps**2)) for eps, n in points) and len(points) > 20


def test_pgfplots(compile_latex):
    result = plot(
        "vc", "finite-class", "hoeffding", "vc-two-sided", "sqrt(d/n)", at=AT, caption="5% & more", label="fig:a"
    )
    tiny = plot("exp(-n)", "1/n", vary={"n": "1..1e4"})
    assert compile_latex(result.render("latex") + tiny.render("latex")).exists()


def points_of(result):
    return [[point for piece in curve.pieces for point in piece] for curve in result.figure.curves]


def test_the_axis_takes_integers_where_a_formula_needs_them():
    result = plot("binomial(n, 10)", "n^7")
    assert [len(points) for points in points_of(result)] == [61, 61] and not result.omissions
    assert [c.x for c in result.crossings] == [next(n for n in range(10, 999) if comb(n, 10) > n**7)]
    (points,) = points_of(plot("binomial(n, n/2)", vary={"n": "1..500"}))
    assert len(points) > 30 and all(y == pytest.approx(comb(n, n // 2), rel=1e-6) for n, y in points)


@pytest.mark.parametrize(
    ("bound", "reason"),
    [("2^n", "too large"), ("exp(-n)", "too small"), ("log(n) - 4", "not positive"), ("sqrt(500 - n)", "it needs")],
)
def test_no_point_is_left_out_in_silence(run, bound, reason):
    assert reason in run("plot", bound).stdout
    assert reason in run("plot", bound, "--caption", "Mine").stderr
    assert reason in run("plot", bound, "--format", "csv").stderr


def test_crossings_next_to_a_missing_point():
    assert [round(c.x, 2) for c in plot("log(n) - 4", "1/n").crossings] == [55.59]
    assert plot("1/(n - 99)", "1/n").crossings == []  # the order changes at a pole


def test_extreme_axes_and_long_legends_fit(compile_latex):
    results = [
        plot("hoeffding", at={"delta": 0.05}, vary={"n": "1000..1100"}),
        plot("hoeffding", at={"delta": 0.05}, vary={"n": "1e9..1e9+5"}),
        plot("1e100*n", "+".join(f"log({k}*n)/n" for k in range(2, 16)), vary={"n": "1e20..1e21"}),
        plot("n", "1/n", vary={"n": "1e-280..1e280"}, vacuous=0),
    ]
    assert compile_latex("".join(result.render("latex") for result in results)).exists()
    assert "(0.00000," in results[0].render("latex") and "{$1{,}040$}" in results[0].render("latex")
    assert "1000000005" in results[1].render()
    assert results[3].picture().startswith(b"\x89PNG")


def test_pictures(run, project, tmp_path):
    project("[bounds.mine]\nexpr = '1/n'\ntitle = '_a $x^$ <b>'")
    for name in ("a.png", "a.svg", "b.svg"):
        assert run("plot", "mine", "hoeffding", "--at", "delta=0.1", "-o", name).exit_code == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


def test_without_matplotlib(monkeypatch):
    monkeypatch.setattr("ltsym.render.drawing.available", lambda: False)
    result = plot("1/n")
    assert "```text" in result.render("markdown") and result._repr_mimebundle_() == {}
    with pytest.raises(InputError, match="needs matplotlib"):
        result.picture()


@pytest.mark.parametrize(
    ("bound", "options", "message"),
    [
        ("-1/n", {}, "no positive value"),
        ("1/n", {"vary": {"n": "0..10"}}, "two different ends"),
        ("a/n", {"vary": {"n": "1..10", "a": "1..10"}}, "one variable"),
        ("hoeffding", {"vary": {"n": "1..1.2"}, "at": {"delta": 0.5}}, "too narrow"),
        ([f"{k}/n" for k in range(1, 30)], {}, "28 curves"),
        ("a/n", {}, "no value is given for a"),
        ("a/n", {"at": {"n": 3, "a": 1}}, "on the axis"),
    ],
)
def test_bad_input(bound, options, message):
    with pytest.raises(InputError, match=message):
        plot(bound, **options)
