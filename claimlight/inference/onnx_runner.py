"""Run an exported network."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# ONNX Runtime reports to Microsoft unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

NETWORK_FILE = "network.onnx"
VECTORS_FILE = "vectors.npy"


class OnnxRunner:
    def __init__(self, folder: Path) -> None:
        # The pieces' vectors are most of a multilingual model. Mapped, only those in use are read.
        self._vectors = np.load(folder / VECTORS_FILE, mmap_mode="r")
        self._session = onnxruntime.InferenceSession(
            folder / NETWORK_FILE, session_options(), providers=["CPUExecutionProvider"]
        )

    def __call__(self, ids: NDArray[np.int64], mask: NDArray[np.int64]) -> NDArray[np.float32]:
        vectors = self._vectors[ids].astype(np.float32)
        return self._session.run(None, {"vectors": vectors, "mask": mask})[0]


def session_options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = _threads()
    options.log_severity_level = 3
    # Idle threads would otherwise spin while the next model needs their cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Patterns are kept for each shape of input, and nearly every batch has a new one.
    options.enable_mem_pattern = False
    return options


def _threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 0
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() else cores
