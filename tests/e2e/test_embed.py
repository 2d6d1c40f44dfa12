"""The widget on other sites' pages."""

import json
from contextlib import contextmanager
from threading import Thread

import pytest
import requests
from playwright.sync_api import expect
from werkzeug import Response
from werkzeug.serving import make_server

MYTH = "Eating garlic cures COVID."
DESKTOP, PHONE = {"width": 1100, "height": 800}, {"width": 360, "height": 740}
BUBBLE = 'data-mode="bubble" data-title="Health <b>desk</b>"'
HOSTILE = """<style>
  * { color: red !important; font-size: 40px !important; letter-spacing: 3px;
      text-transform: uppercase; text-decoration: underline; direction: rtl; text-indent: 2em;
      --ink: red !important; --surface: lime !important; --brand: red; --accent-light: red }
  div { display: none; margin: 50px }
  html { font-size: 62.5% }
  claimlight-chat { padding: 30px !important; opacity: 0.5 !important }
  claimlight-chat::before { content: "!" }
</style>"""
MANUAL = "#claimlight { max-width: 720px; margin: 0 auto; --claimlight-height: 80vh; }"
CONTAINER = '<div id="claimlight"></div>'
PARENTS = [
    "display: block",
    "display: flex",
    "display: flex; justify-content: center; align-items: center",
    "display: flex; flex-direction: column; align-items: center; height: 300px",
    "display: grid",
    "display: grid; place-items: center",
    "display: grid; grid-template-columns: auto 1fr",
    "display: inline-flex",
]
RESETS = {
    "none": "",
    "unset": "* { all: unset } head, script { display: none }",
    "revert": "*:where(:not(html)) { all: unset; display: revert }",
    # The rules of Tailwind's preflight that could reach the chat, and the usual one for media.
    "preflight": """@layer base {
      *, ::before, ::after { box-sizing: border-box; margin: 0; padding: 0; border: 0 solid }
      html, :host { line-height: 1.5; tab-size: 4; font-family: ui-sans-serif, system-ui }
      svg { display: block; vertical-align: middle } button, textarea { font: inherit }
    } * { max-width: 100%; height: auto }""",
}
CONTRAST = """node => {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((value) => value / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  let behind = node;
  while (getComputedStyle(behind).backgroundColor === "rgba(0, 0, 0, 0)") {
    behind = behind.parentElement;
  }
  const ratio = luminance(getComputedStyle(node).color)
    / luminance(getComputedStyle(behind).backgroundColor);
  return Math.max(ratio, 1 / ratio);
}"""

expect.set_options(timeout=30_000)


@pytest.fixture
def tag(stack):
    return lambda attributes="": f'<script src="{stack.address}/widget.js" {attributes}></script>'


@pytest.fixture
def visit(browser, site):
    """Open a page of `site`, and wait for the widget. The page must raise no error."""
    pages, errors = [], []

    def open_page(body, head="", on=site, prepare=lambda page: None, **options):
        defaults = {"viewport": DESKTOP, "locale": "en-GB", "reduced_motion": "reduce"}
        page = browser.new_page(**defaults | options)
        pages.append(page)
        page.on("pageerror", lambda error: errors.append(error))
        prepare(page)
        top = f'<!doctype html><html lang="en"><head><meta charset="utf-8">{head}<title>N</title>'
        page.goto(on.publish(f"{top}</head><body>{body}</body></html>"))
        expect(page.locator(".chat")).to_be_attached()
        return page

    yield open_page
    for page in pages:
        page.close()
    assert errors == []


def send(page, text):
    page.locator("textarea").fill(text)
    page.keyboard.press("Enter")


def press(page, action):
    """Press a button of the last check by its place, since its title is the server's to word."""
    order = ["why", "probe", "share", "wrong", "ask"]
    page.locator(".row:has(.message)").last.locator("button").nth(order.index(action)).click()


def hold_requests(page):
    held = []
    page.route("**/api/chat", lambda route: held.append(route))
    return held


