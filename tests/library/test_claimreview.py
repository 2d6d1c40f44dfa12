"""ClaimReview, in the shapes that publishers give it."""

import json
import os
from pathlib import Path
from zipfile import ZipFile

import pytest

from claimlight.library.claimreview import reviews_in_page, unwrap
from claimlight.library.importing import read_entry, read_fact_checks

CLAIM, URL = "Vinegar cures asthma", "https://www.desk.example/vinegar"
DESK = {"@type": "NewsMediaOrganization", "name": "Desk"}
ANN = {"@type": "Person", "name": "Ann Lee"}
REVIEW = {
    "@type": "ClaimReview",
    "claimReviewed": CLAIM,
    "reviewRating": {"@type": "Rating", "alternateName": "False"},
    "author": DESK,
    "url": URL,
}
PRODUCT_REVIEW = {"@type": "Review", "name": "Vinegar", "reviewRating": {"ratingValue": 5}}


def entries(records):
    return [read_entry(record, None)[0] for record in records]


def entry(**changes):
    (only,) = entries(unwrap(REVIEW | changes))
    return only


def script(content):
    content = content if isinstance(content, str) else json.dumps(content)
    return f'<script type="application/ld+json">{content}</script>'


def gist(records):
    return [(one.claim, one.rating, one.publisher, one.url) for one in entries(records)]


@pytest.mark.parametrize(
    ("value", "worst", "best", "rating"),
    [
        ("", "", "", "unrated"),
        (None, None, None, "unrated"),
        ("None", 1, None, "unrated"),
        (-1, -1, -1, "unrated"),
        ("-1", "-2", "-1", "unrated"),
        (0, 0, 0, "unrated"),
        ("2", "2", "2", "unrated"),
        (5, None, 5, "unrated"),
        (1, 5, 1, "unrated"),
        (True, False, True, "unrated"),
        ("{{rating}}", 1, "{{rating}}", "unrated"),
        ("{{true}}", 1, 5, "unrated"),
        ("n/a", 1, "n/a", "unrated"),
        ("inf", 1, "inf", "unrated"),
        (3, 1, 5, "unrated"),
        ("5", 1, 5.0, "true"),
        (1, "1", "5", "false"),
        ("Pants on Fire", None, None, "false"),
    ],
)
def test_a_number_rates_only_at_an_end_of_a_real_scale(value, worst, best, rating):
    scale = {"ratingValue": value, "worstRating": worst, "bestRating": best, "alternateName": ""}
    assert entry(reviewRating=scale).rating == rating


@pytest.mark.parametrize(
    "rating",
    [
        None,
        {},
        {"alternateName": True},
        {"alternateName": "Not quite", "ratingValue": 5, "worstRating": 1, "bestRating": 5},
        [{"alternateName": "True"}, {"alternateName": "False"}],
    ],
)
def test_a_missing_or_doubtful_rating_is_unrated(rating):
    assert entry(reviewRating=rating).rating == "unrated"


@pytest.mark.parametrize(
    "document",
    [
        [{"@type": "WebSite", "name": "Desk"}, PRODUCT_REVIEW, REVIEW],
        {"@graph": [{"@type": "BreadcrumbList", "item": {"name": "Home"}}, REVIEW]},
        {"@graph": [REVIEW | {"author": {"@id": "#us"}}, DESK | {"@id": "#us"}]},
        [REVIEW | {"author": ANN, "publisher": "#us"}, DESK | {"@id": "#us"}],
        {"@graph": [{"about": {"@type": "ClaimReview", "@id": "#1"}}, REVIEW | {"@id": "#1"}]},
        {"@type": "WebPage", "mainEntity": {"@type": "Article", "review": [REVIEW]}},
        {"@type": "Article", "claimReview": REVIEW},
        REVIEW | {"@type": ["Article", "https://schema.org/ClaimReview"]},
        REVIEW | {"claimReviewed": [{"@value": CLAIM, "@language": "en"}]},
        REVIEW | {"url": "", "mainEntityOfPage": {"@id": URL}},
        REVIEW | {"author": [ANN, DESK]},
        REVIEW | {"author": ANN | {"worksFor": DESK}},
        {"@type": "Article", "url": URL, "publisher": DESK, "review": REVIEW | {"author": "Ann"}},
    ],
)
def test_a_review_is_found_wherever_it_lies(document):
    expected = [(CLAIM, "false", "Desk", URL)]
    assert gist(unwrap(document)) == gist(reviews_in_page(script(document))) == expected


@pytest.mark.parametrize(
    "author", [ANN, {"@type": "Organization", "name": "Ann Lee", "url": "/about/authors/ann"}]
)
def test_with_only_a_journalist_the_site_is_the_publisher(author):
    other = REVIEW | {"url": "https://other.example/1", "publisher": {"name": "Other"}}
    found = entries(unwrap([REVIEW | {"author": author}, other]))
    assert [one.publisher for one in found] == ["desk.example", "Other"]


