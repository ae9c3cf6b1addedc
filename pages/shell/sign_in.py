"""A class's sign-in page. It is plain HTML, since Streamlit is behind it."""

from html import escape
from urllib.parse import urlencode

from starlette.requests import HTTPConnection

from ..language import best_language, speaking, tr, translated
from ..language.catalogues import languages

LANGUAGE_KEY = "lang"  # in an address. It is no part of a view, so that a pin's link opens in its reader's language
_PAGE = """<!doctype html><html lang="{language}"><meta charset="utf-8"><title>Wordlab</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<style>:root{{color-scheme:light dark;font:1.2rem system-ui}}main{{max-width:20rem;margin:10vh auto;padding:1rem}}
input,button{{font:inherit;box-sizing:border-box;width:100%;padding:.5rem;margin:.4rem 0}}small{{display:block}}
nav{{float:right;line-height:2.4rem}}</style>
<main><nav>{switch}</nav><form method="post"><h1>Wordlab</h1><label>{passphrase_label}
<input type="password" name="passphrase" autofocus required></label>
<label>{code_label}
<input name="code" value="{code}" autocomplete="off" autocapitalize="characters" spellcheck="false"></label>
<small>{about_code}</small><button>{enter}</button>
<p role="alert">{problem}</p></form>{sign_out}</main></html>"""


def sign_in_page(request: HTTPConnection, is_inside: bool, problem: str, code: str) -> str:
    """`code` is the personal code, as it was typed."""
    language = _language_of(request)
    with speaking(language):
        return _PAGE.format(
            language=language,
            switch=" ".join(_link(request, other) for other in languages() if other != language),
            passphrase_label=tr("Class passphrase"),
            code_label=tr("Personal code, if you have one"),
            code=escape(code),
            about_code=tr("It brings back your runs and your report. Leave it empty on your first visit."),
            enter=tr("Enter"),
            problem=escape(translated(problem)),
            sign_out=_sign_out() if is_inside else "",
        )


def _language_of(request: HTTPConnection) -> str:
    """Browsers list the most wanted first."""
    accepted = [wish.partition(";")[0] for wish in request.headers.get("accept-language", "").split(",")]
    return best_language([request.query_params.get(LANGUAGE_KEY), *accepted])


def _link(request: HTTPConnection, language: str) -> str:
    """To the same address in that language."""
    kept = [(key, value) for key, value in request.query_params.multi_items() if key != LANGUAGE_KEY]
    query = urlencode([*kept, (LANGUAGE_KEY, language)])
    return f'<a href="?{escape(query)}" lang="{language}">{languages()[language]}</a>'


def _sign_out() -> str:
    label = tr("Sign out of this browser")
    warning = tr("You will need your personal code to get your work back, so write it down first.")
    return f'<form method="post"><button name="leave" value="1">{label}</button><small>{warning}</small></form>'
