from ifaddr import IP, Adapter

from companion.cli import addresses


def test_the_hotspot_comes_before_a_wired_address_which_its_guests_cannot_reach(monkeypatch):
    ips = "127.0.0.1", "192.0.2.15", "10.42.0.1"
    adapters = [Adapter(ip, ip, [IP(ip, 24, ip)]) for ip in ips]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    assert addresses.origins("0.0.0.0", 80) == ["http://10.42.0.1", "http://192.0.2.15"]
