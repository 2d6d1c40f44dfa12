"""A picture and its caption, as one message."""

import hashlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PIL.Image import Image

from claimlight.deadline import time_limit
from claimlight.pictures.opening import open_picture
from claimlight.pipeline import Highlight
from claimlight.results import Check
from claimlight.text.validation import MAX_CHARACTERS

if TYPE_CHECKING:
    from claimlight.checker import Checker
    from claimlight.parts import Parts
    from claimlight.pictures.marking import MarkedPicture
    from claimlight.pictures.reader import PictureText

NO_TEXT = Check("", "other", "no_claim", "none", 0.0, (), (), "no_text")


@dataclass(frozen=True)
class PictureMessage:
    picture: Image
    read: "PictureText"
    caption: str

    @classmethod
    def of(cls, data: bytes, caption: str, parts: "Parts") -> "PictureMessage":
        picture = open_picture(data)
        read = parts.picture_reader()
        with time_limit(parts.seconds_per_check):
            return cls(picture, read(picture), caption.strip())

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.caption, self.read.text]))[:MAX_CHARACTERS]

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.picture.tobytes()).hexdigest()[:32]

    def check(self, checker: "Checker", highlight: Highlight) -> Check:
        return checker.check(self.text, highlight=highlight) if self.text else NO_TEXT

    def marked(self, check: Check | None = None) -> "MarkedPicture":
        """Draw a check's highlights. It may be of only part of the text, without a request."""
        from claimlight.pictures.marking import marked

        weights = [0.0] * (len(self.caption) + 1 + len(self.read.text))
        if check and (start := self.text.rfind(check.text)) >= 0:
            own = [segment.weight for segment in check.segments for _ in segment.text]
            weights[start : start + len(own)] = own
        first = len(self.caption) + 1 if self.caption else 0
        return marked(self.picture, self.read, weights[first : first + len(self.read.text)])
