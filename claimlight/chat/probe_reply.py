"""Put a probe into words."""

from claimlight.chat.lead import outcome_key
from claimlight.chat.replies import wording_score
from claimlight.chat.reply_types import ParaphraseWording, Part, ProbeReply
from claimlight.languages.phrases import lines, phrases
from claimlight.results import Paraphrase, Probe
from claimlight.text.words import GRAPHEME

# Visible characters kept on each side of an edit.
CONTEXT = 70


def probe_reply(probe: Probe, language: str) -> ProbeReply:
    say = phrases(language)["probe"]
    case = _case(probe)
    headline, advice = say["headline"][case], say["advice"][probe.limit or case]
    shown = [_described(probe, paraphrase, language) for paraphrase in probe.paraphrases]
    caveat = say["caveat"] if shown else ""
    opening = phrases(language)["headline_format"].format(headline=headline, advice=advice)
    line = say["line" if probe.aimed_at in (None, "wording") else "line_without_scores"]
    each = (line.format(text=_spelled(one.parts), **vars(one)) for one in shown)
    return ProbeReply(
        text=lines(opening, *each, caveat),
        locale=language,
        probe=probe,
        headline=headline,
        advice=advice,
        caveat=caveat,
        paraphrases=tuple(shown),
    )


def parts_of(text: str, paraphrase: Paraphrase) -> list[Part]:
    """Cut a paraphrase into unchanged text and edits, so that no page needs Python's offsets."""
    parts: list[Part] = []
    position = 0
    for edit in paraphrase.edits:
        kept = _shortened(text[position : edit.start], CONTEXT if parts else 0, CONTEXT)
        parts += [{"text": kept}, {"old": edit.old, "new": edit.new}]
        position = edit.end
    parts.append({"text": _shortened(text[position:], CONTEXT, 0)})
    return [part for part in parts if part != {"text": ""}]


def _case(probe: Probe) -> str:
    if probe.limit == "no_candidates":
        return probe.limit
    if any(paraphrase.verdict != probe.verdict for paraphrase in probe.paraphrases):
        return "verdict_changed"
    return "score_only" if probe.outcome == "flipped" else probe.outcome


def _described(probe: Probe, paraphrase: Paraphrase, language: str) -> ParaphraseWording:
    say = phrases(language)
    is_scam = probe.aimed_at == "scam" and paraphrase.verdict == "fake"
    return ParaphraseWording(
        parts=parts_of(probe.text, paraphrase),
        before=wording_score(probe.fake_probability or 0),
        after=wording_score(paraphrase.fake_probability or 0),
        headline=say["headline"]["scam" if is_scam else outcome_key(paraphrase)],
        meaning=say["probe"]["meaning"][_meaning(probe, paraphrase)],
    )


def _meaning(probe: Probe, paraphrase: Paraphrase) -> str:
    if paraphrase.verdict != probe.verdict:
        return "lost_fact_check" if probe.basis == "fact_check" else "changed"
    moved = "moved" if paraphrase.label != probe.label else "stayed"
    return f"{moved}_checked" if paraphrase.basis == "fact_check" else moved


def _shortened(text: str, head: int, tail: int) -> str:
    visible = GRAPHEME.findall(text)
    if len(visible) <= head + tail + CONTEXT:
        return text
    return "".join([*visible[:head], "…", *visible[len(visible) - tail :]])


def _spelled(parts: list[Part]) -> str:
    return "".join(part.get("text") or f"[{part['old']} → {part['new']}]" for part in parts)
