"""Each visitor reads her own language, and all else is the same in every one."""

import asyncio
import html
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from wordlab.engine.errors import WordlabError
from wordlab.engine.models import make_model
from wordlab.engine.service.classroom.login import Login
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.storage.manifest import ACTIVE
from wordlab.pages.controls import inputs
from wordlab.pages.language import speaking
from wordlab.pages.shell.gate import Gate

from ..browser import new_page, nudge, press, sentence, settle, visit
from ..conftest import wait_until

NOVELS = "换用中文语料：四大名著"


def test_the_switch_keeps_the_view_and_the_address(tab):
    train = tab("train", corpus="ice-steam", word="steam", effort="standard", wordrank="off").set("Window", 3)
    view = train.view
    address = train.address
    train.press("中文")
    assert train.view == view
    assert train.address == {**address, "lang": "zh"}
    assert train.control("训练强度").options == ["快速", "标准", "充分"]
    assert train.control("训练强度").value == "standard"
    assert "窗口：10 → 3。" in train.text
    train.press("English")
    assert train.view == view
    assert train.address == {**address, "lang": "en"}
    assert train.set("Window", 5).press("中文").set("训练强度", "quick").view.settings == {"window": 5}


def test_the_switch_keeps_an_upload(tab):
    corpus = tab("corpus", corpus="upload").upload("Your files", "mine.txt", "ice is cold and steam is hot\n" * 50)
    view = corpus.view
    assert corpus.press("中文").view == view
    assert "文档 1： ice is cold" in corpus.text


def test_two_languages_share_one_try(tab):
    chinese = tab("train", corpus="ice-steam", lang="zh")
    english = tab("train", corpus="ice-steam")
    first, second = (each.app.session_state["visit"].tasks["try glove"][1].result for each in (chinese, english))
    assert first is second
    assert "正确答案的排名中位数" in chinese.redraw().text
    assert "Typical rank" not in chinese.text
    assert "Typical rank" in english.redraw().text
    assert not re.search("[一-鿿]", english.text)


def test_a_pin_keeps_the_language_of_its_page(tab):
    pin = tab("corpus", corpus="ice-steam", lang="zh").pin("frequencies-table")
    assert pin.title.startswith("齐普夫定律")
    assert pin.rows[0] == ["词", "出现次数"]
    assert "lang" not in pin.link


def test_a_word_that_spells_a_setting_is_not_translated():
    with speaking("zh"):
        assert inputs.offering(("quick", "on"))["format_func"]("quick") == "快速"
        assert inputs.offering(["quick", "on"])["format_func"]("quick") == "quick"


def test_an_error_from_a_tasks_thread_is_translated(tab, monkeypatch):
    def refuse(*_):
        raise WordlabError("{model} cannot train.", model="GloVe")

    monkeypatch.setattr(Workspace, "train", refuse)
    assert "GloVe 无法训练。" in tab("train", corpus="ice-steam", lang="zh").text


def test_a_stored_failure_is_translated(tab, ice):
    (run,) = Workspace().start(ice, [make_model("glove", preset="quick", rate=1e6)])
    wait_until(lambda: all(Workspace().status(each) not in ACTIVE for each in runtime.runs()[0]))
    assert "GloVe diverged in epoch 1" in tab("train", run=run.id).text
    told = tab("train", run=run.id, lang="zh").text
    assert "发散" in told
    assert "diverged" not in told
    assert "learning rate" not in told


def test_one_press_downloads_the_chinese_text_and_trains_on_it(tab, monkeypatch):
    def download(_url, _checksum, path, *_):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("宝玉笑道，姑娘今日可好。宋江说道，众位头领请坐。\n" * 100, encoding="utf-8")

    monkeypatch.setattr("wordlab.engine.corpus.catalogue.download", download)
    assert not any("novels" in label for label in tab("train", corpus="ice-steam").buttons)
    train = tab("train", corpus="ice-steam", lang="zh").press(NOVELS)
    assert train.address["corpus"] == "four-novels"
    assert train.control("查近邻词").value == "宝玉"
    assert NOVELS not in train.buttons


