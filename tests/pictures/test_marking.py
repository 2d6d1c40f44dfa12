from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageColor

from claimlight.pictures.lines import Box, PictureText
from claimlight.pictures.marking import LARGEST_BYTES, marked

# Two lines of two characters, with nothing between the lines, as in Chinese.
READ = PictureText(
    "喝水治病", tuple(Box(x, y, x + 100, y + 60) for y in (0, 100) for x in (0, 100))
)


def drawn(picture, weights):
    return Image.open(BytesIO(marked(picture, READ, weights).jpeg))


def is_near(pixel, colour):
    return pixel == pytest.approx(ImageColor.getrgb(colour), abs=12)


@pytest.mark.parametrize(("paper", "ink"), [("white", "black"), ("#111111", "white")])
def test_only_the_weighted_characters_are_marked_and_they_stay_legible(paper, ink):
    picture = Image.new("RGB", (300, 200), paper)
    picture.paste(ink, (140, 16, 160, 40))
    result = drawn(picture, [0, 0.9, 0.9, 0])
    assert is_near(result.getpixel((115, 25)), "#ffc2b5")
    assert is_near(result.getpixel((150, 28)), "#17282c")
    assert all(is_near(result.getpixel(spot), paper) for spot in [(50, 25), (150, 130), (99, 80)])


def test_grades_differ_by_their_underline_and_not_by_colour_alone():
    def dashes(weight):
        grey = drawn(Image.new("RGB", (300, 200), "white"), [weight] * 4).convert("L")
        return np.count_nonzero(np.diff(np.asarray(grey)[57, :200] < 160))

    assert dashes(0.2) > dashes(0.5) > dashes(0.9) == 0


@pytest.mark.parametrize("weights", [[], [0] * 4])
def test_no_weights_give_the_picture_unmarked_and_without_metadata(weights):
    picture = Image.new("RGB", (300, 200), "white")
    picture.info["comment"] = b"secret"
    assert drawn(picture, weights).getcolors() == [(300 * 200, (255, 255, 255))]
    assert b"secret" not in marked(picture, READ, weights).jpeg


def test_a_long_busy_picture_is_made_small_enough_to_send():
    noise = np.random.default_rng(0).integers(0, 256, (6000, 600, 3), dtype=np.uint8)
    result = marked(Image.fromarray(noise), READ, [1] * 4)
    assert len(result.jpeg) <= LARGEST_BYTES
    assert Image.open(BytesIO(result.jpeg)).size == (result.width, result.height)
    assert result.height == pytest.approx(10 * result.width, abs=10)
