"""A student's browser, less the drawing: it signs in, and speaks Streamlit's protocol over a real WebSocket."""

import random
import re
import time
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


class Student:
    def __init__(self, port: int, passphrase: str) -> None:
        """Without a passphrase, it visits the public demo."""
        door = HTTPConnection("127.0.0.1", port)
        if passphrase:
            door.request("POST", "/", urlencode({"passphrase": passphrase}))
        else:
            door.request("GET", "/", headers={"Accept": "text/html"})
        self._cookie = str(door.getresponse().getheader("set-cookie")).split(";")[0]
        door.close()
        self._port = port
        self._socket: Any = None
        self.page = ""
        self.errors: list[str] = []
        self.has_diverged = False

    def follow_link(self, page: str, query: str) -> float:
        self.close()
        address = f"ws://127.0.0.1:{self._port}/_stcore/stream"
        headers = {"Cookie": self._cookie}
        self._socket = connect(address, additional_headers=headers, max_size=None, proxy=None, ping_interval=None)
        self._query = query
        return self.go(page)

    def go(self, page: str) -> float:
        self.page = page
        self._widgets: dict[str, str] = {}
        self._sliders: dict[str, tuple[str, list[str]]] = {}
        self._timers: dict[str, float] = {}
        return self._rerun()

    def sees(self, label: str) -> bool:
        return label in self._widgets

    def type_in(self, label: str, text: str) -> float:
        return self._rerun(id=self._widgets[label], string_value=text)

    def slide(self, label: str, draw: random.Random) -> float:
        id, stops = self._sliders[label]
        return self._rerun(id=id, string_array_value={"data": [draw.choice(stops)]})

    def linger(self, seconds: float) -> None:
        """Do nothing, but keep live parts of the page refreshing as a browser would."""
        until = time.monotonic() + seconds
        while self._timers and time.monotonic() + min(self._timers.values()) < until:
            time.sleep(min(self._timers.values()))
            for fragment in list(self._timers):
                if fragment in self._timers:
                    self._rerun(fragment)
        time.sleep(max(0, until - time.monotonic()))

    def close(self) -> None:
        if self._socket:
            self._socket.close()

    def _rerun(self, fragment: str = "", **widget: Any) -> float:
        """Seconds until the script has ended."""
        request = BackMsg()
        began = time.perf_counter()
        state = request.rerun_script
        state.page_name = self.page
        state.query_string = self._query
        state.fragment_id = fragment
        if widget:
            state.widget_states.widgets.add(**widget)
        self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(self._socket.recv(300))
            kind = message.WhichOneof("type")
            if kind == "navigation":  # a whole redraw, which starts its own timers
                self._timers.clear()
            elif kind == "auto_rerun":
                self._timers[message.auto_rerun.fragment_id] = message.auto_rerun.interval
            elif kind == "page_info_changed":
                self._query = message.page_info_changed.query_string
            elif kind == "delta":
                self._read(message.delta.new_element)
            elif kind == "script_finished" and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return time.perf_counter() - began

    def _read(self, element: Any) -> None:
        kind = element.WhichOneof("type")
        if kind == "text_input":
            self._widgets[element.text_input.label] = element.text_input.id
        elif kind == "slider":
            self._sliders[element.slider.label] = element.slider.id, list(element.slider.options)
        elif kind == "html" and re.search('role="alert">.* (diverged|collapsed)', element.html.body):
            self.has_diverged = True  # the right answer to a slider at a far too high learning rate
        elif kind == "exception" or (kind == "html" and 'role="alert"' in element.html.body):
            self.errors.append(str(element)[:300])
