"""Turn a file that someone sent into plain pixels."""

import threading
import warnings
from io import BytesIO

import pi_heif
from PIL import Image, ImageOps, ImageStat

from claimlight.errors import InputError, PictureTooLargeError

LARGEST_BYTES = 12 * 2**20
LARGEST_PIXELS = 52_000_000
# WebP's decoder holds four copies of a picture.
LARGEST_WEBP_PIXELS = 24_000_000
LONGEST_SIDE = 40_000
FORMATS = ["PNG", "JPEG", "WEBP", "HEIF"]

# A larger picture is scaled down to these, which leave small print readable.
KEPT_SHORT_SIDE = 1500
KEPT_PIXELS = 24_000_000

TOO_MANY_PIXELS = (
    f"the picture is over {LARGEST_PIXELS // 10**6} megapixels "
    f"({LARGEST_WEBP_PIXELS // 10**6} for WebP) or {LONGEST_SIDE:,} pixels long; send a smaller one"
)

# One picture is decoded at a time, which bounds the memory that it takes.
_decoding = threading.Lock()

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow warns of sizes that are refused here anyway.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def open_picture(data: bytes) -> Image.Image:
    """Decode a picture's first frame as RGB: upright, of a workable size, and without metadata."""
    if len(data) > LARGEST_BYTES:
        raise PictureTooLargeError(
            f"the picture is over {LARGEST_BYTES // 2**20} MB; send a smaller one"
        )
    try:
        picture = _decoded(data)
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise PictureTooLargeError(TOO_MANY_PIXELS) from error
    except Image.UnidentifiedImageError as error:
        raise InputError(
            "the file is not a PNG, JPEG, WebP or HEIC picture, or is cut short"
        ) from error
    # The decoders raise errors of many kinds for a damaged file.
    except Exception as error:
        raise InputError("the picture is damaged or cut short; send it again") from error
    picture.info.clear()
    # A copy has neither the file's bytes nor its parsed tags.
    return picture.copy()


def _decoded(data: bytes) -> Image.Image:
    picture: Image.Image = Image.open(BytesIO(data), formats=FORMATS)
    width, height = picture.size
    largest = LARGEST_WEBP_PIXELS if picture.format == "WEBP" else LARGEST_PIXELS
    if width * height > largest or max(width, height) > LONGEST_SIDE:
        raise PictureTooLargeError(TOO_MANY_PIXELS)
    with _decoding:
        return _plain(picture)


def _plain(picture: Image.Image) -> Image.Image:
    width, height = picture.size
    scale = min(1, KEPT_SHORT_SIDE / min(width, height), (KEPT_PIXELS / width / height) ** 0.5)
    size = round(width * scale), round(height * scale)
    # A JPEG can be decoded at a fraction of its size.
    picture.draft("RGB", size)
    if picture.mode == "I;16":
        picture = picture.point(lambda level: level / 257).convert("L")
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    if picture.mode != mode:
        picture = picture.convert(mode)
    picture = picture.resize(size)
    ImageOps.exif_transpose(picture, in_place=True)
    return _flattened(picture) if mode == "RGBA" else picture


def _flattened(picture: Image.Image) -> Image.Image:
    """Lay a picture on black if what shows of it is light, and otherwise on white."""
    brightness = ImageStat.Stat(picture.convert("L"), picture.getchannel("A"))
    is_light = brightness.sum[0] > 128 * brightness.count[0]
    flat = Image.new("RGB", picture.size, "black" if is_light else "white")
    flat.paste(picture, mask=picture)
    return flat
