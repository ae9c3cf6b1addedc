from pathlib import Path

import numpy as np
import pytest

from wordlab.engine.errors import WordlabError
from wordlab.engine.measures.questions import STANDARD, parse_questions, standard_questions
from wordlab.engine.measures.scores import Embedding, score

gensim = pytest.importorskip("gensim.models", reason="gensim has no wheel for the newest Python")
FILES = Path(gensim.__file__).parent.parent / "test" / "test_data"


@pytest.fixture(scope="module")
def embedding():
    """Nine in ten of the questions' words, with some analogies planted and some words in two cases."""
    random, sets = np.random.default_rng(0), standard_questions()
    words = sorted({word for questions in sets.values() for asked in questions.words for word in asked})
    vectors = dict(zip(words, random.normal(size=(len(words), 12)), strict=True))
    shift = random.normal(size=12)
    for a, b, *_ in sets["Google analogies"].words[::7]:
        vectors[b] = vectors[a] + shift + random.normal(size=12) * 0.3
    vectors |= {word.title(): vectors[word] + random.normal(size=12) * 0.1 for word in words[::9]}
    kept = [word for word in random.permutation(list(vectors)).tolist() if random.random() < 0.9]
    return Embedding(kept, np.array([vectors[word] for word in kept], np.float32))


@pytest.fixture(scope="module")
def keyed(embedding):
    keyed = gensim.KeyedVectors(12)
    keyed.add_vectors(embedding.words, embedding.matrix)
    return keyed


@pytest.mark.parametrize("name", ["WS-353", "SimLex-999"])
def test_similarity_equals_gensims(embedding, keyed, name):
    (ours,) = score([embedding], standard_questions()[name])
    _, spearman, unknown = keyed.evaluate_word_pairs(FILES / STANDARD[name])
    assert ours.value == pytest.approx(spearman.statistic, abs=1e-5)
    assert 100 * (1 - ours.covered / ours.asked) == pytest.approx(unknown)
    assert ours.interval[0] < ours.value < ours.interval[1]
    assert ours.interval[1] - ours.interval[0] == pytest.approx(2 * 1.96 / np.sqrt(ours.covered), rel=0.2)


def test_analogies_equal_gensims_in_every_section(embedding, keyed):
    (ours,) = score([embedding], standard_questions()["Google analogies"])
    total, sections = keyed.evaluate_word_analogies(FILES / "questions-words.txt", restrict_vocab=30_000)
    assert 0.1 < ours.value == pytest.approx(total)
    for section in sections[:-1]:
        found, right = ours.sections[section["section"]], len(section["correct"])
        assert (found.covered, round(found.value * found.covered)) == (right + len(section["incorrect"]), right)


def test_models_are_compared_on_the_questions_that_all_cover(embedding):
    half, questions = Embedding(embedding.words[:1200], embedding.matrix[:1200]), standard_questions()["SimLex-999"]
    whole, part = score([embedding, half], questions)
    assert whole == part == score([half], questions)[0] != score([embedding], questions)[0]


def test_too_few_questions_give_no_number(embedding):
    (found,) = score([Embedding(embedding.words[:150], embedding.matrix[:150])], standard_questions()["WS-353"])
    assert found.value is None and str(found).startswith("too few questions")


@pytest.mark.parametrize(
    "saved",
    [
        b"cat dog 7.5\nCar bus 3\n",
        b"\xef\xbb\xbfword1,word2,score\r\ncat,dog,7.5\r\n,,\r\ncar,bus,3\r\n",
        b"My own word pairs\n\nWord 1;Word 2;Score\ncat;dog;7,5\ncar;bus;3,0",
        '# a comment\n"cat"\t"dog"\t7.5\ncar\tbus\t3\n'.encode("utf-16"),
    ],
)
def test_own_pairs_as_people_save_them(saved):
    questions = parse_questions("mine", saved)
    assert (questions.words, questions.ratings) == ([("cat", "dog"), ("car", "bus")], [7.5, 3])


def test_own_analogies_and_a_bad_line():
    assert parse_questions("mine", b"a,b,c,d\nMan,King,woman,queen").words == [("man", "king", "woman", "queen")]
    with pytest.raises(WordlabError, match="Line 2 of mine"):
        parse_questions("mine", b"cat dog 7\ncar bus high")
