"""Training pairs made of model-written statements, in the frames that people put around them."""

import random
import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import regex

from claimlight.library.store import starter_entries
from claimlight.matching.embedder import Embedder
from claimlight.matching.message import Message
from claimlight.matching.search import EntryIndex
from claimlight.text.language import has_chinese

from ..data.examples import letters, split_by_hash
from ..data.statements import statement_rows
from .labels import Label, read_rows
from .names import Names
from .pairs import Pair

_MARKED = regex.compile(r"\[\[(.*?)\]\]")
_NEGATED = regex.compile(r"(?i)\b(?:no|not|never|cannot|nothing)\b|n['’]t\b|[不没沒无無]")
_CHECKING_HEADING = regex.compile(r"(?i)^\W*(?:\w+ )?(?:debunk|bust|fact.?check|[辟闢][谣謠]|澄清)")
_NUMBER = regex.compile(r"(?<![\w-])\d+|(?<=\p{Han})\d+")
_REVERSED = {"passes": "refutes", "refutes": "passes", "unclear": "unclear"}
NEIGHBOURS = 8


@dataclass
class Subject:
    """A claim, and bare statements that say the same, the opposite, or something else."""

    claims: list[str]
    is_true: bool | None = None
    denials: list[str] = field(default_factory=list)
    said: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


