"""Consult the library about each statement of a message."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from claimlight.evidence.entailment import Entailment
from claimlight.evidence.overlap import shares_subject
from claimlight.evidence.recognition import is_about_another_link, recognise
from claimlight.evidence.search import LibrarySearch, Match
from claimlight.evidence.stance import Comparison, Finding, Infer
from claimlight.results import VERDICT_OF_RATING, Verdict
from claimlight.text.message import Message
from claimlight.text.statements import Statement

MATCHES_COMPARED = 3
WORTH_COMPARING = 0.6
BEHIND_THE_BEST = 0.12
# Unless entailment ties it to the statement, a fact-check must be this near to be shown.
WORTH_SHOWING = 0.72
# Entailment is the slow step, so a very long message has only its likeliest statements compared.
MOST_STATEMENTS = 12


Found = Mapping[str, Sequence[Match]]


@dataclass(frozen=True)
class Ruling:
    """`verdict` is None where no fact-check decides. Deciding findings come first.

    A `recognised` statement repeats a fact-checked message, and may span several sentences.
    """

    statement: Statement
    verdict: Verdict | None = None
    findings: tuple[Finding, ...] = ()
    compared: bool = True
    recognised: bool = False


class Judge:
    def __init__(self, search: LibrarySearch, entailment: Entailment) -> None:
        self._search, self._entailment = search, entailment

    def version(self) -> str:
        """Changes whenever a ruling might."""
        return self._search.refresh().token

    def rule(self, messages: Sequence[Message]) -> list[list[Ruling]]:
        """For each message, the rulings on its statements, in order."""
        queries = list(dict.fromkeys(query for message in messages for query in _queries(message)))
        found = dict(zip(queries, self._search.find(queries, MATCHES_COMPARED), strict=True))
        return [_rule(message, found, cache(self._entailment)) for message in messages]


class NoLibrary:
    """Stands in for the judge where wording alone is to be judged."""

    def version(self) -> str:
        return ""

    def rule(self, messages: Sequence[Message]) -> list[list[Ruling]]:
        return [[Ruling(statement) for statement in message.statements] for message in messages]


def _queries(message: Message) -> list[str]:
    """Each statement, and the whole message unless it makes just one."""
    texts = [statement.text for statement in message.statements]
    return texts if len(texts) == 1 or not message.plain else [*texts, message.plain]


def _rule(message: Message, found: Found, infer: Infer) -> list[Ruling]:
    found = {
        query: [match for match in found[query] if not is_about_another_link(message, match)]
        for query in _queries(message)
    }
    matches = {match.entry.id: match for own in found.values() for match in own}
    parts = recognise(message, matches.values(), infer)
    rulings = [_recognised(Statement(*span, message.plain), own) for span, own in parts.items()]
    others = [
        statement
        for statement in message.statements
        if not any(start <= statement.start < end for start, end in parts)
    ]
    return sorted(rulings + _compare(others, found, infer), key=lambda one: one.statement.start)


def _recognised(part: Statement, matches: Sequence[Match]) -> Ruling:
    findings = [
        Finding(match, "agrees", VERDICT_OF_RATING.get(match.entry.rating, "unsure"))
        for match in matches
    ]
    return replace(_weigh(part, findings), recognised=True)


def _compare(statements: Sequence[Statement], found: Found, infer: Infer) -> list[Ruling]:
    comparisons = [
        [Comparison(statement, match, infer) for match in _promising(statement, found)]
        for statement in {_said(one): one for one in statements}.values()
    ]
    comparisons = sorted(filter(None, comparisons), key=lambda own: -own[0].match.similarity)
    chosen, passed_over = comparisons[:MOST_STATEMENTS], comparisons[MOST_STATEMENTS:]
    rulings = [Ruling(own[0].statement, compared=False) for own in passed_over]
    rulings += [_weigh(own[0].statement, [one.finding() for one in own]) for own in chosen]
    known = {_said(ruling.statement): ruling for ruling in rulings}
    return [replace(known.get(_said(one), Ruling(one)), statement=one) for one in statements]


def _said(statement: Statement) -> tuple[str, bool, str]:
    return statement.text, statement.denied, statement.rest


def _promising(statement: Statement, found: Found) -> list[Match]:
    on_subject = [match for match in found[statement.text] if shares_subject(statement.text, match)]
    least = max([WORTH_COMPARING, *(match.similarity - BEHIND_THE_BEST for match in on_subject)])
    return [match for match in on_subject if match.similarity >= least]


def _weigh(statement: Statement, findings: Sequence[Finding]) -> Ruling:
    deciding = [finding for finding in findings if finding.verdict]
    # An editor's answer may be the correction of another fact-check.
    deciding = [finding for finding in deciding if finding.match.entry.is_by_editor] or deciding
    verdicts = {finding.verdict for finding in deciding}
    if {"fake", "real"} <= verdicts or verdicts == {"real", "unsure"}:
        return Ruling(statement, "unsure", tuple(deciding))
    if verdicts:
        # One desk's "false" beside another's "misleading" is no conflict.
        verdict = "fake" if "fake" in verdicts else deciding[0].verdict
        return Ruling(
            statement, verdict, tuple(sorted(deciding, key=lambda one: one.verdict != verdict))
        )
    near = (
        one for one in findings if one.stance != "related" or one.match.similarity >= WORTH_SHOWING
    )
    return Ruling(statement, None, tuple(near))
