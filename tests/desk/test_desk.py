"""Reports and shared checks, and the migration that brought their tables."""

from dataclasses import asdict, replace

import pytest
from sqlalchemy import text

from claimlight import Check, Claim, Evidence, Segment
from claimlight.desk import reports as reports_module
from claimlight.desk import shares as shares_module
from claimlight.desk.editing import Desk
from claimlight.desk.reports import Reports
from claimlight.desk.shares import Shares
from claimlight.errors import BusyError, NotFoundError, TextTooLongError
from claimlight.library.entry import FactCheck
from claimlight.library.store import Library
from claimlight.parts import Parts
from claimlight.storage.database import connect, migrate
from claimlight.storage.schema import metadata
from claimlight.text.shingles import shingles, similarity_of_copies

WATER = "The tap water in Leeds was poisoned by a chemical leak on 3 May."
RICE = "城东市场的大米被化工厂污染了，已经有人住院。"
ENTRY = FactCheck("猫会叫", "true", "真", "e", "p", "u", "2021", "zh", "c", "x", ("w",), (), "o", 7)


def unsure(message):
    return Check(message, "en", "unsure", "classifier", 0.5, (Segment(message, 0.0),), ())


@pytest.fixture
def reports(library):
    return Reports(library.database)


def counts(page):
    return [(one.text, one.count) for one in page.items]


def test_a_library_of_format_1_opens_whole_and_takes_reports(library):
    with connect(None).begin() as connection:
        for table in [*metadata.tables, "alembic_version"]:
            connection.execute(text(f"DROP TABLE {table}"))
        migrate(connection, "1")
        connection.execute(text("UPDATE library_state SET change_token = 'old'"))
        row = asdict(ENTRY) | {
            "fingerprint": ENTRY.fingerprint,
            "wordings": '["w"]',
            "opposites": "[]",
        }
        del row["revised"], row["category"], row["source_id"], row["is_edited"]
        values = ", ".join(f":{name}" for name in row)
        connection.execute(
            text(f"INSERT INTO fact_checks ({', '.join(row)}) VALUES ({values})"), row
        )
    opened = Library()
    assert (opened.entries(), opened.change_token()) == ([ENTRY], "old")
    Reports(opened.database).add(unsure(WATER), "ask", "one")
    assert counts(Reports(Library().database).queue()) == [(WATER, 1)]


@pytest.mark.parametrize(
    ("one", "other", "is_copy"),
    [
        (WATER, f"URGENT!! 🚨 {WATER.upper()} Please share https://t.example/x", True),
        (WATER, WATER.replace("chemical", "chemcial"), True),
        (WATER, f"My neighbour says {WATER} Stay indoors", True),
        (RICE, f"紧急通知：{RICE}请大家赶快转发！", True),
        (RICE, "城東市場的大米被化工廠污染了 已經有人住院", True),
        (WATER, f"Don't ignore this! {WATER} Forward this to 10 people.", True),
        (WATER, f"[12/03/2021, 10:15] Mum: {WATER}", True),
        (RICE, f"{RICE}请转发给10个群。", True),
        ("Children should get the measles jab", "Children shouldn't get the measles jab", False),
        ("Vitamin C cures influenza", "Vitamin D cures influenza", False),
        ("https://a.example/1", "https://a.example/2", False),
        (WATER, WATER.replace("was", "was not"), False),
        (WATER, f"It is a myth that {WATER}", False),
        (WATER, WATER.replace("3", "4"), False),
        ("Tap water in Leeds is poisoned", "Tap water in York is poisoned", False),
        (RICE, RICE.replace("被", "没有被"), False),
    ],
)
def test_near_duplicates(one, other, is_copy):
    assert bool(similarity_of_copies(shingles(one), shingles(other))) == is_copy


def test_the_queue_counts_readers_and_puts_the_most_reported_first(reports):
    for message, reader in [
        (RICE, "a"),
        (WATER, "a"),
        (WATER, "a"),
        (WATER, "b"),
        (f"Hi! {WATER}", "c"),
    ]:
        reports.add(unsure(message), "ask" if reader == "a" else "wrong", reader)
    queue = reports.queue()
    assert (counts(queue), queue.items[0].asked) == ([(WATER, 3), (RICE, 1)], 1)
    assert [copy.count for copy in reports.copies(queue.items[0].rumour)] == [2, 1]
    assert (counts(reports.queue("大米")), counts(reports.queue("%"))) == ([(RICE, 1)], [])


def test_a_label_follows_its_fact_check_and_removal_reopens_the_report(library, reports):
    for message, reader in [(WATER, "a"), (WATER, "b"), (RICE, "a")]:
        reports.add(unsure(message), "wrong", reader)
    entry = FactCheck(WATER, "false")
    entry = replace(entry, id=library.save(entry))
    reports.resolve([1], fact_check_id=entry.id)
    reports.resolve([3], label="no_claim")
    assert (reports.queue().total, reports.labelled()) == (0, {WATER: "fake", RICE: "no_claim"})
    library.save(replace(entry, rating="mixed"))
    assert reports.labelled() == {RICE: "no_claim"}
    library.remove(entry.id)
    assert (counts(reports.queue()), counts(reports.resolved())) == ([(WATER, 2)], [(RICE, 1)])


