"""The glossary, and the order in which the course uses its terms."""

import ast
import re

import pytest

from wordlab.pages.lessons.course import NAMES, TEXT, prose
from wordlab.pages.lessons.glossary import first_uses, glossed, terms

ORDER = list(NAMES)


def words_of(name):
    """A lesson's Markdown, and the labels in its module."""
    lesson = prose(name)
    module = ast.parse((TEXT.parents[1] / f"{name}.py").read_text(encoding="utf-8"))
    docstrings = {id(node.value) for node in ast.walk(module) if isinstance(node, ast.Expr)}
    strings = [node.value for node in ast.walk(module) if isinstance(node, ast.Constant) and id(node) not in docstrings]
    labels = [each for each in strings if isinstance(each, str) and each[:1].isupper()]
    captions = [re.sub(r"\{\w+(:[^}]*)?\}", "", each) for each in lesson.parts.values()]
    return [lesson.title, *lesson.steps.values(), *captions, *labels]


def terms_in(name):
    return {term for text in words_of(name) for _, term in first_uses(text, is_markdown=True)}


@pytest.mark.parametrize("number", ORDER)
def test_a_lesson_uses_no_term_before_its_lesson_and_uses_all_that_it_teaches(number):
    used = terms_in(NAMES[number])
    assert [term.name for term in used if ORDER.index(term.lesson) > ORDER.index(number)] == []
    assert [term.name for term in terms().values() if term.lesson == number and term not in used] == []


def test_a_meaning_is_one_sentence_that_needs_no_later_lesson():
    for term in terms().values():
        assert term.meaning.endswith(".") and ". " not in term.meaning, term.name
        later = [
            other.name for _, other in first_uses(term.meaning) if ORDER.index(other.lesson) > ORDER.index(term.lesson)
        ]
        assert not later, term.name


def test_the_lessons_keep_private_words_out_of_sight():
    private = re.compile(r"\b(rungs?|meetings?|sotu|fused|(gets?|have|no) (a )?say)\b", re.IGNORECASE)
    assert [found[0] for name in NAMES.values() for text in words_of(name) if (found := private.search(text))] == []


def marked(html):
    return re.findall(r'<span class="wl-term"[^>]*>(.*?)</span>', html)


def test_only_the_first_and_longest_use_is_marked():
    assert marked(glossed("Content rank is a rank. Epochs, and an epoch. Frankly.")) == [
        "Content rank",
        "rank",
        "Epochs",
    ]


def test_a_users_words_stay_plain_text():
    html = glossed("Neighbours of “<img src=x> cosine” and <b>")
    assert marked(html) == ["Neighbours"] and "<img" not in html and "<b>" not in html


def test_maths_code_links_and_example_words_are_left_alone():
    text = r"$\text{loss}$ `seed` [rank](x) *window*, but **cosine** and an epoch"
    assert marked(glossed(text, is_markdown=True)) == ["cosine", "epoch"]
