"""Match a table's headings to fields."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from claimlight.tables.cells import heading_key

# How much longer than a name its heading may be, by spaces and punctuation.
MAX_PADDING = 30


@dataclass(frozen=True)
class Columns:
    """The names under which each field may appear, best first, and the fields a table must have."""

    names: Mapping[str, Sequence[str]]
    required: Sequence[str]

    def including(self, chosen: Mapping[str, str]) -> "Columns":
        """Add headings to the names of the fields that were chosen for them."""
        names = {
            field: [*(heading for heading in chosen if chosen[heading] == field), *usual]
            for field, usual in self.names.items()
        }
        return Columns(names, self.required)

    def positions(self, cells: Iterable[Any]) -> list[int]:
        """Find the cells that name a required field; none unless every such field is named."""
        texts = ((at, str(cell).strip()) for at, cell in enumerate(cells) if cell is not None)
        keys = {at: heading_key(text) for at, text in texts if len(text) <= self._longest}
        found = [[at for at in keys if keys[at] in self._keys[field]] for field in self.required]
        return [at for some in found for at in some] if all(found) else []

    def is_surely_header(self, cells: Iterable[Any]) -> bool:
        """Tell whether a row names several required fields. Data may name one by chance."""
        return len(self.required) > 1 and bool(self.positions(cells))

    def assign(self, headings: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str]:
        """Give each field's heading: the first that was `chosen` for it, else its best name."""
        by_key = {heading_key(heading): field for heading, field in chosen.items()}
        free: dict[str, str] = {}
        taken: dict[str, str] = {}
        for heading in headings:
            field = chosen.get(heading, by_key.get(key := heading_key(heading)))
            if field is None:
                free.setdefault(key, heading)
            else:
                taken.setdefault(field, heading)
        found = {
            field: taken.get(field, next((free[key] for key in keys if key in free), None))
            for field, keys in self._keys.items()
        }
        return {field: heading for field, heading in found.items() if heading is not None}

    def pick(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """Take each field from under its best name."""
        return {field: record[heading] for field, heading in self._usual(tuple(record)).items()}

    @cached_property
    def _usual(self) -> Callable[[tuple[str, ...]], dict[str, str]]:
        return lru_cache(lambda headings: self.assign(headings, {}))

    @cached_property
    def _keys(self) -> dict[str, dict[str, None]]:
        return {field: dict.fromkeys(map(heading_key, one)) for field, one in self.names.items()}

    @cached_property
    def _longest(self) -> int:
        return MAX_PADDING + max(len(name) for one in self.required for name in self.names[one])
