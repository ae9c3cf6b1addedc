"""Documents and markup are parsed in another process, under limits that follow the files' size.

A small file can cost a parser minutes or gigabytes, and only a process can be stopped in the middle of a library's
call. It is a plain subprocess, since multiprocessing would run the user's script again on macOS and Windows, and would
answer in pickles. A request is a line of JSON and the file's bytes. An answer is a line of JSON.
"""

import atexit
import faulthandler
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import psutil

from ..errors import WordlabError
from ..phrases import phrase
from .archives import TooLarge
from .decode import NotText
from .documents import FORMATS, damaged

if TYPE_CHECKING:
    from .limits import TextMeter

FREE_SECONDS = 5.0  # of processor time, so a busy machine refuses nothing more than an idle one
FREE_BYTES = 250e6
_SECONDS_A_FILE = 0.005
_BYTES_A_BYTE = 300
_GLANCE = 0.02  # seconds between looks at the worker


class Parser:
    """Parses the files of one source, which share one allowance of time and one of text."""

    def __init__(self, meter: "TextMeter", most_bytes: int) -> None:
        self._meter = meter
        self._most_bytes = most_bytes
        self._seconds_left = FREE_SECONDS
        self._bytes_left = most_bytes

    def parse(self, kind: str, name: str, data: bytes) -> Any:
        """What FORMATS[kind] makes of the file."""
        size = min(len(data), self._most_bytes / 10)  # so that a class's limit on uploads bounds these too
        self._seconds_left += _SECONDS_A_FILE + FORMATS[kind].seconds_a_megabyte * size / 1e6
        worker = _idle.pop(os.getpid(), None)
        if worker is None or worker.child.poll() is not None:
            worker = _Worker()
        with ThreadPoolExecutor(1) as thread:
            try:
                exchange = thread.submit(self._exchange, worker, kind, name, data)
                self._watch(worker, exchange, name, min(FREE_BYTES + _BYTES_A_BYTE * size, self._meter.allowed))
                answer = exchange.result()
                worker.rest()
            except BaseException as error:  # Ctrl-C too
                worker.stop()
                if isinstance(error, EOFError | OSError | psutil.Error):  # the parser crashed
                    raise damaged(name, kind) from None
                raise
        if "error" in answer:
            raise NotText(answer["error"]) if answer["has_no_text"] else WordlabError(answer["error"])
        return answer["found"]

    def _exchange(self, worker: "_Worker", kind: str, name: str, data: bytes) -> Any:
        requests = worker.child.stdin
        answers = worker.child.stdout
        assert requests and answers
        requests.write(_line([kind, name, len(data), self._seconds_left]))
        requests.write(data)
        requests.flush()
        answer = bytearray()
        while not answer.endswith(b"\n"):
            if not (block := answers.readline(1 << 20)):
                raise EOFError
            self._bytes_left -= len(block)
            if self._bytes_left < 0:
                raise TooLarge(self._meter.name, self._most_bytes)
            self._meter.add(block)
            answer += block
        return json.loads(answer)

    def _watch(self, worker: "_Worker", exchange: Any, name: str, most_memory: float) -> None:
        """From outside, since neither macOS nor Windows enforces a limit on a process's own memory."""
        while wait([exchange], _GLANCE).not_done:
            if worker.seconds() - worker.seconds_charged > self._seconds_left:
                raise _too_costly(name, phrase("{seconds:,.0f} seconds", seconds=self._seconds_left))
            if worker.process.memory_info().rss > most_memory:
                raise _too_costly(name, phrase("{megabytes:,.0f} MB of memory", megabytes=most_memory / 1e6))
        seconds = worker.seconds()
        self._seconds_left -= seconds - worker.seconds_charged
        worker.seconds_charged = seconds


class _Worker:
    def __init__(self) -> None:
        self.child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
            process_group=0 if os.name == "posix" else None,  # Ctrl-C is for its parent to handle
        )
        assert self.child.stdout
        greeting = self.child.stdout.readline().strip()
        if not greeting.isdigit():
            self.child.kill()
            raise WordlabError(
                "The reader of documents did not start. To see why: {python} -m {module}",
                python=sys.executable,
                module=__name__,
            )
        self.process = psutil.Process(int(greeting))  # on Windows, the child may be only a launcher
        self.seconds_charged = self.seconds()

    def seconds(self) -> float:
        times = self.process.cpu_times()
        return float(times.user + times.system)

    def rest(self) -> None:
        """One small worker waits for the next file, as starting takes longer than most files do."""
        if self.process.memory_info().rss > FREE_BYTES / 2 or _idle.setdefault(os.getpid(), self) is not self:
            self.stop()

    def stop(self) -> None:
        with suppress(psutil.Error):
            self.process.kill()
        with suppress(OSError), self.child:  # closes the pipes, and waits
            pass


_idle: dict[int, _Worker] = {}  # by the process that started it, so that a fork starts its own


@atexit.register
def _stop_idle() -> None:
    if worker := _idle.pop(os.getpid(), None):
        worker.stop()


def _too_costly(name: str, limit: str) -> WordlabError:
    return WordlabError(
        "Reading {name} takes over {limit}, which is the limit here for a file of its size. Use a part of "
        "it, or open it and save it as plain text.",
        name=name,
        limit=limit,
    )


def _line(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "replace") + b"\n"


def _serve() -> None:
    requests = sys.stdin.buffer
    answers = sys.stdout.buffer
    sys.stdout = sys.stderr  # what a library prints is no answer
    answer: object = os.getpid()
    while True:
        answers.write(_line(answer))
        answers.flush()
        faulthandler.cancel_dump_traceback_later()
        if not (request := requests.readline()):
            return
        kind, name, size, seconds = json.loads(request)
        faulthandler.dump_traceback_later(60 + 20 * abs(seconds), exit=True)  # in case its parent has been killed
        try:
            answer = {"found": FORMATS[kind].parse(name, requests.read(size))}
        except MemoryError:
            answer = {"error": str(_too_costly(name, phrase("the memory that is free"))), "has_no_text": False}
        except (WordlabError, ImportError) as error:
            answer = {"error": str(error), "has_no_text": isinstance(error, NotText)}
        except Exception:  # these libraries raise whatever the damage happens to lead to
            answer = {"error": str(damaged(name, kind)), "has_no_text": False}


if __name__ == "__main__":
    _serve()
