"""The sessions of tabs that have been closed or reloaded.

Streamlit keeps 128 in case they reconnect, and then leaves them to the garbage collector. Each holds three file
descriptors and its tab's tries.
"""

import time

from streamlit.runtime import memory_session_storage
from streamlit.runtime.session_manager import SessionInfo, SessionStorage

MOST = 32


class ClosedSessions(SessionStorage):
    def __init__(self, ttl_seconds: int) -> None:
        self._lasts = ttl_seconds
        self._closed: dict[str, tuple[float, SessionInfo]] = {}  # the oldest first, each with when it closed

    def save(self, session_info: SessionInfo) -> None:
        state = session_info.session.session_state
        if "visit" in state:  # or a long try would go on, with no tab left to change it
            state["visit"].stop_tasks()
        self._closed[session_info.session.id] = time.monotonic(), session_info
        for id, (when, old) in tuple(self._closed.items()):
            if len(self._closed) > MOST or time.monotonic() - when > self._lasts:
                self.delete(id)
                old.session.shutdown()
                old.session.session_state.clear()

    def get(self, session_id: str) -> SessionInfo | None:
        when, session_info = self._closed.get(session_id, (0.0, None))
        return session_info if time.monotonic() - when <= self._lasts else None

    def delete(self, session_id: str) -> None:
        self._closed.pop(session_id, None)

    def list(self) -> list[SessionInfo]:
        return [session_info for _, session_info in self._closed.values()]


def keep_few_closed_sessions() -> None:
    """Streamlit has no setting for this."""
    vars(memory_session_storage)["MemorySessionStorage"] = ClosedSessions
