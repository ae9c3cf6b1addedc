"""What only CUDA offers: replaying a whole step as one launch, and waiting for just part of the queue."""

import threading
from collections import deque
from collections.abc import Callable
from functools import cache
from weakref import WeakSet

import torch
from torch import Tensor

# One recording at a time in a process. Compiling holds it too, since that waits on the whole device, which would
# spoil another run's recording.
preparing = threading.RLock()


class Replay:
    """A step is about a hundred small kernels. Launched one by one, they take Python longer than they take the GPU,
    and each launch must win the GIL back from the pages and from other runs."""

    def __init__(self, step: Callable[[Tensor, Tensor], None], groups: Tensor) -> None:
        """Records `step` for groups of this shape. It runs once at rate 0 first, which moves nothing."""
        self._groups, self._rate = groups.clone(), torch.zeros((), device=groups.device)
        self._graph, usual = torch.cuda.CUDAGraph(), torch.cuda.current_stream()
        with preparing:
            self.stream = aside = _spare_stream()
            _alive.add(self)
            aside.wait_stream(usual)
            with torch.cuda.stream(aside):
                try:
                    step(self._groups, self._rate)
                finally:
                    usual.wait_stream(aside)
                with torch.cuda.graph(self._graph, stream=aside, capture_error_mode="thread_local"):
                    step(self._groups, self._rate)

    def __call__(self, groups: Tensor, rate: float) -> None:
        self._groups.copy_(groups)
        self._rate.fill_(rate)
        self._graph.replay()


_alive: WeakSet[Replay] = WeakSet()


@cache
def _streams() -> list[torch.cuda.Stream]:
    """Few, since cuBLAS keeps a workspace for each stream that it has met, and torch hands out 32 in rotation."""
    return [torch.cuda.Stream() for _ in range(16)]


def _spare_stream() -> torch.cuda.Stream:
    """Graphs recorded on one stream share its cuBLAS workspace, and torch frees that when any one of them goes."""
    taken = {replay.stream for replay in _alive}
    if spare := [stream for stream in _streams() if stream not in taken]:
        return spare[0]
    raise RuntimeError("too many runs hold a graph")


class Backlog:
    """Lets the host run only so many steps ahead of the GPU, so that progress is true and Pause is prompt."""

    def __init__(self, most: int) -> None:
        self._most, self._queued = most, deque[torch.cuda.Event]()

    def add(self) -> None:
        self._queued.append(torch.cuda.Event(blocking=True))
        self._queued[-1].record()
        self.wait(self._most)

    def wait(self, left: int = 0) -> None:
        while len(self._queued) > left:
            self._queued.popleft().synchronize()
