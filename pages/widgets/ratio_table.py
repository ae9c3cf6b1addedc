"""The P_ik, P_jk and ratio table."""

from collections.abc import Mapping, Sequence

from engine.analysis import ratios
from engine.corpus.corpus import Corpus
from engine.models.base import Model
from engine.models.vectors import Vectors

from ..charts.ratios import tint
from .tables import Cell, table


def ratio_table(
    corpus: Corpus, i: str, j: str, probes: Mapping[str, str], models: Sequence[tuple[str, Model, Vectors]] = ()
) -> None:
    """`probes` maps each to a remark. A model that predicts counts adds its ratio, and any other its two ranks."""
    header, rows = ["Probe k", f"P(k | {i})", f"P(k | {j})", "Counted ratio"], []
    for found, remark in zip(ratios.ratios(corpus, i, j, list(probes)), probes.values(), strict=True):
        sides = ((found.p_ik, found.x_ik, found.n_ik), (found.p_jk, found.x_jk, found.n_jk))
        shares = [Cell(f"{p:.1e}".replace("e-0", "e-") if n else "0", f"X {x:,.1f} · {n:,}×") for p, x, n in sides]
        colour = tint(found.ratio) if found.n_ik or found.n_jk else ""
        rows.append([Cell(found.probe, remark), *shares, Cell(found.reading(i), "⚠ few" * found.is_shaky, colour)])
    for label, model, vectors in models:
        if model.predicts_counts:
            header.append(f"{label}: implied ratio")
            implied = ratios.implied_ratios(corpus, model, vectors, i, j, list(probes))
            cells = [Cell("≈ 0", "no ratio") if r is None else Cell(ratios.rounded(r), tint=tint(r)) for r in implied]
        else:
            header.append(f"{label}: rank for {i}, for {j}")
            both = zip(*(ratios.probe_ranks(corpus, vectors, word, list(probes)) for word in (i, j)), strict=True)
            cells = [Cell(f"{a:,} | {b:,}", tint=tint((b + 1) / (a + 1))) for a, b in both]
        for row, cell in zip(rows, cells, strict=True):
            row.append(cell)
    table("ratios", header, rows)
