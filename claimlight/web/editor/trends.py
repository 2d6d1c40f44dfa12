"""What is going round: checks by day, the fact-checks that answer most, and growing rumours."""

from typing import NamedTuple

from flask import Blueprint, render_template

from claimlight.desk.counts import last_days
from claimlight.desk.reports import Reported
from claimlight.web.editor.context import desk

pages = Blueprint("trends", __name__, url_prefix="/trends")

DAYS, RUMOUR_DAYS, SHOWN = 30, 14, 15
# Today has only begun, so growth compares the last two days with the two before.
RECENT_DAYS = 2


class Growing(NamedTuple):
    first: Reported
    by_day: list[int]
    recent: int
    earlier: int


@pages.get("")
def charts() -> str:
    hits = desk().counts.hits(DAYS)
    entries = sorted(desk().library.entries(hits), key=lambda entry: -hits[entry.id or 0])
    return render_template(
        "trends.html",
        days=desk().counts.by_day(DAYS),
        hits=[(entry, hits[entry.id or 0]) for entry in entries[:SHOWN]],
        growing=_growing(),
    )


def _growing() -> list[Growing]:
    days, ranked = last_days(RUMOUR_DAYS), []
    for rumour, counts in desk().reports.by_day(days[0]).items():
        series = [counts[day] for day in days]
        recent, earlier = sum(series[-RECENT_DAYS:]), sum(series[-2 * RECENT_DAYS : -RECENT_DAYS])
        ranked.append((recent - earlier, recent, earlier, series, rumour))
    return [
        Growing(first, series, recent, earlier)
        for _, recent, earlier, series, rumour in sorted(ranked, reverse=True)[:SHOWN]
        for first in desk().reports.copies(rumour)[:1]
    ]
