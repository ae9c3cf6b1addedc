"""Words, Map and ready-made vectors on Chinese text."""

import random
import re

import numpy as np
import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from wordlab import engine
from wordlab.engine.analysis import bias
from wordlab.engine.analysis.words import analogy_terms, parse_axis, parse_sum
from wordlab.engine.corpus.catalogue import catalogue
from wordlab.engine.corpus.examples import examples, is_chinese
from wordlab.engine.files import ROOT
from wordlab.engine.reading.spelling import split_words
from wordlab.engine.service.runtime import runtime
from wordlab.engine.transformer import hub
from wordlab.engine.transformer.network import Transformer

from ..conftest import brief
from ..service.test_classroom import workspace

ANALOGY = "Analogy: a is to b as c is to …"
PIECES = ["<unk>", "▁", "▁the", "ing", "父亲", "▁父亲", "母亲", "儿子", "女儿", "的"]


@pytest.fixture
def upload():
    """In each line, the words of X go with those of A, or those of Y with those of B."""
    x, y, a, b = (words.split() for words in next(iter(bias.CHINESE_STARTERS.values())))
    chance = random.Random(0)
    lines = [" ".join(chance.sample(words, 6)) for words in [x + a, y + b] * 200]
    return engine.load_corpus(text=lines)


@pytest.fixture
def multilingual(tmp_path, monkeypatch):
    """An untrained model with a SentencePiece vocabulary, in place of the real one."""
    folder = tmp_path / "multilingual"
    cutter = Tokenizer(models.Unigram([(piece, -1.0) for piece in PIECES], unk_id=0))
    cutter.pre_tokenizer = pre_tokenizers.Metaspace()
    cutter.decoder = decoders.Metaspace()
    PreTrainedTokenizerFast(tokenizer_object=cutter).save_pretrained(folder)
    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 8}
    BertModel(BertConfig(vocab_size=len(PIECES), **sizes)).save_pretrained(folder)
    weights = {hub.MULTILINGUAL: str(folder / "model.safetensors")}
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda name, _file: weights.get(name))
    return folder


def test_a_chinese_text_gets_a_model_that_knows_chinese(upload, ice):
    japanese = engine.load_corpus(text="私 は 猫 が とても 好き です", min_count=1, holdout=0)
    assert is_chinese(upload) and not is_chinese(ice) and not is_chinese(japanese)
    assert hub.model_for(upload) == hub.MULTILINGUAL and hub.model_for(ice) == hub.MINILM


def test_full_width_marks_part_words_as_plain_ones_do():
    assert split_words("甲，乙、丙：丁；戊\u3000己") == list("甲乙丙丁戊己")
    assert parse_sum("国王－男人\u3000＋０．５＊女人") == [(1, "国王"), (-1, "男人"), (0.5, "女人")]
    assert parse_axis("他、男人，她、女人") == parse_axis("他\u3000男人；她 女人") == (["他", "男人"], ["她", "女人"])
    assert parse_axis("战争、和平") == (["战争"], ["和平"])


@pytest.mark.parametrize(
    "typed", ["男人：国王：：女人：？", "男人 : 国王 :: 女人", "男人之于国王，如同女人之于什么？", "男人、国王、女人"]
)
def test_an_analogy_may_be_written_out(typed):
    assert split_words(analogy_terms(typed)) == ["男人", "国王", "女人"]


def test_the_page_takes_what_a_chinese_keyboard_gives(tab, upload):
    typed = {"word": "\u3000父亲\u3000", "analogy": "父亲：儿子；母亲", "sum": "儿子－父亲＋母亲", "pair": "父亲、母亲"}
    words = tab("words", run=brief(upload).id, x="父亲，母亲", y="儿子；女儿", plot="将军、针线", **typed)
    assert words.table("analogy") == words.table("arithmetic") and len(words.table("neighbours")) == 10
    assert words.table("cosines") and words.chart("axes-1") and "is not in" not in words.text


def test_every_key_handler_leaves_an_input_method_its_keys():
    scripts = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "pages").rglob("*.js")}
    handlers = {name: text for name, text in scripts.items() if re.search("key(down|up|press)", text)}
    assert handlers and not [name for name, text in handlers.items() if "isComposing" not in text]


def test_an_upload_starts_with_no_analogy(tab, upload):
    run = brief(upload)
    words = tab("words", run=run.id)
    assert words.control(ANALOGY).value == "" and "Type three different words" in words.text
    assert "Name both axes" in words.text and words.table("neighbours") and words.table("arithmetic")
    assert tab("map", run=run.id, projection="pca").control("Analogy a, b, c").placeholder == ""


def test_the_catalogues_chinese_texts_have_examples_of_every_kind(ice):
    assert set(catalogue()["four-novels"].examples) == {"watch", "pair", "probes", "analogy"}
    assert examples(engine.load_corpus("chinese"), "analogy") == ["熊猫", "动物", "苹果"]
    assert examples(engine.load_corpus("chinese"), "analogy", [ice]) == []


def test_bias_starts_from_chinese_lists_and_says_whose_they_are(tab, upload):
    words = tab("words", run=brief(upload, "wordrank").id, view="bias")
    assert words.control("One end, A").value.startswith("男人") and float(words.table("weat")[0][1]) > 1
    assert "our own, written by a language model" in words.text
    words.set("Our starting lists", "Gods and demons: good and bad")
    assert "lacks the words of our starting lists" in words.text and "WEAT" not in words.text


def test_chinese_runs_are_offered_the_multilingual_models_chinese_words(tab, upload, multilingual):
    student = workspace("ann")
    (run,) = student.start(upload, [brief(upload).model])
    runtime.wait(run)
    words = tab("words", workspace=student, run=run.id, word="父亲")
    offer = "Add ready-made vectors (485 MB)"
    words.press(offer)
    assert offer not in words.buttons and "Train on Wikipedia" not in words.buttons
    imported = student.runs()[0][0]
    assert imported.words == ["父亲", "母亲", "儿子", "女儿", "的"] and words.address["run"] == [run.id, imported.id]


def test_a_chinese_word_has_the_row_that_it_has_within_a_sentence(multilingual):
    transformer = Transformer.load(multilingual)
    words, rows = transformer.input_table()
    table = transformer.network.get_input_embeddings().weight.detach().numpy()
    assert np.array_equal(rows, table[[PIECES.index(word) for word in words]])
    assert transformer.pieces("母亲的") == ["母亲", "的"]


def test_a_chinese_passage_is_read_without_spaces(multilingual):
    corpus = engine.load_corpus(text="父亲 的 女儿 的 儿子", tokenizer="words", min_count=1, holdout=0)
    found = engine.in_context(corpus, "女儿", model=multilingual, layer=-1)
    transformer = Transformer.load(multilingual)
    whole = transformer.network(**transformer.tokenizer("父亲的女儿的儿子", return_tensors="pt")).last_hidden_state
    assert found.vectors[0] == pytest.approx(whole[0, 2].detach().numpy(), abs=1e-5)


@pytest.mark.parametrize(
    ("page", "query", "said"),
    [("words", {}, "两个词有多接近"), ("words", {"view": "bias"}, "效应量"), ("ratios", {}, "全部探测词")],
)
def test_the_pages_speak_chinese(tab, upload, page, query, said):
    assert said in tab(page, run=brief(upload).id, lang="zh", **query).text
