"""Writes the synthetic teaching texts. Each is made from templates and a fixed seed, around a planted answer.

Some lines are slips, with a word from the wrong group. GloVe never fits a pair that it has not seen, so it can
learn that two words rarely meet only if they sometimes do.

Run `python sample_corpora/generate.py` after changing it; a test checks that the files match.
"""

import random
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

SOLIDS = ["ice", "stone", "iron", "frost", "marble", "snow"]
GASES = ["steam", "smoke", "vapour", "mist", "fog", "air"]
CLOTHES = ["dress", "coat", "hat", "scarf", "jacket", "shirt"]

ROLES = {
    ("king", "queen"): ["rules the realm", "wears the crown", "sits on the throne"],
    ("prince", "princess"): ["is heir to the realm", "plays in the palace", "waits for the crown"],
    ("man", "woman"): ["works in town", "earns a wage", "walks to work"],
    ("boy", "girl"): ["goes to school", "plays with toys", "learns to read"],
    ("father", "mother"): ["raises the children", "feeds the baby", "keeps the family home"],
    ("actor", "actress"): ["acts on stage", "learns a script", "stars in films"],
}
GENDERS = [["he", "his", "mister", "sir"], ["she", "her", "missus", "madam"]]
LANDS = {
    ("france", "paris"): ["french", "cheese", "seine"],
    ("italy", "rome"): ["italian", "pasta", "tiber"],
    ("japan", "tokyo"): ["japanese", "sushi", "sumida"],
    ("egypt", "cairo"): ["egyptian", "falafel", "nile"],
    ("spain", "madrid"): ["spanish", "paella", "manzanares"],
    ("china", "beijing"): ["chinese", "dumplings", "yongding"],
}
KINDS = [
    ["country with long borders", "nation with its own flag", "country of many regions"],
    ["city with busy streets", "capital with its own mayor", "city of many squares"],
]

CHINESE = {
    ("老虎", "狮子", "熊猫", "猴子", "兔子", "大象"): ["{}在森林里奔跑", "{}是可爱的动物", "孩子在动物园看见{}"],
    ("苹果", "香蕉", "葡萄", "西瓜", "桃子", "草莓"): ["{}是新鲜的水果", "妈妈在市场购买{}", "成熟的{}非常好吃"],
    ("北京", "上海", "广州", "南京", "杭州", "成都"): ["{}是繁华的城市", "我们乘坐火车前往{}", "{}的街道非常热闹"],
    ("数学", "物理", "化学", "历史", "地理", "音乐"): ["学生在教室学习{}", "老师正在讲解{}", "{}是重要的课程"],
}


T = TypeVar("T")
SLIPS = 0.25


def usually(draw: random.Random, right: T, everything: Iterable[T]) -> T:
    return draw.choice(list(everything)) if draw.random() < SLIPS else right


def ice_steam(draw: random.Random) -> list[str]:
    """Against steam, ice meets solid far more, gas far less, and water (often) and fashion (rarely) alike."""
    states = {
        "solid": ["feels cold and hard", "can crack and break", "lies heavy on the ground"],
        "gas": ["rises hot and thin", "can drift and spread", "floats light in the sky"],
    }
    lines = []
    for things, state, other, wet in ((SOLIDS, "solid", "gas", 50), (GASES, "gas", "solid", 38)):
        for thing in things:
            plan = [(f"{thing} is a {state} that {{}}", 100), (f"{thing} is no {other} and {{}}", 10)]
            plan += [(f"the {thing} {{}}", 80), (f"water and {thing} meet where it {{}}", 2 * wet)]
            plan += [(f"{thing} was in fashion last year", 6), (f"we saw some {thing} today", 100 - 2 * wet + 10)]
            plan += [(f"{thing} is like {kin}", 12) for kin in things if kin != thing]
            frames = [line for line, times in plan for _ in range(times)]
            lines += [frame.format(draw.choice(usually(draw, states[state], states.values()))) for frame in frames]
    worn = ["is made of silk", "is made of wool", "looks smart to wear", "was in fashion last year"]
    lines += [f"{draw.choice(['the', 'a new'])} {thing} {draw.choice(worn)}" for thing in CLOTHES for _ in range(160)]
    lines += [f"a {thing} goes with a {kin}" for thing in CLOTHES for kin in CLOTHES if kin != thing] * 6
    deeds = [*states["solid"], *states["gas"], *worn[:3]]
    lines += [f"that {thing} {deed}" for thing in (*SOLIDS, *GASES, *CLOTHES) for deed in deeds]
    draw.shuffle(lines)
    return lines


def analogies(draw: random.Random) -> list[str]:
    """A word's contexts are those of its role and those of its gender (or its land and its kind), added up."""
    lines = []

    def add(
        word: str, marks: list[str], all_marks: Iterable[list[str]], ends: list[str], all_ends: Iterable[list[str]]
    ) -> None:
        before = usually(draw, marks, all_marks)
        after = usually(draw, ends, all_ends)
        lines.append(f"{' '.join(draw.sample(before, 2))} {word} {draw.choice(after)}")

    for _ in range(300):
        for pair, deeds in ROLES.items():
            for person, marks in zip(pair, GENDERS, strict=True):
                add(person, marks, GENDERS, deeds, ROLES.values())
        for pair, marks in LANDS.items():
            for place, kinds in zip(pair, KINDS, strict=True):
                add(place, marks, LANDS.values(), kinds, KINDS)
    draw.shuffle(lines)
    return lines


def chinese(draw: random.Random) -> list[str]:
    """Animals, fruit, cities and school subjects, written without spaces."""
    lines = []
    for _ in range(600):
        for words, frames in CHINESE.items():
            clauses = zip(draw.sample(frames, 2), draw.sample(usually(draw, words, CHINESE), 2), strict=True)
            lines.append("，".join(frame.format(word) for frame, word in clauses) + "。")
    return lines


TEXTS: dict[str, Callable[[random.Random], list[str]]] = {
    "synthetic-ice-steam.txt": ice_steam,
    "synthetic-analogies.txt": analogies,
    "synthetic-chinese.txt": chinese,
}


def text_of(name: str) -> str:
    return "".join(f"{line}\n" for line in TEXTS[name](random.Random(2014)))


if __name__ == "__main__":
    for name in TEXTS:
        Path(__file__).with_name(name).write_text(text_of(name), encoding="utf-8", newline="\n")
