"""One game in WebKit, which is Safari's engine: `make test-webkit`."""

import base64
import json
import os
import socket
import subprocess
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.rigs.pi_root import eventually
from tests.serving import served

ENTER = "\ue007"


class WebKit:
    """As much of the WebDriver protocol as the game needs."""

    def __init__(self, port):
        self._url = f"http://127.0.0.1:{port}/session"
        self._url += "/" + eventually(lambda: self.send("", capabilities={}))["sessionId"]

    def send(self, path, method="POST", **fields):
        request = Request(
            self._url + path, json.dumps(fields).encode() if method == "POST" else None, method=method
        )
        try:
            with build_opener(ProxyHandler({})).open(request) as reply:
                return json.load(reply)["value"]
        except HTTPError as refusal:
            with refusal:
                print(path, fields, refusal.read())
            raise

    def act(self, xpath, action, **fields):
        def attempt():
            [element] = self.send("/element", using="xpath", value=xpath).values()
            self.send("/execute/sync", script="scrollTo(0, document.body.scrollHeight)", args=[])
            return self.send(f"/element/{element}/{action}", **fields) is None

        eventually(attempt, 20)
        eventually(lambda: self.send("/elements", using="css selector", value="body:not([aria-busy])"))

    def tap(self, words):
        self.act(
            f"//main//button[starts-with(normalize-space(), '{words}')]",
            "click",
        )

    def shows(self, words):
        return eventually(
            lambda: words in self.send("/execute/sync", script="return document.body.innerText", args=[]), 20
        )

    def photograph(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            Path(folder, f"webkit-{name}.png").write_bytes(base64.b64decode(self.send("/screenshot", "GET")))


@pytest.fixture
def webkit():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(["WebKitWebDriver", f"--port={port}"]) as driver:
        try:
            browser = WebKit(port)
            browser.send("/window/rect", width=1024, height=820)
            yield browser
            browser.send("", "DELETE")
        finally:
            driver.kill()


def test_the_assassin_is_played_from_pairing_to_the_verdict(webkit, tmp_path):
    with served(tmp_path, "demo") as box:
        webkit.send("/url", url=f"http://127.0.0.1:{box.port}/#code={box.code}")
        for number, player in enumerate(["Ana", "Bo", "Cy", "Di" + ENTER + ENTER], start=1):
            webkit.act(f"//input[@aria-label='Player {number}']", "value", text=player)
        for words in "Play The Assassin", "Start the clock", "I accuse":
            webkit.tap(words)
        webkit.photograph("accusing")
        eventually(lambda: box.box.camera_loop.preview())
        box.box.demo.lay([box.view["game"]["role"]])
        assert webkit.shows("Who made the accusation?")
        webkit.tap("Ana")
        assert webkit.shows("Bargain")
        assert eventually(lambda: box.view["game"]["result"], 20) == "passed"
        webkit.photograph("verdict")
