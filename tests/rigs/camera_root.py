"""Runs camera.py against the real picamera2, on libcamera's virtual camera: `make test-camera`."""

import shutil
import sys
from subprocess import CalledProcessError

from PIL import Image

from tests.rigs.pi_root import Pi, write
from tests.rigs.roots import CHECKOUT, apt_install, debian, kept, pip, run

PICAMERA2 = "picamera2==0.3.38"
FROM_DEBIAN = ["libcamera", "numpy", "pil", "prctl", "piexif", "jsonschema", "tqdm", "libarchive-c", "pytest"]
FROM_PIP = [PICAMERA2, "simplejpeg", "videodev2", "av", "OpenEXR", "opencv-python-headless<4.12"]

VIRTUAL_CAMERA = """\
"/base/i2c/sensor@1a":
  model: imx708
  supported_formats:
  - {width: 1920, height: 1080, frame_rates: [15, 30]}
  frames:
    path: /srv/red.jpg
"""


def make(root):
    run("cp", "--archive", debian("trixie"), root)
    apt_install(root, "libcamera-ipa", *(f"python3-{name}" for name in FROM_DEBIAN))
    pip("trixie", "install", "--no-deps", "--target", root / "srv/python", *FROM_PIP)


def confinement():
    """The unit's own, so that the tests show that it leaves libcamera working."""
    unit = (CHECKOUT / "systemd/table-companion.service").read_text()
    lines = unit[unit.index("AmbientCapabilities") : unit.index("[Install]")].split("\n")
    return [f"--property={line}" for line in lines if line]


def main():
    root = kept("trixie-camera", make)
    Image.new("RGB", (1920, 1080), "red").save(root / "srv/red.jpg")
    write(root / "usr/share/libcamera/pipeline/virtual/virtual.yaml", VIRTUAL_CAMERA)
    for folder in "hardware", "tests":
        shutil.copytree(CHECKOUT / folder, root / "srv/project" / folder, dirs_exist_ok=True)
    service = ["--uid=nobody", "--working-directory=/srv/project", "--setenv=PYTHONPATH=/srv/python"]
    service += [*confinement(), "--property=RuntimeMaxSec=300"]
    pytest = ["python3", "-m", "pytest", "--noconftest", "-p", "no:cacheprovider", "tests/rigs/camera.py"]
    pi = Pi(root)
    try:
        pi.power_up(serial="1")
        print(pi.sh('systemd-run --quiet --wait --pipe "$@"', *service, *pytest, *sys.argv[1:]))
    except CalledProcessError as failure:
        sys.exit(failure.returncode)
    finally:
        pi.pull_the_plug()


if __name__ == "__main__":
    main()
