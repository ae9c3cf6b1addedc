"""The text of PDF, Word, EPUB and Excel files. Each is known by its content. Libraries are imported when needed."""

import csv
import io
import logging
import posixpath
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from urllib.parse import unquote

from ..errors import WordlabError
from .archives import ZIP, TooLarge
from .decode import decode
from .limits import BYTES_A_NODE, TextMeter
from .markup import page_paragraphs
from .reading import Reading
from .wrapping import SENTENCE_END

_PARTS = {"word/document": "Word", "xl/workbook.xml": "Excel", "META-INF/container.xml": "EPUB"}
_UNREAD = {
    b"{\\rtf": "an RTF document. Save it as .docx or plain text",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as .docx or .xlsx, with no password",
    b"7z\xbc\xaf": "a 7-Zip archive. Unpack it, or pack it as a zip",
    b"Rar!\x1a": "a RAR archive. Unpack it, or pack it as a zip",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard. Unpack it first",
    b"PAR1\x15": "a Parquet table. Save it as CSV",
}
_MEDIA = re.compile(r"\.(png|jpe?g|gif|tiff?|bmp|[ew]mf|webp|[ot]tf|woff2?|mp[34]|bin)$", re.IGNORECASE)


@dataclass
class Room:
    """What all the documents of one source may still come to."""

    meter: TextMeter
    limit: int
    used: int = 0

    def take(self, size: int) -> None:
        self.used += size
        if self.used > self.limit:
            raise TooLarge(self.meter.name, self.limit)

    def joined(self, pieces: Iterable[str], between: str) -> str:
        """A small file can repeat one long piece without end, so the text is measured as it comes."""
        text, metered = io.BytesIO(), 0
        for piece in pieces:
            self.take(text.write((piece + between).encode("utf-8", "replace")))
            if text.tell() - metered > 1 << 16:
                self.meter.add(text.getbuffer()[metered:])
                metered = text.tell()
        return text.getvalue().decode()


def document_kind(name: str, data: bytes) -> str | None:
    """PDF, Word, EPUB or Excel; or None for what may be text."""
    for start, advice in _UNREAD.items():
        if data.startswith(start):
            raise WordlabError(f"{name} is {advice}.")
    if data[:1024].lstrip().startswith(b"%PDF-"):
        return "PDF"
    if not data.startswith(ZIP):
        return None
    with _opening(name, "office"):
        parts = zipfile.ZipFile(io.BytesIO(data)).namelist()
    for path, kind in _PARTS.items():
        if any(part.startswith(path) for part in parts):
            return kind
    raise WordlabError(f"{name} is an office document that Wordlab cannot read. Save it as .docx, .xlsx or plain text.")


def pdf_text(name: str, data: bytes, room: Room, reading: Reading, clean: bool) -> str:
    """Wrapped lines, with a blank one after each paragraph. `clean` takes out page numbers and running heads."""
    with _opening(name, "PDF"):
        pages = [page.strip() for page in room.joined(_pdf_pages(name, data, room), "\f").split("\f")[:-1]]
    if not any(pages):
        raise WordlabError(
            f"{name} has no text, so it is probably scanned pictures of pages. Run it through text recognition (OCR) "
            "first, such as OCRmyPDF."
        )
    if blank := pages.count(""):
        reading.warnings.append(
            f"{blank:,} of the {len(pages):,} pages of {name} have no text. If they are scans, run the file through "
            "text recognition (OCR) first."
        )
    lined = [[line.strip() for line in page.split("\n")] for page in pages if page]
    lines = list(_without_running_heads(lined, reading.removed)) if clean else [x for page in lined for x in page]
    width = sorted(map(len, lines))[int(0.8 * len(lines))] if lines else 0
    # A PDF has no paragraphs, only lines. A short one that ends a sentence is taken to end a paragraph.
    return "\n".join(line + "\n" if len(line) < 0.8 * width and SENTENCE_END.search(line) else line for line in lines)


def _pdf_pages(name: str, data: bytes, room: Room) -> Iterator[str]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        for page in pypdf.PdfReader(io.BytesIO(data)).pages:
            contents = page.get_contents()
            drawing = len(contents.get_data()) if contents is not None else 0
            room.take(drawing)
            room.meter.check(50 * drawing)
            yield page.extract_text().replace("\f", "\n")
    except pypdf.errors.FileNotDecryptedError:
        raise WordlabError(f"{name} is locked with a password. Save a copy without one.") from None
    except pypdf.errors.LimitReachedError:
        raise WordlabError(
            f"A page of {name} unpacks to more than the PDF reader's limit. Copy its text into a .txt file."
        ) from None


