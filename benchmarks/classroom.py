"""A class, or the public, on one server: how soon each action is answered, and in how much memory.

    python -m benchmarks.classroom [--students 120] [--minutes 10] [--every 30] [--public]

Everyone opens the workbench on sotu, and then acts at random moments over a WebSocket. A fifth of the actions move a
slider, and the rest change a word or the page. A time ends when the server has sent the whole result, so a slider's
includes its training. The baseline is one student alone on the same server.
"""

import random
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import numpy as np
import psutil

from tests.browser import Server

from .measure import print_table
from .student import Student

PASSPHRASE = "benchmark"
SLIDERS = ["Window", "Dimensions d", "Count cap xₘₐₓ", "Learning rate η", "Rank transform ρ"]
BOXES = {  # each page's box for a word
    "": "Neighbours of",
    "words": "Neighbours of",
    "ratios": "Word i",
    "map": "Find a word",
    "ranks": "",
    "compare": "",
    "learn": "",
}
WORDS = "war peace tax army navy treaty trade money law school health labor farm energy debt court".split()  # noqa: SIM905
_SLIDER_SHARE = 0.2

Action = tuple[str, float]  # its kind, and the seconds until it was answered


def act(student: Student, draw: random.Random) -> list[Action]:
    """The sliders are on the Train page, so moving one may take a change of page first."""
    if draw.random() < _SLIDER_SHARE:
        actions = [("A page", student.go(""))] if student.page else []
        return [*actions, ("A slider", student.slide(draw.choice(SLIDERS), draw))]
    if student.sees(BOXES[student.page]) and draw.random() < 0.6:
        return [("A word", student.type_in(BOXES[student.page], draw.choice(WORDS)))]
    return [("A page", student.go(draw.choice(list(BOXES))))]


def attend(student: Student, seed: int, seconds: float, every: float) -> list[Action]:
    draw = random.Random(seed)
    ends = time.monotonic() + seconds
    due = time.monotonic() + draw.uniform(0, every)
    actions = []
    while max(due, time.monotonic()) < ends:
        student.linger(due - time.monotonic())
        actions += act(student, draw)
        due += every * draw.uniform(0.5, 1.5)
    return actions


def megabytes(server: psutil.Process) -> float:
    resident = 0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            resident += process.memory_info().rss
    return resident / 1e6


def row(name: str, times: list[float], alone: float) -> list[object]:
    median, slow = np.quantile(times, [0.5, 0.95])
    return [name, len(times), f"{median:.2f}", f"{slow:.2f}", f"{median / alone:.1f}"]


def parse() -> Namespace:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=120)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--every", type=float, default=30, help="seconds between one student's actions, on average")
    parser.add_argument("--public", action="store_true", help="the public demo, in place of a classroom")
    parser.add_argument("--port", type=int)
    return parser.parse_args()


def main() -> None:
    args = parse()
    mode = ["--public", "--visitors", str(args.students)] if args.public else ["--classroom"]
    with (
        tempfile.TemporaryDirectory() as home,
        Server(home, *mode, "--host", "127.0.0.1", port=args.port, WORDLAB_PASSPHRASE=PASSPHRASE) as server,
        ThreadPoolExecutor(args.students) as pool,
    ):
        students = [Student(server.port, "" if args.public else PASSPHRASE) for _ in range(args.students)]
        students[0].follow_link("", "")
        for page in BOXES:  # the work that a server does once
            students[0].go(page)
        draw = random.Random(0)
        alone = [seconds for _ in range(20) for _, seconds in act(students[0], draw)]
        for student in students:
            student.follow_link("", "")
        work = [pool.submit(attend, each, seed, 60 * args.minutes, args.every) for seed, each in enumerate(students)]
        peak = 0.0
        while wait(work, 0.5).not_done:
            peak = max(peak, megabytes(psutil.Process(server.process.pid)))
        errors = server.log.read_text().split("Traceback")[1:]
        errors += [repr(each.exception()) for each in work if each.exception()]
        for student in students:
            errors += student.errors
            student.close()
    actions = [action for each in work if not each.exception() for action in each.result()]
    groups = {"Any, alone": alone, f"Any, among {args.students}": [seconds for _, seconds in actions]}
    for kind, seconds in sorted(actions):
        groups.setdefault(kind, []).append(seconds)
    rows = [row(name, times, float(np.median(alone))) for name, times in groups.items() if times]
    print_table(["Action", "Times", "Median s", "95th percentile s", "Median ÷ alone"], rows)
    print(f"Peak resident memory, with workers: {peak:,.0f} MB. Errors: {len(errors)}")
    print(f"Students who made a model diverge, and were told so: {sum(each.has_diverged for each in students)}")
    print(*(error[-1500:] for error in errors[:3]), sep="\n")
    sys.exit(bool(errors))


if __name__ == "__main__":
    main()
