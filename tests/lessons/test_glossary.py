"""The glossary, and the order in which the course uses its terms."""

import ast
import re

import pytest
from markdown_it import MarkdownIt

from wordlab.engine.phrases import phrase
from wordlab.pages.language import speaking, translated
from wordlab.pages.language.catalogues import ENGLISH, languages
from wordlab.pages.lessons.course import NAMES, TEXT, file_text, prose
from wordlab.pages.lessons.glossary import first_uses, glossed, terms

ORDER = list(NAMES)


@pytest.fixture(params=list(languages()))
def each_language(request):
    with speaking(request.param):
        yield request.param


def words_of(name):
    """A lesson's Markdown, and the labels in its module."""
    lesson = prose(name)
    module = ast.parse((TEXT.parent / f"{name}.py").read_text(encoding="utf-8"))
    docstrings = {id(node.value) for node in ast.walk(module) if isinstance(node, ast.Expr)}
    strings = [node.value for node in ast.walk(module) if isinstance(node, ast.Constant) and id(node) not in docstrings]
    labels = [translated(phrase(each)) for each in strings if isinstance(each, str) and each[:1].isupper()]
    captions = [re.sub(r"\{\w+(:[^}]*)?\}", "", each) for each in lesson.parts.values()]
    return [lesson.title, *lesson.steps.values(), *captions, *labels]


def terms_in(name):
    return {term for text in words_of(name) for _, term in first_uses(text, is_markdown=True)}


@pytest.mark.parametrize("number", ORDER)
def test_a_lesson_uses_no_term_before_its_lesson_and_uses_all_that_it_teaches(number, each_language):
    used = terms_in(NAMES[number])
    assert [term.name for term in used if ORDER.index(term.lesson) > ORDER.index(number)] == []
    assert [term.name for term in terms().values() if term.lesson == number and term not in used] == []


def test_a_meaning_is_one_sentence_that_needs_no_later_lesson(each_language):
    for term in terms().values():
        assert term.meaning.endswith((".", "。")) and not re.search(r"\. |。.", term.meaning), term.name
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


def test_terms_are_found_without_spaces_and_in_each_visitors_language():
    text = "用GloVe算出的上下文向量和“窗口”的余弦相似度，不是cosine。"
    with speaking("zh"):
        assert marked(glossed(text)) == ["GloVe", "上下文向量", "余弦相似度"]
        assert 'data-title="什么是词向量？"' in glossed(text)
    assert marked(glossed(text)) == ["GloVe", "cosine"]


def named_parts(words):
    return {name: set(re.findall(r"\{\w+(?::[^}]*)?\}", text)) for name, text in words.parts.items()}


def formulas(name, code):
    """Without the words in them."""
    found = re.findall(r"\$\$.*?\$\$|\$[^$]*\$", file_text(name, code), re.DOTALL)
    return {re.sub(r"\\text\{[^}]*\}|\s", "", each) for each in found}


@pytest.mark.parametrize("name", NAMES.values())
def test_a_lesson_has_the_markers_named_parts_and_maths_of_the_english(name, each_language):
    assert (TEXT / each_language / f"{name}.md").exists()
    own = prose(name)
    with speaking(ENGLISH):
        english = prose(name)
    assert list(own.steps) == list(english.steps)
    assert named_parts(own) == named_parts(english)
    assert formulas(name, each_language) == formulas(name, ENGLISH)


def test_the_glossary_has_the_rows_of_the_english(each_language):
    def lessons():
        return [term.lesson for term in dict.fromkeys(terms().values())]

    assert (TEXT / each_language / "glossary.md").exists()
    own = lessons()
    with speaking(ENGLISH):
        assert own == lessons()


@pytest.mark.parametrize("name", NAMES.values())
def test_no_asterisk_shows_and_no_line_break_puts_a_space_into_chinese(name, each_language):
    words = prose(name)
    for text in (*words.steps.values(), *words.parts.values()):
        html = MarkdownIt("commonmark").enable("table").render(glossed(text, is_markdown=True))
        assert "*" not in html
        assert not re.search(r"[\u3000-\u9fff\uff00-\uffef]\n|\n[\u3000-\u9fff]", html)
