"""How soon the workbench answers, on sotu, beside a full training on the same server.

    python -m benchmarks.workbench

In Chromium, from a key on a slider until the maps first move, and until they have come to rest on the last epoch.
benchmarks.classroom has a class's times.
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tests import browser
from tests.word_maps import maps_at_rest

from .measure import print_table

MOVES = [("Learning rate", -1), ("Count cap", 1), ("Dimensions", -2), ("Rank transform", 1), ("Window", -1)]
_READING = 2  # seconds between one picture and the next change
_HAS_MOVED = "root => root.wordMaps.state().moving"
_HAS_ENDED = """before => {
    const sentence = document.querySelector('.wl-changed')?.textContent ?? before;
    return sentence != before && sentence != 'Training…';
}"""

Times = tuple[float, float]  # until the first movement, and until the finished picture


def timed(page: Any, act: Callable[[], None]) -> Times:
    before = browser.sentence(page)
    maps = page.locator(".st-key-bench .maps").element_handle()
    began = time.perf_counter()
    act()
    page.wait_for_function(_HAS_MOVED, arg=maps, polling=20)
    first = time.perf_counter() - began
    page.wait_for_function(_HAS_ENDED, arg=before, polling=20)
    maps_at_rest(page, "bench")
    last = time.perf_counter() - began
    browser.settle(page)
    page.wait_for_timeout(1000 * _READING)
    return first, last


def measure(home: str) -> tuple[dict[str, list[Times]], float]:
    """Those of each kind of change, and the seconds of a full training."""
    with browser.chromium() as chromium, browser.Server(home) as server:
        page = browser.new_page(chromium)
        browser.visit(page, server.url)
        page.wait_for_timeout(25_000)  # the work that a server does once, at its start
        moves = MOVES * 2
        times = {"A slider": [timed(page, partial(browser.nudge, page, *move)) for move in moves]}
        back = [partial(browser.nudge, page, label, -steps) for label, steps in reversed(moves)]
        times["Back to a cached try"] = [timed(page, move) for move in back]
        began = time.perf_counter()
        browser.press(page, "Train in full")
        page.get_by_text("Train longer").wait_for()
        return times, time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        times, full = measure(home)
    rows = []
    for name, each in times.items():
        first, last = np.median(each, axis=0)
        slow = np.quantile(each, 0.95, axis=0)[1]
        rows.append([name, len(each), f"{first:.2f}", f"{last:.2f}", f"{slow:.2f}", f"{last / full:.2f}"])
    print_table(["From", "Times", "First movement s", "Finished s", "95th percentile s", "Finished ÷ full"], rows)
    print(f"Train in full: {full:.1f} s")


if __name__ == "__main__":
    main()
