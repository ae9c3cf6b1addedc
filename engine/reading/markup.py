"""Taking out what is in a text but is not its words. Each function adds what it took to `removed`."""

import html
import html.entities
from collections import Counter
from itertools import pairwise
from typing import Any

import regex

from ..phrases import phrase

# These may stand inside a word. Any other tag ends one.
_INLINE = set("a abbr b big cite code del em font i ins mark q s small span strike strong sub sup tt u wbr".split())  # noqa: SIM905
_BLOCKS = (
    "address,article,aside,blockquote,caption,dd,details,div,dl,dt,fieldset,figcaption,figure,footer,form,"
    "h1,h2,h3,h4,h5,h6,header,hr,li,main,nav,ol,option,p,pre,section,summary,table,tr,ul"
)
_UNSEEN = "head,script,style,noscript,template,svg,iframe,rt,rp"
_BREAK = "\u2029"  # Unicode's paragraph separator
_PAGE = regex.compile(r"\s*+(<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+<(!doctype\s+html|html)\b", regex.I | regex.S)
_EMPTY_ELEMENT = regex.compile(r"<(script|style|title|iframe|textarea)\b[^<>]*/>", regex.I)
_TAG = regex.compile(
    r"""<(?:(script|style)\b[^<>]*+>(?:[^<]++|<(?!/?\1))*+</\1\s*>
    |!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->
    |[!?](?:doctype|xml)\b[^<>]*+>
    |/?(?P<name>[a-z][a-z0-9:_-]*+)(?:\s*+/?|\s[^<>=]{1,200}+=[^<>]*+)>)""",  # so "x<y and z>w" is no tag
    regex.I | regex.X,
)
_ENTITY = regex.compile(r"&(?:amp;)*(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_COLOUR_CODE = regex.compile(r"\x1b\[[0-9;]*[mK]")  # a terminal's
_LINK_TARGET = regex.compile(r"(?<=\])\([^()\s]*+(?:\([^()\s]*+\)[^()\s]*+)?(?: \"[^\"\n]*+\")?\)")
_WEB_ADDRESS = regex.compile(r"(?i)(?<![a-z0-9])(?:(?:https?|ftp)://|www\.(?=\w))[^\s<>\"—\u2e80-\ud7af\uff00-\uffef]+")
_MAIL_ADDRESS = regex.compile(r"(?i)(?<![a-z0-9._+-])(?:mailto:)?[a-z0-9._+-]++@[a-z0-9-]++(?:\.[a-z0-9-]++)+")
_LABEL = regex.compile(r"__label__\S*")
_GUTENBERG = regex.compile(
    r"\*\*\* ?(?:(?P<start>START)|END) OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,400}\*\*\*"
    r"|(?P<old>\*END[* ]THE SMALL PRINT![^\r\n]{0,200})"  # the licence, which came first in older books
    r"|(?P<farewell>(?<![^\r\n])End of (?:the |this )?Project Gutenberg)",
    regex.I,
)
_LONGEST_HEADER = 30_000  # characters
_TEI = regex.compile(r"<(TEI|TEI\.2|teiCorpus)[\s>]")
_TEI_UNREAD = ("teiHeader", "fw", "note", "del", "gap", "figDesc", "rdg")
_TEI_EDITED = ("corr", "reg", "expan")  # the side of a <choice> that is read
_TEI_GAPS = {
    **dict.fromkeys(("p", "head", "ab", "lg", "sp", "speaker", "stage", "item", "row", "div", "u"), _BREAK),
    **dict.fromkeys(("l", "lb", "pb", "cb", "cell", "w", "s", "label"), " "),
}
_CUE_TIME = r"(?:\d+:)?\d\d:\d\d[,.]\d+"
_SUBTITLES = regex.compile(rf"\s*+(?:WEBVTT|\[Script Info\]|\d+\s+{_CUE_TIME} --> )")


def markup_kind(name: str, text: str) -> str | None:
    """subtitle, TEI or HTML, which need a parser; or None."""
    head = text[:4096]
    if _SUBTITLES.match(head):
        return "subtitle"
    if name.lower().endswith((".html", ".htm", ".xhtml")) or _PAGE.match(head):
        return "HTML"
    return "TEI" if head.lstrip().startswith("<") and _TEI.search(head) else None


def page_paragraphs(page: str) -> list[str]:
    """What a browser would show of an HTML page."""
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(_EMPTY_ELEMENT.sub("", page))  # XHTML's <script/> would swallow the rest
    tree.strip_tags(_UNSEEN.split(","))
    if tree.body is None:
        return []
    for selector, gap in ((_BLOCKS, _BREAK), ("br,td,th,img,button,label", " ")):
        for node in tree.body.css(selector):
            node.insert_before(gap)
            node.insert_after(gap)
    return _paragraphs(tree.body.text())


def _paragraphs(text: str) -> list[str]:
    return [" ".join(words) for each in text.split(_BREAK) if (words := each.split())]


def xml_root(data: bytes, encoding: str | None = None) -> Any:
    """No other file is opened, whatever entities the document declares."""
    from lxml import etree

    parser = etree.XMLParser(encoding=encoding, resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(data.lstrip(), parser)


def tei_paragraphs(data: bytes) -> list[str]:
    """A scholarly edition's text, as its editor would have it read."""
    from lxml import etree

    root = xml_root(data, "utf-8")
    for choice in root.findall(".//{*}choice"):
        edited = [side for side in choice.iterfind("*") if etree.QName(side).localname in _TEI_EDITED]
        choice[:] = (edited or list(choice))[:1]
        choice.text = None
        for side in choice:
            side.tail = None
    etree.strip_elements(root, *(f"{{*}}{tag}" for tag in _TEI_UNREAD), with_tail=False)
    for element in root.iter("{*}*"):
        is_inside_word = element.get("break") == "no" or element.get("ref", "").startswith("char:EOL")
        gap = "\u00ad" if is_inside_word else _TEI_GAPS.get(etree.QName(element).localname, "")
        element.text = gap + (element.text or "")
        element.tail = gap + (element.tail or "")
    text = regex.sub(r"[-¬]?\s*\u00ad[\s\u00ad]*", "", "".join(root.itertext()))  # the soft hyphens from above
    return _paragraphs(html.unescape(text))


def subtitle_cues(text: str) -> list[str]:
    """What is said in each cue of SRT, WebVTT or SubStation subtitles."""
    import pysubs2

    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip()
    form = {"[": "ass", "W": "vtt"}.get(text[0], "srt")
    text = regex.sub(f"<{_CUE_TIME}>", "", text)  # pysubs2 would take a line with two of these for a cue's times
    events = pysubs2.SSAFile.from_string(text, form, keep_unknown_html_tags=True)
    said = [event.plaintext for event in events if not event.is_comment]
    if form == "vtt":  # pysubs2 leaves the next cue's name, and any NOTE, after a blank line
        said = [regex.sub(r"<[^<>]*>", "", each.partition("\n\n")[0]) for each in said]
    cues = [[" ".join(line.split()) for line in each.strip().split("\n")] for each in said if each.strip()]
    # Automatic captions roll: a cue starts with the line that ended the one before.
    repeats = [False] + [cue[0] == before[-1] for before, cue in pairwise(cues)]
    if sum(repeats) > len(cues) / 2:
        cues = [cue[1:] if repeat else cue for cue, repeat in zip(cues, repeats, strict=True)]
    return [" ".join(cue) for cue in cues]


def without_gutenberg(text: str, removed: Counter[str]) -> str:
    """What lies between each book's header and its end. Several books may be in one file."""
    if "***" not in text and "*END" not in text:
        return text
    books = []
    start: int | None = 0  # None between one book's end and the next one's start
    for mark in _GUTENBERG.finditer(text):
        if mark["farewell"] and not start:
            continue
        if mark["start"] or (mark["old"] and (start is None or mark.start() < _LONGEST_HEADER)):
            books += [text[start : mark.start()]] if start else []
            start = mark.end()
        elif start is not None:
            books.append(text[start : mark.start()])
            start = None
        removed[phrase("Project Gutenberg's headers and licences")] += 1
    return "\n\n".join(books if start is None else [*books, text[start:]])


def without_link_targets(markdown: str, removed: Counter[str]) -> str:
    text, count = _LINK_TARGET.subn(" ", markdown)
    removed[phrase("addresses")] += count
    return str(text)


def without_tags(text: str, removed: Counter[str]) -> str:
    """For tags and entities that are strewn in plain text, where a parser would take any < for the start of one."""

    def character(entity: regex.Match[str]) -> str:
        spelled = entity[1]
        if not spelled.startswith("#") and f"{spelled};" not in html.entities.html5:
            return str(entity[0].replace("amp;", ""))
        removed[phrase("entities")] += 1
        meant = html.unescape(f"&{spelled};")
        return " " if meant.isspace() else meant

    if "\x1b" in text:
        text, count = _COLOUR_CODE.subn("", text)
        removed[phrase("colour codes")] += count
    if "__label__" in text:
        text, count = _LABEL.subn(" ", text)
        removed[phrase("fastText's labels")] += count
    if "&" in text:
        text = _ENTITY.sub(character, text)
    if "<" in text:
        text, count = _TAG.subn(lambda tag: "" if (tag["name"] or "").lower() in _INLINE else " ", text)
        removed[phrase("tags")] += count
    return text


def without_addresses(document: str, removed: Counter[str]) -> str:
    if "://" in document or "ww." in document or "WW." in document:
        document, count = _WEB_ADDRESS.subn(" ", document)
        removed[phrase("addresses")] += count
    if "@" in document:
        document, count = _MAIL_ADDRESS.subn(" ", document)
        removed[phrase("addresses")] += count
    return document
