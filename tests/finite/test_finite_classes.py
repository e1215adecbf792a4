import json
import random
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

import ltsym
from ltsym.finite.shattering import Patterns
from ltsym.finite.work import Work

THRESHOLDS = "name,a,b,c,d\nh0,-1,-1,-1,-1\nh1,-1,-1,-1,1\nh2,-1,-1,1,1\nh3,-1,1,1,1\nh4,1,1,1,1\n"


def by_definition(rows):
    n = len(rows[0])
    sums = [
        [sum(s * v for s, v in zip(signs, row, strict=True)) for row in rows] for signs in product((-1, 1), repeat=n)
    ]
    return [Fraction(sum(max(map(size, row)) for row in sums), n * 2**n) for size in (lambda v: v, abs)]


def patterns(rows, points):
    return len({tuple(row[i] for i in points) for row in rows})


VALUES = {
    "signs": lambda rng: rng.choice((-1, 1)),
    "labels": lambda rng: rng.randrange(2),
    "thousands": lambda rng: rng.randrange(-9_000, 9_000),
    "floats": lambda rng: Fraction(str(rng.gauss(0, 1))),
    "near ties": lambda rng: rng.choice((-1, 1)) + Fraction(rng.randrange(-3, 4), 10**40),
}


@pytest.mark.parametrize("kind", VALUES)
def test_complexities_are_those_of_the_definition(kind):
    rng = random.Random(kind)
    for _ in range(12):
        n = rng.randint(1, 6)
        rows = [[VALUES[kind](rng) for _ in range(n)] for _ in range(rng.randint(1, 9))]
        found = ltsym.finite_class(rows)
        assert [found.rademacher.value, found.absolute_rademacher.value] == by_definition(rows)
        assert float(found.rademacher) <= found.massart + 1e-12


@pytest.mark.parametrize("scale", [1, 10**20 + 1])
def test_enumeration_in_several_blocks(scale):
    """All labellings of 12 points correlate fully with any signs; a 13th point with one value adds nothing."""
    rows = [[*[scale * s for s in signs], 1] for signs in product((-1, 1), repeat=12)]
    found = ltsym.finite_class(rows)
    assert found.rademacher.value == Fraction(12 * scale, 13)
    assert found.absolute_rademacher.value == Fraction(12 * scale + 1, 13)


def test_the_two_complexities_differ():
    found = ltsym.finite_class([[1, 1]])
    assert (found.rademacher.value, found.absolute_rademacher.value) == (0, Fraction(1, 2))


def test_growth_and_shattering_by_both_methods():
    rng = random.Random(0)
    for _ in range(25):
        n = rng.randint(1, 8)
        rows = [[rng.random() < 0.4 for _ in range(n)] for _ in range(rng.choice((1, 5, 30, 150)))]
        growth = [max(patterns(rows, points) for points in combinations(range(n), k)) for k in range(n + 1)]
        found = ltsym.finite_class(rows)
        assert [found.growth(k) for k in range(n + 1)] == growth
        assert found.vc_dimension == max(k for k in range(n + 1) if growth[k] == 2**k)
        assert patterns(rows, found.shattered) == 2**found.vc_dimension
        assert all(growth[k] <= found.sauer(k) for k in range(n + 1))
        assert set(found.dichotomies) == set(map(tuple, rows))
        table = Patterns(np.unique(rows, axis=0), Work())._table
        assert [count for count, _ in table] == [patterns(rows, points) for _, points in table] == growth


def test_intervals_on_many_points():
    found = ltsym.finite_class([[a <= i < b for i in range(30)] for a in range(31) for b in range(a, 31)])
    assert (found.vc_dimension, found.growth(3), found.size) == (2, 7, 466)


def test_monte_carlo_is_seeded_and_covers_the_truth():
    rows = np.random.default_rng(1).choice([0, 1], (30, 10))
    truth = ltsym.finite_class(rows)
    for seed in range(5):
        found = ltsym.finite_class(rows, samples=2_000, seed=seed, confidence=0.999)
        for name in ("rademacher", "absolute_rademacher"):
            estimate = getattr(found, name)
            assert estimate.low < getattr(truth, name).value < estimate.high < estimate.low + 0.06
    assert found.rademacher == ltsym.finite_class(rows, samples=2_000, seed=4, confidence=0.999).rademacher
    assert not ltsym.finite_class(np.ones((1, 21))).rademacher.exact


