"""Files of fact-checks, as people save them."""

import json
from datetime import datetime

import pytest
from openpyxl import Workbook

from claimlight import InputError
from claimlight.library.importing import read_fact_checks
from claimlight.library.ratings import normalise_rating
from claimlight.tables.dates import iso_date

CLEAN = (
    "claim,rating,publisher,url,date\n"
    '"Vinegar cures asthma, fast",False,Desk,https://desk.example/1,2021-03-25\n'
    "喝醋能治哮喘,谣言,Desk,https://desk.example/2,2021-04-02\n"
)
REVIEW = {
    "@type": "ClaimReview",
    "claimReviewed": "Vinegar cures asthma",
    "reviewRating": {"alternateName": "False"},
    "author": [{"name": "Desk"}],
    "url": "https://desk.example/1",
    "datePublished": "2021-03-25",
}
GOOGLE_REVIEW = {
    "publisher": {"name": "Desk"},
    "url": "https://desk.example/1",
    "reviewDate": "2021-03-25T12:12:40Z",
    "textualRating": "False",
}


@pytest.fixture
def read(tmp_path):
    def read_content(content, name="checks.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_fact_checks(tmp_path / name, **options)

    return read_content


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Our fact-checks, March\n\n" + CLEAN.replace("\n", "\n,,,,\n"),
        "Our, own, list, of, what, we, checked\n" + CLEAN,
        CLEAN.replace(
            "\n喝醋能治哮喘,谣言", "\nverdict,statement,publisher,link,date\n谣言,喝醋能治哮喘"
        ),
        CLEAN.replace(",", ";").replace("; fast", ", fast"),
        CLEAN.replace(",", "\t").replace("\t fast", ", fast"),
        CLEAN.replace("claim,rating,publisher,url", " CLAIM ,Verdict,Fact-checker,Link"),
        CLEAN.replace("2021-03-25", "25/03/2021").replace("2021-04-02", "02/04/2021"),
        CLEAN.replace("2021-03-25", "3/25/21").replace("2021-04-02", "4/2/21"),
        CLEAN.replace("2021-03-25", "25 Mar 2021").replace("2021-04-02", "2021年4月2日"),
    ],
)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(read, saved):
    assert read(saved).entries == read(CLEAN).entries
    assert [entry.date for entry in read(saved).entries] == ["2021-03-25", "2021-04-02"]


def test_excel_with_a_cover_sheet_a_title_and_real_cell_types(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Checks")
    for row in (
        ["March"],
        [],
        ["Claim", "Rating", "Date"],
        ["Cats bark", False, datetime(2021, 3, 4)],
    ):
        sheet.append(row)
    workbook.save(tmp_path / "checks.xlsx")
    (entry,) = read_fact_checks(tmp_path / "checks.xlsx").entries
    assert (entry.claim, entry.rating, entry.date) == ("Cats bark", "false", "2021-03-04")


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(REVIEW, indent=2),
        json.dumps({"@type": "DataFeed", "dataFeedElement": [{"item": [REVIEW]}]}),
        f'<script type="application/ld+json">{json.dumps(REVIEW)}</script>\n',
        json.dumps({"claims": [{"text": "Vinegar cures asthma", "claimReview": [GOOGLE_REVIEW]}]}),
    ],
)
def test_every_form_of_claimreview(read, text):
    (entry,) = read(text, "reviews.json").entries
    assert (entry.claim, entry.rating) == ("Vinegar cures asthma", "false")
    assert (entry.publisher, entry.url, entry.date) == ("Desk", REVIEW["url"], "2021-03-25")


@pytest.mark.parametrize(
    ("label", "rating"),
    [
        ("FALSE.", "false"),
        ("Mostly-false", "false"),
        ("Not true", "false"),
        ("部分錯誤", "mixed"),
        ("谣言", "false"),
        ("ＴＲＵＥ", "true"),
        ("Half true", "mixed"),
        ("Not entirely true", "unrated"),
        ("Four kiwis", "unrated"),
    ],
)
def test_labels_map_as_wholes(label, rating):
    assert normalise_rating(label) == rating


def test_a_row_that_says_unrated_is_not_doubtful(read):
    found = read("claim,rating\nCats bark,Unrated\n")
    assert ([one.rating for one in found.entries], found.notes) == (["unrated"], [])


def test_doubtful_rows_are_reported_by_row(read):
    found = read(
        'claim,rating,url\n"Cats\nbark",Four kiwis,\n,False,\n'
        "Dogs mew,False,javascript:alert(1)\nDogs mew,false,\n"
    )
    assert [(one.rating, one.original_rating, one.url) for one in found.entries] == [
        ("unrated", "Four kiwis", ""),
        ("false", "False", ""),
    ]
    assert found.notes == [
        'row 2: unknown rating "Four kiwis", left unrated',
        "row 3: skipped: it has no claim",
        'row 4: "javascript:alert(1)" is not an http or https link, left out',
        "row 5: skipped: it repeats row 4",
    ]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("claim,rating,date\nCats bark,False,03/04/2021\n", "a.csv", "row 2.*--date-order"),
        ("claim,rating,date\nCats bark,False,soon\n", "a.csv", "row 2.*not a date"),
        ("claim,notes\nCats bark,False\n", "a.csv", "claim, rating"),
        ("claim,rating\nCats, I hear, bark,False\n", "a.csv", "row 2.*more cells"),
        ('claim,rating\n"Cats bark,False\nDogs mew,False\n', "a.csv", "row 2.*quote"),
        ("claim,rating\n猫会叫,真\n".encode("gbk"), "a.csv", "not UTF-8"),
        ('{"claim": "Cats bark", "rating": "False"}\n{"claim":\n', "a.jsonl", "line 2"),
        ("not a workbook", "a.xlsx", "Excel"),
        ("", "a.jsonl", "no fact-check"),
        ("", "a.pdf", "save it as"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(read, content, name, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


@pytest.mark.parametrize(
    ("value", "order", "iso"),
    [
        ("03/04/2021", "dmy", "2021-04-03"),
        ("03/04/2021", "mdy", "2021-03-04"),
        ("2021/03/04", "dmy", "2021-03-04"),
        ("March 2021", None, "2021-03"),
        ("2021", None, "2021"),
        (44280, None, "2021-03-25"),
        ("n/a", None, None),
    ],
)
def test_dates_keep_their_order_and_precision(value, order, iso):
    assert iso_date(value, order) == iso
