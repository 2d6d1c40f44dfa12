"""Run RapidOCR's two networks: one finds lines of text, and the other spells them."""

from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import binary_dilation, find_objects, label

from claimlight import deadline
from claimlight.errors import ClaimlightError
from claimlight.inference.onnx_runner import onnxruntime, session_options

# The recogniser takes lines of this height, in pixels.
LINE_HEIGHT = 48
# The detector's sides are multiples of this.
STRIDE = 32
STRIP, OVERLAP = 40 * STRIDE, 3 * STRIDE
MOST_OUTLINES = 5000
# Of 255.
FAINTEST_INK = 12
# The recogniser leans towards seeing nothing, and so loses spaces and punctuation.
BLANK_WEIGHT = 0.1

# Four corners of (x, y), clockwise from the top left.
Corners = NDArray[np.float32]


class Detector:
    def __init__(self) -> None:
        try:
            from rapidocr.ch_ppocr_det.utils import DBPostProcess
        except ImportError as error:
            raise ClaimlightError(
                f"RapidOCR cannot be loaded ({error}). It needs opencv-python-headless, "
                "with no other build of OpenCV beside it"
            ) from error
        self._session = _session("PP-OCRv6_det_small.onnx")
        self._outline = DBPostProcess(
            box_thresh=0.5, max_candidates=MOST_OUTLINES, unclip_ratio=1.6, use_dilation=True
        )

    def __call__(self, picture: Image.Image, scale: float) -> list[Corners]:
        """Outline each line, in the picture's own pixels, looking at it `scale` times as large."""
        width, height = (max(1, round(side * scale / STRIDE)) * STRIDE for side in picture.size)
        seen = picture.resize((width, height), Image.Resampling.BILINEAR)
        # Strips are put together before lines are outlined, so no line is cut or found twice.
        chances = np.zeros((1, 1, height, width), dtype=np.float32)
        for first, last in _filled_bands(seen):
            for top in range(first, last, STRIP):
                bottom = min(top + STRIP, last)
                start, end = max(first, top - OVERLAP), min(last, bottom + OVERLAP)
                strip = _run(self._session, seen.crop((0, start, width, end)))
                chances[:, :, top:bottom] = strip[:, :, top - start : bottom - start]
        outlines, _ = self._outline(chances, (picture.height, picture.width))
        return [np.asarray(one, dtype=np.float32) for one in outlines]


class Recogniser:
    def __init__(self) -> None:
        self._session = _session("PP-OCRv6_rec_small.onnx")
        listed = self._session.get_modelmeta().custom_metadata_map["character"]
        self._alphabet = ["", *listed.splitlines(), " "]

    def __call__(self, line: Image.Image) -> tuple[str, list[float], float]:
        """Return a line's text, each character's middle as a share of its width, and a score."""
        chances = _run(self._session, line)[0]
        chances[:, 0] *= BLANK_WEIGHT
        best = chances.argmax(axis=1)
        # The network labels each thin column. A character is a run of one label, and 0 is none.
        columns = np.flatnonzero((best != 0) & (best != np.append(0, best[:-1])))
        spelt = [(char, column) for column in columns for char in self._alphabet[best[column]]]
        score = float(chances[columns, best[columns]].mean()) if spelt else 0.0
        middles = [float(column + 0.5) / len(best) for _, column in spelt]
        return "".join(char for char, _ in spelt), middles, score


def _filled_bands(picture: Image.Image) -> list[tuple[int, int]]:
    """Give the top and bottom of each stretch that is not blank, with a margin.

    The network misses a lone line among much empty space.
    """
    blocks = np.asarray(picture.convert("L")).reshape(-1, STRIDE * picture.width)
    is_filled = binary_dilation(np.ptp(blocks, axis=1) > FAINTEST_INK, iterations=OVERLAP // STRIDE)
    return [(one.start * STRIDE, one.stop * STRIDE) for (one,) in find_objects(label(is_filled)[0])]


def _session(name: str) -> onnxruntime.InferenceSession:
    options = session_options()
    # Nearly every picture has a new shape, and its memory should be given back afterwards.
    options.enable_cpu_mem_arena = False
    path = files("rapidocr") / "models" / name
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def _run(session: onnxruntime.InferenceSession, picture: Image.Image) -> NDArray[np.float32]:
    deadline.stop_if_late()
    blue_first = np.asarray(picture, dtype=np.float32).transpose(2, 0, 1)[None, ::-1]
    return session.run(None, {"x": blue_first / 127.5 - 1})[0]