def test_long_work_is_refused_with_an_estimate_or_reported():
    rows = np.random.default_rng(2).choice([0, 1], (1_000, 60))
    with pytest.raises(ltsym.InputError, match=r"would take about [\d,]+ years"):
        ltsym.finite_class(rows, samples=0).rademacher  # noqa: B018
    with pytest.raises(ltsym.InputError, match=r"at least \d; .* would take about"):
        ltsym.finite_class(rows, timeout=1).vc_dimension  # noqa: B018
    shares = []
    assert ltsym.finite_class(rows[:, :14], progress=lambda _, share: shares.append(share)).rademacher.exact
    assert len(shares) > 1 and shares == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([], "empty"),
        ([1, 0], "a list of rows"),
        ([[1, 0], [1]], "row 2 has 1 values"),
        ([[1, float("nan")]], "column 2: 'nan'"),
        ([[[1]]], "not a real number"),
        ([[1j]], "not a real number"),
    ],
)
def test_bad_matrices(values, cause):
    with pytest.raises(ltsym.InputError, match=cause):
        ltsym.finite_class(values)


def test_shattering_needs_two_labels():
    with pytest.raises(ltsym.InputError, match="two labels"):
        ltsym.finite_class([[0, 0.5], [1, 1]]).growth(1)


@pytest.mark.parametrize(
    "text",
    [
        THRESHOLDS,
        "\ufeff" + THRESHOLDS.replace("\n", "\r\n").replace(",", ";").replace("-1", "−1,0"),
        "Thresholds,,,,\n\n" + THRESHOLDS.replace(",1", ", +1") + ",,,,\n",
        "# saved by NumPy\n-1 -1 -1 -1\n-1 -1 -1 1\n-1 -1  1 1\n-1 1 1 1\n1.0e+00 1 1 1\n",
        ",0,1,2,3\n" + "".join(line[1:] for line in THRESHOLDS.splitlines(True)[1:]),
        "".join(f"{line.partition(',')[2]},{line.partition(',')[0]}\n" for line in THRESHOLDS.splitlines()),
    ],
)
def test_files_as_people_save_them(text, tmp_path):
    (tmp_path / "class.csv").write_bytes(text.encode())
    found = ltsym.finite_class(tmp_path / "class.csv")
    assert (found.size, found.points, found.rademacher.value) == (5, 4, Fraction(19, 32))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,1,2\n1,0,1\n", "--header or --no-header"),
        ("id,a,b\n1,0,1\n2,1,1\n3,0,0\n", "--labels or --no-labels"),
        ("1,0\n#DIV/0!,1\n", "line 2, column 1"),
        ("1,0,1\n1,,1\n", "line 2, column 2: the value is missing"),
        (THRESHOLDS + "Total,-3,-1,1,3\n", "line 7 looks like a summary"),
        ('name,a,b\nf,"1,000",5\ng,"2,500",7\n', "line 2: the comma in '1,000'"),
        ("1.000;5\n2.500;7\n", "line 1: the point in '1.000'"),
        (THRESHOLDS.replace("name,a,b,c,d", "x,0.2,0.4,0.6,0.8"), "--header or --no-header"),
        ("10,50,20\n0,1,1\n1,0,1\n", "--header or --no-header"),
        ("x,1,2,5\nh1,0.3,0.1,0.7\nh2,0.2,0.9,0.4\n", "--header or --no-header"),
        ("0.25,0.5,0.75,1\n0.31,0.12,0.73,0.2\n0.22,0.94,0.45,0.6\n", "--header or --no-header"),
        ("t,a,b\n0.5,0,1\n1.5,1,1\n2.5,0,0\n", "--labels or --no-labels"),
        ("id,a,b\n101,0.3,0.1\n57,0.2,0.8\n", "--labels or --no-labels"),
        ("name,a,b\nf,-1,no\ng,1,yes\n", "column 3: 'no' is not a number"),
        ("a,b,c\n0,red,1\n1,blue,0\n", "column 2: 'red' is not a number"),
        ("a,b,c\npos,0,1\nneg,1,0\npos,1,1\n", "line 4, column 1: 'pos' is neither"),
        ("a,b,c\n0,1,2 kg\n1,0,3 kg\n", "column 3: '2 kg' is neither"),
        ("a,b,c\n$5,0,1\n$6,1,0\n", "column 1: '$5' is not a number"),
        ("h0,,,\nh1,0,1,1\nh2,1,1,0\n", "line 1, column 2: the value is missing"),
        ("a,b,Total\n0,1,1\n1,1,2\n", "column 3 looks like a summary"),
        ("0,5 100,2\n0,7 200,1\n", "is not a number"),
        (",b,c\n0,1,1\n1,1,0\n1,0,0\n", "--labels or --no-labels"),
        (",0,1,1\nh1,1,1,0\nh2,1,0,0\n", "line 1, column 1: the value is missing"),
        ("a,b\n", "empty"),
        ("", "no values"),
    ],
)
def test_doubtful_files_are_refused_by_line(text, cause, tmp_path, run):
    (tmp_path / "class.csv").write_text(text)
    result = run("finite", tmp_path / "class.csv")
    assert result.exit_code == 2 and cause in result.stderr


