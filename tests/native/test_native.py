import threading

import numba

from engine.files import compiled_folder
from engine.native import at_once, kernel


def test_kernels_defined_at_once_all_use_the_cache_folder(monkeypatch):
    """The first leaves while the second is inside, if the second is let in."""
    usual, seen = numba.config.CACHE_DIR, []
    first_in, second_in, first_out = threading.Event(), threading.Event(), threading.Event()

    def njit(function, **_):
        function()
        seen.append(numba.config.CACHE_DIR)

    def first():
        kernel(lambda: (first_in.set(), second_in.wait(0.2)))
        first_out.set()

    def second():
        first_in.wait()
        kernel(lambda: (second_in.set(), first_out.wait()))

    monkeypatch.setattr(numba, "njit", njit)
    monkeypatch.setattr(numba.config, "CACHE_DIR", usual)
    at_once(first, second)
    assert [folder.startswith(str(compiled_folder() / "kernels-")) for folder in seen] == [True, True]
    assert usual == numba.config.CACHE_DIR
