"""The addresses at which a class can reach this machine. They are read from its interfaces; nothing is sent."""

import ipaddress
import socket
from urllib.parse import urlsplit

import psutil

from .login import is_loopback

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "vEthernet", "utun", "tun", "bridge")


def network_addresses() -> list[str]:
    """IPv4, on interfaces that are up. Those of containers, virtual machines and tunnels come last."""
    states = psutil.net_if_stats()
    found = []
    for name, entries in sorted(psutil.net_if_addrs().items(), key=lambda item: item[0].startswith(_VIRTUAL)):
        if name not in states or states[name].isup:
            found += [ipaddress.ip_address(each.address) for each in entries if each.family == socket.AF_INET]
    return [str(address) for address in found if not (address.is_loopback or address.is_link_local)]


def hosts(listening_on: str) -> list[str]:
    return network_addresses() if listening_on in ("0.0.0.0", "::") else [listening_on]


def links_for_class(link: str, listening_on: str) -> list[str]:
    """A teacher on the server itself sees localhost, which would lead each student to their own machine."""
    parts = urlsplit(link)
    if not is_loopback(parts.hostname) or is_loopback(listening_on):
        return [link]
    port = f":{parts.port}" if parts.port else ""
    return [parts._replace(netloc=f"{host}{port}").geturl() for host in hosts(listening_on)] or [link]
