"""Bringing in a file, whichever kind it is."""

import uuid
from collections.abc import Callable
from pathlib import Path

from ..corpus.source import Source
from ..errors import WordlabError
from ..models.imported import Imported
from ..paths import user_path
from .archive import is_archive, unpack_archive
from .run import Run, new_folder, new_id, runs_folder
from .staging import staged
from .vector_files import import_vectors

IMPORTED = "imported-"  # begins the id of a run that came from an archive


def import_file(
    file: str | Path | Source,
    out: str | Path | None = None,
    keep_partial: bool = False,
    *,
    admit: Callable[[Run], object] | None = None,
) -> Run:
    """Make a run from word2vec or GloVe vectors, or from a run that was exported whole. It appears among the others
    only once it is complete, and `admit` has not raised."""
    source = file if isinstance(file, Source) else Source.from_path(file)
    chosen = user_path(out) if out else None
    is_whole_run = len(source.files) == 1 and is_archive(source.files[0][1])
    try:
        target = new_folder(f"{IMPORTED}{uuid.uuid4().hex[:12]}" if is_whole_run else new_id(Imported()), chosen)
        with staged(target) as folder:
            if is_whole_run:
                run = unpack_archive(*source.files[0], folder, source.most_bytes * 4)
            else:
                run = import_vectors(source, folder, keep_partial)
            if admit:
                admit(run)
    except OSError as error:
        raise WordlabError(
            f"Could not save the run in {chosen or runs_folder()}: {error}. Free some space, or choose another folder."
        ) from None
    return Run.open(target)
