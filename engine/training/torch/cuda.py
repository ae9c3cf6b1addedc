"""What only CUDA offers: waiting for just part of the queue."""

from collections import deque

import torch


class Backlog:
    """Lets the host run only so many steps ahead of the GPU, so that progress is true and Pause is prompt."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._queued = deque[torch.cuda.Event]()

    def add(self) -> None:
        self._queued.append(torch.cuda.Event(blocking=True))
        self._queued[-1].record()
        self.wait(self._most)

    def wait(self, left: int = 0) -> None:
        while len(self._queued) > left:
            self._queued.popleft().synchronize()
