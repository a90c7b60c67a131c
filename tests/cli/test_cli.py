"""The commands, as a user types them."""

# ruff: noqa: F811

import csv
import json
import os
import shlex
import signal
import subprocess
import sys
import types

import pytest
from helpers import COMMANDS, SHARED, needs_shared
from typed_commands import cli  # noqa: F401

import treenet as tn
from treenet.cli import whole_line
from treenet.cli.arguments import parser

TREENET = [sys.executable, "-m", "treenet"]


def test_run_takes_iris_down_the_whole_line(cli):
    out, err = cli("run")
    training, test = tn.split(tn.load("iris"))
    tree = tn.prune(tn.grow(training), training)
    assert all(line in out for line in str(tree).splitlines()) and err == ""
    assert "Rules: 3" in out and "Network: 4-4-3-3" in out and "Banerjee's recipe: 140" in out
    table = {line[:19].strip(): line[19:].split() for line in out.splitlines()[-4:]}
    assert list(table) == ["tree", "rules", "untrained network", "tuned network"]
    assert table["tree"][1] == f"{tree.error(test):.1%}" and int(table["tuned network"][2][1:]) <= 6


def test_run_explains_missing_values_and_draws(cli, tmp_path):
    assert "only because of missing values" in cli("run soybean --epochs 0").out
    cli("run weather-numeric --epochs 2 --out a/b")
    pictures = sorted((tmp_path / "a/b").iterdir())
    assert [p.stem for p in pictures] == ["confusion", "learning", "network", "rules", "tree"]
    assert all(p.read_bytes().startswith(b"\x89PNG") for p in pictures)


def test_run_turns_to_the_modern_recipe_on_a_big_table_and_says_so(cli, monkeypatch):
    monkeypatch.setattr(whole_line, "MAX_WORK", 1)
    monkeypatch.setattr(whole_line, "MODERN_UNITS", 20)
    out = cli("run glass --epochs 1").out
    assert "modern recipe" in out and "--recipe paper" in out and "the network's tree" in out
    assert "modern" not in cli("run glass --epochs 1 --recipe paper").out


def test_the_seed_decides(cli):
    first, again, other = (cli(f"run wine --epochs 1 --seed {seed}") for seed in (1, 1, 2))
    assert first == again != other


def test_tree_and_rules(cli):
    data = tn.load("glass")
    assert cli("tree glass --cf 0.01").out == f"{tn.prune(tn.grow(data), data, 0.01)}\n"
    assert cli("tree glass --unpruned").out == f"{tn.collapse(tn.grow(data))}\n"
    assert "dropped petal_width > 0.6: implied by" in cli("rules iris --reasons").out
    table = "Notes\nkind;id;n\nA;1;1\nA;2;1\nB;3;2\nB;4;2\n"
    line = "tree t.csv --target kind --ignore id --nominal n --skip 1 --separator ';' --json"
    assert json.loads(cli(line, t=table).out)["branches"][1] == {
        "value": "2",
        "node": {"class": "B", "weight": 2, "errors": 0},
    }


@needs_shared
@pytest.mark.parametrize(
    "path", sorted((SHARED / "c45/golden").glob("*.arff")), ids=lambda p: p.stem
)
def test_json_equals_the_golden_trees(cli, path):
    def rounded(node):
        return {k: round(x, 5) if k in ("weight", "errors") else x for k, x in node.items()}

    for flag, setting in [("", "cf25"), ("--cf 0.01", "cf01"), ("--unpruned", "unpruned")]:
        ours = cli(f"tree {shlex.quote(str(path))} --json {flag}").out
        golden = path.with_name(f"{path.stem}.{setting}.json").read_text()
        assert json.loads(ours, object_hook=rounded) == json.loads(golden, object_hook=rounded)


TRAINING = "size,code,kind\n" + '1,01,"a, b"\n2,01,"a, b"\n8,x,é\n9,y,é\n7,x,é\n' * 4


@pytest.mark.parametrize(
    ("rows", "says"),
    [
        ('size,code,kind\n1,01,"a, b"\n9,x,"a, b"\n', "1 of 2 rows with a class wrong"),
        ("code,size\n01,1\nx,9\n", ""),
        ("Note; Size ;CODE;kind\nhi;1,5;01;?\nho;9;x;\n", ""),
        ("1,01\n9,x\n", ""),
        ("1,01,é\n9,x,é\n", "1 of 2 rows"),
        ("size,code\n?,01\n9,new\n", "'new', which the model has not seen"),
    ],
)
def test_fit_then_predict(cli, rows, says):
    assert "saved m.json" in cli("fit t.csv -o m.json --epochs 20", t=TRAINING).out
    assert isinstance(tn.restore("m.json"), tn.TreeNetClassifier)
    out, err = cli("predict m.json new.csv", new=rows)
    header, *lines = csv.reader(out.splitlines())
    assert header == ["predicted", "p(a, b)", "p(é)"] and [line[0] for line in lines] == [
        "a, b",
        "é",
    ]
    assert says in err if says else err == ""


