import numpy as np
from scipy.stats import ortho_group

from wordlab import engine
from wordlab.engine.analysis import compare, layout, maps, projection
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.arrays import unit_rows
from wordlab.engine.reading.source import Source

RANDOM = np.random.default_rng(0)


def imported(matrix, names=None):
    lines = (
        f"{name} {' '.join(map(str, row))}\n"
        for name, row in zip(names or [f"w{n}" for n in range(len(matrix))], matrix, strict=True)
    )
    return Snapshot.of(engine.import_file(Source.from_text("".join(lines))))


def test_a_rotated_copy_aligns_exactly_and_overlaps_fully():
    matrix = RANDOM.normal(size=(300, 10)) * np.arange(10, 0, -1)
    first, turned, other = views = [
        imported(m) for m in (matrix, 3 * matrix @ ortho_group.rvs(10, random_state=1), RANDOM.normal(size=(300, 10)))
    ]
    assert compare.disagreement(first, turned, views).band_means() == [1, 1, 1]
    assert compare.disagreement(first, other, views).overlaps.mean() < 0.1
    one, two, three = maps.lay_out(views, maps.sheet(views, 200), 2, ["w250"], None)
    np.testing.assert_allclose(one.points, two.points, atol=1e-4)
    assert one.words[-1] == "w250" and np.abs(one.points - three.points).mean() > 0.1


def test_two_dimensions_are_drawn_as_they_are_and_only_the_words_asked_for():
    matrix = RANDOM.normal(size=(30, 2)).astype(np.float32)
    views = [imported(matrix)]
    (laid,) = maps.lay_out(views, maps.sheet(views, 200, only=["w7", "w3", "w9", "absent"]), 2, [], None)
    assert laid.words == ["w7", "w3", "w9"]
    np.testing.assert_allclose(laid.points, matrix[[7, 3, 9]])


def test_a_layout_keeps_planted_clusters_and_stays_lined_up_with_its_start():
    group = np.arange(120) % 4
    first, second = (np.eye(8)[group] + RANDOM.normal(size=(120, 8)) * 0.1 for _ in range(2))
    start = layout.shared_layout([first])
    points = layout.place(second @ ortho_group.rvs(8, random_state=0), start)
    centres = np.array([start[group == each].mean(0) for each in range(4)])
    assert (np.linalg.norm(points[:, None] - centres, axis=2).argmin(1) == group).all()


def test_a_faithful_picture_keeps_all_neighbours_and_a_random_one_few():
    flat = unit_rows(RANDOM.normal(size=(200, 2)))
    unit = np.pad(flat, ((0, 0), (0, 6))) @ ortho_group.rvs(8, random_state=0)
    assert projection.kept_neighbours(unit, projection.pca(unit, 2)(unit)) == 1
    assert projection.kept_neighbours(unit, RANDOM.normal(size=(200, 2))) < 0.1
