"""What the reader of a source is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from claimlight.tables.header import Row


class Document(NamedTuple):
    """Something that a source publishes under a lasting name: a page, an article, a whole sheet.

    `rows` are its fact-checks, in the library's columns. With none, it has been withdrawn. They are
    None if it is unchanged or could not be read, and then what it said before stands.
    """

    name: str
    rows: Sequence[Row] | None


@dataclass
class Reading:
    """One reading of a source. The reader updates the last three fields as it goes.

    `state` is kept for the next reading, also after a failure, so it must never run ahead of the
    documents given. A reading `is_complete` if any document that it did not give is withdrawn.
    """

    url: str
    options: Mapping[str, str] = field(default_factory=dict, repr=False)
    state: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    is_complete: bool = False
