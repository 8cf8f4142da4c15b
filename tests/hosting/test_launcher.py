"""What the `discrim` command says, and the link that it offers a room."""

import json
import socket
import sys
from types import SimpleNamespace

import psutil
import pytest

import run
from discrim_core.app.server import launcher
from discrim_core.app.server.answer import answer
from discrim_core.app.server.visit import Visit
from discrim_core.app.ui.request import Interface, Request
from discrim_core.app.views.shared.room import ROOM_VARIABLE, room_addresses
from tests.hosting.visitor import eventually


def test_a_port_in_use_is_refused_in_plain_words(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as occupant:
        port = occupant.getsockname()[1]
        monkeypatch.setattr(sys, "argv", ["discrim", "--no-browser", f"--port={port}"])
        with pytest.raises(SystemExit, match=f"^Can't listen on 127.0.0.1, port {port}."):
            launcher.main()


@pytest.fixture
def laptop(monkeypatch):
    """Made-up network interfaces. Nothing connects to them."""
    interfaces = {
        "lo": ("127.0.0.1", True),
        "docker0": ("198.51.100.1", True),
        "vEthernet (WSL)": ("198.51.100.2", True),
        "eth0": ("203.0.113.9", False),
        "eth1": ("169.254.3.4", True),
        "wlan0": ("192.0.2.7", True),
    }
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, (address, _) in interfaces.items()
    }
    addresses["wlan0"].insert(0, SimpleNamespace(family=socket.AF_INET6, address="fe80::1"))
    states = {name: SimpleNamespace(isup=up) for name, (_, up) in interfaces.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setenv(ROOM_VARIABLE, "")


def share_dialog(address="http://localhost:8501/", network=0):
    ui = Interface(sharing=True, network=network)
    reply = answer(Request(id=1, page="explore", address=address, ui=ui), Visit())
    return json.dumps(json.loads(reply)["view"])


def test_without_a_room_the_link_says_that_it_is_local(laptop):
    assert room_addresses() == []
    assert "works only on this computer" in share_dialog()


def test_the_rooms_link_is_the_laptops_address(laptop, monkeypatch, capsys):
    runs = []
    monkeypatch.setattr(sys, "argv", ["discrim", "--host=0.0.0.0", "--no-browser"])
    monkeypatch.setattr(launcher.runpy, "run_module", lambda *_, **__: runs.append(sys.argv))
    monkeypatch.setattr(launcher, "_is_free", lambda *_: True)
    with socket.create_server(("127.0.0.1", 0)) as stand_in:
        port = stand_in.getsockname()[1]
        sys.argv.append(f"--port={port}")
        launcher.main()
        printed = []
        eventually(lambda: printed.append(capsys.readouterr().out) or "198.51.100.2" in "".join(printed))
    assert "--server.address=0.0.0.0" in runs[0]
    assert "".join(printed).splitlines()[1] == f"For the room: http://192.0.2.7:{port}"
    assert room_addresses() == ["192.0.2.7", "198.51.100.1", "198.51.100.2"]

    assert "http://192.0.2.7:8501/?s=" in share_dialog()
    assert "localhost:8501/?s=" not in share_dialog()
    assert "http://198.51.100.1:8501/?s=" in share_dialog(network=1)
    assert "https://stats.example/discrim/?s=" in share_dialog("https://stats.example/discrim/")


@pytest.mark.parametrize(
    ("name", "address"),
    [
        ("VMware Network Adapter VMnet8", "198.51.100.1"),
        ("VirtualBox Host-Only Network", "198.51.100.1"),
        ("Ethernet 2", "192.168.56.1"),
        ("OpenVPN TAP-Windows6", "198.51.100.1"),
    ],
)
def test_a_windows_laptops_virtual_adapters_come_last(monkeypatch, name, address):
    adapters = {name: address, "Wi-Fi": "192.0.2.7"}
    addresses = {key: [SimpleNamespace(family=socket.AF_INET, address=at)] for key, at in adapters.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(adapters, SimpleNamespace(isup=True)))
    monkeypatch.setenv(ROOM_VARIABLE, "1")
    assert room_addresses() == ["192.0.2.7", address]


@pytest.mark.parametrize(
    ("platform", "processor", "version", "advice"),
    [
        ("win-arm64", "ARM64", (3, 13), "Install the x64 build"),
        ("macosx-10.15-universal2", "x86_64", (3, 14), "no wheels past Python 3.13"),
        ("macosx-10.15-universal2", "arm64", (3, 15), "Install Python 3.14"),
        ("linux-armv7l", "armv7l", (3, 12), r"no wheel for this platform \(linux-armv7l\)"),
    ],
)
def test_where_wheels_are_lacking_it_says_what_to_do(
    monkeypatch, tmp_path, platform, processor, version, advice
):
    environment = tmp_path / ".venv"
    monkeypatch.setattr(run, "ENVIRONMENT", environment)
    monkeypatch.setattr(run, "PYTHON", environment / "python")
    monkeypatch.setattr(run, "venv", SimpleNamespace(create=lambda folder, **_: folder.mkdir()))
    monkeypatch.setattr(run, "succeeds", lambda *_: False)
    monkeypatch.setattr(run, "sysconfig", SimpleNamespace(get_platform=lambda: platform))
    monkeypatch.setattr(run, "machine", lambda: processor)
    monkeypatch.setattr(run, "sys", SimpleNamespace(version_info=version, exit=sys.exit))
    with pytest.raises(SystemExit, match=advice):
        run.install("requirements.txt")
    assert not environment.exists()
