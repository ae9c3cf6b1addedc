"""Wordlab beside gensim's skip-gram and Stanford's GloVe, one after another on the same cores.

    python -m benchmarks.peers CORPUS [--stanford FOLDER] [--device cuda] [--only NAME…] [--questions FILE…]

Times are of whole processes, from a plain text file to vectors on disk, with kernels compiled and nothing cached.
"""

import json
import os
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from statistics import mean

import plotly.graph_objects as go

from wordlab.engine.corpus.corpus import load_corpus
from wordlab.engine.measures.questions import Questions, parse_questions, standard_questions
from wordlab.engine.measures.scores import score

from .measure import print_table
from .systems import Benchmark, Outcome, systems, torch_systems

RIVALS = {
    "wordrank-quick": "gensim-defaults",
    "wordrank-standard": "gensim-tuned",
    "wordrank-thorough": "gensim-defaults",
    "glove-standard": "stanford-glove",
    "skipgram-standard": "gensim-defaults",
    "sgns-standard": "gensim-defaults",
    "glove-zeros-standard": "glove-standard",
    "counts": "stanford-counts",
}
Row = dict[str, float]


def write_plain(corpus: str, path: Path) -> None:
    """Every system reads the same tokens, one document a line. gensim cuts long lines up by itself."""
    tokens = load_corpus(corpus).tokens
    with path.open("w", encoding="utf-8") as file:
        for first, last in zip(tokens.starts, tokens.starts[1:], strict=False):
            file.write(" ".join(map(tokens.words.__getitem__, tokens.ids[first:last].tolist())) + "\n")


def row_of(outcome: Outcome, tests: dict[str, Questions]) -> Row:
    row = {**outcome.facts, "wall": outcome.cost.seconds, "megabytes": outcome.cost.megabytes}
    for name, questions in tests.items() if outcome.candidates else ():
        values = [score([each], questions, intervals=False)[0].value for each in outcome.candidates]
        if known := [100 * value for value in values if value is not None]:
            row[name] = max(known)
    return row


def report(rows: dict[str, list[Row]], tests: dict[str, Questions], out: Path) -> None:
    means = {name: {key: mean(row[key] for row in found) for key in found[0]} for name, found in rows.items()}

    def spread(name: str, key: str) -> str:
        values = [row[key] for row in rows[name] if key in row]
        return f"{mean(values):.1f}" + f" ({min(values):.1f}–{max(values):.1f})" * (len(values) > 1) if values else ""

    table = []
    for name, found in means.items():
        rival = means.get(RIVALS.get(name, ""))
        ratio = f"{found['wall'] / rival['wall']:.3f} of {RIVALS[name]}" if rival else ""
        scores = [spread(name, key) for key in tests]
        training = f"{found['seconds']:.1f}" if "seconds" in found else ""
        table.append(
            [name, len(rows[name]), f"{found['wall']:.1f}", training, ratio, f"{found['megabytes']:,.0f}", *scores]
        )
    print_table(["System", "Seeds", "Seconds", "Of which training", "Time ratio", "Peak MB", *tests], table)
    for name in ("counts", "stanford-counts"):
        if name in means:
            print(f"{name}:", "{vocabulary:,.0f} words, {pairs:,.0f} pairs, ΣX {total:,.1f}".format(**means[name]))
    if "stanford-counts" in means:
        print(f"Entries of X that differ by more than rounding: {means['stanford-counts']['differing']:,.0f}")

    figure = go.Figure(
        layout={
            "template": "simple_white",
            "xaxis": {"title": "Seconds", "type": "log"},
            "yaxis": {"title": "WS-353 × 100"},
        }
    )
    for name, found_rows in rows.items():
        if "WS-353" in found_rows[0]:
            figure.add_scatter(
                x=[row["wall"] for row in found_rows],
                y=[row["WS-353"] for row in found_rows],
                name=name,
                mode="markers",
                marker_size=12,
            )
    figure.write_html(out / "quality-against-time.html")
    (out / "results.json").write_text(json.dumps(rows, indent=1))
    print(f"The plot and every figure are in {out}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a path or a catalogue name")
    parser.add_argument("--stanford", type=Path, help="the folder of Stanford's four built programs")
    parser.add_argument("--device", default="cpu", help="for our models: cpu, cuda or mps")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--peer-seeds", type=int, help="fewer for the peers, which take far longer")
    parser.add_argument(
        "--only", nargs="+", help="system names; torch-256, torch-2048 and torch-8192 run only if named"
    )
    parser.add_argument("--questions", type=Path, nargs="+", default=[], help="more files of pairs or analogies")
    parser.add_argument("--out", type=Path, default=Path("benchmark-results"))
    args = parser.parse_args()
    usual = systems(args.stanford, args.device)
    known = usual | torch_systems()
    if unknown := set(args.only or ()) - known.keys():
        parser.error(f"no system {unknown.pop()}; choose from {', '.join(known)}")
    tests = standard_questions() | {path.stem: parse_questions(path.stem, path.read_bytes()) for path in args.questions}
    args.out.mkdir(parents=True, exist_ok=True)

    rows: dict[str, list[Row]] = {}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WORDLAB_HOME"] = folder
        text = Path(folder) / "text.txt"
        write_plain(args.corpus, text)
        write_plain("analogies", warm := Path(folder) / "warm.txt")
        for name in ("wordrank-quick", "glove-standard"):  # compiles the kernels
            known[name](Benchmark(warm, Path(folder), 0, 1))
        for seed in range(args.seeds):
            for name in args.only or usual:
                if name.startswith(("gensim", "stanford")) and seed >= (args.peer_seeds or args.seeds):
                    continue
                with tempfile.TemporaryDirectory(dir=folder) as scratch:
                    outcome = known[name](Benchmark(text, Path(scratch), seed, args.threads))
                    rows.setdefault(name, []).append(row_of(outcome, tests))
                print(
                    name,
                    f"seed {seed}:",
                    {k: round(v, 2) for k, v in rows[name][-1].items()},
                    file=sys.stderr,
                    flush=True,
                )
    report(rows, tests, args.out)


if __name__ == "__main__":
    main()
