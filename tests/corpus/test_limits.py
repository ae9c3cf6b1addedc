"""Whatever swells past the limits is refused, in a process that has too little memory to hold it."""

import bz2
import gzip
import json
import lzma
import subprocess
import sys
import tarfile
import zlib

import pytest

from ..browser import ROOT
from .files import epub, excel, pdf_of_drawings, unzipped, word, zipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
MIB = 2**20

# Each file is read under a classroom's limit, and those that are named under the usual one too, with 300 MiB to spare.
CAPPED = """
import io, itertools, json, pathlib, resource, sys
import docx, openpyxl, psutil, pypdf, pysubs2, selectolax.lexbor
from wordlab.engine.api.texts import load_corpus
from wordlab.engine.reading.source import Source
from wordlab.engine.errors import WordlabError
from wordlab.engine.storage.importing import import_file

class Endless(io.RawIOBase):
    def __init__(self, line): self.block = line * (2**16 // len(line))
    def readable(self): return True
    def readinto(self, buffer):
        size = min(len(buffer), len(self.block))
        buffer[:size] = self.block[:size]
        return size

def piped(line, read):
    sys.stdin = io.TextIOWrapper(io.BufferedReader(Endless(line)))
    return read()

def outcome(read):
    try:
        read()
    except (WordlabError, MemoryError) as error:
        return f"{type(error).__name__}: {error}"

load_corpus(text="a b", min_count=1)
cap = psutil.Process().memory_info().vms + 300 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
found = {
    "short lines": outcome(lambda: piped(b"y\\n", Source.from_stdin)),
    "no lines": outcome(lambda: piped(b"y", Source.from_stdin)),
    "a generator": outcome(lambda: load_corpus(text=itertools.repeat("a b c d e f g h " * 99))),
    "vectors with no lines": outcome(lambda: piped(b"y", lambda: import_file("-"))),
    "vectors that repeat": outcome(lambda: piped(b"y" * 8189 + b" 1\\n", lambda: import_file("-"))),
}
for path in pathlib.Path(sys.argv[1]).iterdir():
    read = import_file if "vec" in path.name else load_corpus
    for limit in (2**31, 2**24) if path.name in sys.argv[2:] else (2**24,):
        source = Source(path.name, ((path.name, path.read_bytes()),), most_bytes=limit)
        found[f"{path.name} {limit}"] = outcome(lambda: read(source))
print(json.dumps(found))
"""
STREAMS = ["short lines", "no lines", "a generator", "vectors with no lines", "vectors that repeat"]
UNDER_BOTH = ["a.gz", "gz.zip", "a.html.gz", "a.json.gz", "a.docx", "repeats.xlsx", "a.pdf", "a.vec.gz"]


def gibibyte(compress, piece=b"a\n"):
    """Streams that are laid end to end unpack as one."""
    return compress(piece * (MIB // len(piece))) * 1024


def tar_header(name):
    entry = tarfile.TarInfo(name)
    entry.size = 1024 * MIB
    return gzip.compress(entry.tobuf())


def swollen(document, part, after, piece):
    parts = unzipped(document)
    return zipped({**parts, part: parts[part].replace(after, after + piece * (20 * MIB // len(piece)), 1)})


def one_long_cell_repeated():
    rows = b'<row><c t="s"><v>0</v></c></row>' * 100_000
    parts = unzipped(excel(One=[["a"]]))
    kind = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = b'<Override PartName="/xl/sharedStrings.xml" ContentType="%s"/></Types>' % kind
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(b"</Types>", listed)
    parts["xl/sharedStrings.xml"] = (
        f'<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>{"a " * 16_000}</t></si></sst>'
    )
    parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].replace(b"</row>", b"</row>" + rows)
    return zipped(parts)


FILES = {
    "a.gz": lambda: gibibyte(gzip.compress),
    "a.bz2": lambda: gibibyte(bz2.compress),
    "a.xz": lambda: gibibyte(lzma.compress),
    "a.tar.gz": lambda: tar_header("a.txt") + gibibyte(gzip.compress),
    "gz.zip": lambda: zipped({"a.gz": gibibyte(gzip.compress)}),
    "gz.gz": lambda: gzip.compress(gibibyte(gzip.compress)),
    "a.html.gz": lambda: gzip.compress(b"<p>a" * 5 * MIB),
    "a.srt.gz": lambda: gzip.compress(b"1\n00:00:01,000 --> 00:00:02,000\na\n\n" * (MIB // 2)),
    "a.json.gz": lambda: gzip.compress(b"[" + b"{}," * 7 * MIB + b"{}]"),
    "a.docx": lambda: swollen(word(["a"]), "word/document.xml", b"<w:body>", b"<w:p/>"),
    "a.epub": lambda: swollen(epub(["a"]), "book/part 9.xhtml", b"<body>", b"<p>a</p>"),
    "a.xlsx": lambda: swollen(excel(One=[["a"]]), "xl/worksheets/sheet1.xml", b"<sheetData>", b"<row/>"),
    "repeats.xlsx": one_long_cell_repeated,
    "a.pdf": lambda: pdf_of_drawings([zlib.compress(b"(a) Tj " * 3 * MIB)], copies=50),
    "a.vec.gz": lambda: gzip.compress(b"3000000 300\n") + gibibyte(gzip.compress, b"a" + b" 1" * 300 + b"\n"),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("swelling")
    for name, make in FILES.items():
        (folder / name).write_bytes(make())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORDLAB_HOME", str(tmp_path_factory.mktemp("home")))
        done = subprocess.run(
            [sys.executable, "-c", CAPPED, folder, *UNDER_BOTH], capture_output=True, cwd=ROOT, timeout=200
        )
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    "case", [*STREAMS, *(f"{name} {2**24}" for name in FILES), *(f"{name} {2**31}" for name in UNDER_BOTH)]
)
def test_it_is_refused_for_its_size(outcomes, case):
    assert any(advice in outcomes[case] for advice in ("Use a part of it", "Take only its first", "MiB long"))
