"""Each system, from a text file to vectors on disk: 100 dimensions, window 10, minimum count 5, no cap."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wordlab.engine.api.texts import load_corpus
from wordlab.engine.measures.scores import Embedding
from wordlab.engine.storage.run import Run
from wordlab.engine.storage.vector_files import read_vectors

from .measure import WORDLAB, Cost, timed

CORPUS_OPTIONS: dict[str, Any] = {"window": 10, "min_count": 5, "max_vocab": 0, "holdout": 0, "documents": "lines"}
CORPUS_FLAGS = [part for name, value in CORPUS_OPTIONS.items() for part in (f"--{name.replace('_', '-')}", str(value))]

_GENSIM = """
import json, sys
import numpy as np
from gensim.models import Word2Vec
text, out, settings = sys.argv[1:]
model = Word2Vec(corpus_file=text, sg=1, vector_size=100, min_count=5, **json.loads(settings))
np.savez(out, words=model.wv.index_to_key, word=model.wv.vectors, context=model.syn1neg)
"""


@dataclass(frozen=True)
class Benchmark:
    text: Path
    scratch: Path
    seed: int
    threads: int


@dataclass(frozen=True)
class Outcome:
    cost: Cost
    candidates: list[Embedding] = field(default_factory=list)  # each score is that of the best
    facts: dict[str, float] = field(default_factory=dict)


def ours(model: str, preset: str, flags: list[str], job: Benchmark) -> Outcome:
    settings = [
        "--model",
        model,
        "--preset",
        preset,
        "--dim",
        100,
        "--seed",
        job.seed,
        "--threads",
        job.threads,
        *flags,
    ]
    cost = timed([*WORDLAB, "train", job.text, *settings, *CORPUS_FLAGS, "--json"], job.scratch)
    told = json.loads(cost.output)
    run = Run.open(Path(told["run"]))
    return Outcome(
        cost, [Embedding(run.words, run.vectors().pick())], facts={name: told[name] for name in ("seconds", "watching")}
    )


def our_counts(job: Benchmark) -> Outcome:
    cost = timed([*WORDLAB, "counts", job.text, *CORPUS_FLAGS, "--json"], job.scratch)
    return Outcome(cost, facts=json.loads(cost.output))


def gensim(settings: dict[str, float], job: Benchmark) -> Outcome:
    """By its corpus_file path, which is its fastest."""
    out = job.scratch / "gensim.npz"
    cost = timed(
        [
            sys.executable,
            "-c",
            _GENSIM,
            job.text,
            out,
            json.dumps({**settings, "seed": job.seed, "workers": job.threads}),
        ]
    )
    with np.load(out) as saved:
        words = saved["words"].tolist()
        return Outcome(cost, [Embedding(words, saved["word"]), Embedding(words, saved["word"] + saved["context"])])


def _stanford_counting(programs: Path, job: Benchmark) -> Cost:
    vocabulary, counts, shuffled = (job.scratch / name for name in ("vocab", "counts", "shuffled"))
    cost = timed([programs / "vocab_count", "-min-count", 5], stdin=job.text, stdout=vocabulary)
    window = ["-vocab-file", vocabulary, "-window-size", 10]
    cost += timed([programs / "cooccur", "-memory", 4, *window], stdin=job.text, stdout=counts)
    return cost + timed([programs / "shuffle", "-memory", 4, "-seed", job.seed + 1], stdin=counts, stdout=shuffled)


def stanford_counts(programs: Path, job: Benchmark) -> Outcome:
    """Its first three programs. Every entry is then set beside ours, which is a float32."""
    cost = _stanford_counting(programs, job)
    corpus = load_corpus(job.text, **CORPUS_OPTIONS)
    words = [line.rsplit(" ", 1)[0] for line in (job.scratch / "vocab").read_text(encoding="utf-8").splitlines()]
    if set(words) != set(corpus.words):
        sys.exit("Stanford's vocabulary differs from ours, so the counts cannot be compared.")
    number = np.array([0, *(corpus.index[word] for word in words)], np.int32)  # its words count from 1
    records = np.memmap(job.scratch / "counts", [("word", "<i4"), ("context", "<i4"), ("count", "<f8")], "r")
    theirs = csr_array((records["count"], (number[records["word"]], number[records["context"]])), (len(words),) * 2)
    differing = (abs(theirs - corpus.counts.matrix(corpus.counts.values)) > 1e-7 * theirs).nnz
    sizes = {"vocabulary": len(words), "pairs": len(records), "total": float(theirs.sum())}
    return Outcome(cost, facts={**sizes, "differing": differing})


def stanford_glove(programs: Path, job: Benchmark) -> Outcome:
    """All four programs, by the recipe of its demo. Its output is word + context vectors."""
    cost = _stanford_counting(programs, job)
    out = job.scratch / "vectors"
    files = ["-input-file", job.scratch / "shuffled", "-vocab-file", job.scratch / "vocab", "-save-file", out]
    settings = ["-x-max", 10, "-iter", 15, "-vector-size", 100, "-threads", job.threads, "-seed", job.seed + 1]
    cost += timed([programs / "glove", *files, *settings])
    read = read_vectors("vectors.txt", out.with_suffix(".txt").read_bytes())
    return Outcome(cost, [Embedding(read.words, read.matrix)])


def systems(programs: Path | None, device: str) -> dict[str, Callable[[Benchmark], Outcome]]:
    place = ["--device", device]
    listed: dict[str, Callable[[Benchmark], Outcome]] = {
        "counts": our_counts,
        **{
            f"wordrank-{preset}": partial(ours, "wordrank", preset, place)
            for preset in ("quick", "standard", "thorough")
        },
        "glove-standard": partial(ours, "glove", "standard", place),
        "skipgram-standard": partial(ours, "skipgram", "standard", place),
        "glove-zeros-standard": partial(ours, "glove-zeros", "standard", place),
        "sgns-standard": partial(ours, "sgns", "standard", place),
        "ppmi-svd": partial(ours, "ppmi-svd", "standard", []),
        "gensim-defaults": partial(gensim, {}),
        "gensim-tuned": partial(gensim, {"window": 10, "epochs": 20, "sample": 1e-4}),
    }
    if programs:
        listed["stanford-counts"] = partial(stanford_counts, programs.resolve())
        listed["stanford-glove"] = partial(stanford_glove, programs.resolve())
    return listed


def torch_systems() -> dict[str, Callable[[Benchmark], Outcome]]:
    """The torch step on the CPU, to set beside wordrank-quick. These run only when named."""
    return {
        f"torch-{batch}": partial(
            ours, "wordrank", "quick", ["--device", "cpu", "--set", "step=torch", "--set", f"batch={batch}"]
        )
        for batch in (256, 2048, 8192)
    }
