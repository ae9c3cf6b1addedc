"""How soon the workbench answers, on sotu, beside a full training on the same server.

    python -m benchmarks.workbench

In Chromium, from a key on a slider until the maps have come to rest. benchmarks.classroom has a class's times.
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tests import browser
from tests.word_maps import maps_at_rest
from wordlab.engine.models.formula import STARTERS

from .measure import print_table

MOVES = [("Weight power", -1), ("Rank scale", -1), ("Count cap", 1), ("Rank offset", -1), ("Window", -1)]


def timed(page: Any, act: Callable[[], None]) -> float:
    before, began = browser.sentence(page), time.perf_counter()
    act()
    changed = "before => (document.querySelector('.wl-changed')?.textContent ?? before) != before"
    page.wait_for_function(changed, arg=before, polling=20)
    maps_at_rest(page, "bench")
    took = time.perf_counter() - began
    browser.settle(page)
    return took


def alone(home: str) -> dict[str, list[float]]:
    with browser.chromium() as chromium, browser.Server(home) as server:
        page = browser.new_page(chromium)
        browser.visit(page, server.url)
        page.wait_for_timeout(25_000)  # the work that a server does once, at its start
        moves = MOVES * 3
        times = {"A slider": [timed(page, partial(browser.nudge, page, *move)) for move in moves]}
        back = [partial(browser.nudge, page, label, -steps) for label, steps in reversed(moves)]
        times["A cached try"] = [timed(page, move) for move in back]
        browser.press(page, "Your own objective")
        for title in reversed(STARTERS):
            times[f"{title}'s formula, typed"] = [timed(page, page.get_by_role("button", name=f"{title}'s").click)]
        browser.press(page, "Close")
        began = time.perf_counter()
        browser.press(page, "Train in full")
        page.get_by_text("Train longer").wait_for()
        return {**times, "Train in full": [time.perf_counter() - began]}


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        times = alone(home)
    full = times["Train in full"][0]
    rows = [
        [name, len(t), *(f"{np.quantile(t, q):.2f}" for q in (0.5, 0.95)), f"{np.median(t) / full:.2f}"]
        for name, t in times.items()
    ]
    print_table(["From", "Times", "Median s", "95th percentile s", "Median ÷ full"], rows)


if __name__ == "__main__":
    main()
