"""Runs the small networks that `tools/reader` trains."""

from importlib.resources import files
from typing import cast

import cv2
import numpy as np

from companion.vision.standard.indices import Floats


class Network:
    def __init__(self, name: str) -> None:
        model = files("companion.vision.standard").joinpath(f"{name}.onnx").read_bytes()
        self._net = cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8))

    def __call__(self, batch: Floats) -> Floats:
        self._net.setInput(batch)
        return cast(Floats, self._net.forward())
