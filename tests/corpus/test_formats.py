"""Documents, markup and archives give the words that plain text does."""

import bz2
import gzip
import io
import lzma
import zipfile
from contextlib import suppress

import pypdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordlab.engine.errors import WordlabError

from .files import LINES, TEXT, WANTED, epub, excel, load, pdf, read, tarred, unzipped, word, zipped

DATA = TEXT.encode()
ROWS = [["id", "text"], *enumerate(LINES)]
FORMATS = {
    "a.docx": word(LINES),
    "a.epub": epub(LINES),
    "a.xlsx": excel(About=[["Made in spring"]], Answers=[["A survey"], [], *ROWS]),
    "a.html": "<title>No</title><style>p{}</style><h1>{}</h1>{}<!-- no --><div>{}".replace("p{}", "p")
    .format(LINES[0].replace("é", "&eacute;"), LINES[1].replace("open", "o<b>pe</b>n"), LINES[2].replace(" ", "<br>"))
    .encode(),
    "a.srt": "".join(f"{n}\r\n00:00:0{n},000 --> 00:00:0{n},900\r\n<i>{x}</i>\r\n\r\n" for n, x in enumerate(LINES, 1)),
    "a.vtt": "WEBVTT - no\n\n"
    + "".join(f"NOTE no\n\ncue-{n}\n00:0{n}.000 --> 00:0{n}.900 line:0\n<v Ann>{x}\n\n" for n, x in enumerate(LINES)),
    "a.ass": "[Script Info]\nScriptType: v4.00+\n\n[Events]\n"
    + "".join(f"Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{{\\i1}}{x}\n" for x in LINES),
    "a.xz": lzma.compress(DATA),
    "a.tar": tarred({"./t/2.txt": LINES[2], "./t/1.txt": "\n".join(LINES[:2]), "./t/._1.txt": "\0"}),
    "a.tar.xz": lzma.compress(tarred({"a.txt": DATA})),
    "a.tgz": gzip.compress(tarred({"a.txt.bz2": bz2.compress(DATA)}), mtime=0),
    "a.zip.gz": gzip.compress(zipped({"a.zip": zipped({"a.txt": DATA})}), mtime=0),
    "docx.zip": zipped({"a.docx": word(LINES), "~$a.docx": "\0"}),
}
FORMATS = {name: data.encode() if isinstance(data, str) else data for name, data in FORMATS.items()}
PAGE = [
    "The miller walked down to the river and looked at the wa-",
    "ter for a long time, and then he went up the hill",
]
PDF = pdf(*(["A Mill", *PAGE, "again.", str(number)] for number in range(1, 4)))


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_same_words(name):
    assert read(FORMATS[name], name) == WANTED


def test_a_pdf_loses_its_page_numbers_and_heads_and_keeps_its_words():
    assert read(PDF, "a.pdf") == read(" ".join([*PAGE, "again"]).replace("- ", "")) * 3
    assert "running heads (6)" in load(PDF, "a.pdf").notes[0]
    assert "mill" in load(PDF, "a.pdf", markup="keep").words
    assert read(pdf(LINES), "a.pdf", documents="lines") == WANTED


def locked(password):
    writer, file = pypdf.PdfWriter(clone_from=io.BytesIO(PDF)), io.BytesIO()
    writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(file)
    return file.getvalue()


def test_scanned_and_locked_pdfs():
    with pytest.raises(WordlabError, match=r"scanned.*OCR"):
        read(pdf([], []), "a.pdf")
    assert "1 of the 2 pages" in load(pdf(LINES, []), "a.pdf").warnings[0]
    with pytest.raises(WordlabError, match="password"):
        read(locked("secret"), "a.pdf")
    assert read(locked(""), "a.pdf") == read(PDF, "a.pdf")


def test_words_tracked_changes_and_tables():
    parts = unzipped(word([]))
    body = (
        "<w:body><w:p><w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins><w:r><w:t>new</w:t></w:r></w:ins>"
        "<w:r><w:br/><w:t>line</w:t></w:r></w:p><w:tbl><w:tr><w:tc><w:p><w:r><w:t>cell</w:t></w:r></w:p></w:tc></w:tr>"
        "</w:tbl>"
    )
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"<w:body>", body.encode())
    assert read(zipped(parts), "a.docx") == [["new", "line"], ["cell"]]


