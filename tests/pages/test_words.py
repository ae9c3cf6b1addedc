"""The usual first assignment, on Words and Map, and ready-made vectors beside our own."""

import pytest

from wordlab import engine
from wordlab.engine.service.runtime import runtime
from wordlab.engine.transformer import hub
from wordlab.engine.transformer.adding import import_transformer
from wordlab.pages.controls import ready_made

from ..conftest import brief
from ..service.test_classroom import workspace

KING = {"analogy": "man king woman", "expected": "queen"}


def test_neighbours_and_any_two_words_cosine(tab, ice):
    run = brief(ice)
    words = tab("words", run=run.id, word="ice")
    assert len(words.table("neighbours")) == 10 and len(words.set("How many", 20).table("neighbours")) == 20
    nearest, cosine = engine.neighbours(run, "ice", 1)[0]
    assert words.table("cosines") == [["GloVe", f"{cosine:.2f}", f"1 of {len(run.words) - 1}", "Yes"]]
    assert f"Why are “ice” and “{nearest}” close in {ice.title}?" in words.text and words.table("shared contexts")

    farthest, cosine = engine.neighbours(run, "ice", len(run.words))[-1]
    words.set("Two words", f"ice, {farthest}")
    assert words.table("cosines")[0][1::2] == [f"{cosine:.2f}", "No"]
    assert "not close in" in words.text and "Shared context" not in words.text and words.table("different contexts")


def test_an_expected_answer_gets_its_place_and_the_words_their_counts(tab):
    run = brief(engine.load_corpus("analogies"))
    answers = list(dict(engine.analogy(run, "man", "king", "woman")))
    words = tab("words", run=run.id, analogy="man king woman", expected=answers[6].upper())
    kings = run.corpus.tokens.frequency[run.corpus.index["king"]]
    assert "comes in place: 7 for GloVe" in words.text and f"“king” {kings:,}×" in words.text
    assert "too small" not in words.set("Expected answer", answers[0]).text
    assert "Expect a fourth word" in words.set("Expected answer", "king").text


def test_a_text_that_is_too_small_offers_minilm_beside_it(tab, ice, minilm):
    student = workspace("ann")
    (run,) = student.start(ice, [brief(ice).model])
    runtime.wait(run)
    words = tab("words", workspace=student, run=run.id, **KING)
    assert "too small" in words.text and "“queen” 0×" in words.text
    words.press("Add ready-made vectors")
    assert "comes in place: 1 for MiniLM" in words.text and "Add ready-made vectors" not in words.buttons
    assert words.address["run"] == [run.id, student.runs()[0][0].id] and not workspace("bob").runs()[0]
    assert "MiniLM was imported" in words.go("compare").text
    words.go("runs").press("Add MiniLM")
    assert len(student.runs()[0]) == 2  # and not a second copy


def test_offline_the_offer_says_why_it_failed_and_the_other_still_trains(tab, ice, offline, monkeypatch):
    monkeypatch.setattr(ready_made, "WIKIPEDIA", "analogies")
    run = brief(ice)
    words = tab("words", run=run.id, **KING)
    assert "Could not download" in words.press("Add ready-made vectors").text and words.table("neighbours")
    words.press("Train on Wikipedia")
    assert engine.open_run(words.address["run"][1]).manifest.corpus_origin == "analogies"


def test_only_the_teacher_names_a_model(tab):
    student = workspace("ann")
    assert "Add this model" not in tab("runs", workspace=student).buttons
    assert "Add this model" in tab("runs", workspace=workspace("teacher")).buttons
    with pytest.raises(engine.WordlabError, match="Only the teacher"):
        runtime.call(import_transformer, student, "gpt2")


def test_a_short_list_is_drawn_by_pca_and_a_missing_word_is_named(tab, ice):
    shown = tab("map", run=brief(ice).id, only="ice steam gas solid oops")
    assert shown.control("Projection").value == "pca" and "“oops” is not in" in shown.text


def test_offline_the_lesson_reads_and_downloads_nothing_unasked(tab, offline, monkeypatch):
    asked = []
    download = hub.download
    monkeypatch.setattr(hub, "download", lambda *arguments: asked.append(arguments) or download(*arguments))
    lesson = tab("learn", lesson=16)
    assert "need MiniLM" in lesson.text and not asked
    assert lesson.table("next word")[0][2:] == ["3", "20.1", "70.5%"] and "20.1/28.5$, or 70.5%" in lesson.text
    assert "Could not download" in lesson.press("Download MiniLM (90 MB)").text
    assert "Download MiniLM (90 MB)" in lesson.buttons


def test_the_lessons_figures_with_the_real_model(tab, minilm):
    lesson = tab("learn", lesson=16, sense="crown", cut="bimetallism")
    assert lesson.table("input table")[0][1].startswith("queen") and "bi ##met ##all ##ism" in lesson.text

    def width():
        xs = [x for trace in lesson.chart("senses")["data"] for x in trace["x"]]
        return max(xs) - min(xs)

    at_first = width()
    lesson.set("Layer", 5)
    assert width() > 3 * at_first and "At layer 5" in lesson.text
