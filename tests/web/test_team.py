"""Several editors at one desk: accounts, stale forms, imports, counts and public pages."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO

import pytest
from lxml import etree
from openpyxl import Workbook

from claimlight.chat.conversations import Conversations
from claimlight.library.claimreview import reviews_in_page
from claimlight.library.entry import FactCheck
from claimlight.library.importing import read_entry
from claimlight.settings import Settings
from claimlight.web.app import create_app
from tests.web.conftest import PASSWORD, Browser, report

FERRY = FactCheck(
    "The ferry is free", "false", "False", "It costs money.", translated_explanation="要收费。"
)
LONG = "Tell everyone: the Marlow ferry sank last night. Ann's cousin saw it go down by the pier."


def test_a_lead_manages_accounts_and_an_editor_only_their_own(editor):
    lead = editor()
    lead.open("/editor/accounts")
    assert "at least 10" in lead.press("Make the account", name="Ada", password="short")
    assert "Made an account" in lead.press("Make the account", name="Ada", password=PASSWORD)
    assert "already" in lead.press("Make the account", name=" ADA", password=PASSWORD)
    ada, elsewhere, _ = editor("ada"), editor("Ada"), editor("Bo")
    ada.open("/editor/accounts")
    path, fields = ada.form("Save", password="another password")
    for other in (path, "/editor/accounts", "/editor/accounts/remove"):
        assert "Only a lead" in ada.send(other, fields.to_dict() | {"name": "Bo"})
    assert "Changed the password of Ada" in ada.send(path, fields)
    assert "Sign in" in elsewhere.open("/editor/")
    lead.open("/editor/accounts")
    lead.press("Remove for good")
    assert "Sign in" in ada.open("/editor/")


def test_a_stale_form_is_refused_with_its_draft_and_every_change_is_signed(editor, empty_library):
    empty_library.add([FERRY])
    ada, bo = editor("Ada"), editor("Bo")
    ada.open("/editor/library/1")
    bo.open("/editor/library/1")
    removal = bo.form("Remove from the library")
    ada.press("Save", explanation="Ada's reason.")
    refused = bo.press("Save", explanation="Bo's reason.")
    assert all(one in refused for one in ("has been changed", "Ada's reason.", "Bo's reason."))
    assert (bo.status, empty_library.get(1).explanation) == (409, "Ada's reason.")
    assert "Saved" in bo.press("Save")
    assert "has been changed" in bo.send(*removal)
    assert "Edited fact-check 1 The ferry is free Bo" in ada.open("/editor/history")
    assert "Ada's reason. Bo's reason." in ada.open("/editor/history/3")
    ada.press("Revert this whole change")
    assert empty_library.get(1).explanation == "Ada's reason."


def test_a_double_click_publishes_once(editor, services, empty_library):
    ada = editor("Ada")
    ada.open(report(services, LONG))
    path, fields = ada.form("Publish the fact-check", rating="false")
    with ThreadPoolExecutor(2) as pool:
        both = pool.map(lambda _: ada.client.post(path, data=fields).status_code, range(2))
    assert (list(both), "saved once" in ada.send(path, fields)) == ([303, 303], True)
    assert (len(empty_library.entries()), services.desk.history.newest().total) == (1, 1)


def test_a_report_is_answered_with_what_the_library_has_gained(editor, services, empty_library):
    ada, desk, wording = editor("Ada"), services.desk, "Nobody pays on the ferry"
    page = report(services, wording)
    desk.followers.follow("ticket", 1, "en")
    assert "Answer with" not in ada.open(page)
    empty_library.add([replace(FERRY, wordings=(wording,)), FactCheck("Cats can bark", "false")])
    ada.open(page)
    path, fields = ada.form("Answer with fact-check 1")
    assert "does not get that" in ada.send(path, fields.to_dict() | {"answer_with": "2"})
    ada.press("Answer with fact-check 1")
    assert [one.entry.claim for one in desk.followers.news("ticket").answers] == [FERRY.claim]
    assert desk.history.revert(desk.history.newest().items[0].id).reopened == 1
    ada.open(page)
    ada.press("Answer with fact-check 1")
    desk.delete_reports([1])
    assert empty_library.get(1).wordings == (wording,)


def test_a_draft_outlives_its_rumour_and_its_fact_check(editor, services, empty_library):
    ada, bo = editor("Ada"), editor("Bo")
    for one in (ada, bo):
        one.open(report(services, LONG))
    ada.press("Close as fake")
    assert "My draft" in bo.press("Publish the fact-check", rating="false", explanation="My draft")
    assert (empty_library.entries(), "Saved" in bo.press("Save")) == ([], True)
    bo.open("/editor/library/1")
    empty_library.remove(1)
    assert "Second draft" in bo.press("Save", explanation="Second draft")
    ada.open("/editor/history/1")
    assert "back in the queue: 1" in ada.press("Revert this whole change")


def test_an_ended_sign_in_says_so_and_gives_the_draft_back_unsaved(editor, empty_library):
    ada = editor("Ada")
    ada.open("/editor/library/new")
    form = ada.form("Save", claim="Cats can bark", rating="false", explanation="One\nTwo <b>")
    ada.client.delete_cookie("claimlight-editor")
    assert "sign-in has ended" in ada.send(*form)
    assert "not the name" in ada.press("Sign in", name="Ada", password="wrong")
    assert "Nothing is saved yet" in ada.press("Sign in", password=PASSWORD)
    assert empty_library.entries() == []
    ada.press("Save")
    assert empty_library.get(1).explanation == "One Two <b>"


def test_a_form_with_a_forged_token_saves_nothing(editor, empty_library):
    ada = editor("Ada")
    assert "Nothing is saved" in ada.send("/editor/library/new", {"claim": "A b", "rating": "true"})
    assert empty_library.entries() == []


def test_a_new_rating_drops_the_other_languages_old_explanation(editor, empty_library):
    empty_library.add([FERRY])
    ada = editor()
    ada.open("/editor/library/1")
    assert "has been cleared" in ada.press("Save", rating="true", explanation="It is free now.")
    assert empty_library.get(1).translated_explanation == ""
    ada.open("/editor/library/1")
    ada.press("Save", rating="false", translated_explanation="又收费了。")
    assert (empty_library.get(1).explanation, empty_library.get(1).rating) == ("", "false")


def test_a_shortened_claim_still_answers_its_message_until_that_is_deleted(
    editor, services, tmp_path
):
    ada = editor()
    ada.open(report(services, LONG))
    ada.press("Publish the fact-check", rating="false")
    ada.open("/editor/library/1")
    ada.press("Save", claim="A boat was lost")
    assert services.checker.check(LONG).verdict == "fake"

    ada.open(report(services, LONG, "another reader"))
    ada.press("Delete for good")
    assert (services.desk.reports.resolved().total, services.desk.reports.queue().total) == (1, 0)
    assert services.checker.check(LONG).verdict == "fake"
    report(services, LONG, "a third")
    ada.open("/editor/resolved")
    ada.press("Delete for good")
    ada.open(f"/editor/queue/{services.desk.reports.queue().items[0].rumour}")
    ada.press("Delete for good")
    assert b"cousin" not in (tmp_path / "library.db").read_bytes()


def test_an_import_is_previewed_and_steered_before_it_changes_anything(editor, empty_library):
    book = Workbook()
    for row in [["Claim", "What we think", "Desk notes"], ["Cats can bark", "False", "Ring Ann"]]:
        book.active.append(row)
    drafts = book.create_sheet("Drafts")
    drafts.sheet_state = "hidden"
    for row in [["Claim", "Rating"], ["Dogs can purr", "True"]]:
        drafts.append(row)
    book.save(file := BytesIO())
    ada = editor()
    ada.open("/editor/library/import")
    assert "What we think" in ada.press(
        "Preview the import", file=(BytesIO(file.getvalue()), "a.xlsx")
    )
    shown = ada.press("Preview again", field=["auto", "rating", "auto", "auto", "auto"])
    assert all(one in shown for one in ("would add 1", '"Drafts"', 'column "Desk notes"'))
    # A choice that was changed since the preview is not imported unseen.
    assert "would add 2" in ada.press("Import", sheet=["Sheet", "Drafts"])
    assert empty_library.entries() == []
    ada.press("Preview again", sheet="Sheet")
    assert "Added 1" in ada.press("Import")
    assert [one.claim for one in empty_library.entries()] == ["Cats can bark"]


def test_the_encoding_is_chosen_without_uploading_again(editor, empty_library):
    ada = editor()
    ada.open("/editor/library/import")
    file = BytesIO("说法,结论\n猫会汪汪叫,谣言".encode("gbk"))
    assert "--" not in ada.press("Preview the import", file=(file, "核查.csv"))
    assert (ada.status, "猫会汪汪叫" in ada.press("Preview again", encoding="gb18030")) == (
        400,
        True,
    )
    ada.press("Import")
    assert empty_library.get(1).rating == "false"


def test_checks_are_counted_without_their_text(editor, services, empty_library, tmp_path):
    empty_library.add([FERRY])
    ada, unknown = editor(), "The Quillon reservoir was drained by the council last night."
    for text in [FERRY.claim, FERRY.claim, unknown, "Happy birthday Mum"]:
        ada.client.post("/api/check", json={"text": text})
    report(services, LONG)
    shown = ada.open("/editor/trends")
    expected = "by a fact-check: 2", "Unanswered: 1", "2 The ferry is free", "yesterday: 1"
    assert [one for one in expected if one not in shown] == []
    assert "1 message got no fact-check" in ada.open("/editor/")
    assert b"uillon" not in (tmp_path / "library.db").read_bytes()


VAN = (
    "Warning to all parents: a white van has been seen outside schools in Leeds and two men tried "
    "to grab a child yesterday. Police are investigating. Please share with everyone."
)
RICE = "紧急通知：城东市场的大米被化工厂污染了，已经有人住院，请大家不要购买，赶快转告家人朋友。"


@pytest.mark.parametrize(
    ("one", "other", "rumours"),
    [
        (VAN, "Two men in a white van tried to snatch a kid near a Leeds school", 1),
        (VAN, f"Hi all! {VAN.replace('outside', 'outsdie')}", 1),
        (RICE, "化工厂污染了城东市场卖的米，有人吃了进医院", 1),
        (VAN, VAN.replace("Leeds", "York"), 2),
        (VAN.lower(), VAN.lower().replace("leeds", "bristol"), 2),
        (RICE, RICE.replace("城东", "白沙"), 2),
        ("Beetroot juice cures mumps", "Beetroot juice does not cure mumps", 2),
    ],
)
def test_paraphrases_group_and_other_towns_do_not(services, one, other, rumours):
    report(services, one)
    report(services, other)
    assert services.desk.reports.queue().total == rumours


def test_only_the_desks_own_fact_checks_are_published_and_never_a_wording(app, services):
    claim = "The ferry </script><b> & co is free"
    fields = {"claim": claim, "rating": "mixed", "explanation": "A < b", "wordings": "Ann says so"}
    services.desk.library.add([FERRY])
    services.desk.write(fields)
    client = app.test_client()
    paths = ["", "2", "feed.xml", "sitemap.xml", "claimreview.json"]
    pages = {path: client.get(f"/fact-checks/{path}") for path in paths}
    assert [one.status_code for one in pages.values()] == [200] * 5
    assert not any(one in page.text for page in pages.values() for one in ("Ann", "costs"))
    assert not any("<b>" in pages[path].text for path in paths[:4])
    missing = client.get("/fact-checks/1")
    assert (missing.status_code, missing.mimetype) == (404, "text/html")
    (read,) = [read_entry(one, None)[0] for one in reviews_in_page(pages["2"].text)]
    assert (read.rating, read.explanation, read.url) == (
        "mixed",
        "A < b",
        "http://localhost/fact-checks/2",
    )
    for name in ("feed.xml", "sitemap.xml"):
        assert read.url in etree.fromstring(pages[name].data).itertext()
    unchanged = {"If-None-Match": pages["2"].headers["ETag"]}
    assert client.get("/fact-checks/2", headers=unchanged).status_code == 304
    closed = create_app(services, None, Conversations(), Settings()).test_client()
    assert {closed.get(f"/fact-checks/{path}").status_code for path in paths} == {404}


def test_an_old_shared_page_points_to_the_newer_answer(app, services):
    services.desk.library.add([FERRY])
    token = services.desk.shares.add(services.checker.check(FERRY.claim), "en", "a")
    assert "has changed" not in Browser(app).open(f"/shared/{token}")
    services.desk.write({"claim": FERRY.claim, "rating": "true", "explanation": "It is free now."})
    shown = Browser(app).open(f"/shared/{token}")
    assert shown.index("has changed") < shown.index("free now") < shown.index("It costs money")


def test_a_form_that_is_partly_stale_is_refused(editor, services, empty_library):
    ada, bo = editor("Ada"), editor("Bo")
    report(services, LONG)
    path = report(services, f"{LONG}!!")
    for one in (ada, bo):
        one.open(path)
    ada.press("Publish the fact-check", rating="false", report="1")
    assert "meanwhile" in bo.press("Publish the fact-check", rating="true")
    assert [one.rating for one in empty_library.entries()] == ["false"]
    ada.open("/editor/history/1")
    assert "back in the queue: 1" in ada.press("Revert this whole change")


def test_a_deleted_message_leaves_every_answer_that_it_ever_had(editor, services, tmp_path):
    ada = editor()
    for entry_id, claim in [(1, "A boat was lost"), (2, LONG)]:
        ada.open(report(services, LONG))
        ada.press("Publish the fact-check", rating="false", claim=claim)
        if entry_id == 1:
            services.desk.remove(entry_id)
    ada.open("/editor/resolved")
    ada.press("Delete for good")
    ada.open("/editor/library/2")
    ada.press("Save", claim="The ferry sank")
    assert b"cousin" not in (tmp_path / "library.db").read_bytes()


def test_an_outranked_answer_is_neither_published_nor_told(app, services):
    desk, client = services.desk, app.test_client()
    report(services, LONG)
    desk.followers.follow("ticket", 1, "en")
    for rating in ("true", "false"):
        desk.write({"claim": FERRY.claim, "rating": rating})
    desk.reports.resolve([1], fact_check_id=1)
    assert desk.followers.tell("ticket").answers[0].entry.rating == "false"
    assert client.get("/fact-checks/1").location == "http://localhost/fact-checks/2"
    assert '"True"' not in client.get("/fact-checks/claimreview.json").text
