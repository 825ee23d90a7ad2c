"""Runs the camera's tests against the real picamera2, on libcamera's virtual camera: `make test-camera`."""

from tests.rigs.roots import apt_install, debian, kept, pip, run

PICAMERA2 = "picamera2==0.3.38"
FROM_DEBIAN = ["libcamera", "numpy", "pil", "prctl", "piexif", "jsonschema", "tqdm", "libarchive-c", "pytest"]
FROM_PIP = [PICAMERA2, "simplejpeg", "videodev2", "av", "OpenEXR", "opencv-python-headless<4.12"]


def make(root):
    run("cp", "--archive", debian("trixie"), root)
    apt_install(root, "libcamera-ipa", *(f"python3-{name}" for name in FROM_DEBIAN))
    pip("trixie", "install", "--no-deps", "--target", root / "srv/python", *FROM_PIP)


if __name__ == "__main__":
    root = kept("trixie-camera", make)