def test_joined_graphs_keep_their_own_references():
    review = REVIEW | {"author": {"@id": "#us"}}
    graphs = [{"@graph": [review, {"@id": "#us", "name": name}]} for name in ("One", "Two")]
    assert [one.publisher for one in entries(unwrap(graphs))] == ["One", "Two"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Ann&#039;s &quot;cure&quot; &amp;amp; more", 'Ann\'s "cure" & more'),
        ('<p>It <a href="/x">cure</a>s.<br />\r\nFast</p>', "It cures. Fast"),
        ("R&D says a<b and c>d &notice; <3", "R&D says a<b and c>d &notice; <3"),
    ],
)
def test_markup_goes_and_text_stays(written, meant):
    found = entry(claimReviewed=written, description=f"No: {written}", url=f"{URL}?a&amp;copy=1")
    assert (found.claim, found.explanation) == (meant, f"No: {meant}")
    assert found.url == f"{URL}?a&copy=1"


@pytest.mark.parametrize(
    "document",
    [
        REVIEW,
        {"@type": ["ClaimReview"], "claimReviewed": CLAIM, "rating": "True"},
        {"text": CLAIM, "claimReview": [{"textualRating": "False", "origin": "editor"}]},
    ],
)
def test_a_review_cannot_make_itself_an_editors_answer(document):
    (found,) = entries(unwrap(document | {"origin": "editor", "revised": 5}))
    assert (found.claim, found.origin, found.revised) == (CLAIM, "", 0)


@pytest.mark.parametrize(
    "page",
    [
        f'<?xml version="1.0" encoding="gbk"?><html><body>{script(REVIEW)}</body></html>',
        f"<html><body></body></html>{script(REVIEW)}",
        script(REVIEW).replace('type="application/ld+json"', "id=a TYPE='Application/LD+JSON'"),
        script(f"//<![CDATA[\n{json.dumps(REVIEW)};\n//]]>"),
        script(json.dumps(REVIEW).replace("Vinegar ", "Vinegar\n\t").replace("}", ",}")),
        script(json.dumps(REVIEW | {"name": "Ann's"}).replace("'", "\\'")),
        script("{broken") + script(PRODUCT_REVIEW) + script("") + script(REVIEW),
        f'<link rel="canonical" href="{URL}"><meta property="og:site_name" content="Desk">'
        + script(REVIEW | {"author": ANN, "url": "/vinegar"}),
    ],
)
def test_pages_as_sites_serve_them(page):
    assert gist(reviews_in_page(page)) == [(CLAIM, "false", "Desk", URL)]


@pytest.mark.parametrize(
    "page",
    ["", "Not found", f"<!-- {script(REVIEW)} -->", script({"claim": CLAIM, "rating": "True"})],
)
def test_a_page_with_no_review_gives_none(page):
    assert list(reviews_in_page(page)) == []


def test_a_review_that_cannot_be_parsed_is_not_lost_unseen():
    assert list(reviews_in_page(script(json.dumps(REVIEW)[:-9]))) == [{}]


@pytest.fixture
def real():
    return Path(os.environ.get("CLAIMLIGHT_DATA") or pytest.skip("no data sets are named"), "en")


def test_real_publishers_files(real):
    paths = [*real.glob("claimreview_publishers/*.json"), *real.glob("claimreview_samples/*.json")]
    imports = [read_fact_checks(path) for path in paths]
    assert [(len(one.entries), one.skipped, one.passed_over()) for one in imports] == [
        (1, 0, [])
    ] * 12
    found = [one.entries[0] for one in imports]
    assert {one.publisher: one.rating for one in found} == {
        **dict.fromkeys(["AFP Fact Check", "africacheck.org", "BOOM", "Newschecker.in"], "false"),
        **dict.fromkeys(["Newtral", "台灣事實查核中心", "The Quint", "Vishvas News"], "false"),
        **{"vishvasnews.com": "false", "Factual": "mixed", "India Today": "mixed"},
        "Deutsche Presse-Agentur": "unrated",
    }
    assert all(one.url and one.date and "&#" not in one.claim for one in found)
    assert not any("<br" in one.explanation or one.explanation.isdigit() for one in found)


def test_real_data_commons_downloads(real, tmp_path):
    ratings = []
    for path in sorted(real.glob("claimreview_samples/*/*.zip")):
        with ZipFile(path) as archive:
            (tmp_path / "a.txt").write_bytes(b"".join(map(archive.read, archive.namelist())))
        ratings += [one.rating for one in read_fact_checks(tmp_path / "a.txt").entries]
    assert ratings == ["false", "mixed", "unrated", "false", "false", "false"]
