"""The kinds of source that can be subscribed to."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from claimlight.library.sources.cofacts import read_cofacts
from claimlight.library.sources.feeds import read_feed
from claimlight.library.sources.google import read_google
from claimlight.library.sources.json_feeds import read_json_feed
from claimlight.library.sources.reading import Document, Reading
from claimlight.library.sources.sheets import read_sheet


@dataclass(frozen=True)
class Kind:
    """A kind's reader, default address, terms of use and options. The option `key` is secret."""

    title: str
    read: Callable[[Reading], Iterator[Document]]
    url: str = ""
    terms: str = ""
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


KINDS: dict[str, Kind] = {
    "datacommons": Kind(
        "Data Commons ClaimReview feed",
        read_json_feed,
        "https://storage.googleapis.com/datacommons-feeds/claimreview/latest/data.json",
        "Data Commons licenses the compilation under CC BY 4.0, and each publisher may have terms "
        "of its own: https://www.datacommons.org/factcheck/download",
    ),
    "google": Kind(
        "Google Fact Check Tools API",
        read_google,
        "https://factchecktools.googleapis.com/v1alpha1/claims:search",
        "Google's API terms apply, and may limit keeping copies of results: "
        "https://developers.google.com/fact-check/tools/api/terms",
        required=("key",),
        optional=("query", "publisher", "language"),
    ),
    "cofacts": Kind(
        "Cofacts 真的假的",
        read_cofacts,
        "https://api.cofacts.tw/graphql",
        "CC BY-SA 4.0, with Cofacts' credit and link kept on every entry. Its terms require an app "
        "id of your own: https://github.com/cofacts/rumors-api/blob/master/LEGAL.md",
        required=("app_id",),
        optional=("key",),
    ),
    "feed": Kind(
        "A publisher's feed, sitemap or page",
        read_feed,
        optional=("site", "encoding", "date_order"),
    ),
    "sheet": Kind("A sheet at an address", read_sheet, optional=("encoding", "date_order")),
}
