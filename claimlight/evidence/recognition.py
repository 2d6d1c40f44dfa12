"""Recognise a whole message that has been fact-checked.

Comparing sentence by sentence cannot do this, as no one sentence entails a claim of several. And a
message that an editor has answered must get that answer, whatever a model makes of it.
"""

from collections.abc import Iterable, Iterator, Sequence

from claimlight.evidence.entailment import LONGEST_CHARACTERS
from claimlight.evidence.search import Match
from claimlight.evidence.stance import ENTAILED, Infer
from claimlight.text.message import Assertion, Message
from claimlight.text.resemblance import resemblance
from claimlight.text.words import Span


def recognise(message: Message, matches: Iterable[Match], infer: Infer) -> dict[Span, list[Match]]:
    """The parts of the message that repeat a fact-checked one, each with its fact-checks.

    The editors' latest answer stands alone. Parts never overlap.
    """
    parts: dict[Span, list[Match]] = {}
    for match in sorted(matches, key=_rank, reverse=True):
        for start, end in dict.fromkeys(_repeats(message, match, infer)):
            if (same := parts.get((start, end))) and not same[0].entry.is_by_editor:
                same.append(match)
            elif all(end <= other[0] or other[1] <= start for other in parts):
                parts[start, end] = [match]
    return parts


def is_about_another_link(message: Message, match: Match) -> bool:
    """An editor who vouches for a message with a link, or rates what is little but a link, has
    not rated the same words with another."""
    if not (message.links and (entry := match.entry).is_by_editor):
        return False
    rated = [known for known in map(Message, entry.all_wordings) if known.links]
    is_new = message.links.difference(*(known.links for known in rated))
    return bool(is_new) and any(entry.rating == "true" or known.says_little for known in rated)


def _rank(match: Match) -> tuple[bool, int, int]:
    return match.entry.is_by_editor, match.entry.revised, match.entry.id or 0


def _repeats(message: Message, match: Match, infer: Infer) -> Iterator[Span]:
    entry, own = match.entry, message.statements
    fewest = 1 if entry.is_by_editor else 2
    if entry.rating == "unrated" or (len(own) < fewest and not entry.is_by_editor):
        return
    for known in map(Message, entry.all_wordings):
        size = len(known.statements)
        if known.words == message.words != "":
            yield message.span
        elif size < fewest or known.says_little:
            continue
        elif starts := _places_of(known.assertions, message.assertions):
            yield from ((own[at].start, own[at + size - 1].end) for at in starts)
        elif _is_a_changed_copy(message, known, entry.rating == "true", infer):
            yield message.span


def _places_of(run: list[Assertion], whole: list[Assertion]) -> list[int]:
    return [at for at in range(len(whole)) if whole[at : at + len(run)] == run]


def _is_a_changed_copy(message: Message, known: Message, is_true: bool, infer: Infer) -> bool:
    """A copy of something false may say more, but a copy of something true may not."""
    return bool(
        len(message.statements) > 1
        and resemblance(message.gist, known.gist)
        and _entails(message.assertions, known.assertions, infer)
        and (not is_true or _entails(known.assertions, message.assertions, infer))
    )


def _entails(said: Sequence[Assertion], known: Sequence[Assertion], infer: Infer) -> bool:
    """Only the sentences that differ are compared, so the messages may be of any length."""
    added = [one for one in said if one not in known]
    lost = [one for one in known if one not in said]
    if any(denied for _, denied in [*added, *lost]):
        return False
    premise, hypothesis = (". ".join(words for words, _ in some) for some in (added, lost))
    is_readable = bool(premise) and max(len(premise), len(hypothesis)) <= LONGEST_CHARACTERS
    return not lost or (is_readable and infer(premise, hypothesis).entails >= ENTAILED)
