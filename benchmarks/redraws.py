"""How long a page takes to redraw in Chromium after a word or a control changes, with two large runs loaded.

    python -m benchmarks.redraws CORPUS

Each time runs from the key or click to the first frame painted after the script has ended. No word is used twice.
The peer is the least that Streamlit can do: one text box and one small chart.
"""

import os
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import wordlab.engine as engine
from tests import browser

from .measure import print_table

_BARE = """
import plotly.graph_objects as go, streamlit as st
word = st.text_input("Word")
st.plotly_chart(go.Figure(go.Scatter(y=list(word.encode()))))
st.text(f"Drawn: {word}")
"""
_SERVE_BARE = """
import os, sys
flags = ["--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"]
flags.append("--server.port=" + sys.argv[-1])
os.execv(sys.executable, [sys.executable, "-m", "streamlit", "run", "bare.py", *flags])
"""
# A quick script can end before the page has shown it running, so a changed result counts as a sign of a run too.
_STOPWATCH = """() => {
    const app = document.querySelector('[data-testid=stApp]');
    const isResult = node => (node.closest ? node : node.parentElement)?.closest('.stHtml, .stText');
    let began, ran = false;
    for (const kind of ['keydown', 'click'])
        addEventListener(kind, () => began = performance.now(), {capture: true, once: true});
    window.took = 0;
    new MutationObserver((changes, observer) => {
        ran ||= began && changes.some(change => change.attributeName || isResult(change.target));
        if (ran && app.dataset.testScriptState === 'notRunning') {
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => window.took = performance.now() - began));
        }
    }).observe(app, {subtree: true, childList: true, characterData: true, attributeFilter: ['data-test-script-state']});
}"""

# A view's address, the box to type a word in, and a list with two choices to switch between.
VIEWS = {
    "Train": ("?", "Neighbours of", ("Vectors", "Word, u", "Summed")),
    "Ranks": ("ranks?ranks=all", "", ("Pairs", "never seen", "Held out: all")),
    "Ranks, one word": ("ranks?ranks=word", "Word", None),
    "Ratios": ("ratios?", "Word i", None),
    "Map": ("map?projection=pca", "Find a word", None),
    "Words": ("words?", "Neighbours of", ("Vectors", "Word, u", "Summed")),
    "Compare": ("compare?", "", ("Vectors", "Word, u", "Summed")),
}


def timed(page: Any, act: Callable[[], None]) -> float:
    page.evaluate(_STOPWATCH)
    act()
    milliseconds = float(page.wait_for_function("window.took", polling=100).json_value())
    browser.settle(page)
    return milliseconds


def type_word(page: Any, label: str, word: str) -> float:
    box = page.get_by_label(label, exact=True).first
    box.fill(word)
    return timed(page, lambda: box.press("Enter"))


def switch(page: Any, label: str, option: str) -> float:
    box = page.get_by_role("combobox", name=label).first
    box.scroll_into_view_if_needed()
    page.wait_for_timeout(300)  # a list closes if the page scrolls after it has opened
    box.click()
    box.fill(option)
    return timed(page, page.get_by_role("option").filter(has_text=option).first.click)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    corpus = parser.parse_args().corpus
    times = dict[str, list[float]]()
    with tempfile.TemporaryDirectory() as home, browser.chromium() as chromium:
        os.environ["WORDLAB_HOME"] = home
        runs = [engine.train(corpus, model, preset="quick") for model in ("glove", "wordrank")]
        words = iter(np.random.default_rng(0).permutation(runs[0].words[:5000]).tolist())
        page = browser.new_page(chromium)
        page.set_default_timeout(15_000)
        with browser.Server(home) as server:
            browser.visit(page, server.url)
            time.sleep(20)  # the work that a server does once, at its start
            for name, (address, box, choice) in VIEWS.items():
                browser.visit(page, f"{server.url}/{address}&run={runs[0].id}&run={runs[1].id}")
                times[name] = [type_word(page, box, next(words)) for _ in range(12 if box else 0)]
                times[name] += [switch(page, choice[0], option) for option in choice[1:] * 3] if choice else []
                print(name, np.round(times[name]), file=sys.stderr, flush=True)
        times["All"] = [each for found in times.values() for each in found]
        Path(home, "bare.py").write_text(_BARE)
        with browser.Server(home, command=[sys.executable, "-c", _SERVE_BARE], cwd=home) as server:
            browser.visit(page, server.url)
            times["Bare Streamlit"] = bare = [type_word(page, "Word", next(words)) for _ in range(20)]
    rows = [
        [name, len(t), *(f"{np.quantile(t, q):.0f}" for q in (0.5, 0.95)), f"{np.median(t) / np.median(bare):.1f}"]
        for name, t in times.items()
    ]
    print_table(["View", "Redraws", "Median ms", "95th percentile ms", "Median ÷ bare"], rows)


if __name__ == "__main__":
    main()
