"""The loop from a reader to an editor and back, in a browser."""

import json
import os
import re
import time

import pytest
import requests
from claimlight.training.data.own import COLUMNS
from playwright.sync_api import expect

from claimlight.library.importing import read_fact_checks
from claimlight.library.store import Library
from claimlight.tables.files import read_rows

RUMOUR = "The <b>Millbrook</b> reservoir was drained last night\nThe valley will flood on Friday 🚨"


def pressing(say, text, kind):
    (button,) = [one for one in say(text)["buttons"] if one["payload"].startswith(kind)]
    return say(button=button["payload"])


@pytest.fixture
def editor(page, stack):
    """Signed in. What the test adds to the library is removed again."""
    library = Library()
    last = library.entries()[-1].id
    page.goto(f"{stack.address}/editor")
    page.get_by_label("Password").fill(stack.password)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Queue")
    yield page
    for entry in library.entries():
        if entry.id > last:
            library.remove(entry.id)


def downloaded(page, link, folder):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_a_report_becomes_the_next_readers_answer(editor, say, accessibility_faults, tmp_path):
    assert say(RUMOUR)["check"]["basis"] != "fact_check"
    pressing(say, RUMOUR, "wrong")
    pressing(say, f"URGENT!! {RUMOUR.upper()}", "wrong")
    editor.reload()
    item = editor.locator(".items li", has_text="<b>Millbrook</b>")
    expect(item.locator(".count")).to_have_text("2")
    assert accessibility_faults(editor) == []

    item.get_by_role("link").click()
    editor.get_by_label("False").check()
    editor.get_by_label("Explanation", exact=True).fill("The dam was inspected and is sound.")
    editor.get_by_label("Link").fill("javascript:alert(1)")
    editor.get_by_role("button", name="Publish").click()
    expect(editor.get_by_role("alert")).to_contain_text("link must begin")
    assert accessibility_faults(editor) == []
    editor.get_by_label("Link").fill("https://desk.example/dam")
    editor.get_by_role("button", name="Publish").click()
    expect(editor.get_by_role("status")).to_contain_text("The next reader gets this answer")
    expect(item).to_have_count(0)

    reply = say(RUMOUR)
    assert (reply["check"]["verdict"], "is sound" in reply["text"]) == ("fake", True)
    assert "This site's editors" in reply["caveat"]
    editor.get_by_role("link", name="Resolved").click()
    rows = read_rows(downloaded(editor, "Export for training", tmp_path), COLUMNS)
    assert {"text": RUMOUR, "label": "fake"} in [row.values for row in rows]
    assert editor.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_report_is_stored_only_by_its_button_and_can_be_deleted(editor, say):
    text = "The harbour authority reported 312 ship arrivals in the last quarter."
    say(text)
    (button,) = say("ask an editor")["buttons"]
    editor.reload()
    expect(editor.get_by_text(text)).to_have_count(0)
    say(button=button["payload"])
    editor.reload()
    editor.get_by_text(text).click()
    editor.get_by_text("Close or delete").click()
    editor.get_by_role("button", name="Delete for good").click()
    expect(editor.get_by_role("status")).to_contain_text("Deleted")
    expect(editor.get_by_text(text)).to_have_count(0)


def test_a_shared_check_opens_for_anyone_until_it_is_deleted(editor, say, accessibility_faults):
    text = "Garlic cures COVID <script>alert(1)</script>"
    share = pressing(say, text, "share")["share"]
    assert share["correction"].endswith(share["url"])
    assert requests.get(share["url"], timeout=30).status_code == 200
    editor.get_by_role("link", name="Shared").click()
    editor.get_by_role("searchbox").fill(share["url"])
    editor.keyboard.press("Enter")
    editor.wait_for_url("**/*search=*")
    editor.get_by_role("link", name=text).click()
    expect(editor.locator(".card h2")).to_contain_text("This claim is false")
    expect(editor.locator("blockquote")).to_have_text(text)
    expect(editor.locator(".card[data-verdict=fake] mark").first).to_have_text("Garlic")
    expect(editor.locator(".evidence a").first).to_have_attribute("href", re.compile("^http"))
    assert accessibility_faults(editor) == []
    editor.go_back()
    editor.get_by_text("Delete…").click()
    editor.get_by_role("button", name="Delete for good").click()
    expect(editor.get_by_role("status")).to_be_visible()
    assert requests.get(share["url"], timeout=30).status_code == 404


