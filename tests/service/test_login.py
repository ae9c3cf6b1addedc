"""Passphrases, and the pass that a browser keeps."""

import shutil

import pytest

from wordlab.engine.errors import WordlabError
from wordlab.engine.service.classroom.access import Access
from wordlab.engine.service.classroom.login import TRIES, Login, TooManyTries, Visitor

from ..conftest import DATA, brief


def test_a_pass_names_its_holder_and_outlasts_a_restart():
    login = Login("open sesame", "chalk")
    ann, bob, teacher = (login.admit(typed, "here") for typed in (" open sesame ", "open sesame", "chalk"))
    assert Login("open sesame", "other").visitor(ann) == login.visitor(ann) != login.visitor(bob)
    assert login.visitor(teacher).is_teacher and not login.visitor(ann).is_teacher
    assert [login.visitor(bad) for bad in (None, "", "é", ann[:-1], f"{ann[:66]}{teacher[66:]}")] == [None] * 5
    changed = Login("new", "chalk")
    assert changed.visitor(ann) is None and changed.visitor(changed.admit("new", "here", ann)) == login.visitor(ann)


def test_wrong_passphrases_are_rate_limited():
    now = [0.0]
    login = Login("right", "", lambda: now[0])
    for _ in range(TRIES):
        with pytest.raises(WordlabError, match="not the passphrase"):
            login.admit("", "here")
    with pytest.raises(TooManyTries):
        login.admit("right", "here")
    assert login.admit("right", "there")
    now[0] = 61
    assert login.admit("right", "here")


def test_format_1_access_and_passes_still_open(ice, home):
    run = brief(ice)
    shutil.copy(DATA / "format-1" / "access.json", run.folder)
    assert Access.of(run) == Access(frozenset({"teacher"}), "teacher")
    (home / "classroom-key-1").write_bytes(bytes(range(32)))
    shown, holder = (DATA / "format-1" / "pass.txt").read_text().split()
    assert Login("open sesame", "").visitor(shown) == Visitor(holder, False)


def test_a_personal_code_restores_an_identity_but_only_after_the_passphrase():
    login = Login("right", "chalk")
    ann = login.visitor(login.admit("right", "here"))
    code = login.code_of(ann.id)
    bobs_pass = login.admit("right", "here")
    for typed in (code, f" {code.lower().replace('-', ' ')} ", code.replace("O", "0").replace("I", "1")):
        restored = Login("right", "").admit("right", "there", bobs_pass, typed)
        assert login.visitor(restored) == ann == login.visitor(login.admit("right", "there", restored))
    with pytest.raises(WordlabError, match="not the passphrase"):
        login.admit("wrong", "here", code=code)
    assert login.visitor(f"id-{login.visitor(bobs_pass).id}{restored[19:]}") is None


def test_wrong_codes_are_rate_limited_and_lock_nobody_else_out():
    now = [0.0]
    login = Login("right", "", lambda: now[0])
    code = login.code_of("0123456789abcdef")
    near_misses = [code[:-1], code + "A", f"Z{code[1:]}", code[:-1] + "Z", "é", "9" * 20, *"ABCD"]
    for wrong in near_misses[:TRIES]:
        with pytest.raises(WordlabError, match="not a personal code"):
            login.admit("right", "here", code=wrong)
    with pytest.raises(TooManyTries):
        login.admit("right", "here", code=code)
    assert login.admit("right", "here")
    now[0] = 61
    assert login.admit("right", "here", code=code)


def test_a_format_1_code_still_opens(home):
    home.mkdir()
    (home / "classroom-key-1").write_bytes(bytes(range(32)))
    code, holder = (DATA / "format-1" / "code.txt").read_text().split()
    login = Login("open sesame", "")
    assert login.visitor(login.admit("open sesame", "here", code=code)) == Visitor(holder, False)
