"""How time and peak memory grow from a small corpus to a large one, with both models training at once.

python -m benchmarks.scaling SMALL LARGE
"""

import json
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from .measure import print_table, timed

_BOTH = """
import json, os, sys
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
from wordlab.engine import load_corpus
from wordlab.engine.models import make_model
from wordlab.engine.service.runtime import runner
corpus = load_corpus(sys.argv[1])
runs = runner.start(corpus, [make_model(name, dim=100, device="cpu") for name in ("glove", "wordrank")])
assert all(runner.wait(run) and run.status == "finished" for run in runs)
print(json.dumps([len(corpus.tokens.ids), corpus.counts.n_pairs]))
"""


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs=2, type=Path)
    paths = parser.parse_args().corpora
    found = []
    for corpus in ("analogies", *(path.resolve() for path in paths)):  # the first only compiles the kernels
        with tempfile.TemporaryDirectory() as home:
            cost = timed([sys.executable, "-c", _BOTH, corpus], Path(home))
        found.append([sum(json.loads(cost.output)), cost.seconds, cost.megabytes])
    rows = [[path.name, *(f"{value:,.0f}" for value in each)] for path, each in zip(paths, found[1:], strict=True)]
    growth = ["Growth", *(f"{large / small:.2f}×" for small, large in zip(*found[1:], strict=True))]
    print_table(["Corpus", "Tokens + pairs", "Seconds", "Peak MB"], [*rows, growth])


if __name__ == "__main__":
    main()
