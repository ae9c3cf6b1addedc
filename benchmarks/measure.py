"""Timing whole processes."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORDLAB = [sys.executable, "-m", "wordlab"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # peak resident memory
    output: str = ""

    def __add__(self, later: "Cost") -> "Cost":
        return Cost(self.seconds + later.seconds, max(self.megabytes, later.megabytes), later.output)


# A child's peak starts at its parent's size, so a small go-between starts the command and reports on it.
_GO_BETWEEN = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
print("\\n", resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(status)
"""


def timed(
    command: Sequence[object], home: Path | None = None, stdin: Path | None = None, stdout: Path | None = None
) -> Cost:
    with ExitStack() as files:
        began = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-S", "-c", _GO_BETWEEN, *map(str, command)],
            stdin=files.enter_context(stdin.open("rb")) if stdin else None,
            stdout=files.enter_context(stdout.open("wb")) if stdout else subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=stdout.parent if stdout else ROOT,  # Stanford's programs leave scratch files where they run
            env={**os.environ, **({"WORDLAB_HOME": str(home)} if home else {})},
        )
        seconds = time.perf_counter() - began
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr.decode(errors='replace')[-2000:]}")
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return Cost(seconds, int(done.stderr.split()[-1]) / unit, (done.stdout or b"").decode())


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """As Markdown, ready for the docs."""
    for row in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)
