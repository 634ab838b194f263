"""Going on from a CSV, and leaving other experiments' files alone."""

import csv
import io
import re
import shutil

import pytest

from game import version
from game.lab.sweeps import workers
from tests.helpers import ROOT
from tests.sweeps.helpers import BRAIN, GOOD, MIXED, lines_of, lock, rows_of

OLD_MAZE = "sweep", "wide", "--vary", "step_limit=20,10000", "--seeds", 2, "--trials", 300, "--json"
OLD_WORLD = "sweep", "hasty", "--vary", "learning_rate=0.050,1", "--seeds", 2, "--steps", 6, "--curves", "--json"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.csv"


def test_ctrl_c_keeps_rows_and_a_rerun_does_only_the_rest(cli, path, monkeypatch, asked):
    run_cases = workers.run_cases

    def interrupted(sweep, cases, pool):
        yield from run_cases(sweep, cases[:3], pool)
        if cases[3:]:
            raise KeyboardInterrupt

    monkeypatch.setattr(workers, "run_cases", interrupted)
    assert cli(*GOOD, "--out", path).status == 130
    assert len(rows_of(path)) == 3
    path.write_bytes(path.read_bytes() + b"1.2345e-5,2,100,16")  # as a kill in mid-write would leave it
    assert cli(*GOOD, "--out", path).status == 0
    assert (len(asked), len(rows_of(path))) == (4, 4)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.slow
def test_a_file_cut_at_any_byte_goes_on_to_the_same_rows(cli, path):
    words = "sweep", "cs200", "--seeds", 2, "--trials", 2, "--curves", "--out", path
    cli(*words)
    whole, rows = path.read_bytes(), rows_of(path)
    for end in range(whole.rindex(b"\n", 0, -1), len(whole)):
        path.write_bytes(whole[:end])
        assert cli(*words).status == 0
        assert rows_of(path) == rows


def test_failed_rows_are_retried_and_diverged_ones_are_not(cli, path, asked):
    cli(*MIXED, "--out", path)
    rows = rows_of(path)
    asked.clear()
    cli(*MIXED, "--out", path)
    assert [case[1] for case in asked] == ["19"] * 4
    assert rows_of(path) == rows


def test_curves_can_be_added_and_are_then_kept(cli, path):
    cli(*GOOD, "--out", path)
    cli(*GOOD, "--out", path, "--curves")
    cli(*GOOD, "--out", path, "--seeds", 3)
    assert [bool(row["curve"]) for row in rows_of(path)] == [True, True, False] * 2


