"""An emulated Arm computer that says it is a Pi 4, and boots the card. It can reach nothing outside itself.

Its pins, its screen and its sound are watched from outside, through QEMU.
"""

import base64
import json
import queue
import socket
import subprocess
import threading
from contextlib import ExitStack

from PIL import Image

from tests.rigs.pi_root import eventually
from tests.rigs.roots import run

BOARD = [
    "qemu-system-aarch64",
    "-machine",
    "virt,gic-version=3",
    "-cpu",
    "cortex-a72",
    "-smp",
    "2",
    "-m",
    "2048",
]
GPIO_DIRECTION = 0x9030400  # of the board's PL061, which has lines 0 to 7


class Line:
    """A socket to QEMU that carries a line at a time."""

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        eventually(lambda: self.socket.connect(str(path)) is None)
        self.lines = self.socket.makefile()

    def send(self, text):
        self.socket.sendall(text.encode() + b"\n")

    def call(self, command, **arguments):
        self.send(json.dumps({"execute": command, "arguments": arguments}))
        for reply in map(json.loads, self.lines):
            assert "error" not in reply, reply
            if "return" in reply:
                return reply["return"]
        raise ConnectionError

    def close(self):
        self.lines.close()
        self.socket.close()


class Pins:
    """`changes` has every (line, level) that the machine has driven."""

    def __init__(self, line, chip):
        self.changes, self._line, self._chip, self._replies = [], line, chip, queue.Queue()
        self.listener = threading.Thread(target=self._listen, daemon=True)
        self.listener.start()
        self._ask(f"irq_intercept_out {chip}")

    def drive(self, pin, level):
        """As a button or a resistor would."""
        self._ask(f"set_irq_in {self._chip} unnamed-gpio-in {pin} {int(level)}")

    def is_output(self, pin):
        return bool(int(self._ask(f"readl {GPIO_DIRECTION}"), 16) >> pin & 1)

    def levels(self, pin):
        return [level for line, level in self.changes if line == pin]

    def _ask(self, command):
        self._line.send(command)
        verdict, _, value = self._replies.get(timeout=30).partition(" ")
        assert verdict == "OK", value
        return value

    def _listen(self):
        for message in map(str.strip, self._line.lines):
            if message.startswith("IRQ"):
                self.changes.append((int(message.split()[2]), "raise" in message))
            else:
                self._replies.put(message)


class Machine:
    def __init__(self, folder):
        self.folder, self.process = folder, None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def power_up(self, serial, high=()):
        """`high` are the lines that something outside holds high."""
        folder, self._closing = self.folder, ExitStack()
        for name in "monitor", "pins", "agent":
            (folder / name).unlink(missing_ok=True)
        self.process = subprocess.Popen([*BOARD, *self._parts(), "-dtb", self._device_tree(serial), "-S"])
        self._monitor, pins, self._agent = (Line(folder / name) for name in ("monitor", "pins", "agent"))
        for line in self._monitor, pins, self._agent:
            self._closing.callback(line.close)
        self._monitor.call("qmp_capabilities")
        devices = self._monitor.call("qom-list", path="/machine/unattached")
        chip = next(one["name"] for one in devices if "pl061" in one["type"])
        self.pins = Pins(pins, f"/machine/unattached/{chip}")
        for pin in high:
            self.pins.drive(pin, True)
        self._monitor.call("cont")
        self._agent.socket.settimeout(600)
        self._agent.call("guest-ping")

    def pull_the_plug(self):
        """Whatever the machine has not yet written to its disk is lost."""
        if self.process:
            self.process.kill()
            self.process.wait()
            self.pins.listener.join()
            self._closing.close()
            self.process = None

    def sh(self, script, *arguments, seconds=300):
        options = {"path": "/bin/sh", "arg": ["-ec", script, "sh", *arguments], "capture-output": True}
        pid = self._agent.call(
            "guest-exec", **options, env=["PATH=/usr/local/bin:/usr/sbin:/usr/bin", "LANG=C.UTF-8"]
        )["pid"]
        done = eventually(
            lambda: (now := self._agent.call("guest-exec-status", pid=pid))["exited"] and now, seconds
        )
        output, errors = (base64.b64decode(done.get(f"{name}-data", "")).decode() for name in ("out", "err"))
        if done.get("exitcode") != 0:
            print(script, output, errors)
            raise subprocess.CalledProcessError(done.get("exitcode", 1), script, output, errors)
        return output.strip()

    def screenshot(self):
        self._monitor.call("screendump", filename=str(self.folder / "screen.ppm"))
        with Image.open(self.folder / "screen.ppm") as picture:
            return picture.copy()

    def sound(self):
        """All that the sound card has played, as 16-bit samples."""
        return (self.folder / "sound.wav").read_bytes()[44:]

    def _parts(self):
        folder = self.folder
        options = [
            ("-kernel", folder / "vmlinuz"),
            ("-initrd", folder / "initrd.img"),
            # The screen is unplugged until a test says otherwise.
            (
                "-append",
                "root=/dev/vda quiet console=ttyAMA0 net.ifnames=0 mitigations=off video=Virtual-1:d",
            ),
            ("-drive", f"file={folder}/card.img,format=raw,if=virtio"),
            ("-nic", f"user,restrict=on,model=virtio-net-pci,hostfwd=tcp:127.0.0.1:{self.port}-:80"),
            ("-device", "virtio-rng-pci"),
            ("-device", "virtio-gpu-pci,xres=1280,yres=720"),
            ("-audiodev", f"wav,id=sound,path={folder}/sound.wav"),
            ("-device", "intel-hda"),
            ("-device", "hda-output,audiodev=sound"),
            ("-device", "virtio-serial-pci"),
            ("-chardev", f"socket,id=agent,path={folder}/agent,server=on,wait=off"),
            ("-device", "virtserialport,chardev=agent,name=org.qemu.guest_agent.0"),
            ("-qmp", f"unix:{folder}/monitor,server=on,wait=off"),
            ("-qtest", f"unix:{folder}/pins,server=on,wait=off"),
            ("-qtest-log", "none"),
            ("-accel", "tcg"),
            ("-serial", f"file:{folder}/console.txt"),
            ("-display", "none"),
            ("-global", "virtio-net-pci.romfile="),
        ]
        return [word for option in options for word in option]

    def _device_tree(self, serial):
        tree = self.folder / "board.dtb"
        run(*BOARD, "-machine", f"dumpdtb={tree}", "-nic", "none", "-display", "none", capture_output=True)
        run("fdtput", "--type=s", tree, "/", "model", "Raspberry Pi 4 Model B Rev 1.4")
        run("fdtput", "--type=s", tree, "/", "serial-number", serial)
        run("fdtput", "--auto-path", "--type=x", tree, "/system", "linux,revision", "c03114")
        run("fdtput", "--remove", tree, "/gpio-keys")  # the power button, which has one of the lines
        return tree
