"""What editors do. Each act is one transaction, and is indexed before a reader needs it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Any, NamedTuple

from claimlight.desk.accounts import Accounts
from claimlight.desk.counts import Counts
from claimlight.desk.fact_check_form import Fields, fields_of, rewritten, written
from claimlight.desk.followers import Followers
from claimlight.desk.reports import Label, Reported, Reports
from claimlight.desk.shares import Shares
from claimlight.desk.uploads import Uploads
from claimlight.errors import InputError
from claimlight.library.entry import FactCheck
from claimlight.library.history import History
from claimlight.library.sources.subscriptions import Subscriptions
from claimlight.library.store import COMMAND_LINE, Act
from claimlight.matching.message import Message
from claimlight.parts import Parts
from claimlight.results import Check, Probe, evidence_of
from claimlight.text.sentences import on_one_line

MOST_PROBED = 3
# A large import is indexed for longer, while the editor goes on.
SECONDS_TO_INDEX = 3
RESOLVED_MEANWHILE = "another editor has resolved these reports meanwhile"


class OppositeError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "a ticked message seems to say the opposite of the claim, yet both would get this "
            "rating. Write the claim as the message has it, and rate that"
        )


class StaleError(InputError):
    """What a form was about has changed since the form was opened."""


class RepeatedError(InputError):
    """The same form has been sent before."""


class Answered(NamedTuple):
    """A saved answer. `missed` counts the messages that do not get it when they are checked."""

    entry_id: int
    missed: int


class Rewording(NamedTuple):
    text: str
    is_missed: bool


class Desk:
    def __init__(self, parts: Parts) -> None:
        self._parts, self.library = parts, parts.library()
        database = self.library.database
        self.reports = Reports(database, lambda *texts: parts.pipeline().repeats(*texts))
        self.shares, self.uploads = Shares(database), Uploads(database)
        self.accounts, self.counts = Accounts(database), Counts(database)
        self.history, self.sources = History(self.library), Subscriptions(self.library)
        self.followers = Followers(self.library)
        self._who, self._form = COMMAND_LINE, ""

    def used_by(self, who: str, form: str = "") -> "Desk":
        """The same desk, whose acts are in somebody's name. A named form acts only once."""
        desk = copy(self)
        desk._who, desk._form = who, form
        return desk

    @contextmanager
    def act(self, summary: str = "") -> Iterator[Act]:
        before = self.library.change_token()
        with self.library.act(summary, self._who, self._form or None) as act:
            if self._form and self.history.has_taken(self._form):
                raise RepeatedError("that form has been sent before")
            yield act
        if self.library.change_token() != before:
            self._parts.search().catch_up(SECONDS_TO_INDEX)

    def write(self, fields: Fields, entry_id: int | None = None) -> FactCheck:
        """Save a new fact-check, or rewrite the one with that id, if it has the form's version."""
        if entry_id is None:
            with self.act("Wrote a fact-check"):
                return self.library.get(self.library.save(written(fields)))
        with self.act(f"Edited fact-check {entry_id}"):
            old = self._unchanged(entry_id, fields.get("version"))
            # A reported message that was the claim itself keeps its answer under a new claim.
            reported = [
                text
                for text in self.reports.answered_by(entry_id)
                if _is_among(_spellings(text), old.claim)
            ]
            with self.history.erasing_a_deleted_claim(old):
                return self.library.get(self.library.save(rewritten(old, fields, reported)))

    def add_wording(self, entry_id: int, wording: str) -> None:
        with self.act(f"Edited fact-check {entry_id}"):
            old = self.library.get(entry_id)
            self.library.save(rewritten(old, fields_of(old), [wording]))

    def remove(self, entry_id: int, version: str | None = None) -> None:
        with self.act(f"Removed fact-check {entry_id}"):
            old = self._unchanged(entry_id, version)
            with self.history.erasing_a_deleted_claim(old):
                self.library.remove(entry_id)

    def add(self, entries: Iterable[FactCheck], name: str) -> Counter[str]:
        with self.act(f"Imported {name}"):
            return self.library.add(entries)

    def answer(self, copies: Sequence[Reported], fields: Fields, is_same: bool) -> Answered:
        """Resolve reports with a new fact-check. `is_same` overrules an OppositeError."""
        pipeline, messages = (
            self._parts.pipeline(),
            [one.text for one in copies if not one.is_a_photo],
        )
        entry = written(fields, messages)
        if not is_same and any(pipeline.opposes(text, entry.claim) for text in messages):
            raise OppositeError
        with self.act("Answered a report") as act:
            entry_id = self.library.save(entry)
            self._resolve(copies, fact_check_id=entry_id, act_id=act.record())
        cited = ({one.id for one in evidence_of(check)} for check in pipeline.check_all(messages))
        return Answered(entry_id, sum(entry_id not in ids for ids in cited))

    def answer_with(self, copies: Sequence[Reported], entry_id: int) -> None:
        """Resolve reports with a fact-check that their messages get already."""
        checks = self._parts.pipeline().check_all([one.text for one in copies])
        if not all(entry_id in answers_of(check) for check in checks):
            raise InputError("a ticked message does not get that fact-check; untick it")
        with self.act("Answered a report") as act:
            self._resolve(copies, fact_check_id=entry_id, act_id=act.record())

    def close(self, copies: Sequence[Reported], label: Label) -> None:
        with self.act("Closed a report without a fact-check") as act:
            self._resolve(copies, label=label, act_id=act.record())

    def delete_reports(self, ids: Sequence[int]) -> None:
        """Delete reports, and their messages from the fact-checks that answered them."""
        with self.act("Deleted a report") as act:
            removed = self.history.removed_answers()
            for text, answer_id in set(self.reports.delete(ids)):
                act.record()
                # A publisher's wording stays, though a reader sent the same words.
                answers = self.library.entries([answer_id or 0])
                foreign = {one.id for one in answers if not one.is_by_editor}
                for entry_id in filter(None, {answer_id, *removed} - foreign):
                    others = map(_spellings, self.reports.answered_by(entry_id))
                    gone = _spellings(text).difference(*others)
                    self.history.erase(entry_id, partial(_is_among, gone))

    def _resolve(self, copies: Sequence[Reported], **outcome: Any) -> None:
        if not all(self.reports.resolve([one.id], **outcome) for one in copies):
            raise StaleError(RESOLVED_MEANWHILE)

    def _unchanged(self, entry_id: int, version: str | None) -> FactCheck:
        entry = self.library.get(entry_id)
        if version and version != entry.version:
            raise StaleError("this fact-check has been changed since you opened it")
        return entry


def answers_of(check: Check) -> list[int]:
    """The ids of the rated fact-checks whose claims a message surely passes on."""
    made = (one for one in evidence_of(check) if (one.match, one.stance) == ("sure", "agrees"))
    return list(dict.fromkeys(one.id for one in made if one.id and one.rating != "unrated"))


def rewordings_of(entry: FactCheck, probe: Callable[[str], Probe]) -> list[Rewording]:
    """Find the hardest rewordings of a claim. Another entry's equal verdict is no miss."""
    found = {}
    for probed in map(probe, entry.all_wordings[:MOST_PROBED]):
        for one in probed.paraphrases:
            found[one.text] = one.basis != "fact_check" or one.verdict != probed.verdict
    return [Rewording(*one) for one in found.items() if one[0] not in entry.all_wordings]


def _is_among(spellings: set[str], wording: str) -> bool:
    return _letters(wording) in spellings


def _spellings(message: str) -> set[str]:
    return {_letters(message), _letters(on_one_line(message))}


def _letters(text: str) -> str:
    """A text's bare letters, or itself if it is only a link."""
    return Message(text).letters.text or text.strip()
