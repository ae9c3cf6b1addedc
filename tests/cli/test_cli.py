import subprocess
import sys
from pathlib import Path

import pytest

from wordlab import engine
from wordlab.engine.training.devices import is_present

from ..browser import ROOT

SHORT = ["--set", "epochs=2", "--set", "draws=5000"]


def test_counts_and_ratio_hold_nothing_out(cli, tmp_path):
    (tmp_path / "a.txt").write_text("a b c\n" * 30 + "d b\n" * 30 + "rare\n")
    assert cli("counts", tmp_path / "a.txt", "--json") == {
        "documents": 61,
        "tokens": 151,
        "vocabulary": 4,
        "pairs": 8,
        "total": 210,
    }
    b, c = cli("ratio", tmp_path / "a.txt", "a", "d", "--probes", "b,c", "--json")
    assert b.items() >= {"probe": "b", "x_ik": 30, "x_jk": 30, "p_ik": 2 / 3, "p_jk": 1, "ratio": 2 / 3}.items()
    assert c["ratio"] is None and "only with a" in cli("ratio", tmp_path / "a.txt", "a", "d", "--probes", "c")


def test_train_list_resume_and_score(cli, tmp_path):
    told = cli(
        "train",
        "sotu",
        "--model",
        "wordrank",
        "--dim",
        7,
        "--max-vocab",
        3000,
        "--set",
        "solver=two-stage",
        *SHORT,
        "--json",
    )
    assert (told["vocabulary"], told["dim"], told["settings"]["solver"]) == (3000, 7, "two-stage")
    assert cli("resume", told["id"], "--epochs", 1, "--json")["epoch"] == 3
    assert [each["run"] for each in cli("runs", "--json")] == [told["run"]]
    (scored,) = cli("scores", told["run"], "--json")
    assert scored["scores"]["SimLex-999"]["value"] == engine.scores(engine.open_run(told["id"]))["SimLex-999"].value
    assert "capital-world" in cli("scores", told["run"]) and "x_max" in cli("settings", "glove")


def test_out_never_overwrites_a_run(cli, tmp_path):
    command = ["train", "ice-steam", "--model", "lsa", "--preset", "quick", "--threads", 1, "--out", tmp_path / "mine"]
    assert cli(*command, "--json")["run"] == str(tmp_path / "mine")
    assert "already holds a run" in cli(*command, status=2)
    cli("export", tmp_path / "mine", "--format", "run", "--out", tmp_path / "run.zip")
    assert "already holds a run" in cli("import", tmp_path / "run.zip", "--out", tmp_path / "mine", status=2)
    for folder, parent in ((tmp_path / "new", tmp_path), (tmp_path, tmp_path)):
        assert Path(cli("import", tmp_path / "run.zip", "--out", folder, "--json")["run"]).parent == parent


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("counts nowhere.txt", "sotu"),
        ("counts ice-steam --window 0", "from 1 to 100"),
        ("counts ice-steam --min-count 99999", "Lower the minimum count"),
        ("counts ice-steam --encoding klingon", "no encoding"),
        ("ratio ice-steam ice staem", "steam"),
        ("train ice-steam", "--model"),
        ("train ice-steam --model bert", "wordrank"),
        ("train ice-steam --model glove --dim x", "whole number"),
        ("train ice-steam --model glove --set rate=nan", "rate must be"),
        ("train ice-steam --model glove --set rate", "NAME=VALUE"),
        ("train ice-steam --model glove --set speed=1", "rate"),
        ("train ice-steam --model glove --max-vocab 1", "only one word"),
        ("train ice-steam --model wordrank --set rho=power --set beta=0", "β > 0"),
        ("train ice-steam --model wordrank --set rho=power --set t=1", "t = 1"),
        ("export nothing --format glove --out x", "no run"),
        ("import nowhere.bin", "Cannot read"),
        ("sweep ice-steam --model glove --trials 1 --search colour", "cannot be searched"),
        ("sweep ice-steam --model glove --trials 1 --holdout 0", "held-out share"),
        ("sweep ice-steam --model glove --trials 1 --goal WS-353", "too few"),
        ("app --host 0.0.0.0", "--classroom"),
        ("app --classroom --host 127.0.0.1", "WORDLAB_PASSPHRASE"),
        *(
            (f"train ice-steam --model glove --device {d}", f"no {d} device")
            for d in ("cuda", "mps")
            if not is_present(d)
        ),
    ],
)
def test_a_mistake_exits_2_with_the_fix_and_leaves_no_run(cli, home, monkeypatch, arguments, advice):
    monkeypatch.delenv("WORDLAB_PASSPHRASE", raising=False)
    monkeypatch.setattr("os.execv", lambda *_: pytest.fail("a server was started"))
    assert advice in cli(*arguments.split(), status=2)
    assert not (home / "runs").exists()


def test_training_imports_only_what_it_uses():
    arguments = ["train", "ice-steam", "--model", "wordrank", "--device", "cpu", *SHORT]
    script = f"import sys; from wordlab.engine.cli import main; main({arguments}); print(*sys.modules)"
    loaded = set(
        subprocess.run(
            [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
        ).stdout.split()
    )
    assert "wordlab.engine.training.fused" in loaded and not loaded & {
        "streamlit",
        "plotly",
        "umap",
        "gensim",
        "torch",
        "optuna",
    }


def test_the_apis_example_runs_and_every_name_is_documented(tmp_path):
    docs = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    (tmp_path / "example.py").write_text(docs.split("```python\n")[1].split("```")[0])
    done = subprocess.run([sys.executable, tmp_path / "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert "[('queen'," in done.stdout and "100%" in done.stderr
    assert all(name in docs and getattr(engine, name) for name in engine.__all__)
