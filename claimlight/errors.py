"""The failures that are reported to people in one line, with no traceback."""


class ClaimlightError(Exception):
    """Something that claimlight needs is missing or not working."""


class InputError(ClaimlightError, ValueError):
    """What the caller gave cannot be used."""


class TextTooLongError(InputError):
    """The message is over the length limit."""


class PictureTooLargeError(InputError):
    """A picture has too many bytes or pixels."""


class BusyError(ClaimlightError):
    """The same request may succeed a little later."""


class TooSlowError(BusyError):
    """A check passed its deadline."""


class NotFoundError(InputError):
    """What the caller named does not exist."""
