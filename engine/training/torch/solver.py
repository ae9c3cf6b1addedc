"""The sampled solver on a torch device. Counts, drawing and updates all stay there for the whole epoch."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from ...arrays import Array
from ...corpus.counts import Counts
from ...errors import WordlabError
from ...models.gradient import GradientModel, targets_of
from ...models.vectors import Vectors
from ...phrases import phrase
from ..fused.step import SHARING
from ..sampled import SampledSolver
from ..sampling import Marks, draw_rivals, laid_end_to_end
from ..schedule import Epoch
from ..solver import LARGEST, Diverged
from .cuda import Backlog
from .step import Batch, TorchStep, losses

_UNITS = 2.0**52  # the weights' total in whole numbers: MPS has no float64, and float32 cannot place a mark
_AHEAD = 32  # batches queued on a GPU: enough to keep it busy while the host shuffles the next round
# As MPS, the CPU's allocator on Unix and on Windows, and cuBLAS say it.
_NO_MEMORY = ("out of memory", "can't allocate memory", "not enough memory", "CUBLAS_STATUS_ALLOC_FAILED")


class BatchedSolver(SampledSolver):
    def __init__(
        self, model: GradientModel, counts: Counts, weights: Array, start: Vectors, device: str | None = None
    ) -> None:
        super().__init__(model, counts, weights, start)
        self.device = torch.device(device or model.device)
        self.batch = model.batch
        self.rivals = draw_rivals(self.mass, model.rival_count(), np.random.default_rng([model.seed, 2]))
        self.unit = _UNITS / self.mass.sum()
        ends = laid_end_to_end(weights, self.unit, np.empty(len(weights), np.int64))
        self.row_edges = np.where(counts.starts > 0, ends[counts.starts - 1], 0)
        p = self.parameters
        with self._needing_room(phrase("holding the counts")):
            self.ends = self.put(ends)
            self.contexts = self.put(counts.contexts)
            self.targets = self.put(targets_of(model, counts.values).astype(np.float32, copy=False))
            self.rival_sets = self.put(self.rivals.sets).long()
            self.importance = self.put(self.rivals.importance * model.rival_weights(counts)[self.rivals.sets])
            self.totals = self.put(counts.totals.astype(np.float32)) if model.needs_totals else None
            self.own_importance = self.put(self.rivals.own_importance()) if model.needs_own_importance else None
            rows = self.put(p.words), self.put(p.contexts), self.put(p.lr_scale)
        self.step = TorchStep(model, *rows, self.scale, self.max_slope, self.decay)
        self._backlog = Backlog(_AHEAD) if self.device.type == "cuda" else None
        self._full_step: TorchStep | None = None  # compiled, at the first full batch

    def put(self, array: Array) -> Tensor:
        """On the CPU this shares the array's memory, unless that is read-only, which a tensor cannot be."""
        tensor = torch.from_numpy(array) if array.flags.writeable else torch.tensor(array)
        return tensor.to(self.device)

    def send(self, array: Array) -> Tensor:
        """`put`, without waiting for CUDA's queue. It takes pinned memory, which torch keeps, so not for the counts."""
        if self.device.type != "cuda":
            return self.put(array)
        return torch.from_numpy(array).pin_memory().to(self.device, non_blocking=True)

    def fetch(self, tensor: Tensor) -> Array:
        """A copy on the host. From CUDA, one into pinned memory is several times as fast."""
        room = torch.empty(tensor.shape, dtype=tensor.dtype, pin_memory=self.device.type == "cuda")
        return room.copy_(tensor).numpy()

    def run(self, epoch: Epoch) -> Iterator[float]:
        yield from super().run(epoch)
        if self._backlog:
            self._backlog.wait()

    def steps(self, marks: Marks, rates: tuple[float, float], random: np.random.Generator) -> Iterator[float]:
        if self.device.type == "cpu":
            torch.set_num_threads(self.threads)
        with self._needing_room(phrase("drawing pairs")):
            groups = self.deal(marks, random)
            done = 0
        while done < len(groups):
            try:
                self._take(groups[done : done + self.batch], rates[0] + (rates[1] - rates[0]) * done / len(groups))
            except RuntimeError as error:
                _raise_unless_memory(error)
                if self.batch == 1:
                    raise self._no_room(phrase("on a single group")) from None
                self.batch = self.batch // 2
                self._full_step = None
                continue
            done += self.batch
            if self._backlog:
                self._backlog.add()
            yield min(1.0, done / len(groups))

    def deal(self, marks: Marks, random: np.random.Generator) -> Tensor:
        """A round's groups in random order, dealt as by shuffled_groups. Each row is a word; the place of its first
        mark, the stride to the next and the end of the word's weights; how many marks; and a set of rivals."""
        n_groups = -(-marks.counts // self.group)
        gap = round(marks.gap * self.unit)
        first_marks = self.row_edges[:-1] + (marks.offsets * gap).astype(np.int64)
        by_word = self.send(
            np.stack([np.cumsum(n_groups), n_groups, marks.counts, first_marks, self.row_edges[1:] - 1])
        )
        number = self.send(random.permutation(n_groups.sum()))
        word = torch.searchsorted(by_word[0], number, right=True)
        after, stride, count, first, last = by_word[:, word]
        nth_group = number - after + stride
        turn = torch.arange(len(word), device=self.device) // SHARING + int(random.integers(len(self.rival_sets)))
        size = (count - nth_group + stride - 1) // stride
        return torch.stack([word, first + nth_group * gap, stride * gap, last, size, turn % len(self.rival_sets)], 1)

    def draw(self, groups: Tensor) -> Batch:
        word, first, stride, last, size, rival_set = groups.unbind(1)
        slot = torch.arange(self.group, device=self.device)
        live = slot < size[:, None]
        places = torch.minimum(first[:, None] + stride[:, None] * (slot * live), last[:, None])
        pair = torch.searchsorted(self.ends, places, right=True)
        rival_set = rival_set[:: math.gcd(len(groups), SHARING)]
        rivals = (self.rival_sets[rival_set], self.importance[rival_set])
        context = self.contexts[pair].long()
        own_importance = None if self.own_importance is None else self.own_importance[context]
        totals = () if self.totals is None else (self.totals[word, None], self.totals[context], self.totals.sum())
        return Batch(word.contiguous(), context, self.targets[pair], live, *rivals, own_importance, totals)

    def _take(self, groups: Tensor, rate: float) -> None:
        """A round's last, short batch goes the plain way, since its shape would be compiled anew."""
        batch = self.draw(groups)
        if not self.model.compile or len(groups) < self.batch:
            return self.step(batch, rate)
        self._full_step = self._full_step or self._compiled(batch)
        return self._full_step(batch, rate)

    def _compiled(self, batch: Batch) -> TorchStep:
        """The eager step if compiling fails, as it does with no C++ compiler or Triton."""
        try:
            step = replace(self.step, losses=torch.compile(losses))
            step(batch, 0.0)
        except Exception as error:
            if _is_memory(error):  # the cure is a smaller batch
                raise
            logging.getLogger(__name__).warning("torch.compile failed (%s), so the step is eager", type(error).__name__)
            return self.step
        return step

    def vectors(self) -> Vectors:
        if self.device.type == "cpu":
            return super().vectors()
        words = self.step.words
        contexts = self.step.contexts
        p = self.parameters
        if not torch.stack([*words.aminmax(), *contexts.aminmax()]).abs().max() < LARGEST:
            raise Diverged
        with self._needing_room(phrase("copying the vectors")):
            columns = words[:, : p.dim], contexts[:, : p.dim], words[:, p.dim], contexts[:, p.dim + 1]
            return p.with_biases(*map(self.fetch, columns))

    @contextmanager
    def _needing_room(self, doing: str) -> Iterator[None]:
        try:
            yield
        except RuntimeError as error:
            _raise_unless_memory(error)
            raise self._no_room(doing) from None

    def _no_room(self, doing: str) -> WordlabError:
        return WordlabError(
            "The {device} device ran out of memory {doing}. Lower the vocabulary cap or the dimensions, or "
            "choose the cpu device.",
            device=self.device,
            doing=doing,
        )


def _is_memory(error: Exception) -> bool:
    """CUDA's allocator has a class for it; the others only say so in words."""
    told = isinstance(error, RuntimeError) and any(words in str(error) for words in _NO_MEMORY)
    return told or isinstance(error, torch.OutOfMemoryError)


def _raise_unless_memory(error: RuntimeError) -> None:
    if not _is_memory(error):
        raise error
