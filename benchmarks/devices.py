"""A GPU beside the same machine's CPU, at the standard preset, for each corpus and model.

    python -m benchmarks.devices CORPUS… [--device cuda] [--threads 8] [--compiled]

Whole processes are timed as well as training, since a GPU run first has to import torch and wake the device.
"""

import os
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from .measure import print_table
from .peers import write_plain
from .systems import Benchmark, ours

MODELS = ("wordrank", "glove")


def seconds(model: str, flags: list[str], text: Path, threads: int) -> tuple[float, float]:
    """Of training, and of the whole process. No counts are cached, and nothing that torch compiles."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TORCHINDUCTOR_CACHE_DIR"] = os.environ["TRITON_CACHE_DIR"] = scratch
        outcome = ours(model, "standard", flags, Benchmark(text, Path(scratch), 0, threads))
    return outcome.facts["seconds"], outcome.cost.seconds


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", help="paths or catalogue names")
    parser.add_argument("--device", default="cuda", help="cuda or mps")
    parser.add_argument("--threads", type=int, default=8)
    parser.add_argument("--compiled", action="store_true", help="also time WordRank on the last corpus, compiled")
    args = parser.parse_args()
    on_cpu = ["--device", "cpu"]
    on_gpu = ["--device", args.device, "--set", "step=torch"]

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WORDLAB_HOME"] = folder
        text = Path(folder) / "text.txt"
        write_plain("analogies", text)
        for model in MODELS:  # compiles the kernels
            seconds(model, on_cpu, text, args.threads)
        for corpus in args.corpora:
            write_plain(corpus, text)
            for model in MODELS:
                cpu = seconds(model, on_cpu, text, args.threads)
                both = args.compiled and (corpus, model) == (args.corpora[-1], "wordrank")
                for compiled in ("off", "on") if both else ("off",):
                    gpu = seconds(model, [*on_gpu, "--set", f"compile={compiled}"], text, args.threads)
                    cells = [f"{g:.1f} ÷ {c:.1f} = {g / c:.2f}" for g, c in zip(gpu, cpu, strict=True)]
                    rows.append([Path(corpus).name, model + ", compiled" * (compiled == "on"), *cells])
                    print(*rows[-1], file=sys.stderr, flush=True)
    print_table(["Corpus", "Model", "Training s, GPU ÷ CPU", "Whole process s, GPU ÷ CPU"], rows)


if __name__ == "__main__":
    main()
