"""Test sets in the layouts in which they are distributed. The rows are our own."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordlab.engine.errors import WordlabError
from wordlab.engine.measures.questions import parse_questions, read_questions
from wordlab.engine.measures.scores import Embedding, score
from wordlab.engine.reading.source import Source

from ..corpus.files import excel, zipped

LAYOUTS = {
    "SimLex-999": ("word1\tword2\tPOS\tSimLex999\tconc(w1)\ncat\tdog\tN\t7.5\t4\ncar\tbus\tN\t3\t5", "4 (SimLex999)"),
    "SimVerb": ("cat\tdog\tV\t7.5\tSYNONYMS\ncar\tbus\tV\t3\tNONE", "column 4"),
    "rare words": ("cat\tdog\t7.5\t7\t8\t\t\ncar\tbus\t3\t2\t4\t3\t3", "column 3"),
    "WS-353's raters": ("Word 1,Word 2,Human (mean),1,2\ncat,dog,7.5,7,8\ncar,bus,3,2,4", "3 (Human (mean))"),
    "the mean last": ("Word 1,Word 2,1,2,Mean\ncat,dog,7,8,7.5\ncar,bus,2,4,3", "5 (Mean)"),
    "MEN": ("cat-n dog-n 7.500000\ncar-n bus-v 3.000000", "Parts of speech were dropped"),
    "four columns": ("cat dog n 7.5\ncar bus n 3", "column 4"),
    "R": ('"a" "b" "sim"\n"1" "cat" "dog" 7.5\n"2" "car" "bus" 3', "Line 1 was taken as a title or header"),
    "swapped": ("word2,word1,score\ndog,cat,7.5\nbus,car,3", "2 (word1) and 1 (word2)"),
    "rating first": ("7.5;cat;dog\n3;car;bus", "columns 2 and 3"),
    "another language": ("Wort,Partner,Nähe\ncat,dog,7.5\ncar,bus,3", "3 (Nähe)"),
}


@pytest.mark.parametrize("kind", LAYOUTS)
def test_rated_pairs_and_the_columns_that_were_used(kind):
    text, note = LAYOUTS[kind]
    questions = parse_questions("q", text.encode())
    assert (questions.words, questions.ratings) == ([("cat", "dog"), ("car", "bus")], [7.5, 3])
    assert note in questions.note


def test_a_workbook_in_an_archive_with_a_readme():
    book = excel(One=[["Word 1", "Word 2", "Score"], ["cat", "dog", 7.5], ["car", "bus", 3]])
    (questions,) = read_questions(Source("q", (("q", zipped({"README.md": "Read me", "q.xlsx": book})),)))
    assert (questions.words, questions.ratings) == ([("cat", "dog"), ("car", "bus")], [7.5, 3])


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("cat,dog,n/a\ncar,bus,3\nsun,sky,4", 1),
        ("cat,dog,\ncar,bus,3\nsun,sky,4", 1),
        ("cat dog 7..5\ncar bus 3\nsun sky 4", 1),
        ("word1,word2,score\ncat,dog,high\ncar,bus,3\nsun,sky,4", 2),
        ("cat,dog,7,1\ncar,bus,,2\nsun,sky,4,1\nsea,bay,4,1", 2),
        (": s\na b c\nman king woman queen\nboy prince girl princess", 2),
    ],
)
def test_a_bad_row_is_named(text, line):
    with pytest.raises(WordlabError, match=f"Line {line} of"):
        parse_questions("q", text.encode())


def test_a_list_of_pairs_makes_analogies_and_any_listed_answer_is_right():
    words = [f"{kind}{n}" for kind in ("one", "many", "other") for n in range(6)]
    stems, plural = np.eye(7, dtype=np.float32)[:6], np.eye(7, dtype=np.float32)[6]
    embedding = Embedding(words, np.concatenate([stems, stems + plural, -stems]))
    for answers, right in (("many{0}", 1), ("other{0}", 0), ("many{0}/other{0}", 1)):
        questions = parse_questions("q", "\n".join(f"one{n}\t{answers.format(n)}" for n in range(6)).encode())
        assert len(set(questions.words)) == 30 and "6 pairs of one relation" in questions.note
        assert score([embedding], questions)[0].value == right
    listed = "one0\tother0/many0\n" + "\n".join(f"one{n}\tmany{n}" for n in range(1, 6))
    with_it, without = (parse_questions("q", text.encode()) for text in (listed, listed.replace("/many0", "")))
    assert score([embedding], with_it)[0].value - score([embedding], without)[0].value == pytest.approx(5 / 30)


@given(
    st.sampled_from([*(text for text, _ in LAYOUTS.values()), "a\tb/c\nd\te", ": s\na b c d\ne f g h"]),
    st.integers(0, 60),
    st.integers(0, 20),
    st.text('ab1.,;:"#/\t\n\r \0', max_size=8),
)
def test_any_damage_ends_in_questions_or_our_error(text, start, length, junk):
    with suppress(WordlabError):
        questions = parse_questions("q", (text[:start] + junk + text[start + length :]).encode())
        assert {len(words) for words in questions.words} == {2 if questions.ratings else 4}
        assert len(questions.ratings or questions.sections) == len(questions.words)
