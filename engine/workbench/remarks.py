"""What the workbench's rank chart ends on, and why, in words."""

from collections.abc import Mapping

from ..analysis.figures import SharedTest
from ..models.glove import GloVe
from ..models.gradient import GradientModel
from ..phrases import phrase, sentences, with_commas
from ..storage.manifest import Status
from ..storage.trained import Trained
from .tries import RANK

_WORSE = 1.05  # times the best epoch's rank, which is well beyond what one epoch's noise does


def standing(test: SharedTest, runs: Mapping[str, Trained]) -> str:
    """`runs` are by their names."""
    ranks = {name: test.final(run).get(RANK) for name, run in runs.items()}
    figures = [phrase("{run} {rank:,.0f}", run=name, rank=rank) for name, rank in ranks.items() if rank is not None]
    if not figures:
        return ""
    return phrase(
        "Typical rank of the right guess at a nearby word: {ranks}, and {counting:,.0f} by counts alone.",
        ranks=with_commas(figures),
        counting=test.basis()["baselines"]["counts"][RANK],
    )


def why_behind(test: SharedTest, name: str, run: Trained) -> str:
    """For a finished run whose held-out rank stays behind frequency's, or worsens while its loss falls."""
    curve = [record for record in test.curve(run) if RANK in record and "loss" in record]
    if run.status is not Status.FINISHED or not test.is_held_out or not curve:
        return ""
    best = min(curve, key=lambda record: record[RANK])
    last = curve[-1]
    told = []
    is_behind = last[RANK] > test.basis()["baselines"]["frequency"][RANK]
    reach = test.corpus.options.window
    if is_behind and run.corpus.options.window < reach:
        told.append(phrase("The test has words up to {reach} apart, which this window misses.", reach=reach))
    elif last[RANK] > _WORSE * best[RANK] + 1 and last["loss"] < best["loss"]:
        told.append(
            phrase(
                "After epoch {epoch:.0f}, {run}'s rank worsens while its loss falls: it fits counts that were luck.",
                run=name,
                epoch=best["epoch"],
            )
        )
    if is_behind:
        told.append(phrase("{run} ranks worse than always guessing the commonest words.", run=name))
    if told and isinstance(run.model, GloVe) and type(run.model).pairs is GradientModel.pairs:
        told.append(phrase("It looks only at pairs that occurred, so nothing holds the others' scores down."))
    return sentences(*told)
