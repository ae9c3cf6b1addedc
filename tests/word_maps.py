"""Reading and using the word maps component in Chromium."""

_STATE = "root => root.wordMaps.state()"


def _root(page, key):
    return page.locator(f".st-key-{key} .maps")


def maps_now(page, key):
    """`moving`, `playing`, `epoch`, `groups` and `panels`. A panel has `title`, `note`, `words`, `groups`, `spots` (in
    pixels), `found`, `arrows`, `picked`, `zoom`, `size` and `labels`, each with `text`, `kind`, `at` and `box`."""
    return _root(page, key).evaluate(_STATE)


def maps_at_rest(page, key):
    page.wait_for_function("root => !root.wordMaps.state().moving", arg=_root(page, key).element_handle())
    return maps_now(page, key)


def canvas(page, key, panel=0):
    return _root(page, key).locator("figure canvas").nth(panel)


def click_word(page, key, word, panel=0):
    """On its point. A cluster's name may lie over a point, so choose a word that has a label."""
    shown = maps_at_rest(page, key)["panels"][panel]
    x, y = shown["spots"][shown["words"].index(word)]
    canvas(page, key, panel).click(position={"x": x, "y": y})


def labelled(panel, *kinds):
    """The kinds are found, marked, cluster, picked and word."""
    return [label["text"] for label in panel["labels"] if not kinds or label["kind"] in kinds]
