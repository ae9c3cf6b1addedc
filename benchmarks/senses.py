"""The lesson on transformers in Chromium, with MiniLM on disk, beside the model's own time for the same passages.

python -m benchmarks.senses
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from tests import browser
from wordlab import engine
from wordlab.engine.transformer import hub

from .measure import print_table

WORDS = ("power", "right", "state")


def main() -> None:
    hub.download(hub.MINILM)
    corpus = engine.load_corpus("sotu")
    engine.in_context(corpus, "interest", most=1)  # imports the libraries
    alone = median(seconds(partial(engine.in_context, corpus, word)) for word in WORDS)

    with tempfile.TemporaryDirectory() as home, browser.Server(home) as server, browser.chromium() as chromium:
        page = browser.new_page(chromium)

        def shown(layer: int, word: str) -> None:
            page.get_by_text(f"At layer {layer}, two uses of “{word}”").wait_for()
            browser.traces(page, "senses")

        def open_lesson() -> None:
            page.goto(f"{server.url}/learn?lesson=16")
            shown(0, "interest")

        def type_word(word: str) -> None:
            box = page.get_by_label("A word with several senses")
            box.fill(word)
            box.press("Enter")
            shown(0, word)

        def climb(layer: int) -> None:
            browser.nudge(page, "Layer")
            shown(layer, WORDS[-1])

        times = {
            "The lesson, on a server that has just started": seconds(open_lesson),
            "Another word": median(seconds(partial(type_word, word)) for word in WORDS),
            "Another layer": median(seconds(partial(climb, layer)) for layer in range(1, 7)),
            "engine.in_context alone": alone,
        }
    rows = [[name, f"{took:.2f}", f"{took / alone:.2f}"] for name, took in times.items()]
    print_table(["Until the senses show", "Seconds", "Against in_context"], rows)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


if __name__ == "__main__":
    main()
