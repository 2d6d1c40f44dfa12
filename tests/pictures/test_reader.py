import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from claimlight.training.evaluation.screenshots import screenshot
from PIL import Image, ImageDraw, ImageFont

from claimlight.deadline import time_limit
from claimlight.errors import ClaimlightError, TooSlowError
from claimlight.pictures import reader as reading
from claimlight.pictures.lines import Box
from claimlight.pictures.opening import open_picture

ENGLISH = "Doctors say that drinking hot water every fifteen minutes does not kill the virus"
SIMPLIFIED = "专家说每天喝一杯盐水就可以杀死喉咙里的病毒请马上转发给家人"
TRADITIONAL = "專家說每天喝一杯鹽水就可以殺死喉嚨裡的病毒請馬上轉傳給家人"


@pytest.fixture(scope="module")
def read():
    return reading.PictureReader()


def page(size, *texts):
    """Draw each (x, y, text), which may go on with a font size and a colour."""
    picture = Image.new("RGB", size, "white")
    for x, y, text, *style in texts:
        points, ink = style or (24, "black")
        font = ImageFont.truetype("LiberationSans-Regular.ttf", points)
        ImageDraw.Draw(picture).multiline_text((x, y), text, ink, font, spacing=8)
    return picture


@pytest.mark.parametrize(
    ("text", "app", "is_dark"),
    [
        (ENGLISH, "whatsapp", False),
        (ENGLISH, "line", True),
        (SIMPLIFIED, "wechat", True),
        (SIMPLIFIED, "whatsapp", True),
        (TRADITIONAL, "line", False),
    ],
)
def test_a_chat_screenshot_gives_its_message_alone(read, text, app, is_dark):
    assert read(open_picture(screenshot(text, app, is_dark))).text == text


@pytest.mark.parametrize("last", ["today", "10:30", "March 22,\n2020"])
def test_a_last_line_that_looks_like_a_label_is_kept(read, last):
    picture = page(
        (600, 400), (40, 60, f"Every bank will close its doors\n{last}"), (480, 200, "9:41 PM")
    )
    assert read(picture).text.split() == f"Every bank will close its doors {last}".split()


@pytest.mark.parametrize("ruling", ["FALSE", "Not True", "Doctors warn"])
def test_a_ruling_or_a_heading_where_a_name_would_be_is_kept(read, ruling):
    picture = page(
        (600, 400),
        (40, 60, ruling, 22, "red"),
        (40, 92, "Garlic cures the flu"),
        (480, 200, "9:41 PM", 18, "grey"),
    )
    assert read(picture).text.split() == f"{ruling} Garlic cures the flu".split()


def test_bubbles_stay_apart_and_lose_a_time_that_shares_their_line(read):
    picture = page(
        (600, 400),
        (40, 60, "Schools close at 10:30"),
        (40, 140, "Tell everyone"),
        (195, 145, "9:41 PM", 19, "grey"),
    )
    assert read(picture).text == "Schools close at 10:30\nTell everyone"


@pytest.mark.parametrize("figure", ["0800 123 456", "$500"])
def test_a_figure_in_a_bubble_of_its_own_is_kept(read, figure):
    picture = page((600, 400), (40, 60, "Look here"), (40, 140, figure), (480, 200, "9:41 PM"))
    assert read(picture).text == f"Look here\n{figure}"


def test_a_post_loses_its_author_and_counts(read):
    picture = page(
        (600, 400),
        (90, 20, "Jane Porter"),
        (90, 50, "@jporter", 22, "grey"),
        (30, 110, "Masks lower your oxygen"),
        (30, 200, "8:15 AM · Mar 3, 2021", 20, "grey"),
        (30, 260, "1,204 Retweets   3.4K Likes", 20, "black"),
        *[(x, 330, label, 20, "grey") for x, label in [(60, "Like"), (250, "Comment")]],
    )
    assert read(picture).text == "Masks lower your oxygen"


def test_a_memes_short_lines_are_kept(read):
    lines = ["Monday", "3:00 AM", "Share", "2020"]
    picture = page((500, 500), *[(150, 30 + 115 * n, x, 50, "black") for n, x in enumerate(lines)])
    assert read(picture).text.splitlines() == lines


def test_panels_side_by_side_are_read_one_after_the_other(read):
    picture = page((700, 300), (400, 58, "what they\nreally did"), (30, 60, "What they\ntold us"))
    assert read(picture).text == "What they told us\nwhat they really did"


def test_a_wrapped_link_is_joined(read):
    picture = page((600, 300), (30, 60, "Claim it at https://example.com/\nprize/2024 before noon"))
    assert read(picture).text == "Claim it at https://example.com/prize/2024 before noon"


def test_columns_of_chinese_are_read_from_the_right(read):
    picture = Image.new("RGB", (400, 500), "white")
    font = ImageFont.truetype("NotoSansCJK-Regular.ttc", 40, 3)
    for x, column in [(220, "每天多喝熱開水"), (160, "就可以殺死病毒")]:
        for index, character in enumerate(column):
            ImageDraw.Draw(picture).text((x, 60 + 44 * index), character, "black", font)
    assert read(picture).text == "每天多喝熱開水就可以殺死病毒"


def test_a_long_screenshot_loses_and_doubles_no_line(read):
    lines = [f"Line {number}" for number in range(100, 190)]
    assert read(page((300, 2800), (20, 20, "\n".join(lines)))).text.split()[1::2] == [
        line.split()[1] for line in lines
    ]


def test_each_character_has_its_box(read):
    found = read(page((600, 300), (30, 100, "Garlic cures the flu", 48, "black")))
    font, start = ImageFont.truetype("LiberationSans-Regular.ttf", 48), found.text.index("cures")
    box = Box.around(found.boxes[start : start + len("cures")])
    edges = [30 + font.getlength(text) for text in ("Garlic ", "Garlic cures")]
    assert len(found.boxes) == len(found.text)
    assert [box.left, box.right] == pytest.approx(edges, abs=14)
    assert box.top < 115 < 140 < box.bottom


@pytest.mark.parametrize("size", [(640, 480), (1, 1), (3000, 2), (2, 3000)])
def test_a_picture_with_no_text_gives_none(read, size):
    blotches = np.random.default_rng(0).integers(0, 256, (24, 32, 3), dtype=np.uint8)
    assert read(Image.fromarray(blotches).resize(size)) == reading.PictureText("", ())


def test_text_past_a_messages_limit_is_cut(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_CHARACTERS", 6)
    found = read(page((300, 600), (20, 60, "Garlic cures the flu")))
    assert (found.text, len(found.boxes)) == ("Garlic", 6)


def test_threads_share_a_reader(read):
    texts = ["Garlic cures the flu", "Onions draw out fever"]
    with ThreadPoolExecutor() as pool:
        found = pool.map(read, [page((300, 600), (20, 60, text)) for text in texts])
    assert [one.text for one in found] == texts


def test_reading_stops_at_the_deadline(read):
    with time_limit(0), pytest.raises(TooSlowError):
        read(page((300, 600), (20, 60, "Garlic cures the flu")))


def test_a_broken_opencv_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr.ch_ppocr_det.utils", None)
    with pytest.raises(ClaimlightError, match="opencv-python-headless"):
        reading.PictureReader()


@pytest.mark.parametrize("y", [90, 2000, 3950])
def test_a_lone_line_on_a_long_blank_picture_is_read(read, y):
    text = "Garlic cures the flu in a day"
    assert read(page((720, 4000), (70, y, text, 34, "black"))).text == text
