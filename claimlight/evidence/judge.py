"""Consult the library about each statement of a message."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from claimlight.evidence.entailment import Entailment
from claimlight.evidence.overlap import shares_subject
from claimlight.evidence.search import LibrarySearch, Match
from claimlight.evidence.stance import Comparison, Finding
from claimlight.results import Verdict
from claimlight.text.statements import Statement

MATCHES_COMPARED = 3
WORTH_COMPARING = 0.6
BEHIND_THE_BEST = 0.12
# Unless entailment ties it to the statement, a fact-check must be this near to be shown.
WORTH_SHOWING = 0.72
# Entailment is the slow step, so a very long message has only its likeliest statements compared.
MOST_STATEMENTS = 12


@dataclass(frozen=True)
class Ruling:
    """`verdict` is None where no fact-check decides. Deciding findings come first."""

    verdict: Verdict | None = None
    findings: tuple[Finding, ...] = ()
    compared: bool = True


class Judge:
    def __init__(self, search: LibrarySearch, entailment: Entailment) -> None:
        self._search, self._entailment = search, entailment

    def version(self) -> str:
        """Changes whenever a ruling might."""
        return self._search.version()

    def rule(self, statements: Sequence[Statement]) -> list[Ruling]:
        distinct = list({_gist(one): one for one in statements if one.text}.values())
        found = self._search.find([one.text for one in distinct], MATCHES_COMPARED)
        infer = cache(self._entailment)
        comparisons = [
            [Comparison(statement, match, infer) for match in _promising(statement, matches)]
            for statement, matches in zip(distinct, found, strict=True)
        ]
        comparisons = sorted(filter(None, comparisons), key=lambda own: -own[0].match.similarity)
        chosen, passed_over = comparisons[:MOST_STATEMENTS], comparisons[MOST_STATEMENTS:]
        rulings = {_gist(own[0].statement): Ruling(compared=False) for own in passed_over}
        for own in chosen:
            rulings[_gist(own[0].statement)] = _weigh([one.finding() for one in own])
        return [rulings.get(_gist(statement), Ruling()) for statement in statements]


class NoLibrary:
    """Stands in for the judge where wording alone is to be judged."""

    def version(self) -> str:
        return ""

    def rule(self, statements: Sequence[Statement]) -> list[Ruling]:
        return [Ruling() for _ in statements]


def _gist(statement: Statement) -> tuple[str, bool, str]:
    return statement.text, statement.denied, statement.rest


def _promising(statement: Statement, matches: Sequence[Match]) -> list[Match]:
    on_subject = [match for match in matches if shares_subject(statement.text, match)]
    least = max([WORTH_COMPARING, *(match.similarity - BEHIND_THE_BEST for match in on_subject)])
    return [match for match in on_subject if match.similarity >= least]


def _weigh(findings: Sequence[Finding]) -> Ruling:
    deciding = [finding for finding in findings if finding.verdict]
    verdicts = {finding.verdict for finding in deciding}
    if {"fake", "real"} <= verdicts or verdicts == {"real", "unsure"}:
        return Ruling("unsure", tuple(deciding))
    if verdicts:
        # One desk's "false" beside another's "misleading" is no conflict.
        verdict = "fake" if "fake" in verdicts else deciding[0].verdict
        return Ruling(verdict, tuple(sorted(deciding, key=lambda one: one.verdict != verdict)))
    near = (
        one for one in findings if one.stance != "related" or one.match.similarity >= WORTH_SHOWING
    )
    return Ruling(None, tuple(near))