@pytest.mark.parametrize("loading", ["", "defer", "async"])
def test_the_tag_works_in_the_head_or_the_body_and_twice_gives_one_chat(visit, tag, loading):
    page = visit('<div id="claimlight"></div>' + tag(loading), head=tag(loading))
    page.wait_for_load_state("networkidle")
    expect(page.locator("#claimlight .chat")).to_be_visible()
    assert page.locator(".chat").count() == 1
    assert page.locator(".titlebar, .launcher").count() == 0

    page = visit(f"<p>Before</p>{tag(loading)}<p>After</p>")
    expect(page.locator("script + claimlight-chat:has(+ p) .chat")).to_be_visible()


def test_the_bubble_opens_and_closes_by_keyboard_and_fills_a_phone(visit, tag):
    page = visit("<a href='/'>Home</a>" + tag(BUBBLE) * 2)
    launcher = page.get_by_role("button", name="Health <b>desk</b>")
    panel = page.get_by_role("dialog", name="Health <b>desk</b>")
    expect(launcher).to_have_attribute("aria-expanded", "false")
    expect(panel).to_be_hidden()
    for viewport in (DESKTOP, PHONE):
        page.set_viewport_size(viewport)
        for control, key in (("textarea", "Escape"), (".titlebar button", "Enter")):
            launcher.press("Enter")
            expect(page.locator("textarea")).to_be_focused()
            expect(page.locator(".launcher")).to_have_attribute("aria-expanded", "true")
            covers = panel.bounding_box() == {"x": 0, "y": 0, **viewport}
            assert covers == panel.evaluate("node => node.matches(':modal')") == (viewport == PHONE)
            page.locator(control).press(key)
            expect(panel).to_be_hidden()
            expect(launcher).to_be_focused()


@pytest.mark.parametrize(
    ("attribute", "locale", "privacy"),
    [
        ('data-language="ZH-cn"', "en-GB", "不会被长期保存"),
        ('data-lang="en"', "zh-CN", "unless you share or report it"),
        ('data-language="fr"', "zh-CN", "不会被长期保存"),
    ],
)
def test_the_tag_chooses_the_language(visit, tag, attribute, locale, privacy):
    page = visit(tag(attribute), locale=locale)
    expect(page.locator(".privacy")).to_contain_text(privacy)
    expect(page.locator(".privacy")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("attribute", "fill"),
    [
        ('data-color="#ffffcc"', "rgb(255, 255, 204)"),
        ('data-colour="black"', "rgb(0, 0, 0)"),
        ('data-color="hsl(0 0% 47%)"', "rgb(120, 120, 120)"),
        ('data-color="no such colour"', "rgb(15, 95, 107)"),
    ],
)
def test_any_colour_stays_readable(visit, tag, attribute, fill):
    page = visit(tag(f'data-title="Desk" {attribute}'))
    expect(page.locator(".titlebar")).to_have_css("background-color", fill)
    send(page, MYTH)
    texts = [".titlebar h2", ".user .text", ".evidence a", ".pill", "[aria-pressed=true]"]
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        ratios = {text: page.locator(text).first.evaluate(CONTRAST) for text in texts}
        assert min(ratios.values()) >= 4.5, (scheme, ratios)


@pytest.mark.parametrize(
    ("place", "attributes"),
    [
        ("", ""),
        ('<div id="claimlight" style="margin: 0"></div>', 'data-title="Desk"'),
        ("", BUBBLE),
    ],
    ids=["after the tag", "in the page's element", "bubble"],
)
def test_hostile_styles_change_no_pixel(visit, tag, place, attributes):
    pictures = []
    for head in ("", HOSTILE):
        page = visit(place + tag(attributes), head=head)
        if attributes == BUBBLE:
            page.locator(".launcher").click()
        send(page, MYTH)
        expect(page.locator(".card")).to_be_visible()
        pictures.append(page.locator(".chat").screenshot())
    assert pictures[0] == pictures[1]