def test_predict_takes_any_saved_model(cli):
    data = tn.load("iris")
    rules = tn.extract_rules(tn.grow(data))
    tn.save(rules, "m.json")
    assert cli("predict m.json iris").out.split() == ["predicted", *rules.predict(data)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("frobnicate", "invalid choice"),
        ("tree", "required: DATA"),
        ("tree irs", "neither a file nor a shipped table"),
        ("tree absent.csv", "No such file"),
        ("tree iris --cf 25", "cf must be a number in (0, 0.5]"),
        ("tree iris --cf 0.1 --unpruned", "not allowed with"),
        ("tree iris --target species", "no column 'species'"),
        ("run --seed -1", "seed must be"),
        ("run --epochs -1", "epochs must be"),
        ("run --out t.csv", "cannot make the folder"),
        ("fit t.csv -o t.csv", "is not a saved model"),
        ("fit t.csv -o no/m.json", "there is no folder"),
        ("predict t.csv t.csv", "not a model that treenet saved"),
        ("predict m.json t.csv", "no column 'sepal_length', 'sepal_width'"),
        ("predict m.json bare.csv", "no header and 2 columns, but the model needs 4"),
        ("replicate banerjee --jobs 2", "only `replicate hall`"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(cli, line, message):
    tn.save(tn.grow(tn.load("iris"), max_depth=0), "m.json")
    out, err = cli(line, status=2, t=TRAINING, bare="1,2\n3,4\n")
    assert out == "" and err.count("\n") == 1 and err.startswith("treenet: error:")
    assert message in err


def test_long_jobs_are_handed_their_options(cli, monkeypatch):
    calls = []
    stand_in = types.SimpleNamespace(main=lambda **settings: calls.append(settings))
    for module in "papers.banerjee.command", "papers.hall.command", "datasets.protein.download":
        monkeypatch.setitem(sys.modules, f"treenet.{module}", stand_in)
    cli("replicate banerjee --seed 3")
    cli("replicate hall --quick --data d --out o --jobs 2")
    cli("download protein --to d")
    assert calls == [
        {"quick": False, "data": None, "out": None, "seed": 3},
        {"quick": True, "data": "d", "out": "o", "seed": 0, "jobs": 2},
        {"to": "d"},
    ]


def test_a_tilde_that_the_shell_left_alone_is_the_home_folder(cli, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    cli("run weather-nominal --epochs 1 --out=~/figures")
    assert (tmp_path / "home" / "figures" / "tree.png").exists()
    assert not (tmp_path / "~").exists()


def test_help_has_examples_that_parse(cli):
    assert cli("--version").out == f"treenet {tn.__version__}\n"
    assert all(command in cli("").out for command in COMMANDS)
    for command in COMMANDS:
        examples = cli(f"{command} --help").out.split("examples:\n")[1].splitlines()
        for example in examples:
            words = shlex.split(example.split(" > ")[0])[1:]
            assert parser().parse_args(words).command.__name__ == command


@pytest.mark.skipif(os.name == "nt", reason="pipes and signals differ on Windows")
def test_a_closed_pipe_and_ctrl_c_leave_no_traceback():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*TREENET, "tree", "iris"], **pipes) as job:
        job.stdout.close()
        assert (job.stderr.read(), job.wait()) == (b"", 141)

    def hear_ctrl_c():  # a test run in the background ignores it, and so would its children
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [*TREENET, "run", "--epochs", "1500"], preexec_fn=hear_ctrl_c, **pipes
    ) as job:
        job.stdout.readline()
        job.send_signal(signal.SIGINT)
        assert (job.communicate()[1], job.returncode) == (b"treenet: interrupted\n", 130)


def test_output_is_utf_8_in_an_ascii_locale(tmp_path):
    (tmp_path / "t.csv").write_text(TRAINING, encoding="utf-8")
    plain = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run([*TREENET, "tree", tmp_path / "t.csv"], env=plain, capture_output=True)
    assert "code = x: é (8)" in done.stdout.decode()
