"""A whole run as one file: a zip of its run.json, corpus and snapshots."""

import re
import shutil
import tempfile
import uuid
import zipfile
import zlib
from io import BytesIO
from pathlib import Path
from typing import IO

from ..errors import WordlabError
from .run import Run, new_folder, runs_folder

IMPORTED = "imported-"  # begins the id of a run that came from an archive
_MEMBER = re.compile(r"run\.json|corpus\.safetensors|snapshots/(vectors|state)-\d{5,9}\.safetensors")


def write_archive(run: Run, file: IO[bytes]) -> None:
    with run.unchanging(), zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        for path in sorted(run.folder.rglob("*")):
            if _MEMBER.fullmatch(name := path.relative_to(run.folder).as_posix()):
                archive.write(path, name)


def is_archive(data: bytes) -> bool:
    """True of a cut-off one too, whose index at the end is lost."""
    return data.startswith(b"PK\x03\x04") and b"corpus.safetensors" in data[:256] + data[-65536:]


def import_archive(name: str, data: bytes, folder: Path | None, most_bytes: int) -> Run:
    """The run is checked in full before it appears among the others. Only the files of a run are unpacked."""
    try:
        parent = new_folder(IMPORTED, folder).parent
        parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".import-", dir=parent) as scratch:
            run = _unpack(name, data, Path(scratch) / "run", most_bytes)
            target = new_folder(f"{IMPORTED}{run.model.name}-{uuid.uuid4().hex[:8]}", folder)
            run.folder.replace(target)
    except OSError as error:
        raise WordlabError(
            f"Could not save the run in {folder or runs_folder()}: {error}. Free some space, and try again."
        ) from None
    return Run.open(target)


def _unpack(name: str, data: bytes, folder: Path, most_bytes: int) -> Run:
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if _MEMBER.fullmatch(member.filename)]
            if sum(member.file_size for member in members) > most_bytes:
                raise WordlabError(f"{name} unpacks to more than {most_bytes / 1e6:,.0f} MB, which is the limit here.")
            (folder / "snapshots").mkdir(parents=True)
            for member in members:
                with archive.open(member) as packed, (folder / member.filename).open("wb") as file:
                    shutil.copyfileobj(packed, file)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise WordlabError(f"{name} is a damaged or cut-off run file. Export it again.") from None
    run = Run.open(folder)
    run.check()
    return run
