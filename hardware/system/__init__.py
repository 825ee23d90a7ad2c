"""The Pi's operating system: systemd, Wi-Fi, the box's name and its power.

The table faces a network of strangers, so it has no privileges. What needs root is done by the steward,
a second service that has no network and runs only the errands in errands.py.
"""
