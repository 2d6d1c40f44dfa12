import pytest
from playwright.sync_api import expect

from claimlight.library.entry import FactCheck
from claimlight.library.importing import read_fact_checks
from claimlight.library.store import Library

ENGLISH = (
    "🚨👩‍⚕️ A viral video shows Bill Gates admitting that he <b>bribed</b> the Pope "
    "to close all churches in Italy!"
)
CHINESE = "紧急通知：今晚有一批人贩子进入市区，已有多名孩子被抢走，请大家赶快转发给家人朋友！"

expect.set_options(timeout=30_000)


def send(page, text):
    page.locator("textarea").fill(text)
    page.keyboard.press("Enter")


@pytest.mark.parametrize(("rumour", "headline"), [(ENGLISH, "Looks fake"), (CHINESE, "疑似谣言")])
def test_a_rumour_comes_back_with_a_verdict_and_highlights(page, rumour, headline):
    send(page, rumour)
    card = page.locator(".card[data-verdict=fake]")
    expect(card).to_contain_text(headline)
    expect(card.locator(".message mark[data-grade=strong]").first).to_be_visible()
    expect(card.locator(".legend")).to_be_visible()
    assert card.locator(".message").text_content() == rumour
    assert card.locator(".message b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_an_example_and_its_why_button_work_by_keyboard(page):
    page.locator(".example").first.press("Enter")
    page.get_by_role("button", name="Why?").press("Enter")
    expect(page.locator(".bubble.bot")).to_contain_text("wording")


def test_enter_only_commits_text_while_an_input_method_is_composing(page):
    box = page.locator("textarea")
    box.focus()
    devtools = page.context.new_cdp_session(page)
    devtools.send(
        "Input.imeSetComposition", {"text": "yimiao", "selectionStart": 6, "selectionEnd": 6}
    )
    devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    devtools.send("Input.insertText", {"text": "疫苗"})
    expect(box).to_have_value("疫苗")
    assert page.locator(".bubble.user").count() == 0
    page.keyboard.press("Enter")
    expect(page.locator(".bubble.user")).to_contain_text("疫苗")


def test_a_failed_send_keeps_the_text_and_can_be_retried(page):
    page.route("**/api/chat", lambda route: route.abort(), times=1)
    send(page, "Tap water is toxic.")
    expect(page.locator(".error")).to_be_visible()
    expect(page.locator("textarea")).to_have_value("Tap water is toxic.")
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".card")).to_contain_text("Tap water is toxic.")


def test_an_imported_fact_check_is_shown_as_text_with_its_link(page, tmp_path):
    claim = "The <i>harbour</i> ferry is free on Mondays"
    rows = f"{claim},False,https://desk.example/1\n{claim},Hoax,javascript:alert(1)\n"
    (tmp_path / "checks.csv").write_text(f"claim,rating,url\n{rows}")
    library = Library()
    library.add(read_fact_checks(tmp_path / "checks.csv").entries)
    send(page, claim)
    expect(page.locator(".card[data-verdict=fake] .evidence")).to_contain_text([claim, claim])
    expect(page.locator(".evidence a")).to_have_attribute("href", "https://desk.example/1")
    for entry in library.entries()[-2:]:
        library.remove(entry.id)


@pytest.mark.parametrize("message", ["Garlic cures COVID", "It is a myth that garlic cures COVID."])
def test_a_false_claim_leads_its_card_whoever_says_it(page, message):
    send(page, message)
    expect(page.locator(".card h2")).to_contain_text("This claim is false: “")
    expect(page.locator(".card[data-tone=real]")).to_have_count(0)


@pytest.fixture
def possible_match():
    """One link of an entry that has several is a possible match, with no model asked."""
    link, library = "https://ferry.example/passes", Library()
    claim = f"Free <i>ferry</i> passes {link} https://ferry.example/timetable"
    entry_id = library.save(FactCheck(claim, "false", explanation="The harbour gives none away."))
    yield link
    library.remove(entry_id)


def test_a_possible_match_can_be_chosen_or_turned_down(page, possible_match, accessibility_faults):
    send(page, possible_match)
    expect(page.locator(".card h2")).to_have_text("Is it one of these?")
    assert accessibility_faults(page) == []
    send(page, ENGLISH)
    expect(page.locator(".card")).to_have_count(2)

    page.locator(".option", has_text="Free <i>ferry</i> passes").click()
    answer = page.locator(".card", has_text="The harbour gives none away.")
    expect(answer.locator("h2")).to_contain_text("This claim is false: “Free <i>ferry</i> passes")
    expect(answer).to_have_attribute("data-tone", "myth")

    page.get_by_role("button", name="None of these").first.click()
    row = page.locator(".row", has=page.locator(".bubble.bot"))
    expect(row).to_contain_text("does not make it true")
    expect(row.get_by_role("button")).to_have_text(["Ask an editor"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_an_answer_is_shown_with_its_source(page):
    send(page, "What are the symptoms of COVID?")
    expect(page.locator(".answer a")).to_be_visible()


def test_a_source_in_a_text_reply_is_a_link(page):
    send(page, "Garlic cures COVID")
    source = page.locator(".card .source a").first.get_attribute("href")
    page.get_by_role("button", name="Why?").click()
    expect(page.locator(".bubble.bot a").first).to_have_attribute("href", source)


def test_a_first_link_is_answered_in_the_interface_language(browser, stack):
    with browser.new_page(locale="zh-TW") as page:
        page.goto(stack.address)
        expect(page.locator(".welcome")).to_contain_text("轉發之前")
        send(page, "https://rumour.example/1")
        expect(page.locator(".card")).to_contain_text("我不會打開連結")


def test_a_scam_is_named_with_its_signs_in_the_widget_and_on_its_shared_page(
    page, accessibility_faults
):
    send(page, "Urgent! £5000 cash or a luxury holiday await collection, call now")
    card = page.locator(".card[data-verdict=fake]")
    expect(card.locator("h2")).to_have_text("Likely a scam")
    expect(card.locator(".signs [data-kind=prize]")).to_contain_text("Offers a prize")
    assert accessibility_faults(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    with page.expect_response("**/api/chat") as response:
        page.get_by_role("button", name="Share").click()
    page.goto(response.value.json()["replies"][0]["share"]["url"])
    expect(page.locator(".signs [data-kind=request]")).to_contain_text("call now")
    assert accessibility_faults(page) == []
