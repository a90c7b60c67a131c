"""What the commands say about a model is true, and hides nothing."""

# ruff: noqa: F811

import csv
import os
import subprocess
import sys
import warnings

import numpy as np
import pytest
from matplotlib.figure import Figure
from typed_commands import cli  # noqa: F401

import treenet as tn
from treenet import plot
from treenet.cli import main, scores, whole_line


def lines_of(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def cells_after(out, name):
    (line,) = (line.strip() for line in out.splitlines() if line.startswith(f"  {name}  "))
    return line.removeprefix(name).split()


def test_a_tree_that_never_finds_the_rare_class_does_not_pass_for_right(cli):
    rows = [(i % 7, "ok" if i > 2 else "fraud") for i in range(300)]
    out = cli("run t.csv --epochs 1", t=lines_of("a,c", rows)).out
    assert cells_after(out, "majority baseline") == cells_after(out, "tree")
    assert cells_after(out, "fraud") == ["1", "0.0%", "0.0%"]
    assert "the tree never predicts 'fraud'" in out and "Tree: 1 leaf\n" in out


def test_names_and_tickets_change_nothing(cli):
    rows = [
        (i + 1, f"Name {i}", f"PC {i}" if i % 4 else 9000 + i, i % 9, "ab"[i % 9 > 3])
        for i in range(120)
    ]
    text = lines_of("PassengerId,Name,Ticket,age,c", rows)
    out = cli("run t.csv --epochs 2", t=text).out
    bare = cli("run t.csv --epochs 2 --ignore PassengerId --ignore Name --ignore Ticket").out
    assert "Left out as names or ids: 'PassengerId', 'Name', 'Ticket'." in out
    assert out.splitlines()[2:] == bare.splitlines()[1:]
    cli("fit t.csv -o m.json --epochs 1 --nominal Ticket")
    assert tn.restore("m.json").model_.schema.names == ("Ticket", "age")


def test_a_column_of_many_values_stays_only_if_the_tree_uses_it(cli):
    rows = [(f"S{i % 113}", f"Z{i % 110}", "ab"[i % 2]) for i in range(660)]
    cli("fit t.csv -o m.json --epochs 1", t=lines_of("surname,postcode,c", rows))
    assert tn.restore("m.json").model_.schema.names == ("postcode",)


@pytest.mark.parametrize("seed", range(3))
def test_a_wild_value_does_not_make_the_network_lose_to_its_tree(cli, seed):
    ages = np.random.default_rng(seed).integers(20, 81, 150)
    ages[7] = 99999
    out, err = cli("run t.csv", t=lines_of("age,c", zip(ages, ages > 50)))
    tree, net = (float(cells_after(out, name)[1][:-1]) for name in ("tree", "tuned network"))
    assert net <= tree + 2 and err == ""


def test_a_network_worse_than_its_tree_is_reported_with_its_likely_cause(cli, monkeypatch):
    assert "worse" not in cli("run --epochs 1").out
    monkeypatch.setattr(whole_line, "train", lambda net, data, **_: tn.random_network(data))
    out = cli("run --epochs 1").out
    assert "clearly worse than the tree" in out and "Try more --epochs" in out


def test_a_network_that_starts_from_another_tree_of_the_same_size_says_so(cli):
    rows = [(i, 100 * (i == 59)) for i in range(60)]  # a leaf may not hold that one row alone
    out = cli("run t.csv --regression --epochs 1 --seed 2", t=lines_of("a,y", rows)).out
    assert "Tree: 2 leaves" in out and "another tree, with 2 leaves" in out
    assert cells_after(out, "tree")[0] == "0" != cells_after(out, "the network's tree")[0]
    assert "to fit" not in out


def test_a_figures_margins_are_not_reported_as_rows_out_of_range():
    data = tn.table(np.arange(60)[:, None], np.arange(60) * 2.0, regression=True)
    model = tn.TreeNetRegressor(epochs=1).fit(data[:55])  # it follows its column as far as 59.4
    with warnings.catch_warnings(action="error"):
        plot.steps(model, data, Figure().add_subplot())


def test_prices_taken_for_classes_get_a_hint(cli):
    rows = [(i % 6, 2.5 * (i % 6)) for i in range(60)]
    assert "add --regression" in cli("run t.csv --epochs 1", t=lines_of("a,price", rows)).out
    assert "--regression" not in cli("run --epochs 1").out


def test_a_regression_that_loses_to_the_mean_is_reported():
    x = np.arange(40)[:, None]
    spike, flat = (tn.table(x, y, regression=True) for y in (1000.0 * (x[:, 0] == 7), x[:, 0] % 2))
    assert "worse than always" in scores.about_the_target(tn.grow(spike), spike, flat)
    assert not scores.about_the_target(tn.grow(spike), spike, spike)


@pytest.mark.parametrize(("wrong", "clearly"), [(0, False), (2, False), (6, True), (20, True)])
def test_a_few_rows_are_not_clearly_worse(wrong, clearly):
    data = tn.table(np.arange(50)[:, None], np.arange(50) >= 25)
    right, other = (
        tn.make_tree({("x0", "<", at): False, ("x0", ">=", at): True}, data.schema)
        for at in (25, 25 + wrong)
    )
    assert scores.clearly_worse(other, right, data) == clearly
    assert not scores.clearly_worse(right, other, data)


PRICES = lines_of("size,town,price", [(i % 20, "ab"[i % 3 > 0], 7.5 * (i % 20)) for i in range(60)])


def test_run_takes_a_number_down_the_line(cli, tmp_path):
    assert "(--regression)" in cli("run t.csv", status=2, t=PRICES).err
    out = cli("run t.csv --regression --epochs 3 --min-cases 8 --out o").out
    training, test = tn.split(tn.read("t.csv", regression=True))
    mean = np.sqrt(np.mean((test.y - training.y.mean()) ** 2))
    assert float(cells_after(out, "always the mean")[1]) == pytest.approx(mean, rel=1e-3)
    tree = tn.TreeRegressor(min_cases=8).fit(training)
    assert cells_after(out, "tree")[2:] == ["(R^2", f"{tree.score(test):.3f})"]
    assert {"predictions", "steps"} < {path.stem for path in (tmp_path / "o").iterdir()}


def test_fit_and_predict_a_number(cli):
    out = cli("fit t.csv --regression -o m.json --epochs 3", t=PRICES).out
    model, data = tn.restore("m.json"), tn.read("t.csv", regression=True)
    printed, tally = cli("predict m.json t.csv")
    assert printed.split()[0] == "predicted"
    np.testing.assert_allclose([*map(float, printed.split()[1:])], model.predict(data), rtol=1e-9)
    score = f"R^2 {model.score(data):.3f}; always answering the mean gives RMSE {data.y.std():.4g}"
    assert score in out and score in tally
    assert cli("tree auto-mpg").out == f"{tn.TreeRegressor().fit(tn.load('auto-mpg')).tree_}\n"


def test_no_class_becomes_a_formula(cli):
    classes = ["=1+1", "@SUM(A1)", "-2+3", "+A1", "\t=1", "-1", "+", "a=b"]
    tn.save(tn.ID3Classifier().fit(np.arange(8)[:, None], classes), "m.json")
    out = cli("predict m.json t.csv", t=lines_of("x0", [[i] for i in range(8)])).out
    cells = [row[0] for row in csv.reader(out.splitlines())][1:]
    assert cells == [f"'{label}" for label in classes[:5]] + classes[5:]


def test_each_row_gets_a_line_and_each_problem_too(cli):
    tn.save(tn.ID3Classifier().fit([["10%"], ["50%"], ["90%"]], list("aab")), "m.json")
    assert len(cli("predict m.json t.csv", t="10%,\n,\n90%,\n").out.splitlines()) == 4
    rows = [("oops", "inf", "a"), *((i, i / 2, "ab"[i % 2]) for i in range(40))][::-1]
    first, second = cli("tree t.csv", status=2, t=lines_of("x,y,c", rows)).err.splitlines()
    assert "column 'x': 'oops'" in first and "column 'y': 'inf'" in second


def test_with_standard_error_closed_the_tally_stays_out_of_the_csv(cli, monkeypatch):
    tn.save(tn.grow(tn.load("iris")), "m.json")
    whole = cli("predict m.json iris").out
    monkeypatch.setattr(sys, "stderr", None)
    assert cli("predict m.json iris").out == whole
    monkeypatch.setattr(sys, "stdout", None)
    assert main(["fit", "weather-nominal", "-o", "n.json", "--epochs", "1"]) == 0


@pytest.mark.skipif(os.name == "nt", reason="streams are closed otherwise on Windows")
def test_with_standard_output_closed_there_is_one_line():
    done = subprocess.run(
        [sys.executable, "-m", "treenet", "tree", "iris"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: os.close(1),
    )
    assert (done.returncode, done.stderr) == (2, b"treenet: error: standard output is closed\n")


@pytest.mark.parametrize(
    ("command", "advised"), [("run --epochs 1", 0), ("fit --epochs 1 -o m.json", 0), ("tree", 1)]
)
def test_no_command_advises_leaving_out_what_it_leaves_out_itself(cli, command, advised):
    rows = [(f"Name {i}", i % 9, "ab"[i % 9 > 3]) for i in range(40)]
    said = cli(f"{command} t.csv", t=lines_of("Name,age,c", rows))
    assert (said.err.count("--ignore Name"), said.out.count("Left out")) == (advised, 1 - advised)


@pytest.mark.parametrize(
    ("text", "unknown"),
    [("a,class\n1,no\n8,yes\n", "'no', 'yes'"), ("0,3\n1,8\n", "'3', '8'")],
)
def test_a_tally_against_classes_that_the_model_lacks_is_warned_of(cli, text, unknown):
    tn.save(tn.grow(tn.table([[1], [2], [8], [9]], [0, 0, 1, 1], ["a"])), "m.json")
    said = cli("predict m.json t.csv", t=text).err
    assert f"is taken as the class, but has {unknown}" in said and "2 of 2 rows" in said
