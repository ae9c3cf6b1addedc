"""A first start, from empty caches, and a later one: seconds until a browser shows real neighbours, and UMAP.

    python -m benchmarks.start [--baseline FOLDER]

FOLDER holds another checkout, such as an earlier release, which is timed in the same way.
"""

import shutil
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tests.browser import ROOT, Server, chromium, new_page

from .measure import print_table

# True once both models' lists have a real neighbour of "tax".
_NEIGHBOURS = """() => {
    const maps = [...document.querySelectorAll('.st-key-bench *')].map(each => each.shadowRoot).find(Boolean);
    const lists = [...(maps?.querySelectorAll('figcaption') ?? [])];
    return lists.length == 2 && lists.every(list => /taxes|income|cuts/.test(list.textContent));
}"""


def start(browser: Any, checkout: Path, scratch: Path) -> list[float]:
    """Neighbours, and UMAP, as seconds from the command; and the megabytes that the press of Train stored."""
    began = time.perf_counter()
    page = new_page(browser)
    runs = scratch / "home" / "runs"
    page.set_default_timeout(900_000)
    variables = {"NUMBA_CACHE_DIR": str(scratch / "kernels"), "PYTHONPATH": str(checkout)}
    with Server(scratch / "home", command=(sys.executable, "-m", "wordlab"), cwd=checkout, **variables) as server:
        page.goto(server.url)
        page.wait_for_function(_NEIGHBOURS, polling=100)
        neighbours = time.perf_counter() - began
        page.get_by_role("button", name="Train in full").click()
        page.get_by_text("Train longer").wait_for()
        page.get_by_test_id("stTopNavLink").filter(has_text="Map").click()
        page.get_by_text("WordRank: UMAP").wait_for()
        umap = time.perf_counter() - began
    page.context.close()
    files = {path.stat().st_ino: path.stat().st_size for path in runs.rglob("*")}
    shutil.rmtree(runs)
    return [neighbours, umap, sum(files.values()) / 1e6]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path)
    found = []
    checkouts = [ROOT, *filter(None, [parser.parse_args().baseline])]
    with chromium() as browser:
        for checkout in checkouts:
            with tempfile.TemporaryDirectory() as scratch:
                found.append([start(browser, checkout.resolve(), Path(scratch)) for _ in range(2)])
    rows = [
        [
            name,
            *(
                " ÷ ".join(f"{each:.1f}" for each in cell) + (f" = {cell[0] / cell[1]:.2f}" if cell[1:] else "")
                for cell in zip(*starts, strict=True)
            ),
        ]
        for name, *starts in zip(("First", "Later"), *found, strict=True)
    ]
    print_table(["Start", "Neighbours, s", "UMAP after a full training, s", "Both runs, MB"], rows)


if __name__ == "__main__":
    main()