def _without_running_heads(pages: list[list[str]], removed: Counter[str]) -> Iterator[str]:
    """Leaves out a page's first or last line if it is a number, or is the same on many pages but for its numbers."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    edges = Counter(edge for page in pages for edge in {shape(page[0]), shape(page[-1])})
    for page in pages:
        for at, line in enumerate(page):
            is_edge = len(page) > 1 and at in (0, len(page) - 1)
            if is_edge and (shape(line).strip("-– ") == "0" or edges[shape(line)] >= max(3, 0.4 * len(pages))):
                removed["page numbers and running heads"] += 1
            else:
                yield line


def word_text(name: str, data: bytes, room: Room) -> str:
    """The body's paragraphs, those in tables and text boxes too, with tracked changes accepted."""
    import docx

    runs = "(.|w:hyperlink|w:ins|w:moveTo|w:smartTag|w:fldSimple|w:sdt/w:sdtContent|w:hyperlink/w:ins)/w:r"
    with _opening(name, "Word"):
        _check_parts(data, room)
        body = docx.Document(io.BytesIO(data)).element.body
        paragraphs = body.xpath(".//w:p[not(ancestor::*[local-name() = 'Fallback'])]")  # a text box is saved twice
        texts = ("".join(run.text for run in paragraph.xpath(runs)) for paragraph in paragraphs)
        return room.joined((text.replace("\n", " ") for text in texts), "\n\n")


def epub_text(name: str, data: bytes, room: Room) -> str:
    """The chapters' paragraphs, in reading order."""
    from xml.etree.ElementTree import fromstring

    with _opening(name, "EPUB"), zipfile.ZipFile(io.BytesIO(data)) as book:
        _check_parts(data, room)
        package_path = fromstring(book.read("META-INF/container.xml")).findall(".//{*}rootfile")[0].attrib["full-path"]
        package = fromstring(book.read(package_path))
        items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
        spine = [items[each.get("idref")] for each in package.iterfind(".//{*}itemref")]
        chapters = dict.fromkeys(
            posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(item.attrib["href"])))
            for item in spine
            if "nav" not in item.get("properties", "").split()
        )
        locks = book.read("META-INF/encryption.xml") if "META-INF/encryption.xml" in book.namelist() else b""
        if any(chapter.encode() in locks for chapter in chapters):
            raise WordlabError(f"{name} is locked with DRM. Use a copy that has none.")
        pages = (decode(f"{name}/{chapter}", book.read(chapter), None).text for chapter in chapters)
        return room.joined((paragraph for page in pages for paragraph in page_paragraphs(page)), "\n\n")


def excel_sheets(name: str, data: bytes, room: Room) -> dict[str, str]:
    """Each visible sheet that has anything in it, as CSV. A formula gives the value that was saved with it."""
    import openpyxl

    sheets = {}
    with _opening(name, "Excel"):
        _check_parts(data, room)
        with closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book:
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # the size that a file declares may be wrong, or vast
                    sheets[sheet.title] = room.joined(_csv_lines(sheet.iter_rows(values_only=True), room), "")
    return {title: text for title, text in sheets.items() if text}


def _csv_lines(rows: Iterable[tuple[object, ...]], room: Room) -> Iterator[str]:
    for row in rows:
        room.take(1 + len(row))  # empty rows and cells take time, though they are not in the file
        if any(cell is not None for cell in row):
            line = io.StringIO()
            csv.writer(line, quoting=csv.QUOTE_ALL).writerow(row)
            yield line.getvalue()


def _check_parts(data: bytes, room: Room) -> None:
    """These formats are zips of XML, which their libraries unpack and parse whole."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        held = sum(part.file_size for part in archive.infolist())
        if held > room.limit:
            raise TooLarge(room.meter.name, room.limit)
        for part in archive.infolist():
            room.take(0 if _MEDIA.search(part.filename) else part.file_size // 10)  # for the time that parsing takes
            with archive.open(part) as stream:
                while block := stream.read(1 << 20):
                    held += 2 * len(block) + BYTES_A_NODE * (block.count(b"<") - block.count(b"</"))
                    room.meter.check(held)


@contextmanager
def _opening(name: str, kind: str) -> Iterator[None]:
    """On a damaged file, these libraries raise whatever error the damage happens to lead to."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            yield
    except (WordlabError, MemoryError, ImportError):
        raise
    except Exception:
        raise WordlabError(
            f"{name} is a damaged or cut-off {kind} file. Get it again, or open it and save it as plain text."
        ) from None
