"""Runs the small eight-bit networks that `tools/reader` trains."""

import os
from importlib.resources import files
from typing import cast

import numpy as np
from numpy.typing import NDArray

# From its import onwards, onnxruntime reports to its makers unless this is set.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

Floats = NDArray[np.float32]


class Network:
    def __init__(self, name: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # More would spin while they wait.
        options.enable_mem_pattern = False  # It keeps a plan for each size of picture, and windows have many.
        model = files("companion.vision").joinpath("models", f"{name}.onnx").read_bytes()
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def __call__(self, batch: Floats) -> Floats:
        return cast(Floats, self._session.run(None, {"pictures": batch})[0])
