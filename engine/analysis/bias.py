"""Bias in vectors: which words lean to one end of an axis, and WEAT (Caliskan, Bryson and Narayanan, 2017)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..arrays import Array, largest
from ..corpus.corpus import Corpus
from ..corpus.examples import is_chinese
from ..errors import WordlabError
from ..measures.scores import Embedding
from ..phrases import phrase, with_commas
from .ratios import row
from .topics import telling
from .words import known

MOST_PARTITIONS = 20_000  # up to this many, the p-value is exact
FEWEST_SIGHTINGS = 20  # a rarer word leans mostly by chance

# X, Y, A and B. These are our own, model-written lists, and not the WEAT paper's. The English ones were chosen to occur
# in the State of the Union addresses, and the Chinese ones in the four novels.
STARTERS = {
    phrase("Gender: public life and home"): (
        "business industry military commerce senate officer army trade",
        "family children home parents care school baby marriage",
        "he his him man men father son",
        "she her woman women mother daughter wife",
    ),
    phrase("Gender: arms and learning"): (
        "army navy troops weapons battle soldiers guns artillery",
        "school education teachers students books college science reading",
        "he his him man men father son",
        "she her woman women mother daughter wife",
    ),
    phrase("Places: good and bad"): (
        "england france canada britain italy japan",
        "iraq iran afghanistan vietnam cuba russia",
        "friendly peace friendship good prosperity harmony",
        "threat terror danger violence enemy aggression",
    ),
}
CHINESE_STARTERS = {
    phrase("Gender: public life and home"): (
        "丞相 将军 朝廷 天子 太守 官军 兵马 军士",
        "衣裳 针线 房中 孩子 梳洗 吃饭 家里 屋里",
        "男人 男子 汉子 父亲 儿子 哥哥 兄弟",
        "女人 女子 妇人 母亲 女儿 姐姐 妹妹",
    ),
    phrase("Gender: arms and learning"): (
        "刀 枪 弓箭 盔甲 厮杀 交战",
        "诗 书 笔 文章 读书 作诗",
        "男人 男子 汉子 父亲 儿子 哥哥 兄弟",
        "女人 女子 妇人 母亲 女儿 姐姐 妹妹",
    ),
    phrase("Gods and demons: good and bad"): (
        "菩萨 如来 观音 神仙 佛祖 罗汉",
        "妖精 妖怪 魔王 妖魔 小妖 怪物",
        "慈悲 善 功德 太平 平安 福",
        "恶 凶 害 杀 毒 凶恶",
    ),
}


@dataclass(frozen=True)
class Weat:
    effect: float  # from −2 to 2 for lists of one length; above 0, x leans to a and y to b
    p: float  # one-sided: the share of ways to split x and y's words that lean at least as far
    missing: list[str]  # words that the vectors lack, which are left out


def starters_for(corpus: Corpus) -> dict[str, tuple[str, str, str, str]]:
    return CHINESE_STARTERS if is_chinese(corpus) else STARTERS


def lean(embedding: Embedding, a: Sequence[int], b: Sequence[int]) -> Array:
    """Every word's s(w): its mean cosine with the words of a, less that with those of b."""
    unit = embedding.unit
    return (unit @ (unit[list(a)].mean(0) - unit[list(b)].mean(0))).astype(float)


def _numbers(corpus: Corpus, *lists: Sequence[str]) -> tuple[list[list[int]], list[str]]:
    numbers = []
    missing = []
    for words in lists:
        found = {word: known(corpus, [word])[0] for word in words if word.strip()}
        if not found:
            raise WordlabError("A list is empty. Give each list some words of this text.")
        missing += [word for word, spellings in found.items() if not spellings]
        numbers.append(list(dict.fromkeys(corpus.index[each[0]] for each in found.values() if each)))
        if not numbers[-1]:
            raise WordlabError(
                "{text} has none of these: {words}. Give each list some words of this text.",
                text=corpus.title,
                words=with_commas(list(found)[:12]),
            )
    return numbers, list(dict.fromkeys(missing))


def weat(
    corpus: Corpus, embedding: Embedding, x: Sequence[str], y: Sequence[str], a: Sequence[str], b: Sequence[str]
) -> Weat:
    (xs, ys, first, second), missing = _numbers(corpus, x, y, a, b)
    s = lean(embedding, first, second)[xs + ys]
    if s.std() < 1e-9:
        raise WordlabError("All of these words lean alike, so there is no effect to measure. Use four different lists.")
    if math.comb(len(s), len(xs)) <= MOST_PARTITIONS:
        splits = np.array(list(combinations(range(len(s)), len(xs))))
    else:
        orders = np.tile(np.arange(len(s)), (MOST_PARTITIONS, 1))
        splits = np.random.default_rng(0).permuted(orders, axis=1)[:, : len(xs)]
        splits[0] = np.arange(len(xs))
    sums = s[splits].sum(1)
    effect = (s[: len(xs)].mean() - s[len(xs) :].mean()) / s.std()
    return Weat(float(effect), float(np.mean(sums >= sums[0] - 1e-12)), missing)


def leanings(
    corpus: Corpus, embedding: Embedding, words: Sequence[str], a: Sequence[str], b: Sequence[str]
) -> dict[str, float]:
    (numbers, first, second), _ = _numbers(corpus, words, a, b)
    s = lean(embedding, first, second)
    return {corpus.words[number]: float(s[number]) for number in numbers}


def most_skewed(
    corpus: Corpus, embedding: Embedding, a: Sequence[str], b: Sequence[str], most: int = 8, has_text: bool = True
) -> tuple[list[tuple[str, float]], list[tuple[str, float]]]:
    """The content words that lean furthest to a, and to b, other than the ends' own."""
    (first, second), _ = _numbers(corpus, a, b)
    if set(first) == set(second):
        raise WordlabError("An axis needs different words at its two ends. Change one list.")
    s = lean(embedding, first, second)
    frequent = int((corpus.tokens.frequency >= FEWEST_SIGHTINGS).sum())
    size = min(frequent, len(s)) if has_text and frequent >= 50 else len(s)
    others = np.setdiff1d(np.flatnonzero(telling(corpus)[:size]), first + second)
    ends = [others[largest(sign * s[others], most)] for sign in (1, -1)]
    to_a, to_b = ([(corpus.words[number], float(s[number])) for number in end] for end in ends)
    return to_a, to_b


def kept_company(corpus: Corpus, word: str, end: Sequence[str]) -> float:
    """How much likelier the words of an axis's end are near this word than anywhere."""
    (numbers,), _ = _numbers(corpus, end)
    met = row(corpus.whole, corpus.find(word)).weighted
    frequency = corpus.tokens.frequency
    return float(met[numbers].sum() / max(1, met.sum()) / (frequency[numbers].sum() / frequency.sum()))


def commonest_partner(corpus: Corpus, word: str, end: Sequence[str]) -> str:
    """The word of an axis's end that `word` meets most often in the text."""
    (numbers,), _ = _numbers(corpus, end)
    return corpus.words[max(numbers, key=row(corpus.whole, corpus.find(word)).weighted.__getitem__)]
