import pytest

from wordlab import engine
from wordlab.engine.analysis import compare
from wordlab.engine.analysis.figures import held_out_test
from wordlab.engine.analysis.seeds import reseeded, seeds_of
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.errors import WordlabError

from ..conftest import brief


def test_runs_that_differ_are_compared_on_what_they_share(ice):
    first, second = brief(ice), brief(ice.with_options(max_vocab=40, holdout=0.2))
    assert [told.split(" (")[0] for told in compare.caveats([first, second])] == [
        "These runs differ in vocabulary",
        "These runs differ in held-out share",
    ]
    test = held_out_test([first, second]).corpus
    assert (len(test.words), test.options.holdout) == (40, 0.05)
    assert compare.shared_words([Snapshot.of(first), Snapshot.of(second)]) == ice.words[:40]
    with pytest.raises(WordlabError, match="different texts"):
        held_out_test([first, brief("analogies")])
    twin = brief(ice, seed=1)
    assert seeds_of(first, [first, second, brief(ice, seed=1, dim=3), twin]) == [first, twin]
    assert [model.seed for model in reseeded([first, twin], 2)] == [2, 3]
    assert seeds_of(engine.resume(first, 1, progress=False), [twin]) == [first]
