"""What the command says about the machine that it is on."""

import os
import socket
from types import SimpleNamespace

import psutil
import pytest

from wordlab.engine.cli import main
from wordlab.engine.service.classroom.addresses import links_for_class


def test_the_doctor_reports_each_part_and_one_failure_hides_no_other(cli, home, monkeypatch, capsys):
    found = cli("doctor", "--json")
    assert (
        found["versions"]["numba"] and str(home) in found["folders"]["data"] and "loss" in found["training"]["wordrank"]
    )
    monkeypatch.setattr("wordlab.engine.service.training.train", lambda *_: 1 / 0)
    assert main(["doctor"]) == 2
    told = capsys.readouterr().out
    assert "ZeroDivisionError" in told and "cores" in told


@pytest.fixture
def interfaces(monkeypatch):
    addresses = {
        "docker0": "172.17.0.1",
        "lo": "127.0.0.1",
        "Wi-Fi": "192.0.2.7",
        "idle": "169.254.1.1",
        "down": "192.0.2.9",
    }
    listed = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: listed)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "down") for name in listed})


def test_classroom_mode_prints_the_addresses_of_its_interfaces(interfaces, monkeypatch, capsys):
    monkeypatch.setattr("os.environ", {**os.environ, "WORDLAB_PASSPHRASE": "open sesame"})
    monkeypatch.setattr("wordlab.engine.cli.serve._check_address", lambda *_: None)
    for launch in ("os.execv", "subprocess.call"):
        monkeypatch.setattr(launch, lambda *_: 0)
    main(["app", "--classroom"])
    assert capsys.readouterr().err.split()[-2:] == ["http://192.0.2.7:8501", "http://172.17.0.1:8501"]


def test_the_teachers_link_names_the_machine_and_not_localhost(interfaces):
    assert links_for_class("http://localhost:8501/map?word=tax", "0.0.0.0")[0] == "http://192.0.2.7:8501/map?word=tax"
    assert links_for_class("https://class.example/map", "0.0.0.0") == ["https://class.example/map"]
