"""The text in PDF, Word, EPUB and Excel files. The functions in FORMATS run in the worker, which imports a library when
it is needed."""

import csv
import io
import posixpath
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from ..errors import WordlabError
from ..phrases import phrase
from . import markup
from .archives import ZIP
from .decode import NotText, decode
from .reading import Reading
from .wrapping import SENTENCE_END

_PARTS = {"word/document": "Word", "xl/workbook.xml": "Excel", "META-INF/container.xml": "EPUB"}
_UNREAD: dict[bytes, Callable[[str], str]] = {
    b"{\\rtf": lambda name: phrase("{name} is an RTF document. Save it as .docx or plain text.", name=name),
    b"\xd0\xcf\x11\xe0": lambda name: phrase(
        "{name} is an old or password-protected Office file. Save it as .docx or .xlsx, with no password.", name=name
    ),
    b"7z\xbc\xaf": lambda name: phrase("{name} is a 7-Zip archive. Unpack it, or pack it as a zip.", name=name),
    b"Rar!\x1a": lambda name: phrase("{name} is a RAR archive. Unpack it, or pack it as a zip.", name=name),
    b"\x28\xb5\x2f\xfd": lambda name: phrase("{name} is compressed with Zstandard. Unpack it first.", name=name),
    b"PAR1\x15": lambda name: phrase("{name} is a Parquet table. Save it as CSV.", name=name),
}
_IN_A_RUN = {"br": " ", "cr": " ", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}  # Word's elements, besides text


def document_kind(name: str, data: bytes) -> str | None:
    """PDF, Word, EPUB or Excel; or None for what may be text."""
    for start, refusal in _UNREAD.items():
        if data.startswith(start):
            raise NotText(refusal(name))
    if data[:1024].lstrip().startswith(b"%PDF-"):
        return "PDF"
    if not data.startswith(ZIP):
        return None
    parts = zipfile.ZipFile(io.BytesIO(data)).namelist()  # the Unpacker has already read this index
    for path, kind in _PARTS.items():
        if any(part.startswith(path) for part in parts):
            return kind
    raise NotText(
        "{name} is an office document that Wordlab cannot read. Save it as .docx, .xlsx or plain text.", name=name
    )


def damaged(name: str, kind: str) -> WordlabError:
    return WordlabError(
        "{name} is a damaged or cut-off {kind} file. Get it again, or open it and save it as text.",
        name=name,
        kind=kind,
    )


def pdf_text(pages: list[str], reading: Reading, clean: bool) -> str:
    """Wrapped lines, with a blank one after each paragraph. `clean` takes out page numbers and running heads."""
    name = reading.file
    if not any(pages):
        raise NotText(
            "{name} has no text, so it is probably scanned pictures of pages. Run it through text recognition "
            "(OCR) first, such as OCRmyPDF.",
            name=name,
        )
    if blank := pages.count(""):
        reading.warnings.append(
            phrase(
                "{blank:,} of the {pages:,} pages of {name} have no text. If they are scans, run the file through "
                "text recognition (OCR) first.",
                blank=blank,
                pages=len(pages),
                name=name,
            )
        )
    lined = [[line.strip() for line in page.split("\n")] for page in pages if page]
    lines = list(_without_running_heads(lined, reading.removed)) if clean else [x for page in lined for x in page]
    width = sorted(map(len, lines))[int(0.8 * len(lines))] if lines else 0
    # A PDF has no paragraphs, only lines. A short one that ends a sentence is taken to end a paragraph.
    return "\n".join(line + "\n" if len(line) < 0.8 * width and SENTENCE_END.search(line) else line for line in lines)


def _pdf_pages(name: str, data: bytes) -> list[str]:
    import pypdf

    try:
        return [page.extract_text().replace("\f", "\n").strip() for page in pypdf.PdfReader(io.BytesIO(data)).pages]
    except pypdf.errors.FileNotDecryptedError:
        raise NotText("{name} is locked with a password. Save a copy without one.", name=name) from None
    except pypdf.errors.LimitReachedError:
        raise MemoryError from None


