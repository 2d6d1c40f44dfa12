"""Is this message fake, and which words make it so?"""

from claimlight.checker import Checker
from claimlight.errors import ClaimlightError, InputError
from claimlight.results import Check, Claim, Edit, Evidence, Paraphrase, Probe, Segment, Sign

__all__ = [
    "Check",
    "Checker",
    "Claim",
    "ClaimlightError",
    "Edit",
    "Evidence",
    "InputError",
    "Paraphrase",
    "Probe",
    "Segment",
    "Sign",
]
