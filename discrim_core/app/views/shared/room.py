"""The addresses at which the people in the room can reach this computer."""

import ipaddress
import os
import re
import socket

import psutil

ROOM_VARIABLE = "DISCRIM_ROOM"  # set by the launcher when it listens on every interface
EVERY_INTERFACE = ("0.0.0.0", "::")
# Virtual adapters and VPNs, by the short names of Linux and macOS, and by the long ones of Windows.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vbox|u?tun|tap|wg|zt|bridge)"
    r"|vmware|virtual|vpn|tap-|wintun|wireguard|tailscale|zerotier|hamachi",
    re.IGNORECASE,
)
# Windows may call VirtualBox's adapter just "Ethernet 2", but it comes with this address.
_VIRTUALBOX = "192.168.56.1"


def room_addresses() -> list[str]:
    """Read from the network interfaces, likeliest first. Nothing is sent anywhere."""
    if not os.environ.get(ROOM_VARIABLE):
        return []
    states = psutil.net_if_stats()
    found = [
        (bool(_VIRTUAL.search(name)) or entry.address == _VIRTUALBOX, entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in states and states[name].isup
    ]
    return [
        address
        for _, address in sorted(found, key=lambda pair: pair[0])
        if not (is_local(address) or address.startswith("169.254."))
    ]


def is_local(host: str) -> bool:
    """Whether a host name means "this computer" wherever it is typed."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
