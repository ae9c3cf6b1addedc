"""Small files of each kind, made as the tests need them, and a reader that gives back their tokens."""

import io
import tarfile
import warnings
import zipfile
import zlib

import docx
import openpyxl

from wordlab import engine
from wordlab.engine.reading.source import Source

LINES = ["The café's first office, in Zürich", "didn't open; it was “too cold”", "so they built a fire"]
WANTED = [
    ["the", "café's", "first", "office", "in", "zürich"],
    ["didn't", "open", "it", "was", "too", "cold"],
    LINES[2].split(),
]
TEXT = "\n".join(LINES)


def load(data, name="a.txt", most_bytes=2**31, **options):
    data = data.encode() if isinstance(data, str) else data
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", category=UserWarning)  # the corpus holds them too
        return engine.load_corpus(Source(name, ((name, data),), most_bytes=most_bytes), min_count=1, **options)


def documents_of(corpus):
    tokens = corpus.tokens
    return [[tokens.words[n] for n in tokens.ids[a:b]] for a, b in zip(tokens.starts, tokens.starts[1:], strict=False)]


def read(data, name="a.txt", **options):
    return documents_of(load(data, name, **options))


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return packed.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def tarred(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def pdf_of_drawings(drawings, copies=1):
    """A page for each deflated stream of drawing commands, that many times over."""
    font = b"<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    streams = [b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(each), each) for each in drawings]
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources%s/Contents %d 0 R>>"
    pages = [page % (font, 3 + at) for at in range(len(streams))] * copies
    kids = b" ".join(b"%d 0 R" % (3 + len(streams) + at) for at in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids)]
    data, places = b"%PDF-1.4\n", []
    for number, each in enumerate([*objects, *streams, *pages], 1):
        places.append(b"%010d 00000 n \n" % len(data))
        data += b"%d 0 obj\n%s\nendobj\n" % (number, each)
    index = b"xref\n0 %d\n0000000000 65535 f \n%s" % (len(places) + 1, b"".join(places))
    return data + index + b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(places) + 1, len(data))


def pdf(*pages):
    """Each page is a list of lines."""
    shown = [b"".join(b"(%s) Tj T* " % line.encode("cp1252") for line in page) for page in pages]
    return pdf_of_drawings([zlib.compress(b"BT /F1 11 Tf 14 TL 72 720 Td %sET" % each) for each in shown])


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def word(paragraphs):
    document = docx.Document()
    for text in paragraphs:
        paragraph = document.add_paragraph(text[:6])
        paragraph.add_run(text[6:]).bold = True  # so a word lies in two runs
    return saved(document)


def excel(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book)


def epub(chapters):
    """The files' names sort against the reading order."""
    names = [f"part {9 - at}.xhtml" for at in range(len(chapters))]
    items = "".join(f'<item id="c{at}" href="{name.replace(" ", "%20")}"/>' for at, name in enumerate(names))
    spine = "".join(f'<itemref idref="c{at}"/>' for at in range(len(names)))
    page = '<?xml version="1.0"?><html><head><title/><script src="a.js"/></head><body><p>{}</p></body></html>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
            '<rootfile full-path="book/content.opf"/></rootfiles></container>',
            "book/content.opf": f'<package xmlns="http://www.idpf.org/2007/opf"><manifest>{items}</manifest>'
            f"<spine>{spine}</spine></package>",
            **{f"book/{name}": page.format(text) for name, text in zip(names, chapters, strict=True)},
        }
    )
