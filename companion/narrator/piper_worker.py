"""Piper, in a process of its own: `python -m companion.narrator.piper_worker MODEL`.

Each line in is a JSON string. Each reply is its rate and its length in bytes, and then its 16-bit samples.
"""

import json
import os
import struct
import sys
from pathlib import Path

HEADER = struct.Struct("<II")
THREADS = 2
NICENESS = 10
"""The camera and the taps come first."""


def main(model: Path) -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from piper import PiperConfig, PiperVoice, SynthesisConfig

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_cpu_mem_arena = THREADS, False
    options.enable_mem_pattern = False  # it would keep a plan for each length of sentence
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
    config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
    voice, manner = PiperVoice(session, config), SynthesisConfig(volume=0.9)
    for line in sys.stdin:
        speech = b"".join(chunk.audio_int16_bytes for chunk in voice.synthesize(json.loads(line), manner))
        sys.stdout.buffer.write(HEADER.pack(config.sample_rate, len(speech)) + speech)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
