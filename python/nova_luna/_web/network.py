"""The addresses at which other devices can reach the board."""

import ipaddress

import ifaddr


def public_addresses(bound: str) -> list[str]:
    """The addresses of a server that is bound to this one, with the likeliest to work first."""
    listening = ipaddress.ip_address(bound)
    if not listening.is_unspecified:
        return [] if listening.is_loopback else [bound]
    found = [
        ipaddress.ip_address(each.ip if isinstance(each.ip, str) else each.ip[0])
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
    ]
    usable = [
        str(address)
        for address in found
        if address.version == listening.version
        and not (address.is_loopback or address.is_link_local)
    ]
    # Home routers hand out 192.168.x.x or 10.x.x.x. Others often belong to containers or VPNs.
    return sorted(usable, key=lambda text: (text[:8] != "192.168.", text[:3] != "10."))


def is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def is_own_device(name: str) -> bool:
    """Whether this host name leads every device back to itself."""
    if not is_address(name):
        return name == "localhost"
    address = ipaddress.ip_address(name)
    return address.is_loopback or address.is_unspecified


def origin(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
