"""What it takes to train a run again."""

import shlex
import sys

import pytest

from wordlab import engine
from wordlab.engine.errors import WordlabError
from wordlab.engine.storage.recipe import Recipe, command, differences, quoted

from ..conftest import brief, in_process, same_bits


def test_the_command_that_a_run_shows_makes_the_same_bits_in_another_process(ice):
    run = brief(ice.with_options(window=4), "wordrank", rho="power", seed=7, rate=0.0123456789)
    again = engine.open_run(in_process(*command(run).split()[1:])["run"])
    assert same_bits(run, again)


def test_a_recipe_survives_a_link_and_never_names_a_path(ice, tmp_path):
    recipe = Recipe.of(brief(ice.with_options(window=3), "wordrank", bias=False, rho="power"))
    assert Recipe.parse(str(recipe)) == recipe
    assert Recipe.parse("sotu glove window:5 dim:20").model.dim == 20
    with pytest.raises(WordlabError, match="not here"):
        Recipe.parse(f"{tmp_path} glove")


def test_differences_name_each_setting_with_both_values(ice):
    assert differences(brief(ice), brief(ice.with_options(window=3), seed=2)) == {
        "window": ("10", "3"),
        "seed": ("0", "2"),
    }


@pytest.mark.parametrize("word", ["plain", "two words", "loss=(s - log(x))**2", "it's", 'a "b" $c `d` \\', "a,b", ""])
def test_a_posix_shell_reads_a_quoted_word_back(word):
    assert shlex.split(quoted(word)) == [word]


@pytest.mark.parametrize(
    ("word", "wanted"),
    [
        ("loss=(s - log(x))**2", '"loss=(s - log(x))**2"'),
        (r"C:\My texts\it's.txt", '"C:\\My texts\\it\'s.txt"'),
        ("C:\\texts\\", '"C:\\texts\\\\"'),
        ('the "text" column', '"the ""text"" column"'),
        ("a&b", '"a&b"'),
    ],
)
def test_on_windows_a_word_is_quoted_for_its_shells(monkeypatch, word, wanted):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        found = quoted(word)
    assert found == wanted
