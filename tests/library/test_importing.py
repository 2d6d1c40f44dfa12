"""Files of fact-checks, as people save them."""

import json
from datetime import datetime

import pytest
from openpyxl import Workbook

from claimlight import InputError
from claimlight.library.importing import AmbiguousDateError, EncodingError, read_fact_checks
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
        ("Barely true", "false"),
        ("Truth & Fiction", "mixed"),
        ("Legend", "unproven"),
        ("RUMOR", "false"),
        ("NOT_RUMOR", "true"),
        ("含有不實訊息", "false"),
        ("False: is it true? No.", "false"),
        ("Misleading. The photo is real.", "mixed"),
        ("【錯誤】網傳喝醋能治哮喘？", "false"),
        ("True: but only in mice", "unrated"),
        ("False? No, it is true.", "unrated"),
        ("真的？", "unrated"),
        ("True*", "unrated"),
        ("≠ true", "unrated"),
    ],
)
def test_labels_map_as_wholes(label, rating):
    assert normalise_rating(label) == rating


@pytest.mark.parametrize(
    ("cells", "rating", "category"),
    [
        ("詐騙,,", "false", "scam"),
        ("Miscaptioned,,", "false", "miscaptioned"),
        ("Labeled Satire,,", "false", "satire"),
        ("Outdated,,", "mixed", "outdated"),
        ("OPINIONATED,,", "unrated", "opinion"),
        ("NOT_ARTICLE,,", "unrated", ""),
        ("False,, Scam", "false", "scam"),
        ("Four kiwis,mixed,", "mixed", ""),
        ("False,true,", "false", ""),
    ],
)
def test_rating_and_category_come_from_the_label_and_its_columns(read, cells, rating, category):
    found = read(f"claim,rating,normalised_rating,category\nCats bark,{cells}\n")
    assert [(one.rating, one.category) for one in found.entries] == [(rating, category)]
    assert found.notes == []


def test_a_column_of_topics_is_noted_once(read):
    found = read("claim,rating,category\nCats bark,False,Pets\nDogs mew,False,Pets\n")
    assert found.notes == ['row 2: unknown category "Pets", left out, as in 1 more']


@pytest.mark.parametrize("date", ["TBC", "3 May", "2021-02-30"])
def test_a_date_that_cannot_be_read_costs_only_itself(read, date):
    found = read(CLEAN.replace("2021-03-25", date))
    assert [entry.date for entry in found.entries] == [None, "2021-04-02"]
    (note,) = found.notes
    assert note.startswith(f'row 2: date left out: "{date}"')


def test_an_ambiguous_date_stops_the_import_and_names_no_flag(read):
    with pytest.raises(AmbiguousDateError, match=r"row 2.*ambiguous") as error:
        read(CLEAN.replace("2021-03-25", "03/04/2021"))
    assert "--" not in str(error.value)


@pytest.mark.parametrize(
    ("encoding", "claim"),
    [("windows-1252", "Café’s cats bark"), ("GBK", "猫会叫"), ("utf-16", "猫会叫")],
)
@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.csv", "claim,rating\nVinegar cures asthma,False\n"),
        ("a.json", '{"claim": "Vinegar cures asthma", "rating": "False"}'),
        (
            "a.htm",
            f'<script type="application/ld+json">{json.dumps(REVIEW)}</script>',
        ),
    ],
)
def test_an_encoding_is_chosen_and_never_guessed(read, encoding, claim, name, form):
    saved = form.replace("Vinegar cures asthma", claim).encode(encoding)
    assert [one.claim for one in read(saved, name, encoding=encoding).entries] == [claim]
    with pytest.raises(EncodingError, match="windows-1252 or gbk"):
        read(saved, name)


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("klingon", "no encoding"), ("base64", "no encoding"), ("utf-16", "not utf-16 text")],
)
def test_a_wrong_encoding_is_named(read, encoding, cause):
    with pytest.raises(InputError, match=cause):
        read(CLEAN, encoding=encoding)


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
        ("<p>Cats bark</p>", "a.html", "no fact-check"),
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
