"""The sampled solver by the Triton step. Pairs are drawn as for the torch step, but many more at once."""

import numpy as np
import torch
from torch import Tensor
from triton import next_power_of_2

from ...arrays import Array
from ...corpus.counts import Counts
from ...models.gradient import GradientModel
from ...models.vectors import Vectors
from ..fused.slopes import fused
from ..fused.step import SHARING
from ..torch.solver import BatchedSolver
from ..torch.step import Batch, groups_at_once
from . import slopes
from .step import steps

TUNE = {"slice": 2**23, "per_sm": 2, "words": 16, "damp": 1.0, "columns": 32, "warps": 8, "regs": 128}


class TritonSolver(BatchedSolver):
    def __init__(self, model: GradientModel, counts: Counts, weights: Array, start: Vectors) -> None:
        super().__init__(model, counts, weights, start)
        twin = fused(model)
        assert twin, "place() picks the torch step for a model without fused slopes"
        self.slopes = getattr(slopes, twin.slopes.__name__)
        self.constants = self.put(np.array([*twin.constants, 0], np.float32))
        self.batch = TUNE["slice"] // (self.group * SHARING) * SHARING
        cores = torch.cuda.get_device_properties().multi_processor_count if self.device.type == "cuda" else 1
        self.programs = max(1, min(int(TUNE["per_sm"] * cores), counts.size // (TUNE["words"] * SHARING)))
        self.damping = self.put(self._damping())
        self.generator = torch.Generator(self.device)
        self.take(torch.zeros((SHARING, 6), dtype=torch.int64, device=self.device), (0.0, 0.0))  # compiles it

    def _damping(self) -> Array:
        """As the torch step's, but from how many of the groups in flight are expected to hit each row. X is
        symmetric, so a context is drawn as often as its word; and about as often again as a rival."""
        shares = np.outer(self.mass / self.mass.sum(), (1, 2 if self.model.has_rivals else 1))
        groups = TUNE["damp"] * self.programs * SHARING * shares
        return (1 / np.maximum(1, groups / groups_at_once(self.model))).astype(np.float32)

    def shuffled(self, count: int, random: np.random.Generator) -> Tensor:
        self.generator.manual_seed(int(random.integers(2**63)))
        return torch.randperm(count, generator=self.generator, device=self.device)

    def take(self, groups: Tensor, rates: tuple[float, float]) -> None:
        if short := -len(groups) % SHARING:  # a row of zeros is a group with no pairs
            groups = torch.cat([groups, groups.new_zeros(short, groups.shape[1])])
        self.launch(self.draw(groups), rates)

    def launch(self, batch: Batch, rates: tuple[float, float]) -> None:
        (blocks, k), group = batch.rival.shape, batch.context.shape[1]
        tables = self.step.words, self.step.contexts, self.step.lr_scale, self.damping, self.constants
        self.kernel = steps[(min(blocks, self.programs),)](
            *tables,
            *(batch.word, batch.context, batch.target, batch.live, batch.rival, batch.importance),
            *(blocks, group, k, self.step.words.shape[1] // 8),
            *map(float, (*rates, self.scale, min(self.max_slope, 1e30), self.decay)),
            SLOPES=self.slopes,
            PAIRS=next_power_of_2(group),
            RIVALS=next_power_of_2(k) if k else 0,
            COLUMNS=TUNE["columns"],
            num_warps=TUNE["warps"],
            num_stages=1,
            maxnreg=TUNE["regs"],
        )
