"""A claim and a message, with what is known of how they stand to each other."""

from dataclasses import dataclass

from claimlight.text.words import Span

from .labels import Label

SIDES = "passes", "refutes", "unclear"


@dataclass(frozen=True)
class Pair:
    """A training pair. What is not known is None or empty. `sides` are those that it may take.

    `spans` make the claim. `focus` is where search would have pointed. `kind` is its frame's, or
    one of those that docs/training.md lists.
    """

    claim: str
    message: str
    about: float | None
    sides: tuple[str, ...] = ()
    more: bool | None = None
    spans: tuple[Span, ...] = ()
    focus: Span | None = None
    kind: str = "unrelated"

    @classmethod
    def labelled(cls, claim: str, message: str, label: Label, focus: Span | None = None) -> "Pair":
        if label.side == "other":
            return cls(claim, message, 0, focus=focus)
        # Whoever asks whether a claim is so wants the answer that its sender would get.
        side = "passes" if label.side == "asks" else label.side
        spans = (label.span,) if label.span else ()
        return cls(claim, message, 1, (side,), label.more, spans, label.span or focus)
