import struct
import subprocess
import sys
import zlib
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image, ImageStat

from claimlight.errors import InputError, PictureTooLargeError
from claimlight.pictures.opening import LARGEST_BYTES, open_picture

# The picture of `sideways`, as HEIC.
HEIC = Path(__file__).with_name("sideways.heic").read_bytes()


def saved(picture, format="PNG", **options):
    picture.save(file := BytesIO(), format, **options)
    return file.getvalue()


def sideways(format):
    if format == "HEIC":
        return HEIC
    picture, exif = Image.new("RGB", (128, 64), "white"), Image.Exif()
    picture.paste("red", (0, 0, 32, 32))
    exif.update({0x112: 6, 0x10F: "Secret Camera"})
    return saved(picture, format, exif=exif)


def claiming_size(width, height):
    data = saved(Image.new("1", (1, 1)))
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "HEIC"])
def test_a_picture_is_turned_as_the_camera_says_and_loses_its_metadata(format):
    picture = open_picture(sideways(format))
    assert (picture.mode, picture.size) == ("RGB", (64, 128))
    assert picture.getpixel((48, 16)) == pytest.approx((255, 0, 0), abs=20)
    assert not picture.info and not picture.getexif()


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "HEIC"])
def test_a_file_cut_short_is_refused(format):
    with pytest.raises(InputError, match="cut short"):
        open_picture(sideways(format)[:-60])


@pytest.mark.parametrize("data", [b"", b"<svg/>", saved(Image.new("P", (9, 9)), "GIF")])
def test_another_kind_of_file_is_refused(data):
    with pytest.raises(InputError, match="not a PNG, JPEG, WebP or HEIC"):
        open_picture(data)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("size", [(8000, 8000), (10_000, 10_000), (30_000, 30_000), (9, 50_000)])
def test_too_many_pixels_are_refused_from_the_header(size):
    with pytest.raises(PictureTooLargeError, match="megapixels"):
        open_picture(claiming_size(*size))


def test_webp_has_a_lower_limit():
    with pytest.raises(PictureTooLargeError, match="24 for WebP"):
        open_picture(saved(Image.new("RGB", (5000, 5000)), "WEBP", method=0))


def test_too_many_bytes_are_refused():
    with pytest.raises(PictureTooLargeError, match="12 MB"):
        open_picture(bytes(LARGEST_BYTES + 1))


@pytest.mark.parametrize(
    ("size", "kept"), [((8160, 6120), (2000, 1500)), ((1080, 20_000), (1080, 20_000))]
)
def test_a_phones_photo_is_scaled_down_and_a_long_screenshot_is_not(size, kept):
    assert open_picture(saved(Image.new("L", size), "JPEG")).size == kept


@pytest.mark.parametrize(("ink", "paper"), [("black", 255), ("white", 0)])
@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_text_on_a_transparent_ground_stays_readable(ink, paper, mode):
    picture = Image.new("RGBA", (40, 40))
    picture.paste(ink, (10, 10, 20, 20))
    flat = open_picture(saved(picture.convert(mode)))
    assert (flat.getpixel((0, 0))[0], flat.getpixel((15, 15))[0]) == (paper, 255 - paper)


def test_sixteen_bit_grey_keeps_its_shade():
    grey = open_picture(saved(Image.new("I;16", (8, 8), 128 * 257)))
    assert ImageStat.Stat(grey).mean == [128] * 3


def test_an_animation_gives_its_first_frame():
    red, blue = (Image.new("RGB", (8, 8), colour) for colour in ("red", "blue"))
    data = saved(red, "WEBP", save_all=True, append_images=[blue], lossless=True)
    assert open_picture(data).getpixel((4, 4)) == (255, 0, 0)


def test_opening_does_not_import_the_reader():
    code = "import sys, claimlight.pictures.opening; assert 'cv2' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