def _without_running_heads(pages: list[list[str]], removed: Counter[str]) -> Iterator[str]:
    """Leaves out a page's first or last line if it is a number, or is the same on many pages but for its numbers."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    edges = Counter(edge for page in pages for edge in {shape(page[0]), shape(page[-1])})
    for page in pages:
        for at, line in enumerate(page):
            is_edge = len(page) > 1 and at in (0, len(page) - 1)
            if is_edge and (shape(line).strip("-– ") == "0" or edges[shape(line)] >= max(3, 0.4 * len(pages))):
                removed[phrase("page numbers and running heads")] += 1
            else:
                yield line


def _word_paragraphs(name: str, data: bytes) -> list[str]:
    """The body's paragraphs, those in tables and text boxes too, with tracked changes accepted."""
    from lxml import etree

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        part = next(each for each in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", each))
        root = markup.xml_root(archive.read(part))
    w = f"{{{etree.QName(root).namespace}}}"  # a strict document has another namespace
    etree.strip_elements(root, f"{w}del", f"{w}moveFrom", f"{w}rt", "{*}Fallback")  # a text box is saved twice
    texts = []
    for paragraph in reversed(list(root.iter(f"{w}p"))):  # so that a text box is read before the paragraph around it
        pieces = paragraph.iter(*(w + tag for tag in ("t", *_IN_A_RUN)))
        texts.append("".join(each.text or _IN_A_RUN.get(each.tag.removeprefix(w), "") for each in pieces))
        paragraph.clear()
    return texts[::-1]


def _epub_paragraphs(name: str, data: bytes) -> list[str]:
    """The chapters' paragraphs, in reading order."""
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        container = markup.xml_root(book.read("META-INF/container.xml"))
        package_path = container.find(".//{*}rootfile").attrib["full-path"]
        package = markup.xml_root(book.read(package_path))
        items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
        spine = [items[each.get("idref")] for each in package.iterfind(".//{*}itemref")]
        chapters = dict.fromkeys(
            posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(item.attrib["href"])))
            for item in spine
            if "nav" not in item.get("properties", "").split()
        )
        locks = book.read("META-INF/encryption.xml") if "META-INF/encryption.xml" in book.namelist() else b""
        if any(chapter.encode() in locks for chapter in chapters):
            raise NotText("{name} is locked with DRM. Use a copy that has none.", name=name)
        pages = (decode(f"{name}/{chapter}", book.read(chapter), None).text for chapter in chapters)
        return [paragraph for page in pages for paragraph in markup.page_paragraphs(page)]


def _excel_sheets(name: str, data: bytes) -> dict[str, str]:
    """Each visible sheet that has anything in it, as CSV. A formula gives the value that was saved with it."""
    import openpyxl
    from openpyxl.cell.cell import ERROR_CODES
    from openpyxl.utils.escape import unescape

    sheets = {}
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # the size that a file declares may be wrong, or vast
        text = io.StringIO()
        table = csv.writer(text, quoting=csv.QUOTE_ALL)
        for row in sheet.iter_rows(values_only=True) if sheet.sheet_state == "visible" else ():
            cells = ["" if cell is None or cell in ERROR_CODES else unescape(str(cell)) for cell in row]
            if any(cells):
                table.writerow(cells)
        if text.tell():
            sheets[sheet.title] = text.getvalue()
    return sheets


class Format(NamedTuple):
    parse: Callable[[str, bytes], Any]  # from a name and bytes (UTF-8, for markup) to what JSON can hold
    seconds_a_megabyte: float  # allowed


FORMATS = {
    "PDF": Format(_pdf_pages, 120),
    "Word": Format(_word_paragraphs, 30),
    "EPUB": Format(_epub_paragraphs, 30),
    "Excel": Format(_excel_sheets, 60),
    "HTML": Format(lambda _, data: markup.page_paragraphs(data.decode()), 5),
    "TEI": Format(lambda _, data: markup.tei_paragraphs(data), 5),
    "subtitle": Format(lambda _, data: markup.subtitle_cues(data.decode()), 5),
}
