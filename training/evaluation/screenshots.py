"""Draw a message as a phone's screenshot of a chat."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from typing import NamedTuple

import regex
from PIL import Image, ImageDraw, ImageFont

from claimlight.errors import ClaimlightError
from claimlight.text.scripts import traditional_lead

# In points, of which a phone has two or three pixels each.
WIDTH, HEIGHT, TEXT_WIDTH, INPUT_BAR = 390, 844, 255, 80
PHONES = [720, 828, 1080, 1170]
EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{RI}\p{Cf}\ufe0f]")


class Theme(NamedTuple):
    wall: str
    bar: str
    bubble: str
    ink: str
    faint: str
    name: str


class Wording(NamedTuple):
    """A script's font, as a file and an index, and what an app says in it."""

    font: tuple[str, int]
    groups: list[str]
    senders: list[str]
    today: str
    forwarded: str
    prompt: str
    afternoon: str


# Light, and then dark.
THEMES = {
    "whatsapp": (
        Theme("#efeae2", "#f6f6f6", "#ffffff", "#111b21", "#667781", "#d3396d"),
        Theme("#0b141a", "#202c33", "#202c33", "#e9edef", "#8696a0", "#53bdeb"),
    ),
    "line": (
        Theme("#8cabd9", "#8cabd9", "#ffffff", "#111111", "#46556d", "#2b3545"),
        Theme("#111111", "#111111", "#3a3a3a", "#ffffff", "#8d8d8d", "#dddddd"),
    ),
    "wechat": (
        Theme("#ededed", "#ededed", "#ffffff", "#191919", "#a0a0a0", "#808080"),
        Theme("#111111", "#1e1e1e", "#2c2c2c", "#d5d5d5", "#6b6b6b", "#8a8a8a"),
    ),
}
ENGLISH = Wording(
    ("LiberationSans-Regular.ttf", 0),
    ["Family group", "Maple Road neighbours", "Class of 1998"],
    ["Aunt Rosa", "Daniel Okafor", "+44 7700 900123", "Mum"],
    *("Today", "Forwarded many times", "Message", "{} PM"),
)
SIMPLIFIED = Wording(
    ("NotoSansCJK-Regular.ttc", 2),
    ["相亲相爱一家人(12)", "小区业主群(238)"],
    ["王阿姨", "海阔天空", "二舅"],
    *("今天", "已转发", "按住 说话", "下午{}"),
)
TRADITIONAL = Wording(
    ("NotoSansCJK-Regular.ttc", 3),
    ["我們這一家(8)", "早覺會好朋友(45)"],
    ["陳美玲", "阿嬤", "Kevin Lin"],
    *("今天", "已轉傳", "輸入訊息", "下午 {}"),
)


@dataclass(frozen=True)
class _Pen:
    """Draws in points."""

    draw: ImageDraw.ImageDraw
    font: tuple[str, int]
    scale: float

    def text(self, x: float, y: float, text: str, size: int, fill: str, anchor: str = "lm") -> None:
        font = _font(*self.font, size * self.scale)
        self.draw.text((x * self.scale, y * self.scale), text, fill, font, anchor)

    def box(self, edges: tuple[float, ...], fill: str, radius: float = 0) -> None:
        self.draw.rounded_rectangle([one * self.scale for one in edges], radius * self.scale, fill)


