"""One question, put to every run on show."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.errors import WordlabError
from wordlab.engine.phrases import sentences, with_commas

from ..controls.run_picker import Shown
from ..display.tables import side_by_side, table
from ..display.text import note
from ..language import tr
from ..shell.visit import visit

T = TypeVar("T")


def answers_of(runs: Sequence[Shown], snapshots: Sequence[Snapshot], ask: Callable[[Snapshot], T]) -> dict[str, T]:
    """By each run's label. A run that cannot answer says why."""
    answers = {}
    problems: dict[str, list[str]] = {}
    for each, snapshot in zip(runs, snapshots, strict=True):
        try:
            answers[each.label] = ask(snapshot)
        except WordlabError as error:
            problems.setdefault(str(error), []).append(each.label)
    for problem, labels in problems.items():
        if len(labels) == len(runs):
            note(problem, "warning")
        else:
            note(tr("{models}: {problem}", models=with_commas(labels), problem=problem), "warning")
    return answers


def word_lists(
    title: str,
    name: str,
    runs: Sequence[Shown],
    snapshots: Sequence[Snapshot],
    ask: Callable[[Snapshot], list[tuple[str, float]]],
    finding: str = "",
) -> None:
    """`finding` is for a pin's caption."""
    if answers := answers_of(runs, snapshots, ask):
        visit().drawing.heading = title
        table(
            name,
            list(answers),
            side_by_side(list(answers.values())),
            sentences(finding, tr("Each figure is a cosine.")),
        )
