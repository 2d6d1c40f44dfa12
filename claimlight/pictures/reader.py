"""Read the message in a picture."""


from PIL import Image

from claimlight.pictures.lines import PictureText
from claimlight.pictures.networks import Detector, Recogniser

__all__ = ["PictureReader", "PictureText"]


class PictureReader:
    def __init__(self) -> None:
        self._detect, self._recognise = Detector(), Recogniser()

    def __call__(self, picture: Image.Image) -> PictureText:
        return PictureText()