def screenshot(text: str, app: str, is_dark: bool, seed: int = 0) -> bytes:
    """Return a JPEG, longer than a screen if the message needs it. Emoji are not drawn."""
    rng, theme, wording = random.Random(seed), THEMES[app][is_dark], _wording(text)
    size, scale = rng.choice([15, 16, 17]), rng.choice(PHONES) / WIDTH
    font, pitch = _font(*wording.font, size * 10), size * 1.35
    lines = list(_wrapped(EMOJI.sub("", text).strip(), font, TEXT_WIDTH * 10))
    top = 208 if app == "whatsapp" else 182
    bottom = top + pitch * len(lines)
    height = max(HEIGHT, bottom + 40 + INPUT_BAR)
    picture = Image.new("RGB", (round(WIDTH * scale), round(height * scale)), theme.wall)
    pen = _Pen(ImageDraw.Draw(picture), wording.font, scale)
    _draw_bars(pen, theme, wording, height, rng)

    widths = [font.getlength(line) / 10 for line in lines]
    right, sender = 66 + max(widths), rng.choice(wording.senders)
    time = wording.afternoon.format(f"{rng.randint(1, 11)}:{rng.randint(10, 59)}")
    pen.box((10, 152, 46, 188), "#c98f5a", 5 if app == "wechat" else 18)
    pen.text(195, 126, time if app == "wechat" else wording.today, 12, theme.faint, "mm")
    if app == "whatsapp":
        right = max(right, 240)
        # The time shares the last line if there is room.
        bottom += 0 if 66 + widths[-1] + 62 < right else 14
        pen.box((56, 156, right + 10, bottom + 8), theme.bubble, 9)
        pen.text(66, 172, sender, 14, theme.name)
        pen.text(66, 195, wording.forwarded, 13, theme.faint)
        pen.text(right + 2, bottom - 4, time, 11, theme.faint, "rm")
    else:
        pen.box((56, top - 9, right + 10, bottom + 9), theme.bubble, 14 if app == "line" else 5)
        pen.text(58, 160, sender, 12, theme.name)
        if app == "line":
            pen.text(right + 15, bottom + 2, time, 10, theme.faint)
    for index, line in enumerate(lines):
        pen.text(66, top + pitch * (index + 0.5), line, size, theme.ink)
    picture.save(file := BytesIO(), "JPEG", quality=rng.randint(60, 85))
    return file.getvalue()


def _draw_bars(
    pen: _Pen, theme: Theme, wording: Wording, height: float, rng: random.Random
) -> None:
    pen.box((0, 0, WIDTH, 100), theme.bar)
    pen.text(32, 25, f"{rng.randint(1, 23)}:{rng.randint(10, 59)}", 16, theme.ink)
    pen.text(335, 25, f"5G {rng.randint(10, 99)}%", 13, theme.ink, "rm")
    pen.box((342, 19, 366, 31), theme.ink, 3)
    pen.text(14, 72, "<", 24, theme.ink)
    pen.text(60, 72, rng.choice(wording.groups), 17, theme.ink)
    pen.text(372, 70, "···", 20, theme.ink, "rm")
    pen.box((0, height - INPUT_BAR, WIDTH, height), theme.bar)
    pen.box((46, height - 70, 330, height - 34), theme.bubble, 18)
    pen.text(14, height - 52, "+", 28, theme.ink)
    pen.text(62, height - 52, wording.prompt, 16, theme.faint)


def _wrapped(text: str, font: ImageFont.FreeTypeFont, width: float) -> Iterator[str]:
    for paragraph in text.splitlines():
        line = ""
        for word in regex.findall(r"[!-~’]+|\s+|.\p{Po}?", paragraph):
            for piece in word if font.getlength(word) > width else [word]:
                if piece.strip() and font.getlength(line + piece) > width:
                    yield line.rstrip()
                    line = ""
                line += piece if piece.strip() else " "
        yield line.rstrip()


def _wording(text: str) -> Wording:
    if not regex.search(r"\p{Han}", text):
        return ENGLISH
    return TRADITIONAL if traditional_lead(text) > 0 else SIMPLIFIED


@cache
def _font(name: str, index: int, size: float) -> ImageFont.FreeTypeFont:
    try:
        return ImageFont.truetype(name, size, index)
    except OSError as error:
        raise ClaimlightError(
            f"the font {name} is needed; on Debian, install fonts-liberation and fonts-noto-cjk"
        ) from error
