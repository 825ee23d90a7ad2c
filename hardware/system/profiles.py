"""NetworkManager's key files. A password goes in one of these, never on a command line."""

from uuid import NAMESPACE_DNS, UUID, uuid5

from hardware.system.requests import HOTSPOT_ADDRESS, HOTSPOT_NETWORK

HOTSPOT = uuid5(NAMESPACE_DNS, "hotspot.table-companion")

Sections = dict[str, dict[str, str]]


def id_of(ssid: str) -> UUID:
    return uuid5(HOTSPOT, ssid)


def hotspot_profile(name: str, password: str, allowed: bool) -> bytes:
    """With the lowest priority there is, NetworkManager turns to it only when nothing else will connect."""
    connection = {"id": "Table Companion hotspot", "uuid": str(HOTSPOT), "type": "wifi"}
    # Plain WPA2 with protected management frames off (pmf 1): with them, clients have failed to join a Pi.
    wpa2 = {"key-mgmt": "wpa-psk", "proto": "rsn;", "pairwise": "ccmp;", "group": "ccmp;", "pmf": "1"}
    # Guests reach the box and nothing else: its own replies are routed, and whatever it would pass on is not.
    only_the_box = {
        "routing-rule1": f"priority 100 from {HOTSPOT_NETWORK} iif lo table 254",
        "routing-rule2": f"priority 101 from {HOTSPOT_NETWORK} type prohibit",
    }
    return _key_file(
        {
            "connection": connection | {"autoconnect": str(allowed).lower(), "autoconnect-priority": "-999"},
            "wifi": {"mode": "ap", "band": "bg", "ssid": _as_bytes(name), "ap-isolation": "1"},
            "wifi-security": wpa2 | {"psk": password},
            "ipv4": {"method": "shared", "address1": f"{HOTSPOT_ADDRESS}/24"} | only_the_box,
            "ipv6": {"method": "disabled"},
        }
    )


def network_profile(ssid: str, password: str) -> bytes:
    sections: Sections = {
        "connection": {"id": ssid, "uuid": str(id_of(ssid)), "type": "wifi"},
        "wifi": {"mode": "infrastructure", "ssid": _as_bytes(ssid)},
        "ipv4": {"method": "auto", "may-fail": "false"},
    }
    if password:
        sections["wifi-security"] = {"key-mgmt": "wpa-psk", "psk": password}
    return _key_file(sections)


def _as_bytes(ssid: str) -> str:
    """Written as text, a name such as "1;2;" would itself be read as bytes."""
    return "".join(f"{byte};" for byte in ssid.encode())


def _key_file(sections: Sections) -> bytes:
    escapes = str.maketrans({"\\": r"\\", " ": r"\s", "\n": r"\n"})
    lines = []
    for section, values in sections.items():
        lines += [f"[{section}]", *(f"{key}={value.translate(escapes)}" for key, value in values.items()), ""]
    return "\n".join(lines).encode()
