"""Pictures in the widget, and the editors' answers that come back to it."""

import json
from io import BytesIO

import pytest
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect

from claimlight.desk.reports import Reports
from claimlight.library.entry import FactCheck
from claimlight.library.store import Library

MYTH = "Cold water after meals causes cancer."
TICKET = "a" * 64
TRANSFER = """([files, text]) => {
  const transfer = new DataTransfer();
  for (const { name, mimeType: type, buffer } of files) {
    transfer.items.add(new File([new Uint8Array(buffer)], name, { type }));
  }
  if (text) transfer.setData("text/plain", text);
  return transfer;
}"""
# Says whether the browser would go on to do as it usually does.
FIRE = """(node, [type, data]) => {
  const init = { bubbles: true, cancelable: true, composed: true };
  return node.dispatchEvent(type === "paste"
    ? new ClipboardEvent(type, { ...init, clipboardData: data })
    : new DragEvent(type, { ...init, dataTransfer: data }));
}"""
BECOME_VISIBLE = "document.dispatchEvent(new Event('visibilitychange'))"

expect.set_options(timeout=30_000)


def file(name, kind, content):
    return {"name": name, "mimeType": kind, "buffer": content}


def drawn(text=MYTH, size=(720, 240), name="forward.png"):
    picture = Image.new("RGB", size, "white")
    for top in range(90, size[1], 400):
        ImageDraw.Draw(picture).text((30, top), text, "black", ImageFont.load_default(34))
    picture.save(content := BytesIO(), "PNG")
    return file(name, "image/png", content.getvalue())


def pick(page, chosen):
    with page.expect_file_chooser() as chooser:
        page.locator(".field .tool").click()
    chooser.value.set_files(chosen)


def fire(node, kind, *files, text=""):
    plain = [one | {"buffer": list(one["buffer"])} for one in files]
    return node.evaluate(FIRE, [kind, node.page.evaluate_handle(TRANSFER, [plain, text])])


def box(page):
    return page.locator(".composer textarea")


def send(page, text=""):
    box(page).fill(text)
    box(page).press("Enter")


def posted(page, route):
    requests = []
    page.on("request", lambda one: one.url.endswith(route) and requests.append(one))
    return requests


def kept(page):
    return page.evaluate("Object.values(localStorage).map((item) => JSON.parse(item))")


@pytest.fixture
def audit(accessibility_faults):
    def check(page):
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            assert accessibility_faults(page) == [], scheme
        transcript = page.locator(".transcript")
        assert transcript.evaluate("node => node.scrollWidth <= node.clientWidth")

    return check


