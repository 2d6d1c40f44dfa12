"""Read public collections of fact-checks from their pinned sources."""

from collections.abc import Callable, Iterator

from claimlight.library.collections.chinese import dxy, guokr, jiaozhen, piyao, toutiao
from claimlight.library.collections.cofacts import cofacts
from claimlight.library.collections.english import hoax_sites_2018, poynter, snopes2020
from claimlight.library.collections.headlines import health_rumor, hrde_debunks
from claimlight.library.collections.politifact import politifact, vo_lee_politifact
from claimlight.library.collections.records import Record
from claimlight.library.importing import Import, from_rows
from claimlight.tables.header import Row

COLLECTIONS: dict[str, Callable[[], Iterator[Record]]] = {
    read.__name__: read
    for read in (
        *(poynter, snopes2020, politifact, vo_lee_politifact, hoax_sites_2018, cofacts),
        *(jiaozhen, guokr, toutiao, piyao, dxy, hrde_debunks, health_rumor),
    )
}


def fetch_collection(name: str) -> Import:
    records = enumerate(COLLECTIONS[name](), start=1)
    rows = [Row(f"{name} row {number}", {**record, "origin": name}) for number, record in records]
    return from_rows(rows, "dmy")
