"""Thirty students on one server: all open the teacher's link, then explore while five distinct trainings queue.

    python -m benchmarks.classroom

Each student changes a word or a page every 3 to 9 seconds. The baseline is one student alone on the same server.
"""

import os
import random
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlencode

import numpy as np
import psutil
from wordlab.engine.service.runtime import runtime

from tests.browser import Server

from .measure import print_table
from .student import Student

PASSPHRASE, TRAININGS = "benchmark", 5
BOXES = {
    "": "Neighbours of",
    "words": "Neighbours of",
    "ratios": "Word i",
    "map": "Find a word",
    "ranks": "",
    "compare": "",
}


def train(student: Student, *recipes: str) -> None:
    student.follow_link("", urlencode({"recipe": recipes}, doseq=True))
    student.press("Train them")


def explore(student: Student, words: list[str], seed: int, go_on: Callable[[], bool], pause: float = 1) -> list[float]:
    draw, times, box = random.Random(seed), list[float](), ""
    while go_on():
        student.linger(pause * draw.uniform(3, 9))
        if student.sees(box) and draw.random() < 0.7:
            times.append(student.type_in(box, draw.choice(words)))
        else:
            page, box = draw.choice(list(BOXES.items()))
            times.append(student.go(page))
    return times


def unfinished() -> bool:
    return any(run.status == "training" for run in runtime.runs()[0])


def megabytes(server: psutil.Process) -> float:
    with suppress(psutil.NoSuchProcess):
        return float(sum(each.memory_info().rss for each in (server, *server.children(recursive=True))) / 1e6)
    return 0.0


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    size = parser.parse_args().students
    with (
        tempfile.TemporaryDirectory() as home,
        Server(home, "--classroom", "--host", "127.0.0.1", WORDLAB_PASSPHRASE=PASSPHRASE) as server,
        ThreadPoolExecutor(size) as pool,
    ):
        os.environ["WORDLAB_HOME"], process = home, psutil.Process(server.process.pid)
        students = [Student(server.port, PASSPHRASE) for _ in range(size)]
        link = urlencode({"recipe": ["sotu glove", "sotu wordrank"]}, doseq=True)
        list(pool.map(lambda student: student.follow_link("", link), students))
        list(pool.map(lambda student: student.press("Train them"), students))
        while unfinished():
            time.sleep(1)
        shared, words = len(runtime.runs()[0]), runtime.runs()[0][0].words[100:3000]
        until = time.monotonic() + 30
        alone = explore(students[-1], words, size, lambda: time.monotonic() < until, 0.05)

        for seed, student in enumerate(students[:TRAININGS], 1):
            train(student, f"sotu wordrank seed:{seed}")
        busy, peak, began = [True], 0.0, time.monotonic()
        work = [pool.submit(explore, student, words, seed, lambda: busy[0]) for seed, student in enumerate(students)]
        while unfinished():
            peak = max(peak, megabytes(process))
            time.sleep(0.5)
        busy[0], seconds = False, time.monotonic() - began
        together = [each for done in work for each in done.result()]
        finished = sum(run.status == "finished" for run in runtime.runs()[0])
        errors = server.log.read_text().split("Traceback")[1:] + [error for each in students for error in each.errors]
        for student in students:
            student.close()
    rows = [
        [name, len(t), *(f"{np.quantile(t, q):.2f}" for q in (0.5, 0.95)), f"{np.median(t) / np.median(alone):.1f}"]
        for name, t in (("One", alone), (size, together))
    ]
    print_table(["Students", "Redraws", "Median s", "95th percentile s", "Median ÷ alone"], rows)
    print(
        f"{size} requests for the teacher's two runs made {shared} runs. "
        f"{finished} of {shared + TRAININGS} runs finished."
    )
    print(
        f"The queue emptied in {seconds:.0f} s. Peak memory {peak:,.0f} MB. Errors: {len(errors)}",
        *(error[-1500:] for error in errors[:3]),
        sep="\n",
    )
    sys.exit(bool(errors) or finished != 2 + TRAININGS)


if __name__ == "__main__":
    main()
