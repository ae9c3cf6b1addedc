"""The P_ik, P_jk and ratio table."""

from collections.abc import Mapping, Sequence

from wordlab.engine.analysis import ratios
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.models.base import Model
from wordlab.engine.models.vectors import Vectors
from wordlab.engine.storage.pins import Cell

from ..charts.ratios import tint
from ..display.tables import table
from ..language import tr, translated


def ratio_table(
    corpus: Corpus, i: str, j: str, probes: Mapping[str, str], models: Sequence[tuple[str, Model, Vectors]] = ()
) -> None:
    """`probes` maps each to a remark. A model that predicts counts adds its ratio, and any other its two ranks."""
    sides = [title for word in (i, j) for title in (f"X({word}, k)", f"P(k | {word})")]
    header = [tr("Probe k"), *sides, tr("Counted ratio")]
    rows = []
    for found, remark in zip(ratios.ratios(corpus, i, j, list(probes)), probes.values(), strict=True):
        cells = []
        for p, x, n in ((found.p_ik, found.x_ik, found.n_ik), (found.p_jk, found.x_jk, found.n_jk)):
            cells.append(Cell(f"{x:,.1f}", tr("(seen {count:,})", count=n)))
            cells.append(Cell(f"{p:.2%}" if p >= 1e-3 or not n else f"{p:.4%}"))
        colour = tint(found.ratio) if found.n_ik or found.n_jk else ""
        reading = Cell(translated(found.reading(i)), tr("⚠ few") if found.is_shaky else "", colour)
        rows.append([Cell(found.probe, remark), *cells, reading])
    for label, model, vectors in models:
        if model.predicts_counts:
            header.append(tr("{model}: implied ratio", model=label))
            implied = ratios.implied_ratios(corpus, model, vectors, i, j, list(probes))
            cells = [
                Cell("≈ 0", tr("no ratio")) if r is None else Cell(ratios.rounded(r), tint=tint(r)) for r in implied
            ]
        else:
            header.append(tr("{model}: rank for {i}, for {j}", model=label, i=i, j=j))
            both = zip(*(ratios.probe_ranks(corpus, vectors, word, list(probes)) for word in (i, j)), strict=True)
            cells = [Cell(tr("{a:,} and {b:,}", a=a, b=b), tint=tint((b + 1) / (a + 1))) for a, b in both]
        for row, cell in zip(rows, cells, strict=True):
            row.append(cell)
    table("ratios", header, rows)
