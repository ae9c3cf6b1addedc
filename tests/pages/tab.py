"""A page without a browser: Streamlit's AppTest, driven by the labels that a visitor reads."""

import html
import json
import re

from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from wordlab.engine.storage.pins import Pins
from wordlab.pages.controls.actions import action_key

from ..browser import PATIENCE, ROOT


def _plain(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", markup))


class Tab:
    """One visit. Every step redraws the page, fails on an exception, and returns the tab. `app` is the AppTest."""

    def __init__(self, name, query, enter=lambda: None):
        self._enter = enter
        self.app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=PATIENCE)
        self.app.switch_page(f"pages/{name}.py")
        self.app.query_params = {k: [*map(str, v)] if isinstance(v, list) else str(v) for k, v in query.items()}
        self.redraw()

    def redraw(self):
        self._enter()
        self.app.run()
        assert not self.app.exception, "\n".join([self.app.exception[0].message, *self.app.exception[0].stack_trace])
        return self

    def go(self, name):
        self.app._page_hash = calc_hash(name)  # switch_page knows only pages that are registered as files
        self.app.query_params = {}
        return self.redraw()

    @property
    def page(self):
        return self.app.session_state["visit"].page

    @property
    def address(self):
        """The query: a text for each key, or a list if it is repeated."""
        return dict(self.app.query_params)

    @property
    def text(self):
        """Headings, captions, notes and tables."""
        bodies = [each.proto.body for each in self.app.main.get("html")]
        marked_up = [body for body in bodies if not body.startswith(("<style", "<script"))]
        return "\n".join([*map(_plain, marked_up), *(_plain(each.value) for each in self.app.markdown)])

    @property
    def buttons(self):
        """The labels of those that can be pressed."""
        return [each.label for each in self.app.button if not each.disabled]

    def table(self, name):
        (body,) = [e.proto.body for e in self.app.get("html") if f'aria-label="{html.escape(name)}"' in e.proto.body]
        rows = re.findall(r"<tr[^>]*>(.*?)</tr>", body.partition("<tbody>")[2], re.S)
        return [[_plain(cell) for cell in re.findall(r"<td[^>]*>(.*?)</td>", row, re.S)] for row in rows]

    def chart(self, name):
        """The figure as plotly's JSON, with `data` and `layout`."""
        (found,) = [each for each in self.app.get("plotly_chart") if each.proto.id.endswith(f"-{name}")]
        return json.loads(found.proto.spec)

    def control(self, label):
        found = [each for each in self.app._tree if getattr(each, "label", "") == label and hasattr(each, "set_value")]
        assert found, f"There is no control {label!r} on the page:\n{self.text}"
        return found[0]

    def set(self, label, value):
        """Any control. A choice is given by its id, not its title."""
        self.control(label).set_value(value)
        return self.redraw()

    def upload(self, label, name, text):
        self.control(label).set_value([(name, text.encode(), "text/plain")])
        return self.redraw()

    def pin(self, name):
        """Pins the chart or table of that name, and gives the pin."""
        next(each for each in self.app.button if each.key == action_key("Pin", [name])).click()
        self.redraw()
        return Pins().read()[0][-1]

    @property
    def view(self):
        return self.app.session_state["visit"].view

    def press(self, label):
        assert label in self.buttons, f"{label!r} is not among {self.buttons}:\n{self.text}"
        next(each for each in self.app.button if each.label == label and not each.disabled).click()
        return self.redraw()