@pytest.fixture
def visit(browser, site, stack):
    """Open a tab of another site, which has the manual's policy. Tabs share their localStorage."""
    context = browser.new_context(locale="en-GB", reduced_motion="reduce")
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    sources = "".join(f"; {kind}-src {stack.address}" for kind in ("script", "connect", "img"))

    def open_tab(mode="inline", prepare=lambda page: None):
        page = context.new_page()
        prepare(page)
        html = f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>News</title>
          <meta http-equiv="Content-Security-Policy" content="default-src 'none'{sources}">
          <h1>News</h1><script src="{stack.address}/widget.js" data-mode="{mode}"></script>"""
        page.goto(site.publish(html))
        expect(page.locator(".chat")).to_be_attached()
        return page

    yield open_tab
    context.close()
    assert errors == []


@pytest.fixture
def answer():
    """Answer a reported message, as an editor would."""
    library, saved = Library(), []

    def publish(text):
        reports = Reports(library.database)
        (reported,) = reports.queue(text).items
        saved.append(library.save(FactCheck(text, "false", explanation="The desk looked.")))
        reports.resolve([reported.id], fact_check_id=saved[-1])

    yield publish
    for entry_id in saved:
        library.remove(entry_id)


def report(page, text):
    send(page, text)
    page.get_by_role("button", name="This looks wrong").or_(
        page.get_by_role("button", name="Ask an editor")
    ).first.click()
    expect(page.get_by_role("button", name="Don't notify me")).to_be_visible()


def test_a_picture_comes_back_marked_and_its_text_can_be_corrected(page, audit):
    pick(page, drawn())
    expect(page.locator(".attached canvas")).to_be_visible()
    audit(page)
    send(page)
    card = page.locator(".card")
    expect(card.locator("h2")).to_contain_text("This claim is false")
    expect(page.locator(".attached")).to_have_count(0)
    expect(page.locator(".user canvas")).to_be_visible()
    expect(card.get_by_role("img", name="suspect words")).to_have_js_property("naturalWidth", 720)
    expect(card.locator(".read")).to_have_text("Text read from the picture")

    card.get_by_text("Correct the text").click()
    expect(card.get_by_role("textbox")).to_have_value(MYTH)
    audit(page)
    box(page).fill("A draft")
    card.get_by_role("textbox").fill("Garlic cures <b>COVID</b>")
    card.get_by_role("button", name="Check again").click()
    expect(page.locator(".message")).to_have_text([MYTH, "Garlic cures <b>COVID</b>"])
    expect(box(page)).to_have_value("A draft")


def test_a_reload_keeps_the_card_but_never_the_picture(page):
    asked = posted(page, "/api/answers")
    pick(page, drawn())
    send(page, "From the family group")
    expect(page.locator(".read")).to_contain_text("Your caption")
    expect(page.locator(".message")).to_have_text(f"From the family group {MYTH}")
    stored = page.evaluate("JSON.stringify(sessionStorage)")
    assert [trace for trace in ("forward.png", "base64", "blob:") if trace in stored] == []

    page.route("**/pictures/*", lambda route: route.fulfill(status=404))
    page.reload()
    expect(page.locator(".user")).to_have_text("Your pictureFrom the family group")
    expect(page.locator(".card")).to_contain_text("The picture can’t be shown")
    expect(page.locator(".card img")).to_have_count(0)
    assert (kept(page), asked) == ([], [])


def test_a_long_screenshot_has_its_room_before_it_loads_and_scrolls(page, audit):
    held = []
    page.route("**/pictures/*", lambda route: held.append(route))
    pick(page, drawn(size=(720, 4000)))
    with page.expect_request("**/pictures/*"):
        send(page)
    image, frame = page.locator(".card img"), page.locator(".frame")
    reserved = image.bounding_box()["height"]
    held[0].continue_()
    expect(image).to_have_js_property("naturalHeight", 4000)
    assert image.bounding_box()["height"] == pytest.approx(reserved, abs=1)
    assert frame.bounding_box()["height"] < 450 < reserved
    frame.press("End")
    expect(frame).not_to_have_js_property("scrollTop", 0)
    audit(page)


def test_a_picture_with_no_text_can_go_to_an_editor(page):
    pick(page, drawn(""))
    send(page)
    expect(page.locator(".bubble.bot")).to_contain_text("no text")
    expect(page.get_by_role("button", name="Ask an editor")).to_be_visible()


def test_only_what_is_dropped_on_the_chat_is_taken_from_the_page(visit):
    page = visit()
    page.evaluate("""() => {
      window.seen = [];
      for (const type of ["dragover", "drop"]) addEventListener(type, () => seen.push(type));
    }""")
    chat = page.locator(".welcome")
    assert not fire(chat, "dragover", drawn())
    expect(page.get_by_text("Drop a picture here")).to_be_visible()
    assert not fire(chat, "drop", drawn())
    expect(page.get_by_text("Drop a picture here")).to_be_hidden()
    assert page.evaluate("seen") == []
    assert fire(page.locator("h1"), "drop", drawn(name="theirs.png"))
    assert fire(chat, "drop", text="A card of the page's own")
    assert page.evaluate("seen") == ["drop", "drop"]
    expect(page.locator(".attached")).to_have_text("forward.png")

    send(page)
    expect(page.locator(".card img")).to_have_js_property("naturalWidth", 720)
    expect(page.locator(".user canvas")).to_be_visible()


def test_a_file_dropped_beside_the_chat_does_not_replace_our_own_page(page):
    assert not fire(page.locator("h1"), "drop", drawn())


@pytest.mark.parametrize(
    ("text", "attached"), [("", 1), ("forward.png", 1), ("https://a.example/1", 1), ("Cells", 0)]
)
def test_a_pasted_picture_is_attached_unless_it_only_depicts_copied_text(page, text, attached):
    assert fire(box(page), "paste", drawn(), text=text) != attached
    expect(page.locator(".attached")).to_have_count(attached)


def test_of_several_files_the_first_picture_is_kept_and_can_be_removed(page):
    files = file("a.pdf", "application/pdf", b"%PDF"), drawn(name="<b>.png"), drawn()
    fire(box(page), "drop", *files)
    expect(page.get_by_role("alert")).to_contain_text("one picture at a time")
    expect(page.locator(".attached")).to_have_text("<b>.png")
    page.get_by_role("button", name="Remove the picture").press("Enter")
    expect(page.locator(".attached, .error")).to_have_count(0)
    expect(box(page)).to_be_focused()


def test_a_picture_that_the_browser_cannot_draw_is_named(page):
    fire(box(page), "drop", file("IMG_1.HEIC", "", b"\0\0\0\x18ftypheic"))
    expect(page.locator(".attached > .name")).to_have_text("IMG_1.HEIC")
    page.route("**/api/chat", lambda route: route.abort())
    send(page)
    expect(page.locator(".user")).to_have_text("IMG_1.HEIC")


@pytest.mark.parametrize(
    ("kind", "size", "english", "chinese"),
    [
        ("application/pdf", 9, "can’t be read as a picture", "无法作为图片"),
        ("image/png", 0, "can’t be read as a picture", "无法作为图片"),
        ("image/png", 12 * 2**20 + 1, "over 12 MB", "超过 12 MB"),
    ],
)
def test_a_plainly_wrong_file_is_refused_before_upload(page, kind, size, english, chinese):
    pick(page, drawn())
    pick(page, file("wrong", kind, bytes(size)))
    expect(page.get_by_role("alert")).to_contain_text(english)
    expect(page.locator(".attached")).to_have_text("forward.png")
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_role("alert")).to_contain_text(chinese)


@pytest.mark.parametrize(
    ("refused", "reason"),
    [
        (file("fake.png", "image/png", b"Only text"), "can’t be read as a picture"),
        (drawn(size=(8, 40_001)), "too many pixels"),
    ],
)
def test_the_servers_refusal_is_explained_and_keeps_the_caption(page, refused, reason):
    pick(page, refused)
    send(page, "Is this so?")
    expect(page.locator(".log .error")).to_contain_text(reason)
    expect(box(page)).to_have_value("Is this so?")
    expect(page.locator(".attached, .error button")).to_have_count(0)


def test_a_retry_sends_the_picture_again(page):
    page.route("**/api/chat", lambda route: route.abort(), times=1)
    pick(page, drawn())
    send(page)
    expect(page.locator(".error")).to_be_visible()
    expect(page.locator(".attached")).to_have_text("forward.png")
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".message")).to_have_text(MYTH)
    expect(page.locator(".user")).to_have_count(1)
    expect(page.locator(".attached")).to_have_count(0)


def test_an_answer_waits_behind_a_dot_until_some_tab_shows_it(visit, answer, audit):
    text = "The Larkfield tram depot was sold to a foreign bank last night."
    first = visit()
    report(first, text)
    first.close()
    answer(text)

    second = visit("bubble")
    expect(second.get_by_role("button", name="The editors have answered")).to_be_visible()
    audit(second)
    second.close()
    third, fourth = visit("bubble"), visit("bubble")
    expect(third.locator(".dot")).to_be_visible()
    fourth.locator(".launcher").click()
    expect(fourth.locator(".card")).to_contain_text("The desk looked.")
    expect(third.locator(".dot")).to_be_hidden()
    assert kept(fourth) == []
    fourth.reload()
    expect(fourth.locator(".row")).to_contain_text(["The desk looked."])
    expect(fourth.locator(".row")).to_have_count(1)


def test_coming_back_to_the_page_asks_at_most_once_a_minute(visit, answer):
    text = "The Oxmoor lighthouse will be pulled down for a car park in June."
    page = visit(prepare=lambda page: page.clock.install())
    asked = posted(page, "/api/answers")
    report(page, text)
    with page.expect_response("**/api/answers"):
        page.evaluate(BECOME_VISIBLE)
    page.evaluate(BECOME_VISIBLE)
    answer(text)
    page.clock.fast_forward("01:01")
    page.evaluate(BECOME_VISIBLE)
    expect(page.locator(".card").last).to_contain_text("The desk looked.")
    assert len(asked) == 2


@pytest.mark.parametrize(
    "fault",
    ["", "Object.defineProperty(window, 'localStorage', { get() { throw new Error('no') } })"],
    ids=["stored", "storage blocked"],
)
def test_the_ticket_outlasts_a_new_chat(visit, fault):
    page = visit(prepare=lambda page: page.add_init_script(fault))
    report(page, "The Dunwich swimming baths are to be filled with sea water.")
    page.get_by_role("button", name="New chat").click()
    send(page, "any answer yet?")
    expect(page.locator(".bubble.bot")).to_contain_text("Not yet")


def test_opting_out_ends_the_ticket(page):
    report(page, "The Harlow bell tower has been leaning since the storm on Sunday.")
    (item,) = kept(page)
    with page.expect_request("**/api/chat") as pressed:
        page.get_by_role("button", name="Don't notify me").click()
    assert pressed.value.post_data_json["ticket"] == item["ticket"]
    expect(page.locator(".bubble.bot").last).to_contain_text("won't tell you")
    page.wait_for_function("() => !localStorage.length")


def test_a_report_in_another_tab_outlasts_a_stale_count(page, stack):
    store = "([key, item]) => localStorage.setItem(key, item)"
    key, held = f"claimlight:{stack.address}/", []
    page.evaluate(store, [key, json.dumps({"ticket": TICKET, "reported": 1})])
    page.route("**/api/answers", lambda route: held.append(route))
    with page.expect_request("**/api/answers"):
        page.reload()
    page.evaluate(store, [key, json.dumps({"ticket": TICKET, "reported": 2})])
    held[0].fulfill(json={"replies": [{"type": "text", "text": "Closed."}], "waiting": 0})
    expect(page.locator(".bubble.bot")).to_have_text("Closed.")
    assert kept(page)[0]["ticket"] == TICKET


def test_a_damaged_ticket_is_not_sent(page, stack):
    item = [f"claimlight:{stack.address}/", json.dumps({"ticket": "x", "unread": 7})]
    page.evaluate("item => localStorage.setItem(...item)", item)
    send(page, "hello")
    expect(page.locator(".bubble.bot")).to_be_visible()
