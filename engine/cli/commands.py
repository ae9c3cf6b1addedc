"""What each command does, and what it prints."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from importlib import import_module
from typing import Any

from ..analysis.ratios import ratios
from ..api.measures import scores
from ..api.training import resume, train
from ..corpus.catalogue import find_source
from ..corpus.corpus import Corpus, load_corpus
from ..corpus.options import CorpusOptions
from ..corpus.stop_words import with_stop_files
from ..errors import WordlabError
from ..measures.questions import read_questions
from ..models import make_model, model_class
from ..reading.source import Source
from ..reading.spelling import split_words
from ..service.runtime import runtime
from ..settings import spelled
from ..storage.export import export, write_text
from ..storage.importing import import_file
from ..storage.manifest import Status
from ..storage.run import Run
from ..storage.store import open_run
from ..training.placement import describe
from .parser import MODEL_FLAGS, given


@dataclass(frozen=True)
class Result:
    data: Any  # for --json
    text: str
    problem: str = ""  # ends the command with status 2, after the result is printed


def _tell(message: str, end: str = "\n") -> None:
    print(message, end=end, file=sys.stderr, flush=True)


def _table(rows: Iterable[Sequence[object]]) -> str:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _assignments(args: Namespace) -> dict[str, str]:
    if bad := [each for each in args.set if "=" not in each]:
        raise WordlabError(f"--set takes NAME=VALUE, not {bad[0]!r}. For the names: wordlab settings {args.model}")
    return {name.strip().replace("-", "_"): value.strip() for name, value in (each.split("=", 1) for each in args.set)}


def _corpus(args: Namespace, **defaults: Any) -> Corpus:
    assigned = {k: v for k, v in _assignments(args).items() if k in CorpusOptions.specs()} if "set" in args else {}
    options = CorpusOptions.of(with_stop_files({**defaults, **given(args, list(CorpusOptions.specs())), **assigned}))
    if args.corpus == "-":
        source = Source.from_stdin()
    else:
        source = find_source(
            args.corpus, lambda done, size: _tell(f"Downloading: {done / 1e6:.1f} of {size / 1e6:.1f} MB", "\r")
        )
    corpus = load_corpus(source, options)
    for message in (*corpus.warnings, *corpus.notes):
        _tell(message)
    return corpus


def _model_settings(args: Namespace) -> dict[str, Any]:
    """A model that is solved in one go ignores the flags that only gradient descent needs, so one script fits all."""
    specs = model_class(args.model).specs()
    flags = {name: value for name, value in given(args, list(MODEL_FLAGS)).items() if name in specs}
    if "device" not in specs and args.device not in (None, "auto", "cpu"):
        raise WordlabError(f"{args.model} runs on the CPU only. Leave --device out.")
    return {**flags, **{name: value for name, value in _assignments(args).items() if name not in CorpusOptions.specs()}}


def _about(run: Run) -> dict[str, Any]:
    manifest = run.manifest
    return {
        "run": str(run.folder),
        "id": run.id,
        "name": manifest.name,
        "model": run.model.name,
        "corpus": manifest.corpus_name,
        "vocabulary": manifest.vocabulary,
        "dim": run.model.dim,
        "status": run.status,
        "message": run.message,
        "settings": run.model.values(),
        **(run.history[-1] if run.history else {}),
    }


def _saved(run: Run) -> Result:
    lines = [f"{run.manifest.name}: {run.manifest.vocabulary:,} words, {run.model.dim} dimensions"]
    if run.has_text and run.history:
        last = run.history[-1]
        pairs = "held-out" if run.manifest.basis.get("held_out") else "training"
        lines.append(f"Trained for {last['seconds']:.1f} s ({describe(run.model)})")
        lines += [f"Median rank of {pairs} pairs: {last['median']:.0f}"] if "median" in last else []
    failed = run.status in (Status.DIVERGED, Status.COLLAPSED)
    if run.message and not failed:
        _tell(run.message)
    return Result(_about(run), "\n".join([*lines, f"Saved in {run.folder}"]), run.message if failed else "")


def _counts(args: Namespace) -> Result:
    corpus = _corpus(args, holdout=0)
    found = {
        "documents": corpus.documents,
        "tokens": len(corpus.tokens.ids),
        "vocabulary": len(corpus.words),
        "pairs": corpus.counts.n_pairs,
        "total": corpus.training_total(),
    }
    return Result(found, _table((name, f"{value:,.12g}") for name, value in found.items()))


def _ratio(args: Namespace) -> Result:
    corpus = _corpus(args, holdout=0)
    probes = None if args.probes is None else split_words(args.probes)
    found = ratios(corpus, args.i, args.j, probes)
    rows = [
        (
            r.probe,
            f"{r.x_ik:.6g}",
            f"{r.x_jk:.6g}",
            f"{r.p_ik:.2e}",
            f"{r.p_jk:.2e}",
            r.reading(args.i),
            "too few to trust" if r.is_shaky else "",
        )
        for r in found
    ]
    return Result([asdict(each) for each in found], _table([("k", "X_ik", "X_jk", "P_ik", "P_jk", "ratio", ""), *rows]))


def _train(args: Namespace) -> Result:
    settings = _model_settings(args)
    make_model(args.model, **settings)  # a mistake here should not wait for the corpus to be read
    return _saved(train(_corpus(args), args.model, out=args.out, **settings))


def _export(args: Namespace) -> Result:
    export(open_run(args.run), args.out, args.format, args.vectors)
    _tell(f"Wrote {args.out}")
    return Result(None, "")


def _import(args: Namespace) -> Result:
    return _saved(import_file(args.file, args.out, args.keep_partial, max_vocab=args.max_vocab, member=args.member))


def _scores(args: Namespace) -> Result:
    runs = [open_run(run) for run in args.runs]
    sets = None if args.questions is None else read_questions(Source.from_path(args.questions))
    for each in sets or ():
        _tell(f"{each.name}: {each.note}")
    found = scores(runs, sets, args.vectors)
    rows: list[list[object]] = [["", *(run.manifest.name for run in runs)]]
    for name, first in found[0].items():
        rows.append([name, *(each[name] for each in found)])
        rows += [[f"  {section}", *(each[name].sections[section] for each in found)] for section in first.sections]
    data = [
        {"run": str(run.folder), "scores": {k: asdict(v) for k, v in each.items()}}
        for run, each in zip(runs, found, strict=True)
    ]
    return Result(data, _table(rows))


def _report(args: Namespace) -> Result:
    runs = [open_run(run) for run in args.runs]
    write_text(args.out, import_module("wordlab.report").report(runs))  # charts are no part of the engine
    _tell(f"Wrote {args.out}")
    return Result(None, "")


def _runs(_: Namespace) -> Result:
    runs, problems = runtime.runs()
    for problem in problems:
        _tell(problem)
    rows = [(run.id, run.manifest.name, run.manifest.corpus_name, run.status) for run in runs]
    return Result([_about(run) for run in runs], _table(rows) or "There are no saved runs.")


def _settings(args: Namespace) -> Result:
    specs = model_class(args.model).specs()
    data = {name: {"default": spec.default, "values": spec.allowed, "help": spec.help} for name, spec in specs.items()}
    return Result(data, _table((name, spelled(spec.default), spec.allowed, spec.help) for name, spec in specs.items()))


def _sweep(args: Namespace) -> Result:
    from ..tuning.plan import Plan, parse_range
    from ..tuning.report import report
    from ..tuning.studies import Studies
    from ..tuning.sweep import Sweep

    if args.trials < 0 or args.heartbeat < 1 or not (args.minutes is None or args.minutes > 0):
        raise WordlabError("--trials must be 0 or more, and --minutes and --heartbeat above 0.")
    settings = _model_settings(args)
    corpus = _corpus(args)
    space = dict(parse_range(args.model, each) for each in args.search or ())
    plan = Plan.make(corpus, args.model, settings, space, args.goal or "rank")
    studies = Studies(args.storage, args.heartbeat)
    stated = [part for part, told in (("settings", settings), ("space", space), ("goal", args.goal)) if told]
    with studies.guarded():
        study = studies.open(args.study or plan.name, plan, corpus, must_match=stated)
        Sweep(study, corpus, _tell, {k: v for k, v in settings.items() if k in ("threads", "device")}).run(
            args.trials, args.minutes
        )
        found = report(study)
    best = found.best and {"trial": found.best.number, "value": found.best.value, "settings": found.best.settings}
    data = {"study": found.name, "goal": found.plan.goal, "trials": found.ended, "best": best, "final": found.verdict}
    return Result(data, found.summary())


COMMANDS: dict[str, Callable[[Namespace], Result]] = {
    "counts": _counts,
    "ratio": _ratio,
    "train": _train,
    "resume": lambda args: _saved(resume(open_run(args.run), args.epochs)),
    "export": _export,
    "import": _import,
    "scores": _scores,
    "report": _report,
    "runs": _runs,
    "settings": _settings,
    "sweep": _sweep,
}
