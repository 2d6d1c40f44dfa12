"""Read a message against the library: search, then copies and match, then stance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from claimlight.deadline import stop_if_late
from claimlight.library.entry import FactCheck
from claimlight.matching.confidence import MatchFeatures, log_length, log_odds
from claimlight.matching.copies import (
    LEAST_SHARE,
    edited_copy,
    is_about_another_link,
    is_same,
    is_trimmed,
    opens_otherwise,
)
from claimlight.matching.cross_encoders import ClaimQuery, Match, Matcher, Stance, StanceReader
from claimlight.matching.indexer import LibrarySearch
from claimlight.matching.message import Message
from claimlight.matching.search import Candidate
from claimlight.text.words import Span, hull, overlaps

# Stance is the slow step, so it is read for this many claims at one place, and in all.
READ_AT_ONE_PLACE, MOST_READ = 3, 12

# In search's score. A candidate that lags further behind another is seldom the right one, unless
# it is a good match for another part of the message.
MAX_SEARCH_LAG, GOOD_SEARCH_SCORE = 0.2, 0.9
# Among thousands of entries, small talk resembles some by chance. A myth that is passed on in small
# talk shares its words too, and scores above this.
LEAST_SCORE_FOR_SMALL_TALK = 1.0

VERBATIM = Stance(about=1, passes=1, refutes=0, more=0)


@dataclass(frozen=True)
class Finding:
    """A fact-check that a message may be about, in the sentences of `span`.

    `pieces` make the claim. A copy has none, as all of it is what was checked, or, if it was
    edited, the `shared` characters. A tentative finding is offered, and never decides.
    """

    entry: FactCheck
    span: Span
    confidence: float
    stance: Stance
    pieces: tuple[Span, ...] = ()
    is_tentative: bool = False
    features: MatchFeatures | None = None
    shared: frozenset[int] = frozenset()

    @cached_property
    def extent(self) -> frozenset[int]:
        """The offsets of the characters that it is about."""
        return self.shared or frozenset(range(*hull(self.pieces or [self.span])))


@dataclass(frozen=True)
class Findings:
    """`unread` counts the places of a very long message whose matches were passed over."""

    found: tuple[Finding, ...] = ()
    unread: int = 0


@dataclass(frozen=True)
class Finder:
    """Finds the fact-checks that a message is about, and its stance towards each.

    Stance is read only where search and the matcher give a confidence of `least_match`.
    """

    search: LibrarySearch
    matcher: Matcher
    reader: StanceReader
    fitted: Mapping[str, float]

    def find(self, message: Message, is_readable: bool, is_small_talk: bool = False) -> Findings:
        """Find copies and matches. A bare link or another language can only be a copy."""
        found, others, least = [], [], LEAST_SCORE_FOR_SMALL_TALK if is_small_talk else -inf
        for candidate in self.search.candidates(message):
            stop_if_late()
            known = Message(candidate.wording)
            if is_about_another_link(message, known, candidate.is_true):
                continue
            if copy := self._copy(message, known, candidate, is_readable):
                found.append(replace(copy, stance=_towards(candidate, copy.stance)))
            elif link := _same_link(message, known, candidate.entry):
                found.append(link)
            elif is_readable and known.letters.text and candidate.search_score >= least:
                others.append(candidate)
        matched = self._matched(message, worth_matching(others))
        checked = (_vouching_for_no_new_link(message, one) for one in (*found, *matched.found))
        return replace(matched, found=tuple(checked))

    def _copy(
        self, message: Message, known: Message, candidate: Candidate, is_readable: bool
    ) -> Finding | None:
        copy = Finding(candidate.entry, message.span, 1, VERBATIM)
        may_vouch = is_readable and candidate.is_true
        if is_same(message, known) and not (may_vouch and opens_otherwise(message, known)):
            # An added emoji can turn it into a joke, or cross it out.
            if is_readable and message.emoji - known.emoji:
                return replace(copy, stance=self._read(message, known.text, message.span))
            return copy
        if is_trimmed(message, known, candidate.entry.is_by_editor):
            # What was cut off may be the words that deny the rest.
            whole = self._read(known, message.text, known.span)
            if candidate.is_true:
                return replace(copy, stance=whole._replace(refutes=0, more=float(not is_readable)))
            return replace(copy, is_tentative=whole.refutes > whole.passes)
        if overlap := edited_copy(message, known):
            read = self._read(message, known.text[slice(*overlap.known_span)], overlap.span)
            # The model may overlook one changed word among so many.
            is_whole = is_readable and known.letters.text in message.letters.text
            stance = read if is_whole else read._replace(more=1.0)
            # A false message has true passages too.
            span, is_passage = message.sentences_of(overlap.span), overlap.share < LEAST_SHARE
            return replace(
                copy, span=span, stance=stance, is_tentative=is_passage, shared=overlap.shared
            )
        return None

    def _read(self, message: Message, claim: str, focus: Span) -> Stance:
        return self.reader(message, [ClaimQuery(claim, focus)])[0]._replace(about=1)

    def _matched(self, message: Message, candidates: Sequence[Candidate]) -> Findings:
        questions = list(dict.fromkeys(one.question for one in candidates))
        matches = dict(zip(questions, self.matcher(message, questions), strict=True))
        features = {one: _first_features(message, one, candidates, matches) for one in candidates}
        first = {one: features[one].first_confidence(self.fitted) for one in candidates}
        likely = [one for one in candidates if first[one] >= self.fitted["least_match"]]
        likely.sort(key=lambda one: _urgency(one.entry, first[one]), reverse=True)
        places = {
            one.stance_question: _place(message, one, matches[one.question]) for one in likely
        }
        chosen, unread = _choose(places)
        asked = [ClaimQuery(question.claim, places[question]) for question in chosen]
        stances = dict(zip(chosen, self.reader(message, asked), strict=True))

        def finding(one: Candidate) -> Finding:
            stance, pieces = stances[one.stance_question], matches[one.question].pieces
            heard = features[one]._replace(about=log_odds(stance.about))
            place, confidence = places[one.stance_question], heard.confidence(self.fitted)
            return Finding(one.entry, place, confidence, stance, pieces, features=heard)

        read = (one for one in likely if one.stance_question in stances)
        return Findings(tuple(map(finding, read)), unread)


def worth_matching(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Keep the editors' answers, and what search ranks close to the best for the same chunk."""
    best = max((one.search_score for one in candidates), default=0)
    least = min(best - MAX_SEARCH_LAG, GOOD_SEARCH_SCORE)
    return [
        one
        for one in candidates
        if one.entry.is_by_editor
        or (one.search_score >= least and _lag(one, candidates) <= MAX_SEARCH_LAG)
    ]


