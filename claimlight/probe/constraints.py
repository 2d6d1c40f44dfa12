"""What a paraphrase may change. A flip that changes the claim is no finding."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, Protocol

import regex

from claimlight.inference.hub import MDEBERTA
from claimlight.inference.model import load
from claimlight.inference.spec import ModelSpec
from claimlight.probe.edits import Slot, apply, in_order
from claimlight.probe.locks import Locks
from claimlight.probe.substitutes import fitting_words, synonyms_of
from claimlight.results import Edit
from claimlight.text.language import has_chinese
from claimlight.text.normalising import normalise_for_search
from claimlight.text.words import Span, overlaps

CLAUSE_ENTAILED, MESSAGE_ENTAILED = 0.9, 0.7
# In bytes, which makes it about as many words in either language.
CLAUSE_REACH = 45

_CLAUSE_END = regex.compile(r"[.!?;](?=\s|$)|[。！？；\n]")
_TOKEN = regex.compile(r"\p{Han}|[^\s\p{Han}]+")


LONGEST_CHARACTERS = 500


class Inference(NamedTuple):
    entails: float
    contradicts: float


class Entailment:
    """Scores whether one text entails another. It is the slowest model, so is asked sparingly."""

    def __init__(self) -> None:
        self._model = load(ModelSpec("entailment", MDEBERTA))

    def __call__(self, premise: str, hypothesis: str) -> Inference:
        pair = self._model.vocabulary.pair(_sentence(premise), _sentence(hypothesis))
        return Inference(*self._model([pair])[0].tolist())


class Constraints(Protocol):
    def narrow(self, text: str, slots: Iterable[Slot]) -> list[Slot]:
        """The slots and candidates that are worth a query."""

    def allows(self, text: str, edits: Sequence[Edit]) -> bool:
        """Whether the last edit may join the others."""

    def confirms(self, text: str, edits: Sequence[Edit]) -> bool:
        """Whether the paraphrase as a whole may be shown."""


class Unconstrained:
    """The attack as published."""

    def narrow(self, text: str, slots: Iterable[Slot]) -> list[Slot]:
        return [slot for slot in slots if slot.candidates]

    def allows(self, text: str, edits: Sequence[Edit]) -> bool:
        return True

    def confirms(self, text: str, edits: Sequence[Edit]) -> bool:
        return True


class KeepMeaning:
    """Swaps whole words for synonyms, where the text before and after entail each other."""

    def __init__(self, entailment: Entailment) -> None:
        self._infer = cache(entailment)

    def narrow(self, text: str, slots: Iterable[Slot]) -> list[Slot]:
        """Keep the generator's safe synonyms.

        It has none for many a short message, whose words it cuts into several pieces; then the
        list's own are tried, and last the looser ones.
        """
        locks = Locks(text)
        proposed = list(_as_whole_words(text, locks, slots))
        for loose in (False, True):
            listed = (Slot(*w, tuple(synonyms_of(text[slice(*w)], loose))) for w in locks.words)
            for words in (proposed, listed):
                if usable := list(_usable(text, locks, words, loose)):
                    return usable
        return []

    def allows(self, text: str, edits: Sequence[Edit]) -> bool:
        """Test entailment on the words around the last edit, as the model misses one among many."""
        start, end = _clause_around(text, edits[-1])
        return self._equivalent(text[start:end], apply(text, edits, start, end), CLAUSE_ENTAILED)

    def confirms(self, text: str, edits: Sequence[Edit]) -> bool:
        return all(
            self._equivalent(text[start:end], apply(text, edits, start, end), MESSAGE_ENTAILED)
            for start, end in _changed_chunks(text, edits)
        )

    def _equivalent(self, before: str, after: str, least: float) -> bool:
        one, other = normalise_for_search(before), normalise_for_search(after)
        return all(self._infer(*pair).entails >= least for pair in [(one, other), (other, one)])


class WithinClaim(KeepMeaning):
    """Swaps only the words of a claim.

    A claim has few words, so each gets all of its safe synonyms, and the looser ones that the
    generator finds fitting. The rest are a last resort.
    """

    def __init__(self, entailment: Entailment, spans: Sequence[Span]) -> None:
        super().__init__(entailment)
        self._spans = spans

    def narrow(self, text: str, slots: Iterable[Slot]) -> list[Slot]:
        locks = Locks(text)
        words = [word for word in locks.words if any(overlaps(word, one) for one in self._spans)]
        proposed: dict[Span, list[str]] = defaultdict(list)
        for slot in _as_whole_words(text, locks, slots):
            proposed[slot.start, slot.end] += slot.candidates

        def usable(loose: bool) -> list[Slot]:
            listed = (Slot(*w, (*proposed[w], *synonyms_of(text[slice(*w)], loose))) for w in words)
            return list(_usable(text, locks, listed, loose=True))

        return usable(loose=False) or usable(loose=True)


def safe_swaps(text: str, spans: Sequence[Span]) -> list[Slot]:
    """List the words in these spans that have safe synonyms, with no model's help."""
    locks = Locks(text)
    words = (word for word in locks.words if any(overlaps(word, one) for one in spans))
    listed = (Slot(*word, tuple(synonyms_of(text[slice(*word)], loose=False))) for word in words)
    return list(_usable(text, locks, listed, loose=False))


def _as_whole_words(text: str, locks: Locks, slots: Iterable[Slot]) -> Iterator[Slot]:
    for slot in slots:
        word = locks.word_around(slot.start, slot.end)
        if word and synonyms_of(text[slice(*word)], loose=True):
            spelled = (apply(text, [slot.edit(text, new)], *word) for new in slot.candidates)
            yield Slot(*word, tuple(spelled))


def _usable(text: str, locks: Locks, words: Iterable[Slot], loose: bool) -> Iterator[Slot]:
    for word in words:
        fitting = word.candidates and fitting_words(text, word, loose)
        if fitting and not locks.holds(word.start, word.end):
            yield Slot(word.start, word.end, fitting)


def _clause_around(text: str, edit: Edit) -> Span:
    before, after = text[: edit.start][-CLAUSE_REACH * 2 :], text[edit.end :][: CLAUSE_REACH * 2]
    left = _reach(_CLAUSE_END.split(before)[-1][::-1])
    return edit.start - left, edit.end + _reach(_CLAUSE_END.split(after)[0])


def _reach(text: str) -> int:
    """The length of the whole words that fit within reach."""
    ends = (token.end() for token in _TOKEN.finditer(text))
    return max((end for end in ends if len(text[:end].encode()) <= CLAUSE_REACH), default=0)


def _changed_chunks(text: str, edits: Sequence[Edit]) -> Iterator[Span]:
    """The whole message or, if the model cannot read so much, the parts that hold an edit."""
    longest = LONGEST_CHARACTERS * 4 // 5 // (2 if has_chinese(text) else 1)
    if len(text) <= longest:
        yield 0, len(text)
        return
    reached = 0
    for edit in in_order(edits):
        if edit.end > reached:
            start = max(edit.start - longest // 4, 0)
            reached = min(max(start + longest, edit.end), len(text))
            yield start, reached


def _sentence(text: str) -> str:
    """Add a capital and a full stop, as the model's training sentences had them."""
    text = text[:LONGEST_CHARACTERS].rstrip(".。")
    return text[:1].upper() + text[1:] + ("。" if has_chinese(text) else ".")
