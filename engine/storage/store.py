"""Finding saved runs."""

from pathlib import Path

from ..errors import WordlabError, did_you_mean
from ..paths import user_path
from ..phrases import phrase, sentences
from .run import Run, runs_folder


def saved_folders() -> list[Path]:
    return sorted((path.parent for path in runs_folder().glob("*/run.json")), reverse=True)


def unlisted_folders() -> list[Path]:
    folders = [path.parent for path in runs_folder().glob("*/corpus.safetensors")]
    return [folder for folder in folders if not (folder / "run.json").exists() and folder.exists()]


def open_run(run: str | Path) -> Run:
    """Open a saved run.

    Args:
        run: Its folder, or its id among the saved runs, as `wordlab runs` lists them.
    """
    for folder in (user_path(run), runs_folder() / run):
        if (folder / "run.json").is_file():
            return Run.open(folder)
    problem = phrase("There is no run {run!r}. Give the folder or id that training printed.", run=str(run))
    advice = did_you_mean(str(run), (folder.name for folder in saved_folders()))
    raise WordlabError(sentences(problem, advice))