@pytest.mark.parametrize(
    ("text", "options", "rows"),
    [
        ('f,"1,000",5\ng,"2,500",7', {"decimal": "."}, [[1000, 5], [2500, 7]]),
        ('f,"1,000",5\ng,"2,500",7', {"decimal": ","}, [[1, 5], [2.5, 7]]),
        ('"1,000",0.5\n"2,500.5",7', {}, [[1000, 0.5], [2500.5, 7]]),
        ("1,250;0,5\n1.000;1 000,5", {}, [[1.25, 0.5], [1000, 1000.5]]),
        ("1.250,3\n2,1", {}, [[1.25, 3], [2, 1]]),
        ("a,b\n50%,1\n12.5%,0", {}, [[0.5, 1], [0.125, 0]]),
        ("name,a,b\nf,0,no\ng,1,Yes\nh,1,no", {}, [[0, 0], [1, 1], [1, 0]]),
        ("yes,no\n0,1\n1,1", {}, [[0, 1], [1, 1]]),
        ("0,f\n1,g", {}, [[0], [1]]),
        (",0.2,0.4\nf,0,1\ng,1,1", {}, [[0, 1], [1, 1]]),
        ("x,0.2,0.4\nf,0,1\ng,1,1", {"header": True}, [[0, 1], [1, 1]]),
        (",name,a,b\n0,f,0,1\n1,g,1,1", {}, [[0, 1], [1, 1]]),
        ('"a" "b"\n"f" 0 1\n"g" 1 1', {}, [[0, 1], [1, 1]]),
        ("h1,0.1,0.2,0.3\nh2,0.2,0.4,0.6\nh3,0.3,0.6,0.9", {}, [[0.1, 0.2, 0.3], [0.2, 0.4, 0.6], [0.3, 0.6, 0.9]]),
    ],
)
def test_the_values_that_are_read(text, options, rows, tmp_path):
    (tmp_path / "class.csv").write_text(text)
    matrix = ltsym.finite_class(tmp_path / "class.csv", **options).matrix
    assert [[float(matrix.unit * k) for k in row] for row in matrix.whole.tolist()] == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2019,2020,2021\n0.5,0.2,0.1\n0.3,0.9,0.4", "--header"),
        ("205,0.5,0.2\n17,0.3,0.9\n101,0.7,0.1", "--labels"),
        ("x1,x2,x3\n0,1,pos\n1,1,neg", "column 3"),
        ("-1,1,yes\n1,1,no", "column 3"),
    ],
)
def test_a_small_file_gains_no_row_and_loses_no_column(text, message, tmp_path):
    (tmp_path / "class.csv").write_text(text)
    with pytest.raises(ltsym.InputError, match=message):
        ltsym.finite_class(tmp_path / "class.csv")


def test_too_many_values_are_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr("ltsym.finite.spreadsheet.MAX_CELLS", 20)
    (tmp_path / "class.csv").write_text(THRESHOLDS)
    assert ltsym.finite_class(tmp_path / "class.csv").size == 5
    monkeypatch.setattr("csv.reader", None)
    (tmp_path / "class.csv").write_text(THRESHOLDS + "h5,1,1,1,-1\n")
    with pytest.raises(ltsym.InputError, match="a matrix may have"):
        ltsym.finite_class(tmp_path / "class.csv")


def test_the_command(tmp_path, run, compile_latex):
    path = tmp_path / "class.csv"
    path.write_text(THRESHOLDS.replace(",a,", r",\input{x}_1%,"))
    assert "19/32" in run("finite", path).stdout
    answers = json.loads(run("finite", path, "--format", "json").stdout)
    assert (answers["vc_dimension"], answers["growth"]["3"], answers["rademacher"]["value"]) == (1, 4, "19/32")
    assert json.loads(run("finite", path, "--transpose", "--format", "json").stdout)["points"] == 5
    compile_latex(
        run("finite", path, "--format", "latex").stdout
        + run("finite", path, "--samples", 99, "--format", "latex").stdout
    )
