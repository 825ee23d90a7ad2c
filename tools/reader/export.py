"""Writes a trained network as an eight-bit ONNX file."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import onnx
import torch

import companion.vision.network  # noqa: F401  It turns onnxruntime's telemetry off, so it comes first.

# isort: split
from onnxruntime.quantization import CalibrationDataReader, quantize_static


class _Samples(CalibrationDataReader):
    def __init__(self, batches: Iterable[torch.Tensor]) -> None:
        self._inputs = ({"pictures": batch.numpy()} for batch in batches)

    def get_next(self) -> dict | None:
        return next(self._inputs, None)


def export(network: torch.nn.Module, samples: list[torch.Tensor], free_axes: dict, path: Path) -> None:
    """`samples` are batches of rendered lessons, which set the range of each layer's eight bits."""
    network.eval().to(memory_format=torch.contiguous_format)
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder, "exact.onnx")
        torch.onnx.export(
            network,
            (samples[0][:1],),
            exact,
            dynamo=False,
            input_names=["pictures"],
            dynamic_axes={"pictures": free_axes},
            opset_version=13,
        )
        # The last layer's answers differ too much in range to share eight bits.
        last = onnx.load(exact).graph.node[-1].name
        # Without the reduced range, sums overflow on older x86 processors.
        quantize_static(
            exact, path, _Samples(samples), per_channel=True, reduce_range=True, nodes_to_exclude=[last]
        )
