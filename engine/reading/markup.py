"""Taking out what is in a text but is not its words. Each function adds what it took to `removed`."""

import html
import html.entities
from collections import Counter
from collections.abc import Iterator

import regex

from ..errors import OptionError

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
_GUTENBERG = regex.compile(r"\*\*\* ?(START|END) OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,400}\*\*\*", regex.I)
_GUTENBERG_FAREWELL = regex.compile(r"^End of (the |this )?Project Gutenberg.{0,400}\Z", regex.I | regex.M | regex.S)
_CUE_TIME = r"(?:\d+:)?\d\d:\d\d[,.]\d+"
_SUBTITLES = regex.compile(rf"\s*+(?:WEBVTT|\[Script Info\]|\d+\s+{_CUE_TIME} --> )")


def is_page(name: str, text: str) -> bool:
    return name.lower().endswith((".html", ".htm", ".xhtml")) or bool(_PAGE.match(text[:4096]))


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
    paragraphs = (" ".join(each.split()) for each in tree.body.text().split(_BREAK))
    return list(filter(None, paragraphs))


def are_subtitles(text: str) -> bool:
    return bool(_SUBTITLES.match(text[:4096]))


def subtitle_cues(name: str, text: str, removed: Counter[str]) -> Iterator[str]:
    """What is said in each cue of SRT, WebVTT or SubStation subtitles."""
    import pysubs2

    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip()
    form = "ass" if text.startswith("[") else "vtt" if text.startswith("WEBVTT") else "srt"
    try:
        cues = pysubs2.SSAFile.from_string(text, form, keep_unknown_html_tags=True)
    except (pysubs2.Pysubs2Error, ValueError, LookupError, TypeError):
        raise OptionError(
            f"The subtitles in {name} are damaged. Get them again, or set Markup to keep to read them as text.",
            "markup",
        ) from None
    removed["subtitles' numbers and times"] += len(cues)
    for cue in cues:
        said = cue.plaintext
        if form == "vtt":  # pysubs2 leaves the next cue's name, and any NOTE, after a blank line
            said = regex.sub(r"<[^<>]*>", "", said.partition("\n\n")[0])
        if not cue.is_comment:
            yield said


def without_gutenberg(text: str, removed: Counter[str]) -> str:
    """What lies between each START line and its END. Several books may be in one file."""
    if "***" not in text or not (marks := list(_GUTENBERG.finditer(text))):
        return text
    books = []
    start: int | None = 0
    for mark in marks:
        if mark[1].upper() == "START":
            books += [text[start : mark.start()]] if start else []
            start = mark.end()
        elif start is not None:
            books.append(_GUTENBERG_FAREWELL.sub("", text[start : mark.start()]))
            start = None
    removed["Project Gutenberg's headers and licences"] += len(marks)
    return "\n\n".join(books if start is None else [*books, text[start:]])


def without_link_targets(markdown: str, removed: Counter[str]) -> str:
    text, count = _LINK_TARGET.subn(" ", markdown)
    removed["addresses"] += count
    return str(text)


def without_tags(text: str, removed: Counter[str]) -> str:
    """For tags and entities that are strewn in plain text, where a parser would take any < for the start of one."""

    def character(entity: regex.Match[str]) -> str:
        spelled = entity[1]
        if not spelled.startswith("#") and f"{spelled};" not in html.entities.html5:
            return str(entity[0].replace("amp;", ""))
        removed["entities"] += 1
        meant = html.unescape(f"&{spelled};")
        return " " if meant.isspace() else meant

    if "\x1b" in text:
        text, count = _COLOUR_CODE.subn("", text)
        removed["colour codes"] += count
    if "&" in text:
        text = _ENTITY.sub(character, text)
    if "<" in text:
        text, count = _TAG.subn(lambda tag: "" if (tag["name"] or "").lower() in _INLINE else " ", text)
        removed["tags"] += count
    return text


def without_addresses(document: str, removed: Counter[str]) -> str:
    if "://" in document or "ww." in document or "WW." in document:
        document, count = _WEB_ADDRESS.subn(" ", document)
        removed["addresses"] += count
    if "@" in document:
        document, count = _MAIL_ADDRESS.subn(" ", document)
        removed["addresses"] += count
    return document