class WrittenPairs:
    """Pairs of model-written text. `held_out` are whole subjects, for fitting thresholds."""

    def __init__(self) -> None:
        self._frames: dict[tuple[bool, str], list[dict[str, str]]] = defaultdict(list)
        for row in read_rows("frames"):
            frame = row | {"frame": row["frame"].replace(r"\n", "\n")}
            role = row["kind"] if row["kind"] in {"chat", "correction"} else "frame"
            self._frames[row["language"] == "zh", role].append(frame)
        subjects: dict[str, Subject] = {}
        for entry in starter_entries():
            subject = Subject([entry.claim, entry.translated_claim], entry.rating == "true")
            subject.denials += entry.opposites
            subject.said["passes"] += entry.all_wordings
            subject.said["refutes"] += entry.opposites
            subjects |= dict.fromkeys(subject.claims, subject)
        self.pairs: list[Pair] = []
        self.held_out: list[Pair] = []
        for row in read_rows("written"):
            subject = subjects.setdefault(row["claim"], Subject([row["claim"]]))
            pair = _unmarked(row["claim"], row["message"], Label.of(row))
            (self.held_out if _is_held_out(subject) else self.pairs).append(pair)
            if pair.message == row["message"] and not pair.more and row["label"] != "asks":
                subject.said[row["label"]].append(pair.message)
        self.pairs += [
            _unmarked(r["claim"], r["message"], Label.of(r)) for r in read_rows("replies")
        ]
        self._names = Names()
        self._measured = {
            letters(row.text) for one in ("dev", "test") for row in statement_rows(one)
        }
        distinct = {id(one): one for one in subjects.values()}
        self._subjects = [one for one in distinct.values() if not _is_held_out(one)]
        self._statements = {
            chinese: [c for one in self._subjects for c in one.claims if has_chinese(c) == chinese]
            for chinese in (False, True)
        }

    def epoch(
        self, rng: random.Random, claims: Sequence[str], real: Sequence[Pair]
    ) -> Iterator[Pair]:
        """Draw an epoch's pairs. Real fact-checks' `claims` and `real` posts are framed too."""
        for pair in self.pairs:
            yield self._varied(pair, rng)
        for subject in self._subjects:
            for side in ("passes", "passes", "passes", "refutes", "refutes", "other", "other"):
                yield self._varied(self._of_subject(subject, side, rng), rng)
            yield self._unrelated(subject.claims[0], rng)
            for claim in filter(None, subject.claims):
                yield from self._renamed(claim, rng)
            yield from self._renamed(rng.choice(subject.said["passes"] + subject.claims[:1]), rng)
        for subject, others in self._neighbours:
            for other in rng.sample(others, len(others) // 2):
                yield self._varied(self._of_neighbours(subject, other, rng), rng)
        for claim in rng.sample(claims, len(self._subjects)):
            yield self._varied(self._framed(_bare(claim, claim, "passes"), None, rng), rng)
        short = [
            one for one in real if one.sides == ("passes",) and len(one.message.encode()) < 240
        ]
        for pair in rng.sample(short, len(short) // 4):
            yield self._framed(pair, None, rng)

    @cached_property
    def _neighbours(self) -> list[tuple[Subject, list[Subject]]]:
        """For each starter entry, the others that search offers beside it. With lookalikes as its
        only hard negatives, a model takes anything else on the same topic for a match."""
        subjects = {one.claims[0]: one for one in self._subjects}
        entries = [one for one in starter_entries() if one.claim in subjects]
        index, neighbours = EntryIndex.of(Embedder(), entries), []
        for entry in entries:
            nearest = (one.entry for one in index.nearest(Message(entry.claim), NEIGHBOURS + 1))
            others = [subjects[one.claim] for one in nearest if one is not entry]
            neighbours.append((subjects[entry.claim], others))
        return neighbours

    def _renamed(self, claim: str, rng: random.Random) -> Iterator[Pair]:
        """Change one name. From lookalikes alone, a model learns that any change is a new claim."""
        changes = [(self._names.renamed, "passes"), (self._names.about_another_thing, "other")]
        for change, side in 2 * changes:
            if (changed := change(claim, rng)) and letters(changed) not in self._measured:
                known, said = rng.sample([claim, changed], 2)
                pair = _bare(known, said.rstrip(".。") if rng.random() < 0.5 else said, side)
                framed = self._framed(pair, None, rng) if rng.random() < 0.25 else pair
                yield replace(framed, kind="renamed")

    def _of_neighbours(self, subject: Subject, other: Subject, rng: random.Random) -> Pair:
        statement = rng.choice(subject.said["passes"] + subject.said["refutes"])
        pair = _bare(_claim_for(statement, other.claims + other.denials, rng), statement, "other")
        return replace(self._framed(pair, None, rng) if rng.random() < 0.3 else pair, kind="near")

    def _of_subject(self, subject: Subject, side: str, rng: random.Random) -> Pair:
        statement = rng.choice(subject.said[side] + subject.claims * (side == "passes") or [""])
        if not statement:
            return self._unrelated(subject.claims[0], rng)
        # A desk's entry may be worded either way round, and in the other language.
        is_reversed = bool(subject.denials) and rng.random() < 0.3
        claim = _claim_for(statement, subject.denials if is_reversed else subject.claims, rng)
        if side == "other" and rng.random() < 0.3:
            claim, statement = statement, rng.choice(subject.said["passes"] + subject.claims)
        pair = _bare(claim, statement, _REVERSED.get(side, side) if is_reversed else side)
        is_true = None if subject.is_true is None else subject.is_true == (side == "passes")
        return self._framed(pair, is_true, rng) if rng.random() < 0.75 else pair

    def _framed(self, pair: Pair, is_true: bool | None, rng: random.Random) -> Pair:
        """Put a pair's message in a random frame.

        `is_true` is of the statement. Under a fact-checker's heading, a denial is the correction,
        and what affirms is the myth.
        """
        chinese, is_denial = has_chinese(pair.message), bool(_NEGATED.search(pair.message))
        is_correction = is_denial and is_true is not False
        role = "correction" if is_correction and is_true and rng.random() < 0.3 else "frame"
        frame = rng.choice(self._frames[chinese, role])
        label, text = frame["label"], frame["frame"]
        if label == "refutes" and is_correction:
            if _CHECKING_HEADING.match(text) and len(text) < 22 and text.endswith("{claim}"):
                label = "passes"
            elif rng.random() < 0.7:
                return pair
        has_others = "{other}" in text
        while "{other}" in text:
            text = text.replace("{other}", rng.choice(self._statements[chinese]).rstrip(".。"), 1)
        before, _, after = text.partition("{claim}")
        statement = pair.message.rstrip(".。") if after or rng.random() < 0.5 else pair.message
        if regex.search(r"[a-z,] $", before) and statement[1:2].islower():
            statement = statement[0].lower() + statement[1:]
        framed = _between(
            before, replace(pair, message=statement), after.replace("{claim}", statement)
        )
        if not pair.sides:
            return framed
        framed = replace(framed, kind=frame["kind"])
        (side,) = pair.sides
        sides = {"refutes": _REVERSED[side], "unclear": "unclear"}
        # Asking whether a myth is false is not saying so.
        sides["asks"] = side if side == "passes" else "unclear"
        return replace(framed, sides=(sides.get(label, side),), more=pair.more or has_others)

    def _varied(self, pair: Pair, rng: random.Random) -> Pair:
        chinese, draw = has_chinese(pair.message), rng.random()
        if draw < 0.22:
            is_claim = draw < 0.12
            chat = [one["frame"] for one in self._frames[chinese, "chat"]]
            added = rng.choices(
                self._statements[chinese] if is_claim else chat, k=rng.choice([1, 1, 1, 2, 5])
            )
            cut, stop = rng.randint(0, len(added)), "。" if chinese else ". "
            before = "".join(one.rstrip(".。") + stop for one in added[:cut])
            after = "".join(stop + one.rstrip(".。") for one in added[cut:])
            ended = replace(pair, message=pair.message.rstrip(".。")) if after else pair
            return replace(_between(before, ended, after), more=pair.more or is_claim)
        if draw < 0.3 and not chinese:
            at = rng.randrange(len(pair.message))
            typed = (
                rng.choice(string.ascii_lowercase)
                if pair.message[at].isalpha()
                else pair.message[at]
            )
            return replace(pair, message=pair.message[:at] + typed + pair.message[at + 1 :])
        shared = [n for n in _NUMBER.finditer(pair.message) if n[0] in _NUMBER.findall(pair.claim)]
        if draw > 0.7 and shared and pair.sides == ("passes",):
            number = rng.choice(shared)
            other = rng.choice([one for one in "123456789" if one != number[0][0]])
            changed = pair.message[: number.start()] + other + pair.message[number.start() + 1 :]
            return replace(pair, message=changed, sides=("passes", "refutes"), more=True)
        return pair

    def _unrelated(self, claim: str, rng: random.Random) -> Pair:
        chinese = has_chinese(claim)
        if rng.random() < 0.4:
            return Pair(claim, rng.choice(self._frames[chinese, "chat"])["frame"], 0)
        other = rng.choice(self._statements[chinese])
        return self._framed(_bare(claim, other, "passes" if other == claim else "other"), None, rng)


def _is_held_out(subject: Subject) -> bool:
    return split_by_hash(subject.claims[0], dev=5, test=0) == "dev"


def _claim_for(statement: str, claims: Sequence[str], rng: random.Random) -> str:
    """Pick one of the claims, usually in the statement's language."""
    alike = [one for one in claims if has_chinese(one) == has_chinese(statement)]
    return rng.choice(alike if alike and rng.random() < 0.85 else claims)


def _bare(claim: str, statement: str, side: str) -> Pair:
    pair = Pair.labelled(claim, statement, Label(side, False, (0, len(statement))))
    return replace(pair, kind="statement")


def _unmarked(claim: str, marked: str, label: Label) -> Pair:
    """Make a pair of a message whose claim stands between [[ and ]], unless it is all claim."""
    message = _MARKED.sub(r"\1", marked)
    marks = enumerate(_MARKED.finditer(marked))
    spans = tuple((mark.start() - 4 * count, mark.end() - 4 * count - 4) for count, mark in marks)
    pair = Pair.labelled(claim, message, label)
    is_bare = not (spans or label.more)
    pair = replace(pair, kind="overreach" if label.more or label.side == "unclear" else "written")
    return replace(pair, spans=((0, len(message)),) if is_bare else spans) if pair.about else pair


def _between(before: str, pair: Pair, after: str) -> Pair:
    shift, length = len(before), len(pair.message)
    spans = tuple((start + shift, min(end, length) + shift) for start, end in pair.spans)
    focus = shift, shift + length
    return replace(pair, message=before + pair.message + after, spans=spans, focus=focus)