def test_the_library_is_imported_searched_edited_exported_and_pruned(
    editor, say, tmp_path, accessibility_faults
):
    claim = "The Millbrook ferry is free on Mondays"
    (sheet := tmp_path / "核查.csv").write_text(f"Claim;Verdict;Date\n{claim};Hoax;03/04/2026\n")
    editor.get_by_role("link", name="Library").click()
    editor.get_by_role("link", name="Import a file").click()
    editor.get_by_label("File").set_input_files(sheet)
    editor.get_by_role("button", name="Preview").click()
    expect(editor.get_by_role("alert")).to_contain_text("ambiguous")
    editor.get_by_label("Date order").select_option("dmy")
    editor.get_by_role("button", name="Preview again").click()
    expect(editor.get_by_role("status")).to_contain_text("would add 1")
    assert accessibility_faults(editor) == []
    assert say(claim)["check"]["basis"] != "fact_check"
    editor.get_by_role("button", name="Import", exact=True).click()
    expect(editor.get_by_role("status")).to_contain_text("Added 1")
    assert say(claim)["check"]["verdict"] == "fake"

    editor.get_by_role("link", name="Library").click()
    editor.get_by_role("searchbox").fill("FERRY millbrook")
    editor.keyboard.press("Enter")
    expect(editor.locator(".items li")).to_have_count(1)
    editor.get_by_role("link", name=claim).click()
    editor.get_by_label("True").check()
    editor.get_by_role("button", name="Save").click()
    expect(editor.get_by_role("status")).to_contain_text("Saved")
    assert say(claim)["check"]["verdict"] == "real"
    newest = read_fact_checks(downloaded(editor, "Excel", tmp_path)).entries[-1]
    assert (newest.claim, newest.rating, newest.date) == (claim, "true", "2026-04-03")

    editor.get_by_role("link", name=claim).click()
    editor.get_by_text("Remove…").click()
    editor.get_by_role("button", name="Remove from the library").click()
    expect(editor.get_by_role("status")).to_contain_text("Removed")
    assert say(claim)["check"]["basis"] != "fact_check"


def test_a_publishers_correction_reaches_a_reader_with_nobody_at_the_desk(
    editor, stack, site, accessibility_faults
):
    claim, feed = "The Oakhurst footbridge will be demolished in June", site.folder / "feed.json"

    def publish(rating, explanation):
        review = {"@type": "ClaimReview", "claimReviewed": claim, "url": f"{site.address}/bridge"}
        review["reviewRating"] = {"alternateName": rating, "ratingExplanation": explanation}
        feed.write_text(json.dumps({"@type": "DataFeed", "dataFeedElement": [{"item": [review]}]}))
        # The stand-in's dates are in whole seconds.
        os.utime(feed, (0, time.time() + 2 * (rating == "True")))

    def is_told(explanation):
        deadline = time.monotonic() + 60
        while explanation not in stack.post("/api/check", text=claim).text:
            assert time.monotonic() < deadline
            time.sleep(0.2)
        reader.get_by_role("textbox").fill(claim)
        reader.keyboard.press("Enter")
        expect(reader.locator(".card").last).to_contain_text(explanation)
        return reader.locator(".card").last.get_attribute("data-verdict")

    publish("False", "The council has no such plan.")
    editor.get_by_role("link", name="Sources").click()
    editor.locator("#feed-url").fill(f"{site.address}/feed.json")
    editor.keyboard.press("Enter")
    expect(editor.get_by_role("status")).to_contain_text("Subscribed")
    with editor.context.browser.new_page() as reader:
        reader.goto(stack.address)
        assert is_told("no such plan") == "fake"
        publish("True", "The council has now voted for it.")
        assert is_told("now voted") == "real"
    for name in ("Going round", "History", "Accounts", "Sources"):
        editor.get_by_role("link", name=name, exact=True).click()
        assert accessibility_faults(editor) == []
        assert editor.evaluate("document.documentElement.scrollWidth") <= 360
    editor.get_by_text("Remove…").click()
    editor.get_by_role("button", name="Remove it").click()
    expect(editor.get_by_role("status")).to_contain_text("1 of its fact-checks")


def test_an_upload_far_over_the_limit_gets_the_editors_own_page(editor, tmp_path):
    (sheet := tmp_path / "large.csv").write_bytes(b"x" * 40 * 2**20)
    editor.get_by_role("link", name="Library").click()
    editor.get_by_role("link", name="Import a file").click()
    editor.get_by_label("File").set_input_files(sheet)
    editor.get_by_role("button", name="Preview").click()
    expect(editor.get_by_role("alert")).to_contain_text("15 MB")
