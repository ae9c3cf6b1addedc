import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import GPT2Config, GPT2Model, GPT2Tokenizer

from wordlab import engine
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.transformer import hub
from wordlab.engine.transformer.adding import import_transformer

from ..conftest import wait_until
from .conftest import VOCABULARY


def test_minilm_answers_queen(minilm):
    run = engine.import_file(f"hf:{hub.MINILM}")
    assert run.manifest.name == "MiniLM" and run.words[0] == "the"
    assert engine.analogy(run, "man", "king", "woman", 1)[0][0] == "queen"
    nearest, cosine = engine.neighbours(run, "tariff", 1)[0]
    assert engine.similarity(run, "Tariff", nearest) == pytest.approx(cosine, abs=1e-5)


@pytest.mark.parametrize("prefix", ["hf:", ""])
def test_a_folder_gives_the_rows_of_its_whole_words(small, cli, prefix):
    run = engine.open_run(cli("import", f"{prefix}{small}", "--json")["run"])
    table = load_file(small / "model.safetensors")["embeddings.word_embeddings.weight"].numpy()
    assert run.words == ["the", "cat", "dog", "sat", "on", "a"]
    assert np.array_equal(engine.vectors(run), table[[VOCABULARY.index(word) for word in run.words]])
    assert engine.import_file(f"{prefix}{small}", max_vocab=2).words == ["the", "cat"]


def test_gpt2s_words_start_with_a_space_and_lower_case_wins(tmp_path):
    pieces = ["<|endoftext|>", "Ġ", "a", "A", "b", "B", "ĠA", "Ġa", "ĠB", "ab"]
    merges = [("Ġ", "A"), ("Ġ", "a"), ("Ġ", "B"), ("a", "b")]
    model = GPT2Model(GPT2Config(vocab_size=len(pieces), n_embd=4, n_layer=1, n_head=1))
    model.save_pretrained(tmp_path / "gpt")
    GPT2Tokenizer({piece: at for at, piece in enumerate(pieces)}, merges).save_pretrained(tmp_path / "gpt")
    run = engine.import_file(f"hf:{tmp_path / 'gpt'}")
    assert run.words == ["a", "b"]
    assert np.array_equal(engine.vectors(run), model.wte.weight.detach().numpy()[[7, 8]])


def pickled(folder):
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


def cut_off(folder):
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:-99])


def without_table(folder):
    weights = {name: each.clone() for name, each in load_file(folder / "model.safetensors").items()}
    del weights["embeddings.word_embeddings.weight"]
    save_file(weights, folder / "model.safetensors")


def with_own_code(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (pickled, "as safetensors"),
        (cut_off, "Could not read"),
        (without_table, "lacks weights"),
        (with_own_code, "code"),
    ],
)
def test_a_model_that_is_unsafe_or_damaged_is_refused(small, spoil, told):
    spoil(small)
    with pytest.raises(engine.WordlabError, match=told):
        engine.import_file(f"hf:{small}")
    assert not (small / "ran").exists() and not runtime.runs()[0]


def test_offline_it_says_what_it_needs(offline, cli):
    assert "Could not download" in cli("import", "hf:gpt2", status=2)
    assert "neither a folder nor" in cli("import", "hf:./no/such/folder", status=2)


def test_without_the_library_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(hub, "find_spec", lambda name: None)
    with pytest.raises(engine.WordlabError, match="pip install transformers"):
        engine.import_file("hf:minilm")


def test_the_library_is_imported_only_when_needed():
    code = "import sys, wordlab.pages.words, wordlab.engine.api.transformers; assert 'transformers' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_an_import_waits_its_turn(small, busy):
    workspace = Workspace()
    task = workspace.task(lambda task: import_transformer(task, workspace, str(small)))
    wait_until(lambda: task.place)
    assert not workspace.runs()[0]
    busy()
    task.wait()
    assert [run.id for run in workspace.runs()[0]] == [task.result.id]
