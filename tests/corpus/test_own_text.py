"""Text from a script, a table's rows, and the text of a saved run."""

import json

import numpy as np
import pandas as pd
import pytest

from wordlab import engine
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.corpus.options import CorpusOptions
from wordlab.engine.corpus.tokenise import Tokens
from wordlab.engine.errors import OptionError, WordlabError
from wordlab.engine.measures.questions import parse_questions
from wordlab.engine.measures.scores import Embedding, score

from .files import LINES, WANTED, documents_of, excel, load, read


def given(text, **options):
    return documents_of(engine.load_corpus(text=text, min_count=1, **options))


@pytest.mark.parametrize("hold", [list, tuple, iter, pd.Series, np.array])
def test_any_iterable_of_documents(hold):
    assert given(hold(LINES)) == WANTED


def test_lists_of_tokens_are_not_cut_again():
    tokens = [["C++", "u.s.", "<unk>"], [], ["new york", "机器学习"]]
    assert given(tokens) == given(pd.Series(tokens)) == [["c++", "u.s.", "<unk>"], ["new_york", "机器学习"]]


@pytest.mark.parametrize("dtype", [object, "string", "str"])
def test_missing_values_are_skipped_with_a_note(dtype):
    with pytest.warns(UserWarning, match="skipped: 3"):
        assert given(pd.Series([None, LINES[0], np.nan, LINES[1], pd.NA, LINES[2]], dtype=dtype)) == WANTED


@pytest.mark.parametrize(
    ("text", "advice"),
    [(pd.DataFrame({"a": LINES}), "Give the column"), (7, "not int"), ([b"a"], "Document 1"), (["a", ["b"]], "mixes")],
)
def test_other_things_get_advice(text, advice):
    with pytest.raises(WordlabError, match=advice):
        given(text)


def test_a_corpus_shows_a_summary():
    assert repr(load("a b\nb c")) == "<Corpus 'a.txt': 2 documents, 4 tokens, 3 words in the vocabulary, min_count=1>"


TABLE = pd.DataFrame({"Year": [900, 1900, 1946], "text": LINES, "party": ["Whig", None, "Free Soil"]})
TABLE["day"] = ["2023-12-31", "2024-01-01", "2024-10-02"]
SAVED = {
    "a.csv": TABLE.to_csv(),
    "a.jsonl": TABLE.to_json(orient="records", lines=True),
    "a.xlsx": excel(One=[list(TABLE), *TABLE.assign(day=pd.to_datetime(TABLE.day)).fillna("").to_numpy().tolist()]),
}
KEPT = {
    "Year<=1900": [0, 1],
    "Year > 1900": [2],
    "Year=1900.0": [1],
    "party=free soil": [2],
    "party!=Whig": [1, 2],
    "party=Whig|Free Soil": [0, 2],
    "party=": [1],
    "day>2024-01-01": [2],
    "day>=2024": [1, 2],
}


@pytest.mark.parametrize("name", SAVED)
def test_rows_are_chosen_by_another_column(name):
    for where, rows in KEPT.items():
        assert read(SAVED[name], name, where=where) == [WANTED[row] for row in rows], where
    assert load(SAVED[name], name, where="party=Whig").notes == ["Kept the 1 of 3 rows where party=Whig."]
    for where, advice in {"party=Tory": "Whig", "era=1": "no column 'era'", "party": "such as label=good"}.items():
        with pytest.raises(OptionError, match=advice):
            read(SAVED[name], name, where=where)


def test_the_flag_for_rows(tmp_path, cli):
    (tmp_path / "a.csv").write_text(SAVED["a.csv"], encoding="utf-8")
    assert cli("counts", tmp_path / "a.csv", "--where", "year<1946", "--min-count", 1, "--json")["documents"] == 2
    assert "The flag is --where" in cli("counts", "ice-steam", "--where", "a=b", status=2)


def test_stop_words_can_be_added_to_tokens_whose_file_is_gone():
    text, options = "the cat sat\nthe\non the mat", CorpusOptions(min_count=1, stop_words="the, on")
    saved = load(text, stop_words="on")
    assert saved.as_if_read_with(options).tokens.fingerprint == load(text, stop_words="on,the").tokens.fingerprint
    for change, advice in (({"stop_words": ""}, "back to on"), ({"tokenizer": "characters"}, "“Tokenizer” back")):
        with pytest.raises(OptionError, match=advice):
            saved.as_if_read_with(options.with_values(change))


def test_typed_words_find_those_of_a_run_that_was_saved_with_case_folding():
    readings = np.frombuffer(json.dumps([["a.txt", "utf-8", [], "lines"]]).encode(), np.uint8)
    tokens = Tokens.unpack({**load("masse masse οδόσ").tokens.pack(), "readings": readings})
    corpus = Corpus("old", Tokens.unpack(tokens.pack()), CorpusOptions(min_count=1))
    assert [corpus.find(typed) for typed in ("Maße", "οδός")] == [0, 1]
    questions = parse_questions("q", "maße οδός 3".encode())
    embedding = Embedding(corpus.words, np.eye(2, dtype=np.float32), corpus.tokens.is_case_folded)
    assert score([embedding], questions)[0].covered == 1


def test_the_options_that_name_a_study_are_the_same_until_a_newer_one_is_set():
    assert not {"markup", "where"} & set(CorpusOptions().recorded())
    assert CorpusOptions.of(CorpusOptions(where="a=b").recorded()).where == "a=b"
