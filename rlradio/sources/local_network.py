"""Whether an address leads to this computer or its local network."""

import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address, ip_network

_NAT64 = IPv6Network("64:ff9b::/96")
_IPV6_INTERNET = IPv6Network("2000::/3")
_LOCAL_DOMAINS = (".localhost", ".local", ".internal", ".home.arpa", ".lan", ".localdomain")


def is_local(address: str, own: str = "") -> bool:
    """The decision, for a numeric address. Whatever is not plainly on the internet is local.

    `own` is the address that this computer would call from. It may itself be a public one, and
    with IPv6 so are those of its neighbours, which share its first 64 bits.
    """
    try:
        peer = _carried(ip_address(address))
    except ValueError:
        return True
    if not peer.is_global or peer.is_multicast:
        return True
    if peer.version == 6 and peer not in _IPV6_INTERNET:
        return True
    if not own:
        return False
    ours = _carried(ip_address(own.partition("%")[0]))
    return peer in ip_network((ours, 64 if ours.version == 6 else 32), strict=False)


def is_local_name(host: str) -> bool:
    """Whether a name that has no known address is of a kind that only a local network answers."""
    host = host.lower().rstrip(".")
    return "." not in host or host.endswith(_LOCAL_DOMAINS)


def is_local_here(address: str) -> bool:
    """`is_local`, with this computer's own address filled in."""
    return is_local(address) or is_local(address, _own_address(address))


def is_local_host(host: str) -> bool:
    """For a host that a proxy will connect to, so that the real address is never seen."""
    found = addresses_of(host)
    return any(map(is_local_here, found)) if found else is_local_name(host)


def addresses_of(host: str) -> set[str]:
    try:
        return {str(entry[4][0]) for entry in socket.getaddrinfo(host, None)}
    except (OSError, UnicodeError):
        return set()


def _carried(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 one stands for, if any."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _own_address(peer: str) -> str:
    """Connecting a datagram socket sends nothing: it only looks up the route."""
    family = socket.AF_INET6 if ":" in peer else socket.AF_INET
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((peer, 9))
            return str(probe.getsockname()[0])
    except OSError:
        return ""
