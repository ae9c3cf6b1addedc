"""The sampled solver on a torch device. Counts, drawing and updates all stay there for the whole epoch."""

import logging
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from ..arrays import Array
from ..corpus.counts import Counts
from ..errors import WordlabError
from ..models.gradient import GradientModel
from ..models.scored import Scored
from ..models.vectors import Vectors
from .device_ranks import DeviceScored
from .sampled import SampledSolver
from .sampling import Marks, draw_rivals, shuffled_groups
from .torch_step import Batch, TorchStep

_UNITS = 2.0**52  # the weights' total in whole numbers: MPS has no float64, and float32 cannot place a mark
_MEMORY = "The {} device ran out of memory {}. Lower the vocabulary cap or the dimensions, or choose the cpu device."


class BatchedSolver(SampledSolver):
    def __init__(
        self, model: GradientModel, counts: Counts, weights: Array, start: Vectors, device: str | None = None
    ) -> None:
        super().__init__(model, counts, weights, start)
        self.device, self.batch = torch.device(device or model.device or "cpu"), model.batch or 1
        self.rivals = draw_rivals(self.mass, model.rival_count(), np.random.default_rng([model.seed, 2]))
        self.unit = _UNITS / self.mass.sum()
        ends = np.cumsum(np.ceil(weights.astype(np.float64) * self.unit).astype(np.int64))
        self.row_edges = np.where(counts.starts > 0, ends[counts.starts - 1], 0)
        targets, p = model.targets(counts.values), self.parameters
        try:
            self.ends, self.contexts = self.put(ends), self.put(counts.contexts)
            self.targets = self.put(counts.values if targets is None else targets.astype(np.float32, copy=False))
            self.rival_sets, self.worth = self.put(self.rivals.sets).long(), self.put(self.rivals.worth)
            rows = self.put(p.words), self.put(p.contexts), self.put(p.pace)
        except RuntimeError as error:
            _raise_unless_memory(error)
            raise WordlabError(_MEMORY.format(self.device, "holding the counts")) from None
        self.step = TorchStep(model, *rows, self.scale, self.max_slope, self.decay)
        self._to_compile = bool(model.compile)

    def put(self, array: Array) -> Tensor:
        """On the CPU this shares the array's memory. For CUDA, a copy from pinned memory waits for nothing."""
        tensor = torch.from_numpy(array)
        return (
            tensor.pin_memory().to(self.device, non_blocking=True)
            if self.device.type == "cuda"
            else tensor.to(self.device)
        )

    def steps(self, marks: Marks, rates: tuple[float, float], random: np.random.Generator) -> Iterator[float]:
        if self.device.type == "cpu":
            torch.set_num_threads(self.threads)
        word, hand, hands = shuffled_groups(marks.counts, self.group, random)
        gap = marks.gap * self.unit
        first = self.row_edges[word] + ((hand + marks.offsets[word]) * gap).astype(np.int64)
        size = -(-(marks.counts[word] - hand) // hands)
        last = self.row_edges[word + 1] - 1
        columns = [word, first, (hands * gap).astype(np.int64), last, size, self.rivals.next_sets(len(word), random)]
        groups, done = self.put(np.stack(columns, 1)), 0
        if self._to_compile:
            self._compile(self.draw(groups[: self.batch]))
        while done < len(word):
            try:
                rate = rates[0] + (rates[1] - rates[0]) * done / len(word)
                self.step(self.draw(groups[done : done + self.batch]), rate)
            except RuntimeError as error:
                _raise_unless_memory(error)
                if self.batch == 1:
                    raise WordlabError(_MEMORY.format(self.device, "on a single group")) from None
                self.batch //= 2
                continue
            done += self.batch
            yield min(1.0, done / len(word))

    def _compile(self, batch: Batch) -> None:
        """Stays eager if compiling fails, as it does with no C++ compiler or Triton."""
        self._to_compile = False
        try:
            step = replace(self.step, compiled=torch.compile(self.model.loss, dynamic=True))
            step.slopes(torch.cat([batch.worth, batch.target], 1), batch)
            self.step = step
        except Exception as error:
            logging.getLogger(__name__).warning(
                "torch.compile failed (%s), so the step runs eagerly", type(error).__name__
            )

    def draw(self, groups: Tensor) -> Batch:
        word, first, stride, last, size, rival_set = groups.unbind(1)
        slot = torch.arange(self.group, device=self.device)
        live = slot < size[:, None]
        places = torch.minimum(first[:, None] + stride[:, None] * (slot * live), last[:, None])
        pair = torch.searchsorted(self.ends, places, right=True)
        rivals = self.rival_sets[rival_set], self.worth[rival_set]
        return Batch(word.contiguous(), self.contexts[pair].long(), self.targets[pair], live, *rivals)

    def scored(self, words: Array) -> Scored | None:
        if self.device.type == "cpu":
            return None  # the monitor's own kernels are faster there
        try:
            return DeviceScored.of(self.step.words[self.put(words)], self.step.contexts)
        except RuntimeError as error:
            _raise_unless_memory(error)
            return None

    def vectors(self) -> Vectors:
        if self.device.type != "cpu":
            self.parameters.words[:] = self.step.words.cpu().numpy()
            self.parameters.contexts[:] = self.step.contexts.cpu().numpy()
        return super().vectors()


def _raise_unless_memory(error: RuntimeError) -> None:
    """CUDA has a class for it; MPS and the CPU allocator only say so in words."""
    if not isinstance(error, torch.OutOfMemoryError) and not any(
        words in str(error) for words in ("out of memory", "can't allocate memory")
    ):
        raise error