def test_a_new_report_of_a_resolved_message_waits_again(reports):
    reports.add(unsure(WATER), "ask", "a")
    reports.resolve([1], label="fake")
    reports.add(unsure(WATER), "wrong", "b")
    assert counts(reports.queue()) == counts(reports.resolved()) == [(WATER, 1)]


def test_a_full_queue_takes_only_copies(reports, monkeypatch):
    monkeypatch.setattr(reports_module, "MOST_RUMOURS", 1)
    reports.add(unsure(WATER), "ask", "a")
    reports.add(unsure(WATER), "ask", "b")
    with pytest.raises(BusyError):
        reports.add(unsure(RICE), "ask", "a")
    assert counts(reports.queue()) == [(WATER, 2)]


def test_a_shared_check_comes_back_whole_under_a_link_of_its_own(library):
    evidence = Evidence("c", "false", "agrees", "e", "p", "https://desk.example", None, "F", "", 1)
    check = replace(unsure(RICE), claims=(Claim(0, 5, "fake", "fact_check", 0.9, (evidence,)),))
    shares = Shares(library.database)
    token = shares.add(check, "zh", "a")
    assert shares.add(check, "zh", "a") == token != shares.add(check, "zh", "b")
    assert shares.get(token).check == check
    assert [one.token for one in shares.newest(f"https://desk.example/shared/{token}").items] == [
        token
    ]
    shares.delete(token)
    assert (shares.get(token), shares.newest().total) == (None, 1)


def test_a_deleted_message_leaves_no_trace_in_the_file(empty_library, tmp_path):
    reports, shares = Reports(empty_library.database), Shares(empty_library.database)
    reports.add(unsure(WATER), "ask", "a")
    token = shares.add(unsure(WATER), "en", "a")
    assert b"Leeds" in (tmp_path / "library.db").read_bytes()
    reports.delete([1])
    shares.delete(token)
    assert b"Leeds" not in (tmp_path / "library.db").read_bytes()


def test_a_deleted_share_stays_deleted(library):
    shares = Shares(library.database)
    token = shares.add(unsure(WATER), "en", "a")
    shares.delete(token)
    with pytest.raises(NotFoundError):
        shares.add(unsure(WATER), "en", "a")
    assert (shares.get(token), shares.newest().total) == (None, 0)


def test_shares_are_bounded_singly_and_together(library, monkeypatch):
    shares = Shares(library.database)
    with pytest.raises(TextTooLongError):
        shares.add(unsure("😀" * 30_000), "en", "a")
    monkeypatch.setattr(shares_module, "MOST_CHARACTERS", len(WATER))
    shares.add(unsure(WATER), "en", "a")
    with pytest.raises(BusyError):
        shares.add(unsure(RICE), "zh", "a")


def test_repeats_of_a_report_are_bounded(reports, monkeypatch):
    monkeypatch.setattr(reports_module, "CHARACTERS_PER_RUMOUR", 1000)
    for reader in "abcdef":
        reports.add(unsure(WATER), "ask", reader)
    reports.add(unsure(RICE), "ask", "a")
    assert counts(reports.queue()) == [(WATER, 3), (RICE, 1)]
    monkeypatch.setattr(reports_module, "MOST_CHARACTERS", 1000)
    with pytest.raises(BusyError):
        reports.add(unsure(RICE), "ask", "b")


def test_an_answer_that_fails_halfway_leaves_nothing(library, monkeypatch):
    desk = Desk(Parts())
    desk.reports.add(unsure(WATER), "ask", "a")
    monkeypatch.setattr(desk.reports, "resolve", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        desk.answer(desk.reports.queue().items, {"claim": WATER, "rating": "false"}, is_same=True)
    assert (library.entries(), desk.reports.queue().total) == ([], 1)


def test_sqlite_is_set_up_however_its_driver_is_named(tmp_path):
    with connect(f"sqlite+pysqlite:///{tmp_path}/desk.db").connect() as connection:
        assert connection.scalar(text("PRAGMA secure_delete")) == 1
        assert connection.connection.driver_connection.in_transaction


def test_a_deleted_paste_leaves_its_fact_check_with_the_senders_names(empty_library):
    desk = Desk(Parts())
    paste = f"[12/03/2024, 10:01] Sam: {WATER}\n[12/03/2024, 10:02] Kim: Tell the neighbours"
    desk.reports.add(unsure(paste), "ask", "a")
    entry_id, _ = desk.answer(desk.reports.queue().items, {"claim": WATER, "rating": "false"}, True)
    assert "Kim" in empty_library.get(entry_id).wordings[0]
    desk.delete_reports([1])
    assert empty_library.get(entry_id).wordings == ()


def test_a_link_with_a_last_slash_finds_its_own_share(empty_library):
    shares = Shares(empty_library.database)
    token, _ = (shares.add(unsure(one), "en", "a") for one in (WATER, RICE))
    assert [one.token for one in shares.newest(f"/shared/{token}/").items] == [token]
