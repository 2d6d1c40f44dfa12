"""Make a fact-check of the fields that an editor filled in."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from claimlight.errors import InputError
from claimlight.library.entry import BY_EDITOR, FactCheck
from claimlight.library.exporting import as_cell
from claimlight.library.importing import LONGEST_FIELD, AmbiguousDateError, read_entry
from claimlight.library.ratings import normalise_rating
from claimlight.text.sentences import on_one_line

Fields = Mapping[str, str]

_AS_TYPED = (
    *("rating", "category", "explanation", "url", "publisher", "date", "opposites"),
    *("translated_claim", "translated_explanation"),
)
_HOW_TO_DATE = "write the date as YYYY-MM-DD"


def fields_of(entry: FactCheck) -> Fields:
    return {name: as_cell(value) for name, value in asdict(entry).items()} | {
        "version": entry.version
    }


def written(fields: Fields, messages: Sequence[str] = ()) -> FactCheck:
    """Make a new fact-check, which `messages` are to get as their answer."""
    entry = _read(fields, messages)
    return replace(entry, origin=BY_EDITOR, revised=_now())


def rewritten(old: FactCheck, fields: Fields, messages: Sequence[str] = ()) -> FactCheck:
    """Apply a form to an entry. Mending only a link or a date keeps its origin and rank."""
    new = _without_outdated(old, _read(fields, messages))
    is_same_answer = (new.rating, new.explanation) == (old.rating, old.explanation)
    says_the_same = is_same_answer and {*new.all_wordings} <= {*old.all_wordings}
    new = replace(
        new,
        id=old.id,
        source_id=old.source_id,
        origin=old.origin if is_same_answer else BY_EDITOR,
        revised=old.revised if says_the_same else _now(),
        language=old.language if new.claim == old.claim else new.language,
        original_rating=old.original_rating if new.rating == old.rating else new.original_rating,
    )
    return replace(new, is_edited=old.is_edited or new != old)


def _without_outdated(old: FactCheck, new: FactCheck) -> FactCheck:
    """Under a new rating, drop what was written for the old one and has been overlooked.

    An explanation that was left as it was stays, unless its translation was rewritten.
    """
    if new.rating == old.rating:
        return new
    outdated: dict[str, Any] = {
        name: ""
        for name in ("translated_explanation", "category")
        if vars(new)[name] == vars(old)[name]
    }
    is_retranslated = new.translated_explanation not in ("", old.translated_explanation)
    if is_retranslated and new.explanation == old.explanation:
        outdated["explanation"] = ""
    return replace(new, **outdated)


def _read(fields: Fields, messages: Sequence[str] = ()) -> FactCheck:
    rating = fields.get("rating", "")
    if normalise_rating(rating) != rating:
        raise InputError("choose a rating")
    claim = _one_line(fields.get("claim", ""))
    wordings = [*fields.get("wordings", "").splitlines(), *map(_one_line, messages)]
    try:
        values = {name: fields.get(name) for name in _AS_TYPED}
        entry, _ = read_entry(values | {"claim": claim, "wordings": wordings}, date_order=None)
    except AmbiguousDateError as error:
        raise InputError(_HOW_TO_DATE) from error
    except ValueError as error:
        raise InputError(str(error)) from error
    if not any(map(str.isalnum, entry.claim)):
        raise InputError("write the claim")
    if fields.get("url", "").strip() and not entry.url:
        raise InputError("the link must begin http:// or https://")
    if fields.get("date", "").strip() and not entry.date:
        raise InputError(_HOW_TO_DATE)
    distinct = (one for one in dict.fromkeys(entry.wordings) if one != entry.claim)
    return replace(entry, wordings=tuple(distinct))


def _now() -> int:
    return time.time_ns() // 10**6


def _one_line(text: str) -> str:
    line = on_one_line(text)
    return line if len(line) <= LONGEST_FIELD else text
