"""Stop words: common words that are removed before anything is counted.

The setting holds words and the names of languages, and never a path. A file is turned into its words where the user
hands it over, so a run needs no other file, and no link or imported run can make a server read one.
"""

import os
import re
from pathlib import Path
from typing import Any

import stop_words

from ..errors import OptionError
from ..reading.decode import decode
from ..reading.segment import converter
from ..reading.source import Source
from ..reading.spelling import normalise

LANGUAGES = sorted(stop_words.AVAILABLE_LANGUAGES)

# Grammatical words only. The published lists for these two also hold "interest", "state", 问题 and 安全.
_ENGLISH = """
    a an the this that these those some any each every all both either neither few many much more most other another
    such same own no not nor i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves what which who whom whose when where
    why how here there am is are was were be been being have has had having do does did doing can cannot could may might
    must shall should will would ought about above across after against along among around as at before behind below
    between beyond by down during for from in into of off on onto out over per since through throughout to toward
    towards under until up upon with within without and but or so yet if than then because while although though unless
    whether also again further however just now once only thus therefore too very
    i'm i've i'll i'd we're we've we'll we'd you're you've you'll you'd he's he'll he'd she's she'll she'd it's it'll
    it'd they're they've they'll they'd that's that'll there's here's what's who's where's when's why's how's let's
    isn't aren't wasn't weren't ain't haven't hasn't hadn't don't doesn't didn't can't couldn't won't wouldn't shan't
    shouldn't mustn't mightn't needn't could've would've should've"""
_CHINESE = """
    的 地 得 之 了 着 过 所 吗 呢 吧 啊 呀 啦 哩 嘛 么 者 矣 乎 焉 哉 等 们 个 些 一 一个 一些
    我 你 您 他 她 它 咱 我们 你们 他们 她们 它们 咱们 自己 吾 汝 其 此 该 各 每 某 这 那 哪 谁 何 什么 怎么 怎样 如何
    为什么 这个 那个 这些 那些 这样 那样 这么 那么 这里 那里 哪里 这种 其他 其中 是 不是 就是 有 没 没有 不 无 未 会 能
    要 可 可以 在 于 从 自 向 往 到 对 对于 关于 把 被 将 给 让 为 为了 以 由 由于 比 跟 同 和 与 及 以及 或 或者 而
    而且 且 并 并且 但 但是 可是 不过 然而 却 则 因 因为 因此 所以 如果 若 虽 虽然 即 即使 于是 然后 还是 只是
    也 都 就 便 才 又 再 还 很 太 更 最 只 已 已经 曾 正在 乃 亦 皆"""

_ITEM = re.compile(r'"[^"\s]+"|[^\s,，、]+')  # in quotes, it is only a word: "french", "1,000"
_PATH = re.compile(r'(?!")(.*\w\.(txt|csv|list|lst)|(?>.*?[/\\]\w){2}.*)', re.IGNORECASE)


def stop_list(typed: str) -> frozenset[str]:
    """The words that the setting stands for."""
    words = []
    for item in _ITEM.findall(typed.lower()):
        if item in LANGUAGES:
            words += _usual(item)
        else:
            word = item.strip('"') or item
            words += [word, word.removesuffix(".")]  # the token of "U.S." is u.s
    return frozenset(map(normalise, words))


def _usual(language: str) -> list[str]:
    if language == "english":
        return _ENGLISH.split()
    if language == "chinese":
        return " ".join([_CHINESE, *(converter(each).convert(_CHINESE) for each in ("s2t", "s2tw"))]).split()
    return list(stop_words.get_stop_words(language))


def refuse_paths(typed: str) -> None:
    """A path that is still in the setting is mistyped, or was typed in the app."""
    if path := next(filter(_PATH.fullmatch, _ITEM.findall(typed)), None):
        raise OptionError(
            "Stop words has “{path}”, which is not a list that can be read here. Check the path, or in the "
            "app, upload the list on the Corpus page.",
            "stop_words",
            path=path,
        )


def listed_words(name: str, data: bytes, most_bytes: int = 100_000) -> str:
    """A file's words, as the setting spells them. What follows # or | on a line is a comment."""
    if len(data) > most_bytes:
        raise OptionError(
            "{name} is over {kilobytes} kB. Choose a shorter list of stop words.",
            "stop_words",
            name=name,
            kilobytes=most_bytes // 1000,
        )
    text = re.sub(r"[#|][^\r\n]*", "", decode(name, data, None).text)
    words = dict.fromkeys(re.findall(r'[^\s,;"，、]+', text))
    if not words:
        raise OptionError("There are no stop words in {name}. List them one a line.", "stop_words", name=name)
    return " ".join(f'"{word}"' if word.lower() in LANGUAGES or _PATH.fullmatch(word) else word for word in words)


def with_stop_files(options: dict[str, Any]) -> dict[str, Any]:
    """The options, with each file among the stop words replaced by its words. Not for a visitor's options."""
    typed = options.get("stop_words")
    if not isinstance(typed, str | Path):
        return options
    items = [str(typed)] if _is_file(str(typed)) else str(typed).split(",")
    for at, item in enumerate(items):
        if _is_file(item.strip()):
            items[at] = listed_words(*Source.from_path(item.strip()).files[0])
    return options | {"stop_words": ",".join(items)}


def _is_file(item: str) -> bool:
    return item.lower() not in LANGUAGES and os.path.isfile(os.path.expanduser(item))  # noqa: PTH111, PTH113 (they never raise)
