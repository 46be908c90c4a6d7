"""This computer's addresses, read from its own list of network adapters."""

import ipaddress
import re
import socket
from typing import NamedTuple

_WIRELESS = re.compile(r"wl|wi-?fi|en0$", re.I)
_VIRTUAL = re.compile(r"docker|veth|br-|virbr|vm|vbox|virtualbox|u?tun|tap|ppp|wg|tailscale|zt|.*vpn", re.I)


class Address(NamedTuple):
    host: str
    adapter: str

    @property
    def is_local(self) -> bool:
        """No phone can reach it."""
        return ipaddress.ip_address(self.host).is_loopback


THIS_COMPUTER = Address("127.0.0.1", "")


def addresses() -> list[Address]:
    """The likeliest to reach a phone comes first, and `THIS_COMPUTER` last."""
    import psutil

    is_up = {adapter: state.isup for adapter, state in psutil.net_if_stats().items()}
    found = [
        Address(entry.address, adapter)
        for adapter, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and is_up.get(adapter)
    ]
    return [*sorted((address for address in found if not address.is_local), key=_doubts), THIS_COMPUTER]


def _doubts(address: Address) -> tuple[bool, ...]:
    has_no_router = ipaddress.ip_address(address.host).is_link_local
    return has_no_router, bool(_VIRTUAL.match(address.adapter)), not _WIRELESS.match(address.adapter)