def test_a_workbook_says_which_sheets_were_read():
    assert "read Answers and not About" in load(FORMATS["a.xlsx"], "a.xlsx").notes[0]
    book = excel(One=[["id", "body"], [1, "a, b"], [2, "c"]])
    with pytest.raises(WordlabError, match="It has: id, body"):
        read(book, "a.xlsx")
    assert read(book, "a.xlsx", column="body") == [["a", "b"], ["c"]]


@pytest.mark.parametrize(
    ("marked", "clean"),
    [
        ("one<br />two<P CLASS=x>th<i>re</i>e", "one two three"),
        ("it&#39;s caf&eacute; &amp;amp; more&nbsp;tea&lt;br&gt;now", "it's café more tea now"),
        ("see https://a.example/b?c=d&e=f or www.a.example, or ann@a.example now", "see or or now"),
        ("\x1b[1;32mgreen\x1b[0m tea", "green tea"),
        ("a <script>if (x<y) z()</script> b <!-- c --> d", "a b d"),
        ("if x<y and z>w then AT&T; R&D awww. So @ann", "if x y and z w then at t r d awww so ann"),
    ],
)
def test_markup_in_text_and_in_cells(marked, clean):
    assert read(marked) == read(f'id,text\n1,"{marked}"', "a.csv") == [clean.split()]


def test_what_was_removed_is_said_and_can_be_kept():
    text = "a <br> b &amp; https://a.example"
    assert "entities (1), tags (1), addresses (1)" in load(text).notes[0]
    assert read(text, markup="keep") == [["a", "br", "b", "amp", "https", "a", "example"]]
    assert read(text, tokenizer="whitespace") == [text.split()]
    assert not load(TEXT).notes


def test_several_gutenberg_books_in_one_file():
    book = (
        "Header\n*** START OF THIS PROJECT GUTENBERG EBOOK A\nB ***\n{}\nEnd of Project Gutenberg's A, by B\n"
        "*** END OF THIS PROJECT GUTENBERG EBOOK A ***\nLicence\n"
    )
    assert read("".join(map(book.format, LINES))) == WANTED
    assert "licence" in load(book, markup="keep").words


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "as .docx or .xlsx"),
        (b"7z\xbc\xaf\x27\x1c", "7-Zip"),
        (FORMATS["a.tar.xz"][:-30], "cut-off"),
        (FORMATS["a.docx"][:-30], "cut-off"),
        (zipped({**unzipped(FORMATS["a.epub"]), "META-INF/encryption.xml": "book/part 9.xhtml"}), "DRM"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(gzip.compress(FORMATS["a.xz"]))))), "deep"),
    ],
)
def test_what_cannot_be_read_gets_advice(data, advice):
    with pytest.raises(WordlabError, match=advice):
        read(data)


def spliced(data, share, length, junk):
    start = int(share * len(data))
    return data[:start] + junk + data[start + length :]


DAMAGE = st.tuples(st.floats(0, 1), st.integers(0, 12), st.binary(max_size=8) | st.text("<>/&=0 \n").map(str.encode))


def ends_in_tokens_or_our_error(data, name):
    with suppress(WordlabError):
        found = read(data, name)
        assert found and all(token.split() == [token] for document in found for token in document)


@pytest.mark.parametrize("name", [*FORMATS, "a.pdf"])
@settings(max_examples=25)
@given(DAMAGE)
def test_any_damage_ends_in_tokens_or_our_error(name, damage):
    ends_in_tokens_or_our_error(spliced(FORMATS.get(name, PDF), *damage), name)


@pytest.mark.parametrize("name", ["a.docx", "a.epub", "a.xlsx"])
@settings(max_examples=25)
@given(st.integers(0, 30), DAMAGE)
def test_so_does_damage_inside_a_sound_zip(name, which, damage):
    parts = unzipped(FORMATS[name])
    read_parts = [part for part in parts if not any(each in part for each in ("style", "theme", "docProps", "custom"))]
    part = read_parts[which % len(read_parts)]
    ends_in_tokens_or_our_error(zipped({**parts, part: spliced(parts[part], *damage)}, zipfile.ZIP_STORED), name)
