"""What one fact-check says of one statement.

The two verdicts ask opposite questions. A statement is false if it says *at least* something
false: it entails a false wording. It is true if it says *at most* something true: a true wording
entails it. So "garlic does not cure flu, onions do" is not true, though it denies a myth.
"""

from collections.abc import Callable
from dataclasses import dataclass

from claimlight.evidence.entailment import Inference
from claimlight.evidence.overlap import (
    adds_little,
    changes_a_number,
    in_language_of,
    numbers,
    numbers_differ,
)
from claimlight.evidence.search import Match
from claimlight.results import Stance, Verdict
from claimlight.text.denials import is_negative
from claimlight.text.language import has_chinese
from claimlight.text.statements import Statement
from claimlight.text.terms import plain

ENTAILED = 0.7
CONTRADICTED = 0.5
PARAPHRASE = 0.85
NEAR_ENOUGH_TO_REFUTE = 0.7
WORDINGS_TRIED = 2

Infer = Callable[[str, str], Inference]


@dataclass(frozen=True)
class Finding:
    """`verdict` is None where the fact-check is only related, or settles just part of it."""

    match: Match
    stance: Stance
    verdict: Verdict | None


class Comparison:
    """Cheap tests come first, so that the entailment model is asked as little as possible."""

    def __init__(self, statement: Statement, match: Match, infer: Infer) -> None:
        self.statement, self.match, self._infer = statement, match, infer
        entry, text = match.entry, statement.text
        same = in_language_of(text, match.wordings)[:WORDINGS_TRIED]
        opposite = in_language_of(text, match.opposites)[:WORDINGS_TRIED] or [_denial(same[0])]
        true, self._false = (same, opposite) if entry.rating == "true" else (opposite, same)
        self._true = true[0]
        explanations = map(plain, filter(None, [entry.explanation, entry.translated_explanation]))
        self._known = ". ".join([*true, *in_language_of(text, list(explanations))[:1]])

    def finding(self) -> Finding:
        statement, rating = self.statement, self.match.entry.rating
        is_false, is_true = self._says_the_false(), self._says_the_true()
        if is_false and is_true and (wording := self._spelled_out()):
            is_false, is_true = wording in self._false, wording == self._true
        if is_false == is_true:
            return Finding(self.match, "related", None)
        sides_with_truth = is_false == statement.denied
        stance: Stance = "agrees" if sides_with_truth == (rating == "true") else "disagrees"
        if rating not in {"true", "false"}:
            disputed = stance == "agrees" and rating != "unrated"
            return Finding(self.match, stance, "unsure" if disputed else None)
        if is_false and self.match.similarity < NEAR_ENOUGH_TO_REFUTE:
            return Finding(self.match, "related", None)
        if is_true and not self._is_all_known():
            return Finding(self.match, stance, None)
        if is_true and rating == "false" and not self._denies_or_repeats_an_opposite():
            return Finding(self.match, "related", None)
        if not sides_with_truth:
            return Finding(self.match, stance, "fake")
        settled = not statement.rest or self._knows(statement.rest)
        return Finding(self.match, stance, "real" if settled else None)

    def _denies_or_repeats_an_opposite(self) -> bool:
        """A different claim often seems to contradict a false one, which does not make it true."""
        negated = is_negative(self.statement.text) != is_negative(self.match.wordings[0])
        return negated or self.statement.denied or bool(self.match.opposites)

    def _spelled_out(self) -> str | None:
        """The wording that the statement holds letter for letter, if it adds no negation."""
        text = self.statement.text
        for wording in [self._true, *self._false]:
            if wording in text and not is_negative(text.replace(wording, "")):
                return wording
        return None

    def _says_the_false(self) -> bool:
        text = self.statement.text
        if self.match.entry.rating == "true" and changes_a_number(text, self._true):
            return self._infer(text, self._true).contradicts >= ENTAILED
        pairs = [(text, one) for one in self._false if not numbers_differ(text, one)]
        # The model often sees only one direction of a paraphrase.
        if self.match.similarity >= PARAPHRASE and adds_little(text, self.match):
            pairs.append((self._false[0], text))
        return self._conflicts_with(self._true) and self._any_entails(*pairs)

    def _says_the_true(self) -> bool:
        text = self.statement.text
        pairs = (text, self._true), (self._true, text), (self._known, text)
        return self._conflicts_with(self._false[0]) and self._any_entails(*pairs)

    def _is_all_known(self) -> bool:
        text = self.statement.text
        return numbers(text) <= numbers(self._known) and (
            adds_little(text, self.match)
            or self._any_entails((self._true, text), (self._known, text))
        )

    def _knows(self, text: str) -> bool:
        return numbers(text) <= numbers(self._known) and self._any_entails((self._known, text))

    def _any_entails(self, *pairs: tuple[str, str]) -> bool:
        return any(self._infer(*pair).entails >= ENTAILED for pair in pairs)

    def _conflicts_with(self, wording: str) -> bool:
        """A second opinion: a statement that takes one side must also contradict the other."""
        pairs = (self.statement.text, wording), (wording, self.statement.text)
        return any(self._infer(*pair).contradicts >= CONTRADICTED for pair in pairs)


def _denial(claim: str) -> str:
    return f"{claim}的说法是错误的" if has_chinese(claim) else f"it is not true that {claim}"
