"""A whole run as one file: a zip of its run.json, corpus and snapshots."""

import re
import shutil
import zipfile
import zlib
from io import BytesIO
from pathlib import Path
from typing import IO

from ..errors import WordlabError
from .run import Run

_MEMBER = re.compile(r"run\.json|corpus\.safetensors|snapshots/(vectors|state)-\d{5,9}\.safetensors")


def write_archive(run: Run, file: IO[bytes]) -> None:
    """A damaged run is refused, and not passed on."""
    with run.unchanging(), zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        run.check()
        archive.writestr("run.json", run.manifest.to_json())
        for path in run.files():
            archive.write(path, path.relative_to(run.folder).as_posix())


def is_archive(data: bytes) -> bool:
    """True of a cut-off one too, whose index at the end is lost."""
    return data.startswith(b"PK\x03\x04") and b"corpus.safetensors" in data[:256] + data[-65536:]


def unpack_archive(name: str, data: bytes, folder: Path, most_bytes: int) -> Run:
    """Only the files of a run are unpacked, and the run is checked in full."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if _MEMBER.fullmatch(member.filename)]
            if sum(member.file_size for member in members) > most_bytes:
                raise WordlabError(
                    "{name} unpacks to more than {megabytes:,.0f} MB, which is the limit here.",
                    name=name,
                    megabytes=most_bytes / 1000000.0,
                )
            (folder / "snapshots").mkdir(parents=True)
            for member in members:
                with archive.open(member) as packed, (folder / member.filename).open("wb") as file:
                    shutil.copyfileobj(packed, file)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise WordlabError("{name} is a damaged or cut-off run file. Export it again.", name=name) from None
    run = Run.open(folder)
    run.check()
    return run
