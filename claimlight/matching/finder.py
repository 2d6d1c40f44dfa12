"""Read a message against the library: search, then copies and match, then stance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scipy.special import expit, logit

from claimlight.library.entry import FactCheck
from claimlight.matching.copies import edited_copy, is_about_another_link, is_same, is_trimmed
from claimlight.matching.matcher import Match, Matcher, Question
from claimlight.matching.message import Message
from claimlight.matching.search import Candidate, LibrarySearch
from claimlight.matching.stance import Stance, StanceReader
from claimlight.text.words import Span, overlaps

# Stance is the slow step, so it is read for this many claims at one place, and in all.
READ_AT_ONE_PLACE, MOST_READ = 3, 12

VERBATIM = Stance(about=1, passes=1, refutes=0, more=0)


@dataclass(frozen=True)
class Finding:
    """A fact-check that a message may be about, in the sentences of `span`.

    `pieces` make the claim. A copy has none, as all of it is what was checked.
    """

    entry: FactCheck
    span: Span
    match: float
    stance: Stance
    pieces: tuple[Span, ...] = ()

    @property
    def confidence(self) -> float:
        """That it is about this entry: the two models' mean, in log odds."""
        opinions = (min(max(one, 1e-5), 1 - 1e-5) for one in (self.match, self.stance.about))
        return float(expit(sum(map(logit, opinions)) / 2))


@dataclass(frozen=True)
class Findings:
    """`unread` counts the places of a very long message whose matches were passed over."""

    found: tuple[Finding, ...] = ()
    unread: int = 0


@dataclass(frozen=True)
class Finder:
    """Stance is read only for a match that scores `least_match` or more."""

    search: LibrarySearch
    matcher: Matcher
    reader: StanceReader
    least_match: float

    def find(self, message: Message, is_readable: bool) -> Findings:
        """The models cannot read a bare link or another language, but those too can be copies."""
        found, others = [], []
        for candidate in self.search.candidates(message):
            known, is_true = Message(candidate.wording), candidate.entry.rating == "true"
            if is_about_another_link(message, known, is_true):
                continue
            if copy := self._copy(message, known, candidate):
                found.append(copy)
            elif is_readable and known.letters.text:
                others.append(candidate)
        matched = self._matched(message, others)
        checked = (_vouching_for_no_new_link(message, one) for one in (*found, *matched.found))
        return replace(matched, found=tuple(checked))

    def _copy(self, message: Message, known: Message, candidate: Candidate) -> Finding | None:
        entry, span = candidate.entry, message.span
        if is_same(message, known):
            stance = VERBATIM
        elif message.links & known.links and (message.says_little or known.says_little):
            # A message with several links is not surely about any one of them.
            if len(known.links) > 1 and message.links != known.links:
                return Finding(entry, span, 0.5, Stance(0.5, 0, 0, 1))
            stance = VERBATIM._replace(more=float(bool(message.letters.text)))
        elif is_trimmed(message, known, entry.is_by_editor):
            stance = VERBATIM
            if entry.rating == "true":
                # What is cut from a true message may be the words that call the rest a rumour.
                (whole,) = self.reader(known, [Question(message.text, known.span)])
                stance = whole._replace(about=1, refutes=0, more=0)
        elif overlap := edited_copy(message, known):
            claim, span = known.text[slice(*overlap.known_span)], overlap.span
            (read,) = self.reader(message, [Question(claim, span)])
            # The model may overlook one changed word among so many.
            is_edited = known.letters.text not in message.letters.text
            stance = read._replace(about=1, more=max(read.more, is_edited))
        else:
            return None
        return Finding(entry, message.sentences_of(span), 1, _towards(candidate, stance))

    def _matched(self, message: Message, candidates: Sequence[Candidate]) -> Findings:
        questions = list(dict.fromkeys(one.question for one in candidates))
        matches = dict(zip(questions, self.matcher(message, questions), strict=True))
        likely = [one for one in candidates if matches[one.question].score >= self.least_match]
        # However many others match, the editors' latest answer is read.
        likely.sort(key=lambda one: (one.entry.rank, matches[one.question].score), reverse=True)
        places = {one.question: _place(message, one, matches[one.question]) for one in likely}
        chosen, unread = _choose(places)
        asked = [Question(question.claim, places[question]) for question in chosen]
        stances = dict(zip(chosen, self.reader(message, asked), strict=True))
        found = (
            Finding(one.entry, places[key], matches[key].score, stance, matches[key].pieces)
            for one in likely
            if (key := one.question) in stances and (stance := _towards(one, stances[key]))
        )
        return Findings(tuple(found), unread)


def _place(message: Message, candidate: Candidate, match: Match) -> Span:
    pieces = match.pieces or (candidate.stretch,)
    return message.sentences_of((pieces[0][0], pieces[-1][1]))


def _choose(places: dict[Question, Span]) -> tuple[list[Question], int]:
    """The first few at each place, and the number of places that this leaves unread."""
    chosen: list[Question] = []
    unread = set()
    for question, place in places.items():
        rivals = sum(overlaps(place, places[other]) for other in chosen)
        if rivals < READ_AT_ONE_PLACE and len(chosen) < MOST_READ:
            chosen.append(question)
        elif not rivals:
            unread.add(place)
    return chosen, len(unread)


def _towards(candidate: Candidate, stance: Stance) -> Stance:
    return stance.reversed() if candidate.is_opposite else stance


def _vouching_for_no_new_link(message: Message, finding: Finding) -> Finding:
    entry = finding.entry
    if message.links <= Message(" ".join([*entry.all_wordings, entry.url])).links:
        return finding
    return replace(finding, stance=finding.stance._replace(more=1.0))
