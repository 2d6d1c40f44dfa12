import re

from playwright.sync_api import expect

RUMOUR = "The mayor secretly bought a big house near the harbour."
OTHER = "The city council will close every school next week."
# The first probe also loads the generator.
PROBE_TIMEOUT_MS = 120_000

expect.set_options(timeout=30_000)


def check(page, text):
    """Check a message, and return its probe button."""
    page.locator("textarea").fill(text)
    page.keyboard.press("Enter")
    row = page.locator(".row", has=page.locator(".card .message", has_text=text))
    expect(row).to_be_visible()
    return row.get_by_role("button", name="Test this verdict")


def test_a_probe_shows_progress_then_paraphrases_with_edits_and_scores(page):
    button = check(page, RUMOUR)
    # Holding the request keeps the progress on show, however fast the probe is.
    held = []
    page.route("**/api/chat", lambda route: held.append(route))
    button.click()
    status = page.get_by_role("region", name="Conversation").get_by_role("status")
    expect(status).to_contain_text("Trying other wordings")
    expect(status.get_by_role("progressbar")).to_be_visible()
    expect(status.get_by_role("timer")).to_have_text(re.compile(r"[1-9]\d* s"))
    held[0].continue_()

    expect(page.locator(".probe")).to_be_visible(timeout=PROBE_TIMEOUT_MS)
    expect(status).to_be_empty()
    paraphrase = page.locator(".probe .paraphrase").first
    expect(paraphrase.locator("del").first).to_be_visible()
    expect(paraphrase.locator("ins").first).to_be_visible()
    expect(paraphrase.locator(".score b")).to_have_text([re.compile(r"^\d{1,3}$")] * 2)
    expect(paraphrase.locator(".ruling b")).not_to_be_empty()
    expect(paraphrase.locator(".meaning")).not_to_be_empty()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_an_old_button_probes_its_own_message_each_time(page):
    button = check(page, RUMOUR)
    check(page, OTHER)
    for presses in (1, 2):
        with page.expect_response("**/api/chat", timeout=PROBE_TIMEOUT_MS) as response:
            button.click()
        (reply,) = response.value.json()["replies"]
        assert reply["probe"]["text"] == RUMOUR
        expect(page.locator(".probe")).to_have_count(presses)