def _lag(candidate: Candidate, rivals: Sequence[Candidate]) -> float:
    best = max(one.search_score for one in rivals if one.chunk == candidate.chunk)
    return best - candidate.search_score


def _first_features(
    message: Message,
    candidate: Candidate,
    rivals: Sequence[Candidate],
    matches: Mapping[ClaimQuery, Match],
) -> MatchFeatures:
    """Gather the features, with even odds for the stance model's, which is yet to be read."""
    match = log_odds(matches[candidate.question].score)
    return MatchFeatures(match, 0, _lag(candidate, rivals), log_length(message.normalised.text))


def _same_link(message: Message, known: Message, entry: FactCheck) -> Finding | None:
    """Match by a link in common.

    Sure only for a bare link, as words beside it may warn of it. A message is not surely about
    one of its several links, nor about a site that it names.
    """
    if not (message.links & known.links and (message.says_little or known.says_little)):
        return None
    has_path = any("/" in link or "?" in link for link in known.links)
    is_its_subject = message.links == known.links and (has_path or known.says_little)
    is_sure = is_its_subject and not message.beside_links.letters.text
    return Finding(entry, message.span, 1, VERBATIM, is_tentative=not is_sure)


def _urgency(entry: FactCheck, score: float) -> tuple[tuple[int, ...], float]:
    """Rank a candidate for stance: first the editors' latest answer, if it is likely to match."""
    return entry.rank if score >= 0.5 else (), score


def _place(message: Message, candidate: Candidate, match: Match) -> Span:
    pieces = match.pieces or (candidate.chunk,)
    return message.sentences_of((pieces[0][0], pieces[-1][1]))


def _choose(places: dict[ClaimQuery, Span]) -> tuple[list[ClaimQuery], int]:
    """The first few at each place, and the number of places that this leaves unread."""
    chosen: list[ClaimQuery] = []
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
