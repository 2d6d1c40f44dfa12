"""What editors do. Each act is one transaction, and is indexed before a reader needs it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from claimlight.desk.fact_check_form import Fields, fields_of, rewritten, written
from claimlight.desk.reports import Reported, Reports
from claimlight.desk.shares import Shares
from claimlight.errors import InputError
from claimlight.library.entry import FactCheck
from claimlight.matching.message import Message
from claimlight.parts import Parts
from claimlight.results import Probe, evidence_of
from claimlight.text.sentences import on_one_line

MOST_PROBED = 3


class OppositeError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "a ticked message seems to say the opposite of the claim, yet both would get this "
            "rating. Write the claim as the message has it, and rate that"
        )


class Answered(NamedTuple):
    """A saved answer. `missed` counts the messages that do not get it when they are checked."""

    entry_id: int
    missed: int


class Rewording(NamedTuple):
    text: str
    is_missed: bool


class Desk:
    def __init__(self, parts: Parts) -> None:
        self._pipeline, self.library = parts.pipeline, parts.library()
        self.reports, self.shares = Reports(self.library.database), Shares(self.library.database)

    def write(self, fields: Fields, entry_id: int | None = None) -> int:
        """Save a new fact-check, or rewrite the one with that id. Returns the id."""
        with self._act():
            old = None if entry_id is None else self.library.get(entry_id)
            return self.library.save(rewritten(old, fields) if old else written(fields))

    def add_wording(self, entry_id: int, wording: str) -> None:
        with self._act():
            old = self.library.get(entry_id)
            wordings = "\n".join([*old.wordings, wording])
            self.library.save(rewritten(old, {**fields_of(old), "wordings": wordings}))

    def remove(self, entry_id: int) -> None:
        with self._act():
            self.library.remove(entry_id)

    def add(self, entries: Iterable[FactCheck]) -> Counter[str]:
        with self._act():
            return self.library.add(entries)

    def answer(self, copies: Sequence[Reported], fields: Fields, is_same: bool) -> Answered:
        """Resolve reports with a new fact-check. `is_same` overrules an OppositeError."""
        pipeline, messages = self._pipeline(), [copy.text for copy in copies]
        entry = written(fields, messages)
        if not is_same and any(pipeline.opposes(text, entry.claim) for text in messages):
            raise OppositeError
        with self._act():
            entry_id = self.library.save(entry)
            self.reports.resolve([copy.id for copy in copies], fact_check_id=entry_id)
        cited = ({one.id for one in evidence_of(check)} for check in pipeline.check_all(messages))
        return Answered(entry_id, sum(entry_id not in ids for ids in cited))

    def delete_reports(self, ids: Sequence[int]) -> None:
        """Delete reports, and their messages from the fact-checks that answered them."""
        with self._act():
            for text, entry_id in set(self.reports.delete(ids)):
                with suppress(InputError):
                    entry = self.library.get(entry_id or 0)
                    gone = {Message(one).letters.text for one in (text, on_one_line(text))}
                    kept = (one for one in entry.wordings if Message(one).letters.text not in gone)
                    self.library.save(replace(entry, wordings=tuple(kept)))

    @contextmanager
    def _act(self) -> Iterator[None]:
        with self.library.act("Edited"):
            yield
        self._pipeline().version()


def rewordings_of(entry: FactCheck, probe: Callable[[str], Probe]) -> list[Rewording]:
    """Find the hardest rewordings of a claim. Another entry's equal verdict is no miss."""
    found = {}
    for probed in map(probe, entry.all_wordings[:MOST_PROBED]):
        for one in probed.paraphrases:
            found[one.text] = one.basis != "fact_check" or one.verdict != probed.verdict
    return [Rewording(*one) for one in found.items() if one[0] not in entry.all_wordings]