def test_the_page_keeps_its_focus_scroll_layout_and_shortcuts(visit, tag):
    shortcuts = """<script>
      window.keys = [];
      for (const type of ["keydown", "keypress", "keyup"]) {
        for (const capture of [true, false]) {
          document.addEventListener(type, (event) => keys.push(event.key), capture);
        }
      }
    </script>"""
    state = "[document.activeElement.id, scrollY, document.body.offsetHeight]"
    body = '<body style="display: grid; gap: 9px; grid-auto-rows: 2000px; translate: 0 1px">'
    page = visit(body + '<p><input id="search" autofocus></p>' + tag(BUBBLE), head=shortcuts)
    expect(page.locator(".launcher")).to_be_in_viewport()
    assert page.evaluate(state) == ["search", 0, 2000]

    page.keyboard.type("j")
    page.locator(".launcher").click()
    page.keyboard.type("k/?")
    expect(page.locator("textarea")).to_have_value("k/?")
    assert set(page.evaluate("keys")) == {"j"}

    page.reload()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert page.evaluate(state) == ["search", 0, 2000]


@pytest.mark.parametrize("reset", RESETS)
@pytest.mark.parametrize(
    ("place", "css", "share_of_height"),
    [("", "", None), (CONTAINER, "", None), (CONTAINER, MANUAL, 0.8)],
    ids=["after the tag", "in the page's element", "with the manual's styles"],
)
def test_an_inline_chat_keeps_its_size_in_any_parent(
    visit, tag, reset, place, css, share_of_height
):
    page = visit(f"<main>{place}{tag()}</main>", head=f"<style>{RESETS[reset]} {css}</style>")
    for viewport, least_width in ((DESKTOP, 700), (PHONE, 330)):
        page.set_viewport_size(viewport)
        height = share_of_height * viewport["height"] if share_of_height else 640
        for parent in PARENTS:
            page.locator("main").evaluate("(node, css) => (node.style.cssText = css)", parent)
            box = page.locator(".chat").bounding_box()
            assert least_width <= box["width"] <= viewport["width"] - box["x"], parent
            assert box["height"] == pytest.approx(height, abs=2), parent


def test_a_long_neighbour_cannot_squeeze_the_chat_away(visit, tag):
    page = visit(f'<main style="display: flex"><p>{"News. " * 900}</p>{CONTAINER}</main>{tag()}')
    assert page.locator(".chat").bounding_box()["width"] >= 280


@pytest.mark.parametrize(
    "css",
    [
        "#claimlight { width: 250px; height: 300px; padding: 20px }",
        "main { width: 250px; height: 300px } #claimlight { --claimlight-height: 100% }",
        """main { display: flex; flex-direction: column; width: 250px; height: 300px }
        #claimlight { flex: 1; height: auto; min-height: 0 }""",
    ],
)
def test_the_page_still_decides_the_size(visit, tag, css):
    page = visit(f"<main>{CONTAINER}</main>{tag()}", head=f"<style>{css}</style>")
    box = page.locator(".chat").bounding_box()
    assert (box["width"], box["height"]) == (250, 300)


@pytest.mark.parametrize("again", ["old", "old.cloneNode()"], ids=["the same", "a new one"])
def test_the_chat_comes_back_with_its_container(visit, tag, again):
    page = visit(f"<main>{CONTAINER}</main><input id='search'>{tag()}")
    send(page, MYTH)
    expect(page.locator(".card")).to_be_visible()
    held = hold_requests(page)
    with page.expect_request("**/api/chat"):
        send(page, "hello")
    page.locator("textarea").fill("Not sent yet")
    page.evaluate("window.old = document.getElementById('claimlight'); old.remove()")
    expect(page.locator(".chat")).to_have_count(0)
    with page.expect_request_finished():
        held[0].continue_()

    page.locator("#search").focus()
    page.evaluate(f"document.querySelector('main').append({again})")
    expect(page.locator("#claimlight .bubble.bot")).to_be_in_viewport()
    expect(page.locator("textarea")).to_have_value("Not sent yet")
    expect(page.locator("#search")).to_be_focused()
    assert page.locator(".chat").bounding_box()["height"] == 640


