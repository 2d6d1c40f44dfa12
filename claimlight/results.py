"""What a check and a probe return. Offsets count code points in the message, end excluded."""

from dataclasses import asdict, dataclass, field
from html import escape
from typing import Any, Literal

Verdict = Literal["fake", "real", "unsure", "no_claim"]
Basis = Literal["fact_check", "classifier", "none"]
Language = Literal["en", "zh", "other"]
Obstacle = Literal["too_short", "link_only", "other_language", "no_text"]
Rating = Literal["true", "false", "mixed", "unproven", "unrated"]
Category = Literal["", "scam", "opinion", "satire", "miscaptioned", "outdated"]
Stance = Literal["agrees", "disagrees", "related"]
SignKind = Literal["forward", "authority", "miracle", "scare", "cover_up", "prize", "request"]
Outcome = Literal["flipped", "held", "inconclusive"]
Limit = Literal["budget", "share", "deadline", "no_candidates", "few_candidates"]
Target = Literal["wording", "verdict"]
Aimed = Literal["wording", "match", "scam"]

VERDICT_OF_RATING: dict[str, Literal["fake", "real"]] = {"false": "fake", "true": "real"}


@dataclass(frozen=True)
class Segment:
    text: str
    weight: float


@dataclass(frozen=True)
class Evidence:
    """A fact-check. `stance` is that of the message towards the fact-check's claim.

    `match` says how surely the message is about that claim; older saved checks lack it.
    `category` is what the publisher's label says beyond the rating, if anything.
    """

    claim: str
    rating: Rating
    stance: Stance
    explanation: str
    publisher: str
    url: str
    date: str | None
    original_rating: str
    origin: str
    id: int | None
    match: Literal["sure", "possible"] | None = None
    category: Category = ""


@dataclass(frozen=True)
class Claim:
    start: int
    end: int
    verdict: Verdict
    basis: Basis
    fake_probability: float
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True)
class Sign:
    """Wording that presses a reader to believe or act. It is no verdict: a true message may too."""

    start: int
    end: int
    kind: SignKind


@dataclass(frozen=True)
class Check:
    """The verdict on one message.

    `obstacle` says why it could not be judged, if so. `unverified` counts the sentences of a very
    long message that resembled a fact-check but were not compared with it.
    """

    text: str
    language: Language
    verdict: Verdict
    basis: Basis
    fake_probability: float
    segments: tuple[Segment, ...]
    claims: tuple[Claim, ...]
    obstacle: Obstacle | None = None
    unverified: int = 0
    signs: tuple[Sign, ...] = ()
    scam: bool = False
    # Always made from the segments. A field, not a property, so that the API describes it.
    html: str = field(default="", kw_only=True, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "html", "".join(map(_html, self.segments)))

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    old: str
    new: str


@dataclass(frozen=True)
class Paraphrase:
    """A rewording that a probe found.

    `probability` is that of its own label. With claimlight's own classifier as the victim,
    `verdict`, `basis` and `fake_probability` are the whole Checker's.
    """

    text: str
    label: str
    probability: float
    edits: tuple[Edit, ...]
    verdict: Verdict | None = None
    basis: Basis | None = None
    fake_probability: float | None = None


@dataclass(frozen=True)
class Probe:
    """An attack on one message, which the generator cut into `pieces`.

    `limit` says why it was inconclusive, if so. `verdict`, `basis` and `fake_probability` are as in
    a Paraphrase. Where the target was the verdict, `aimed_at` is what had decided it.
    """

    text: str
    label: str
    probability: float
    outcome: Outcome
    queries: int
    paraphrases: tuple[Paraphrase, ...] = ()
    limit: Limit | Obstacle | None = None
    pieces: int = 0
    verdict: Verdict | None = None
    basis: Basis | None = None
    fake_probability: float | None = None
    aimed_at: Aimed | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def evidence_of(check: Check) -> list[Evidence]:
    return [evidence for claim in check.claims for evidence in claim.evidence]


def _html(segment: Segment) -> str:
    text = escape(segment.text)
    return f'<mark data-weight="{segment.weight}">{text}</mark>' if segment.weight else text
