"""Clears the demo table when its cards have served, as the players would clear the tray."""

from companion.rules.scene import Awaited
from hardware.cameras.demo import DemoCamera


class DemoSweeper:
    def __init__(self, demo: DemoCamera) -> None:
        self._demo = demo
        self._question: object = None

    def follow(self, awaited: Awaited | None, deck: str) -> None:
        if (awaited, deck) != self._question:
            self._question = awaited, deck
            self._demo.lay([])
