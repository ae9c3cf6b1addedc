"""A real server on loopback and a real Chromium, for the tests and the benchmarks."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FOR_TESTS = shutil.which("chromium-headless-shell") or CHROMIUM  # the shell loads a page in two thirds of the time
PATIENCE = 180  # seconds; a first visit may wait for compilation
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Tests are short of cores, and their pages too short-lived to repay an emulated GPU or an optimising compiler.
THRIFTY = ["--disable-gpu-compositing", "--disable-gpu-rasterization", "--js-flags=--max-lazy --no-opt --no-maglev"]
UNHINTED = "--font-render-hinting=none"  # so that the shell's text is as wide as the browser's


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self, home, *flags, command=(sys.executable, "-m", "wordlab"), cwd=ROOT, port=None, **variables):
        self.port, self.log = port or free_port(), Path(home) / "server.log"
        self.url = f"http://127.0.0.1:{self.port}"
        Path(home).mkdir(parents=True, exist_ok=True)
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*command, "app", "--no-browser", "--port", str(self.port), *flags],
                cwd=cwd,
                env={**os.environ, "WORDLAB_HOME": str(home), **variables},
                stdout=log,
                stderr=log,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background jobs ignore it
            )
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.1)
        self.process.kill()
        raise RuntimeError(self.log.read_text())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()


@contextmanager
def chromium(*flags, program=CHROMIUM):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=[*QUIET, "--enable-unsafe-swiftshader", UNHINTED, *flags]
        )
        yield browser
        browser.close()


def new_page(browser, width=1280, height=720, **options):
    """In a profile of its own."""
    page = browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
    page.set_default_timeout(1000 * PATIENCE)
    return page


def settle(page):
    """Wait until the script has run, and has stayed finished for a moment."""
    page.wait_for_selector("[data-testid=stMainBlockContainer] [data-testid=stElementContainer]", state="attached")
    deadline = time.monotonic() + PATIENCE
    calm = 0
    while calm < 4:
        assert time.monotonic() < deadline, "the script never ended"
        page.wait_for_timeout(80)
        idle = page.get_attribute("[data-testid=stApp]", "data-test-script-state") == "notRunning"
        calm = calm + 1 if idle and not page.locator("[data-testid=stSkeleton]").count() else 0
    failure = page.locator("[data-testid=stException]")
    assert not failure.count(), failure.first.inner_text()


def visit(page, url):
    page.goto(url)
    settle(page)


def jump(page, url):
    """To another address of the open app, as Back would. It takes a third of a visit's time."""
    page.evaluate("url => { history.pushState({}, '', url); dispatchEvent(new PopStateEvent('popstate')) }", url)
    settle(page)


def go(page, name):
    page.get_by_test_id("stTopNavLink").filter(has_text=name).click()
    settle(page)


def press_without_waiting(page, name):
    page.locator("button:visible").filter(has=page.get_by_text(name, exact=True)).first.click()


def press(page, name):
    press_without_waiting(page, name)
    settle(page)


def type_in(page, label, text):
    box = page.get_by_label(label, exact=True).locator("visible=true").first
    box.fill(text)
    box.press("Control+Enter" if box.evaluate("e => e.tagName") == "TEXTAREA" else "Enter")
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.keyboard.type(option)
    page.get_by_role("option").filter(has_text=option).first.click()
    page.keyboard.press("Escape")
    settle(page)


def nudge(page, label, steps=1, nth=0):
    """Moves a slider by the arrow keys."""
    for _ in range(abs(steps)):
        slider = page.get_by_test_id("stSlider").filter(has_text=label).nth(nth).locator("input")
        slider.press("ArrowRight" if steps > 0 else "ArrowLeft")


def sentence(page):
    """The workbench's, on what changed."""
    return page.locator(".wl-changed").inner_text()


def curves(page, name):
    """Each line's heights by its name."""
    return {trace["name"]: trace["y"] for trace in traces(page, name)}


def traces(page, name):
    """The chart's traces as plotly holds them, with typed arrays as lists."""
    read = """name => document.querySelector(`.st-key-${name} .js-plotly-plot`)?._fullData?.map(t => ({
        name: t.name, type: t.type, x: Array.from(t.x ?? []), y: Array.from(t.y ?? []), words: t.hovertext}))"""
    return page.wait_for_function(read, arg=name).json_value()


def table(page, name):
    rows = page.locator(f"table[aria-label='{name}'] tbody tr")
    rows.first.wait_for(state="attached")
    return rows.evaluate_all("rows => rows.map(row => Array.from(row.cells, cell => cell.textContent))")


def text(page):
    return page.get_by_test_id("stMain").inner_text()


def points(page, chart):
    return len(traces(page, chart)[0]["x"])


def is_drawn_in_one_pass(page, chart):
    """plotly draws everything again if it has to widen a margin."""
    traces(page, chart)
    fits = "({_fullLayout: l}) => [...'lrtb'].every(side => l._size[side] === l.margin[side])"
    return page.locator(f".st-key-{chart} .js-plotly-plot").evaluate(fits)


def until(page, condition):
    """Keeps the browser's events flowing while it waits."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        page.wait_for_timeout(100)
    return found
