"""What the gateway, the actions and the editors' page work with. A server has one of each."""

from claimlight.checker import Checker
from claimlight.desk.reports import Reports
from claimlight.desk.shares import Shares
from claimlight.library.store import Library
from claimlight.services.gate import Gate
from claimlight.services.prober import Prober

# Checks and chat messages. Probes can hold only half of the working places, so never starve them.
WORKING, WAITING, SECONDS_FOR_A_TURN = 8, 64, 45


class Services:
    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.prober = Prober(checker)
        self.gate = Gate(WORKING, WAITING, SECONDS_FOR_A_TURN)
        self.library = Library()
        self.reports = Reports(self.library.database)
        self.shares = Shares(self.library.database)