def test_the_chinese_text_is_not_offered_where_nothing_may_be_downloaded(tab, monkeypatch):
    def refuse(_workspace):
        raise WordlabError("No downloads.")

    monkeypatch.setattr(Workspace, "allow_download", refuse)
    assert NOVELS not in tab("train", corpus="ice-steam", lang="zh").buttons


def sign_in_page(query="", accepted="", form=""):
    """What the gate answers to someone outside."""
    scope = {
        "type": "http",
        "method": "POST" if form else "GET",
        "path": "/words",
        "query_string": query.encode(),
        "headers": [(b"accept-language", accepted.encode())],
    }
    sent = []

    async def receive():
        return {"type": "http.request", "body": form.encode()}

    async def send(message):
        sent.append(message)

    with ThreadPoolExecutor(1) as thread:  # Playwright may have an event loop running in this one
        thread.submit(asyncio.run, Gate(None, Login("open sesame", ""))(scope, receive, send)).result()
    return sent[-1]["body"].decode()


@pytest.mark.parametrize(
    ("query", "accepted", "label"),
    [
        ("", "zh-CN,zh;q=0.9,en;q=0.8", "课堂口令"),
        ("", "fr,zh;q=0.5", "课堂口令"),
        ("", "en-US,zh;q=0.5", "Class passphrase"),
        ("", "", "Class passphrase"),
        ("lang=zh", "en-US", "课堂口令"),
        ("lang=en", "zh-CN", "Class passphrase"),
        ("lang=xx", "zh-CN", "课堂口令"),
    ],
)
def test_the_sign_in_page_follows_the_address_and_then_the_browser(query, accepted, label):
    assert label in sign_in_page(query, accepted)


def test_the_sign_in_page_translates_errors_and_its_switch_keeps_the_address():
    page = sign_in_page("run=a&run=b&lang=zh&word=%22%3E", form="passphrase=guess")
    assert re.search('role="alert">[^<]*口令', page)
    (query,) = re.findall(r'<a href="\?([^"]*)" lang="en">English</a>', page)
    assert parse_qs(html.unescape(query)) == {"run": ["a", "b"], "word": ['">'], "lang": ["en"]}


def test_two_visitors_use_one_server_in_two_languages(server, browser, other_page):
    chinese = new_page(browser, locale="zh-CN")
    english = other_page
    for page in (chinese, english):
        visit(page, f"{server.url}/?corpus=ice-steam")
    nudge(chinese, "窗口", -1)
    nudge(english, "Window", -1)
    expect(chinese.locator(".wl-changed")).to_contain_text("窗口：10 →")
    expect(english.locator(".wl-changed")).to_contain_text("Window: 10 →")
    expect(chinese.get_by_test_id("stTopNavLink").first).to_have_text("课程")
    expect(english.get_by_test_id("stTopNavLink").first).to_have_text("Learn")
    expect(chinese.get_by_role("button", name=NOVELS)).to_be_visible()
    tops = [page.locator(".st-key-bench-controls").bounding_box()["y"] for page in (chinese, english)]
    assert tops[0] == pytest.approx(tops[1], abs=1), "the offer of a Chinese text pushes the maps down"

    chinese.get_by_text("更多设置和模型").click()
    expect(chinese.get_by_text("计数方式")).to_be_visible()
    settle(chinese)
    address = chinese.url
    press(chinese, "English")
    expect(chinese.locator(".wl-changed")).to_contain_text("Window: 10 →")
    expect(chinese.get_by_text("How the text is counted")).to_be_visible()
    assert chinese.url == f"{address}&lang=en"
    chinese.get_by_text("More settings and models").click()
    expect(chinese.get_by_text("How the text is counted")).to_be_hidden()
    assert "Window: 10 →" in sentence(english)
    chinese.context.close()