def test_the_chat_moves_into_a_container_that_is_drawn_late(visit, tag):
    page = visit("<main></main>", head=tag())
    page.locator("main").evaluate("(node, html) => (node.innerHTML = html)", CONTAINER)
    expect(page.locator("#claimlight .chat")).to_be_visible()
    assert page.locator("claimlight-chat").count() == 0


def test_the_tag_added_again_replaces_a_chat_that_was_removed(visit, tag):
    page = visit(tag())
    page.locator("textarea").fill(MYTH)
    redraw = "html => document.body.replaceChildren(new Range().createContextualFragment(html))"
    page.evaluate(redraw, tag(BUBBLE))
    page.locator(".launcher").click()
    expect(page.locator("textarea")).to_have_value(MYTH)
    page.keyboard.press("Enter")
    expect(page.locator(".card")).to_be_visible()
    page.reload()
    expect(page.locator(".card")).to_be_visible()
    expect(page.locator("textarea")).to_have_value("")


@pytest.mark.parametrize("kinds", [("script", "connect"), ("script", "style", "connect")])
def test_it_works_under_a_strict_policy_and_loads_under_30_kb(visit, tag, stack, kinds):
    sources = "".join(f"; {kind}-src {stack.address}" for kind in kinds)
    head = f"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'{sources}">"""
    responses = []

    def watch(page):
        page.on("response", lambda response: responses.append(response))
        page.add_init_script(
            "window.refused = [];"
            "addEventListener('securitypolicyviolation', (e) => refused.push(e.blockedURI), true)"
        )

    page = visit(tag(f'{BUBBLE} data-color="#7a1fa2"'), head=head, prepare=watch)
    page.locator(".launcher").click()
    send(page, MYTH)
    expect(page.locator(".evidence").first).to_be_visible()
    expect(page.locator(".titlebar")).to_have_css("background-color", "rgb(122, 31, 162)")
    assert page.evaluate("refused") == []

    files = [one for one in responses if one.request.method == "GET" and one.url != page.url]
    assert [one.url for one in files] == [f"{stack.address}/widget.js"]
    size = int(files[0].headers["content-length"])
    print(f"{size} bytes")
    assert 10_000 < size < 30_000


def test_a_site_that_is_not_allowed_is_told_apart_from_an_outage(visit, tag, stack, other_site):
    page = visit(tag(), on=other_site)
    send(page, MYTH)
    expect(page.locator(".error")).to_contain_text("may not be allowed")
    expect(page.locator(".error small")).to_contain_text("CLAIMLIGHT_ALLOWED_ORIGINS")
    expect(page.locator(".error small")).to_contain_text(other_site.address)
    expect(page.locator("textarea")).to_have_value(MYTH)

    page.route(f"{stack.address}/**", lambda route: route.abort())
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".error")).to_contain_text("reach the server")


@contextmanager
def failing_proxy(stack, status, paths):
    """Pass GETs on to the stack, but answer `paths` with an error page that has no CORS headers."""

    def respond(environ, start):
        if environ["PATH_INFO"].startswith(paths):
            return Response("<h1>Down</h1>", status, mimetype="text/html")(environ, start)
        origin = {"Origin": environ.get("HTTP_ORIGIN")}
        got = requests.get(stack.address + environ["PATH_INFO"], headers=origin, timeout=30)
        kept = {name: got.headers[name] for name in ("Content-Type", "Access-Control-Allow-Origin")}
        return Response(got.content, headers=kept)(environ, start)

    server = make_server("127.0.0.1", 0, respond, threaded=True)
    Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()


@pytest.mark.parametrize(("status", "paths"), [(503, ("/api/",)), (502, ("/api/", "/widget/"))])
def test_an_outage_behind_a_proxy_is_not_blamed_on_the_origin(visit, stack, status, paths):
    with failing_proxy(stack, status, paths) as address:
        page = visit(f'<script src="{address}/widget.js"></script>')
        send(page, MYTH)
        expect(page.locator(".error")).to_contain_text("unavailable right now")


@pytest.mark.parametrize(
    ("seconds", "english", "chinese"),
    [("60", "Wait a moment", "稍后"), ("3430", "in 58 minutes", "58 分钟")],
)
def test_a_limit_says_how_long_to_wait(page, seconds, english, chinese):
    refusal = {"status": 429, "headers": {"Retry-After": seconds}, "json": {"error": "too many"}}
    page.route("**/api/chat", lambda route: route.fulfill(**refusal))
    send(page, MYTH)
    expect(page.locator(".error")).to_contain_text(english)
    page.get_by_role("button", name="中文").click()
    expect(page.locator(".error")).to_contain_text(chinese)


def test_a_conversation_outlasts_a_reload_until_a_new_chat(visit, tag):
    page = visit(tag(f'{BUBBLE} data-language="zh"'))
    page.locator(".launcher").click()
    page.get_by_role("button", name="EN", exact=True).click()
    with page.expect_response("**/api/chat") as first:
        send(page, MYTH)
    conversation = first.value.json()["conversation"]
    expect(page.locator(".card")).to_be_visible()
    held = hold_requests(page)
    with page.expect_request("**/api/chat"):
        send(page, "Still on its way")
    expect(page.locator("textarea")).to_have_value("")
    for _ in range(2):
        page.reload()
        expect(page.locator("textarea")).to_have_value("Still on its way")
    held[0].abort()
    page.unroute("**/api/chat")
    expect(page.locator(".bubble.user")).to_have_text([MYTH])
    expect(page.locator(".row[aria-live=off] .card")).to_be_visible()

    page.get_by_role("button", name="Why?").click()
    expect(page.locator(".row:not([aria-live]) .bubble.bot")).to_contain_text("fact-check")
    with page.expect_response("**/api/chat") as later:
        send(page, "hello")
    assert later.value.json()["conversation"] == conversation

    page.get_by_role("button", name="New chat").click()
    expect(page.locator(".row")).to_have_count(0)
    assert "garlic" not in page.evaluate("JSON.stringify(sessionStorage)")
    page.reload()
    expect(page.locator(".example").first).to_be_visible()
    with page.expect_response("**/api/chat") as fresh:
        send(page, "hello")
    assert fresh.value.json()["conversation"] != conversation


def test_a_page_revived_by_the_back_button_catches_up(visit, tag, stack):
    page = visit(tag())
    later = [f"claimlight:{stack.address}/", json.dumps({"turns": [{"text": "Sent elsewhere"}]})]
    page.evaluate("item => sessionStorage.setItem(...item)", later)
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    expect(page.locator(".bubble.user")).to_have_text("Sent elsewhere")


def test_a_reply_to_a_cleared_chat_is_dropped(visit, tag):
    page = visit(tag())
    held = hold_requests(page)
    with page.expect_request("**/api/chat"):
        send(page, MYTH)
    page.get_by_role("button", name="New chat").click()
    with page.expect_request_finished():
        held[0].continue_()
    page.unroute("**/api/chat")
    send(page, "hello")
    expect(page.locator(".bubble.bot")).to_be_visible()
    assert page.locator(".row").count() == 2


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'sessionStorage', { get() { throw new Error('blocked') } })",
        "Storage.prototype.setItem = () => { throw new Error('full') }",
        "Storage.prototype.getItem = () => '{not json'",
        """Storage.prototype.getItem = () => JSON.stringify({ conversation: 7, language: [],
          turns: [null, { text: 'x', replies: [{ type: 'check', check: {} }] }] })""",
    ],
    ids=["blocked", "full", "corrupt", "misshapen"],
)
def test_faulty_storage_does_not_break_the_chat(visit, tag, fault):
    page = visit(tag(), prepare=lambda page: page.add_init_script(fault))
    send(page, MYTH)
    page.get_by_role("button", name="Why?").click()
    expect(page.locator(".bubble.bot")).to_contain_text("fact-check")


def test_only_the_latest_turns_are_kept(visit, tag, stack):
    page = visit(tag())
    key = f"claimlight:{stack.address}/"
    for padding, most in ((0, 30), (50_000, 8)):
        turns = [{"text": f"old {number}", "padding": "x" * padding} for number in range(40)]
        page.evaluate(
            "item => sessionStorage.setItem(...item)", [key, json.dumps({"turns": turns})]
        )
        page.reload()
        send(page, "hello")
        expect(page.locator(".bubble.bot")).to_be_visible()
        kept = json.loads(page.evaluate("key => sessionStorage[key]", key))["turns"]
        assert len(kept) == most
        assert [turn["text"] for turn in kept[-2:]] == ["old 39", "hello"]


def test_a_check_is_reported_shared_and_copied_on_a_phone(visit, tag):
    page = visit(tag(), viewport=PHONE, permissions=["clipboard-read", "clipboard-write"])
    send(page, MYTH)
    press(page, "wrong")
    expect(page.locator(".bubble.bot")).to_be_visible()
    with page.expect_response("**/api/chat") as response:
        press(page, "share")
    share = response.value.json()["replies"][0]["share"]
    card = page.locator(".share")
    expect(card.get_by_role("link")).to_have_attribute("href", share["url"])
    expect(card.get_by_role("link")).to_have_attribute("target", "_blank")
    for name, text in (("Copy message", share["correction"]), ("Copy link", share["url"])):
        card.get_by_role("button", name=name).click()
        expect(card.get_by_role("status")).to_have_text("Copied")
        assert page.evaluate("navigator.clipboard.readText()") == text
    assert page.locator(".transcript").evaluate("node => node.scrollWidth <= node.clientWidth")

    page.evaluate("delete Navigator.prototype.clipboard")
    card.get_by_role("button", name="Copy message").click()
    expect(card.get_by_role("status")).to_contain_text("selected")
    assert page.evaluate("String(getSelection())") == share["correction"]


def test_a_share_card_draws_only_text_and_web_links(visit, tag):
    share = {"url": "javascript:alert(1)", "correction": "<b>No</b> & 🚨"}
    reply = {"type": "text", "language": "en", "advice": "Saved.", "share": share, "buttons": []}
    answer = {"conversation": "c", "replies": [reply]}
    page = visit(tag())
    page.route("**/api/chat", lambda route: route.fulfill(json=answer))
    send(page, "share")
    expect(page.locator(".correction")).to_have_text(share["correction"])
    expect(page.locator(".row button")).to_have_text(["Copy message"])
    assert page.locator(".share a").count() == 0


@pytest.mark.parametrize(
    ("attributes", "viewport", "myth"),
    [
        (f'{BUBBLE} data-color="#ffffcc"', DESKTOP, MYTH),
        ('data-mode="bubble" data-language="zh"', PHONE, "吃大蒜可以治愈新冠肺炎。"),
    ],
    ids=["english", "chinese"],
)
def test_no_state_has_a_serious_accessibility_fault(
    visit, tag, accessibility_faults, attributes, viewport, myth
):
    page = visit(tag(attributes), viewport=viewport)

    def audit():
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert accessibility_faults(page) == [], scheme

    audit()
    page.locator(".launcher").click()
    audit()
    send(page, myth)
    expect(page.locator(".evidence").first).to_be_visible()
    audit()
    press(page, "probe")
    expect(page.locator(".probe")).to_be_visible(timeout=120_000)
    audit()
    press(page, "share")
    expect(page.locator(".share")).to_be_visible()
    page.route("**/api/chat", lambda route: route.abort())
    send(page, myth)
    expect(page.locator(".error")).to_be_visible()
    audit()
