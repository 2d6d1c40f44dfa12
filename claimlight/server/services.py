"""What the routes and the actions work with. A server has one of each."""

from claimlight.chat.held_pictures import HeldPictures
from claimlight.checker import checker_with
from claimlight.desk.editing import Desk
from claimlight.parts import Parts
from claimlight.server.admission import Admission
from claimlight.server.prober import Prober
from claimlight.settings import Settings

SECONDS_PER_CHECK = 30


class Services:
    def __init__(self, parts: Parts) -> None:
        self.parts, self.checker = parts, checker_with(parts)
        self.prober = Prober(self.checker)
        self.admission = Admission()
        self.desk = Desk(parts)
        self.pictures = HeldPictures(Settings().redis_url)
