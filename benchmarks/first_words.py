"""Importing the first words of a large vector file, against importing a file of just those words.

python -m benchmarks.first_words [--gigabytes 3] [--words 50000]

The synthetic files are written to the temporary folder, and deleted afterwards.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from .measure import WORDLAB, print_table, timed

DIM = 300
REPEATS = 3


def write(path: Path, vectors: list[bytes], words: int) -> Path:
    with path.open("wb") as file:
        file.write(b"%d %d\n" % (words, DIM))
        file.writelines(b"word%d %s\n" % (number, vectors[number % len(vectors)]) for number in range(words))
    return path


def compare(form: str, vectors: list[bytes], gigabytes: float, words: int) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        large = write(folder / "large", vectors, round(gigabytes * 1e9 / len(vectors[0])))
        small = write(folder / "small", vectors, words)
        commands = {small: [], large: ["--max-vocab", str(words)]}
        costs = [
            {path: timed([*WORDLAB, "import", path, *flags], folder / "home") for path, flags in commands.items()}
            for _ in range(REPEATS)
        ]
        return [
            [
                form,
                f"{path.stat().st_size / 1e6:,.0f}",
                f"{min(each[path].seconds for each in costs):.2f}",
                f"{min(each[path].megabytes for each in costs):,.0f}",
            ]
            for path in commands
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=3)
    parser.add_argument("--words", type=int, default=50_000)
    args = parser.parse_args()
    matrix = np.random.default_rng(0).normal(0, 0.2, (1000, DIM)).astype("<f4")
    forms = {
        "text": [" ".join(f"{number:.5f}" for number in row).encode() for row in matrix],
        "binary": [row.tobytes() for row in matrix],
    }
    rows = [row for form, vectors in forms.items() for row in compare(form, vectors, args.gigabytes, args.words)]
    print_table(["Format", "File, MB", f"Seconds, best of {REPEATS}", "Peak memory, MB"], rows)


if __name__ == "__main__":
    main()
