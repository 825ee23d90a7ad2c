"""The Pi's operating system: systemd, Wi-Fi, the box's name and its power.

The table faces an untrusted network, so it has no privileges. What needs root is done by the root helper,
a second service that has no network and accepts only the requests in requests.py.
"""
