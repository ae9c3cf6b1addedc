"""The commands and their flags. Values stay text here: the settings' own declarations check them."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import NoReturn

from ..corpus.options import CorpusOptions
from ..paths import user_path
from ..service.classroom.quotas import Quotas
from ..service.public.limits import PublicLimits
from ..settings import Settings, spelled
from ..tuning.addresses import without_passwords

MODEL_FLAGS = {
    "preset": "quick, standard or thorough",
    "dim": "numbers in a vector",
    "seed": "fixes the random start and draws",
    "threads": "CPU threads",
    "device": "auto, cpu, cuda or mps",
}


class _ArgumentParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        sys.stderr.write(f"{self.prog}: {without_passwords(message)}. See {self.prog} --help.\n")
        sys.exit(2)


def _path(typed: str) -> str:
    """Checked, with ~ filled in. A closing slash says that a folder is meant, so it stays."""
    return str(user_path(typed)) + ("/" if typed.endswith(("/", os.sep)) else "") if typed else typed


def parse(arguments: Sequence[str]) -> Namespace:
    parser = _ArgumentParser(
        prog="wordlab", description="See how word vectors are learned. With no command, opens the app."
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, help: str, json: bool = True) -> ArgumentParser:
        added = commands.add_parser(name, help=help, description=help, allow_abbrev=False)
        if json:
            added.add_argument("--json", action="store_true", help="print one JSON value and nothing else")
        return added

    app = command("app", "Open the app.", json=False)
    app.add_argument("--port", type=int, help="default: 8501, or the next free one")
    app.add_argument("--no-browser", action="store_true", help="do not open a browser")
    app.add_argument("--classroom", action="store_true", help="serve a class; needs WORDLAB_PASSPHRASE")
    app.add_argument("--public", action="store_true", help="serve a demo to anyone, with no passphrase")
    app.add_argument("--host", help="the address to listen on; with --classroom or --public, the default is all")
    _add_settings(app, Quotas, "classroom quotas (--public has lower defaults)")
    _add_settings(app, PublicLimits, "limits of the public demo")

    _add_corpus(command("counts", "Count a corpus."))
    ratio = _add_corpus(command("ratio", "Show P_ik, P_jk and their ratio."))
    ratio.add_argument("i")
    ratio.add_argument("j")
    ratio.add_argument("--probes", metavar="K1,K2,...", help="default: suggested ones")

    train = _add_model(_add_corpus(command("train", "Train a model and save the run.")))
    train.add_argument("--out", metavar="DIR", type=_path, help="the run's folder; default: among the saved runs")

    resume = command("resume", "Finish a run that ended early, or train a finished one longer.")
    resume.add_argument("run", metavar="RUN", type=_path, help="a run's folder or id")
    resume.add_argument("--epochs", type=int, default=0, help="how many to add to a finished run")

    export = command("export", "Write a run's vectors, or the whole run, to a file.", json=False)
    export.add_argument("run", metavar="RUN", type=_path, help="a run's folder or id")
    export.add_argument("--format", required=True, help="word2vec, word2vec-binary, glove, projector or run")
    export.add_argument("--vectors", default="sum", help="sum (default), word or context")
    export.add_argument("--out", metavar="PATH", type=_path, required=True, help="a file; for projector, a folder")

    importer = command("import", "Make a run from word2vec or GloVe vectors, a transformer, or an exported run.")
    importer.add_argument(
        "file", metavar="FILE", help="a file, an archive, - for standard input, or a transformer: hf:NAME or hf:FOLDER"
    )
    importer.add_argument("--max-vocab", metavar="N", help="take only the first N words, and read no further")
    importer.add_argument("--member", metavar="NAME", help="which file of an archive to read, if it has several")
    importer.add_argument("--out", metavar="DIR", type=_path, help="the run's folder; default: among the saved runs")
    importer.add_argument("--keep-partial", action="store_true", help="keep the whole vectors of a cut-off file")

    scores = command("scores", "Score runs on similarity and analogies, on the questions that all of them cover.")
    scores.add_argument("runs", metavar="RUN", type=_path, nargs="+", help="a run's folder or id")
    scores.add_argument(
        "--questions", metavar="FILE", type=_path, help="your own pairs or analogies; default: the standard sets"
    )
    scores.add_argument("--vectors", default="sum", help="sum (default), word or context")

    report = command("report", "Write a comparison of runs as one HTML file, which opens offline.", json=False)
    report.add_argument("runs", metavar="RUN", type=_path, nargs="+", help="a run's folder or id")
    report.add_argument("--out", metavar="FILE.html", type=_path, required=True, help="the file to write")

    command("doctor", "Print versions, devices and folders, and try a tiny training.")
    command("runs", "List the saved runs.")
    command("settings", "List a model's settings.").add_argument("model", metavar="MODEL")

    sweep = _add_model(_add_corpus(command("sweep", "Search for better settings. The preset defaults to quick.")))
    sweep.add_argument("--trials", type=int, required=True, help="how many to add to the study")
    sweep.add_argument("--minutes", type=float, help="start no trial after this long")
    sweep.add_argument("--study", metavar="NAME", help="default: a name made from the corpus, model and settings")
    sweep.add_argument("--storage", metavar="URL", help="default: WORDLAB_STORAGE, or SQLite in the data folder")
    sweep.add_argument("--goal", help="rank (default), content-rank, relatedness, WS-353, SimLex-999 or analogies")
    sweep.add_argument("--search", metavar="NAME[=LOW:HIGH]", action="append", help="a setting to search; repeatable")
    sweep.add_argument("--heartbeat", type=int, default=10, metavar="SECONDS", help="a worker silent for three is dead")

    bare = not arguments or (arguments[0].startswith("--") and arguments[0] != "--help")
    return parser.parse_args(["app", *arguments] if bare else arguments)


def _add_settings(parser: ArgumentParser, settings: type[Settings], title: str) -> None:
    group = parser.add_argument_group(title)
    for name, spec in settings.specs().items():
        default = spelled(spec.default) or "none"
        if name == "holdout":
            default = f"0 for counts and ratio, else {default}"
        metavar = "|".join(spec.choices) or ("NAME" if spec.kind is str else "N")
        group.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=f"{spec.help} Default: {default}.")


def given(args: Namespace, names: Sequence[str]) -> dict[str, str]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _add_corpus(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument(
        "corpus", metavar="CORPUS", help="a file, a folder, - for standard input, or a name such as sotu"
    )
    _add_settings(parser, CorpusOptions, "corpus flags")
    return parser


def _add_model(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("--model", required=True, help="glove, wordrank, skipgram, lsa, ppmi-svd and others")
    for name, help in MODEL_FLAGS.items():
        parser.add_argument(f"--{name}", help=help)
    parser.add_argument("--set", metavar="NAME=VALUE", action="append", default=[], help="see: wordlab settings MODEL")
    return parser
