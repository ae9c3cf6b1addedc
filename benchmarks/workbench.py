"""How soon the workbench answers, on sotu, beside a full training on the same server.

    python -m benchmarks.workbench [--students 30]

First in Chromium, from a key on a slider until the maps have come to rest. Then a class moves its sliders at random,
each student every 20 seconds, over WebSockets; those times end when the server has sent the result.
"""

import random
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from wordlab.engine.models.formula import STARTERS

from tests import browser
from tests.word_maps import maps_at_rest

from .measure import print_table
from .student import Student

PASSPHRASE = "benchmark"
MOVES = [("Weight power", -1), ("Rank scale", -1), ("Count cap", 1), ("Rank offset", -1), ("Window", -1)]
SLIDERS = ["Window", "Dimensions d", "Count cap xₘₐₓ", "Weight power a", "Rank scale α", "Rank offset β"]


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


def in_class(home: str, size: int) -> tuple[list[float], list[str]]:
    def attend(seed: int) -> list[float]:
        draw, student, times = random.Random(seed), students[seed], list[float]()
        student.linger(draw.uniform(0, 20))
        while time.monotonic() < ends:
            times.append(student.slide(draw.choice(SLIDERS), draw.choice))
            student.linger(20 - times[-1])
        return times

    with (
        browser.Server(home, "--classroom", "--host", "127.0.0.1", WORDLAB_PASSPHRASE=PASSPHRASE) as server,
        ThreadPoolExecutor(size) as pool,
    ):
        students = [Student(server.port, PASSPHRASE) for _ in range(size)]
        for student in students:
            student.follow_link("", "")
        time.sleep(15)
        ends = time.monotonic() + 100
        times = [each for found in pool.map(attend, range(size)) for each in found]
        for student in students:
            student.close()
        return times, server.log.read_text().split("Traceback")[1:] + [e for each in students for e in each.errors]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    size, errors = parser.parse_args().students, list[str]()
    with tempfile.TemporaryDirectory() as home:
        times = alone(home)
        if size:
            times[f"A slider, with {size} students"], errors = in_class(home, size)
    full = times["Train in full"][0]
    rows = [
        [name, len(t), *(f"{np.quantile(t, q):.2f}" for q in (0.5, 0.95)), f"{np.median(t) / full:.2f}"]
        for name, t in times.items()
    ]
    print_table(["From", "Times", "Median s", "95th percentile s", "Median ÷ full"], rows)
    print(f"Errors: {len(errors)}", *(error[-600:] for error in errors[:3]), sep="\n")


if __name__ == "__main__":
    main()