def resaved(text, change=lambda cell: cell, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([change(cell) for cell in row] for row in csv.reader(io.StringIO(text)))
    return out.getvalue()


def as_excel(cell):
    if re.fullmatch("[0-9a-f]{16}", cell):
        return "1.23457E+15"  # what becomes of a digest that has no letters
    if re.fullmatch(r"[\d.]+e-\d+", cell):
        return f"{float(cell):.2E}"
    if re.fullmatch(r"-?[\d.]+", cell):
        return f"{float(cell):.9g}"
    return cell.upper() if cell in ("True", "False") else cell


def as_german_excel(cell):
    if ":" in cell:
        return cell  # a curve is text
    if cell.isdecimal() and len(cell) < 9:
        return f"{int(cell):,}".replace(",", ".")
    return {"True": "WAHR", "False": "FALSCH"}.get(cell, as_excel(cell).replace(".", ","))


def through_pandas(text, times=1, **options):
    pandas = pytest.importorskip("pandas")
    for _ in range(times):
        text = pandas.read_csv(io.StringIO(text)).to_csv(**options)
    return text


SAVED_AGAIN = {
    "excel": lambda text: resaved(text, as_excel).encode("utf-8-sig"),
    "german excel": lambda text: resaved(text, as_german_excel, delimiter=";").encode("cp1252"),
    "tabs": lambda text: resaved(text, delimiter="\t").encode("utf-16"),
    "all quoted": lambda text: resaved(text, quoting=csv.QUOTE_ALL).encode(),
    "title and blank rows": lambda text: ("My results\n\n" + text.replace("\n", "\n,,,\n")).encode(),
    "capitals": lambda text: text.upper().encode(),
    "columns reversed": lambda text: "".join(",".join(x.split(",")[::-1]) + "\n" for x in text.splitlines()).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "pandas": lambda text: through_pandas(text, index=False).encode(),
    "pandas with its index, twice": lambda text: through_pandas(text, 2).encode(),
    "pandas with semicolons": lambda text: through_pandas(text, sep=";", decimal=",").encode(),
}


@pytest.mark.parametrize("how", SAVED_AGAIN)
@pytest.mark.parametrize(
    "words",
    [
        (*GOOD, "--measure", "mean_reward", "--curves", "--seed", 2**62),
        ("sweep", "wide", "--vary", "learning_rate=0.10,0.5", "--vary", "k=None,20", "--seeds", 2),
    ],
)
def test_a_csv_that_was_saved_again_goes_on(cli, path, asked, how, words):
    before = lines_of(cli(*words, "--out", path, "--json"))
    path.write_bytes(SAVED_AGAIN[how](path.read_text()))
    asked.clear()
    after = lines_of(cli(*words, "--out", path, "--json"))
    assert [line["mean"] for line in after] == pytest.approx([line["mean"] for line in before])
    assert asked == []

    fresh = path.with_name("fresh.csv")
    assert cli(*words, "--out", path, "--seeds", 3).status == 0
    assert len(asked) == len(before)
    cli(*words, "--out", fresh, "--seeds", 3)
    assert path.read_text().split("\n")[0] == fresh.read_text().split("\n")[0]
    assert [list(row.values())[:2] for row in rows_of(path)] == [list(row.values())[:2] for row in rows_of(fresh)]


def test_a_damaged_row_is_run_again(cli, path, asked):
    cli(*GOOD, "--out", path)
    rows = rows_of(path)
    path.write_text(path.read_text().replace(rows[0]["setup"], "1.2E+9", 1).replace(rows[1]["mean_reward"], "####"))
    assert cli(*GOOD, "--out", path).status == 0
    assert (rows_of(path), len(asked)) == (rows, 4 + 2)


def test_what_the_user_added_is_kept(cli, path):
    cli(*GOOD, "--out", path)
    header, *lines = path.read_text().splitlines()
    edited = "\n".join([f"{header},My notes", *(f"{line},nice" for line in lines), "Mean,,,,,16", ""])
    path.write_text(edited)
    cli(*GOOD, "--out", path, "--seeds", 3)
    assert [row["My notes"] for row in rows_of(path)] == ["nice", "nice", ""] * 2
    assert path.with_name("a-old-1.csv").read_text() == edited


def test_rows_from_another_version_are_set_aside(cli, path, asked, monkeypatch):
    cli(*GOOD, "--out", path)
    before = path.read_bytes()
    monkeypatch.setattr(version, "code_version", lambda: "another")
    assert "a-old-1.csv" in cli(*GOOD, "--out", path, "--seeds", 3).err
    assert len(asked) == 4 + 6
    assert len({row["version"] for row in rows_of(path)}) == 1
    assert path.with_name("a-old-1.csv").read_bytes() == before


@pytest.mark.slow
def test_rows_from_an_edited_learner_file_are_never_mixed_with_earlier_ones(cli, path, tmp_path):
    (mine := tmp_path / "mine.py").write_text(BRAIN, encoding="utf-8")
    alone = "sweep", "safe", "--learner", mine, "--steps", 2, "--out", path
    varied = "sweep", "safe", "--vary", f"learner={mine}", "--steps", 2, "--out", tmp_path / "b.csv"
    assert (cli(*alone).status, cli(*varied).status) == (0, 0)
    before = path.read_bytes(), (tmp_path / "b.csv").read_bytes()
    mine.write_text(BRAIN + "RATE = 1\n", encoding="utf-8")
    assert (cli(*alone, "--seeds", 2).status, cli(*alone, "--no-run").status) == (2, 2)
    assert "another version" in cli(*varied, "--seeds", 2).err
    assert (path.read_bytes(), (tmp_path / "b-old-1.csv").read_bytes()) == before
    assert len({row["version"] for row in rows_of(tmp_path / "b.csv")}) == 1


@pytest.mark.parametrize(
    ("name", "words", "measure"),
    [
        ("v1-optimist-sweep.csv", ("optimist", "--vary", "epsilon=0,0.1", "--trials", 40), "last_trial_steps"),
        ("v2-hasty-sweep.csv", ("hasty", "--vary", "learning_rate=0.05,0.1", "--steps", 400), "alive"),
    ],
)
def test_a_csv_of_a_bundled_level_that_has_changed_opens_and_is_never_lost(cli, path, name, words, measure):
    fixture = shutil.copy(ROOT / "tests/fixtures" / name, path.with_name("fixture"))
    shutil.copy(fixture, path)
    words, values = ("sweep", *words, "--seeds", 2, "--out", path), [int(row[measure]) for row in rows_of(path)]
    opened = cli(*words, "--no-run", "--json")
    assert [line["mean"] for line in lines_of(opened)] == [sum(values[:2]) / 2, sum(values[2:]) / 2]
    assert "has changed since" in opened.err
    assert (cli(*words).status, path.read_bytes()) == (2, fixture.read_bytes())
    assert cli(*words, "--overwrite").status in (0, 1)
    assert path.with_name("a-old-1.csv").read_bytes() == fixture.read_bytes()
    assert not {row["setup"] for row in rows_of(path)} & {row["setup"] for row in rows_of(fixture)}


def test_excel_can_tell_that_a_csv_is_utf_8(cli, path, asked):
    words = "sweep", "cs200", "--vary", "title=Zoë,5 × 5", "--trials", 2, "--out", path
    assert cli(*words).status == 0
    assert path.read_bytes().startswith(b"\xef\xbb\xbftitle,")
    assert cli(*words, "--seeds", 2).status == 0
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    assert ([line.split(",")[0] for line in lines], len(asked)) == (["title", "Zoë", "Zoë", "5 × 5", "5 × 5"], 4)


@pytest.mark.parametrize("option", ["--out", "--plot"])
def test_a_locked_file_is_refused_before_any_run(cli, tmp_path, asked, monkeypatch, option):
    (locked := tmp_path / "a.svg").touch()
    lock(locked, monkeypatch)
    outcome = cli(*GOOD, option, locked, "--overwrite")
    assert (outcome.status, asked) == (2, [])
    assert "open in another program" in outcome.err


@pytest.mark.parametrize("how", [None, "german excel", "columns reversed", "pandas with its index, twice"])
def test_format_1_opens_whole(cli, path, asked, how):
    def old(name):
        text = (ROOT / "tests/fixtures" / name).read_text()
        path.write_bytes(SAVED_AGAIN[how](text) if how else text.encode())
        return "--out", path, "--no-run"

    cut, whole = lines_of(cli(*OLD_MAZE, *old("v1-maze-sweep.csv")))
    assert (cut["why_no_mean"], whole["runs"], whole["mean"]) == ("2 of 2 did not arrive", 2, 68)
    found = lines_of(cli(*OLD_WORLD, *old("v1-world-sweep.csv"), "--measure", "mean_reward"))
    assert [line["mean"] for line in found] == pytest.approx([-0.20875, -0.21])
    assert [line["reward_per_starter"] for line in found] == pytest.approx([-0.20875, -0.21])
    assert asked == []


def test_format_1_curves_can_be_plotted(cli, path, figures):
    shutil.copy(ROOT / "tests/fixtures/v1-world-sweep.csv", path)
    assert cli(*OLD_WORLD, "--out", path, "--no-run", "--plot", path.with_suffix(".png")).status == 0
    assert figures[0].axes[0].lines[0].get_ydata().tolist() == [20] * 6


@pytest.mark.parametrize("overwrite", [[], ["--overwrite"]])
def test_format_1_is_neither_mixed_nor_lost(cli, path, asked, overwrite):
    fixture = ROOT / "tests/fixtures/v1-maze-sweep.csv"
    shutil.copy(fixture, path)
    assert cli(*OLD_MAZE, "--out", path, "--trials", 5).status == 2
    assert cli(*OLD_MAZE, "--out", path, *overwrite).status == 0
    assert (len(asked), len(rows_of(path))) == (4, 4)
    assert path.with_name("a-old-1.csv").read_bytes() == fixture.read_bytes()


@pytest.mark.parametrize("other", [["--set", "plants=9"], ["--steps", 99], ["--vary", "rows=20"]])
def test_other_results_are_not_overwritten_unasked(cli, path, other):
    cli(*GOOD, "--out", path)
    before = path.read_bytes()
    assert "--overwrite" in cli(*GOOD, *other, "--out", path).err
    assert path.read_bytes() == before
    assert cli(*GOOD, *other, "--out", path, "--overwrite").status == 0
    assert len(rows_of(path)) == 4
    assert path.read_bytes() != before


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_a_plot_is_renewed_only_by_its_own_experiment(cli, path, figures, suffix):
    plot = path.with_suffix(suffix)
    words = "sweep", "cs200", "--plot", plot, "--vary"
    assert cli(*words, "k=5,6").status == 0
    assert cli(*words, "k=5..7", "--seeds", 2).status == 0
    ours = plot.read_bytes()
    cli("sweep", "cs200", "--vary", "k=5..7", "--trials", 9, "--out", path)
    for other in (["k=8,9"], ["k=5..7", "--trials", 9, "--out", path], ["learning_rate=1"]):
        assert (cli(*words, *other).status, plot.read_bytes()) == (2, ours)
    plot.write_bytes(b"a photograph")
    assert (cli(*words, "k=5,6").status, plot.read_bytes()) == (2, b"a photograph")


def test_overwriting_a_plot_keeps_a_matching_csv(cli, path, figures, asked):
    (plot := path.with_suffix(".png")).write_bytes(b"old")
    cli(*GOOD, "--out", path, "--seeds", 3)
    before = path.read_bytes()
    assert cli(*GOOD, "--out", path, "--plot", plot, "--overwrite").status == 0
    assert (path.read_bytes(), len(asked)) == (before, 6)
    assert plot.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("curves", [[], ["--curves"]])
def test_plots_name_what_was_varied(cli, tmp_path, figures, curves):
    words = "sweep", "cs200", "--vary", "k=4,5", "--vary", "learner=td,q", "--trials", 50, "--set", "title=$\\oops$"
    cli(*words, "--plot", tmp_path / "p.svg", *curves)
    assert "learner = q" in (tmp_path / "p.svg").read_text(encoding="utf-8")
