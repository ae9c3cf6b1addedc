import numpy as np
import pytest

from engine.analysis.umap_client import Projector, UmapSettings
from engine.arrays import unit_rows
from engine.errors import WordlabError

from ..conftest import wait_until

RANDOM = np.random.default_rng(0)


def test_umap_answers_from_its_own_process_and_keeps_planted_clusters():
    projector, group = Projector(), np.arange(120) % 3
    unit = unit_rows(np.eye(8)[group] + RANDOM.normal(size=(120, 8)) * 0.1).astype(np.float32)
    with pytest.raises(WordlabError, match="at least 10 words"):
        projector.ask([unit[:5]], 2, UmapSettings())
    (request,) = projector.ask([unit], 3, UmapSettings())
    wait_until(lambda: request.has_ended, 600)
    distances = np.linalg.norm(request.points[:, None] - request.points, axis=2) + 1e9 * np.eye(120)
    assert request.points.shape == (120, 3) and (group[distances.argmin(1)] == group).all()
    assert projector.ask([unit], 3, UmapSettings()) == [request]
    projector._process.stdin.close()
    assert projector._process.wait(30) == 0
