"""Check rows a batch at a time, in order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from claimlight.batch.reading import MessageRow
from claimlight.results import Check

BATCH = 32

# A row with a fault has no check.
Checked = tuple[MessageRow, Check | None]


def check_rows(
    rows: Iterable[MessageRow], check_all: Callable[[Sequence[str]], list[Check]]
) -> Iterator[Checked]:
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH)):
        checks = iter(check_all([row.text for row in batch if not row.fault]))
        yield from ((row, None if row.fault else next(checks)) for row in batch)
