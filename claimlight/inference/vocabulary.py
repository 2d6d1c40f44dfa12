"""A model's tokenizer, without the seconds that importing transformers takes."""

import json
from functools import cache
from pathlib import Path
from threading import Lock

from tokenizers import AddedToken, Encoding, Tokenizer

from claimlight.inference.export_cache import open_export
from claimlight.inference.hub import Pretrained
from claimlight.inference.spec import base_fingerprint

# A code point that Unicode keeps for a program's own use. Every vocabulary reads it as its mask.
MASK = "\ufdd0"

_loading = Lock()


class Vocabulary:
    """Cuts text into pieces. `longest` is the most pieces that the model reads at once."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # A message that spells out a special token is still only text.
        self._tokenizer.encode_special_tokens = True
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.add_tokens([AddedToken(MASK, lstrip=True, normalized=False)])
        self._stand_in = self._tokenizer.token_to_id(MASK)
        facts = json.loads((folder / "facts.json").read_bytes())
        self.start, self.end, self.pad, self.mask = facts["special"]
        self.longest: int = facts["longest"]
        self.separator = self.pair("", "")

    def encode(self, text: str) -> Encoding:
        return self._tokenizer.encode(text, add_special_tokens=False)

    def ids(self, encoding: Encoding) -> list[int]:
        return [self.mask if one == self._stand_in else one for one in encoding.ids]

    def pair(self, first: str, second: str) -> list[int]:
        """Encode two texts, with the separator that the model expects between them."""
        return self.ids(self._tokenizer.encode(first, second))[1:-1]

    def piece(self, piece_id: int) -> str:
        """Decode a piece. Empty for a special token, or for only part of a character."""
        text = self._tokenizer.decode([piece_id], skip_special_tokens=True)
        return "" if "\ufffd" in text else text

    def id_of(self, piece: str) -> int | None:
        return self._tokenizer.token_to_id(piece)


def load_vocabulary(base: Pretrained) -> Vocabulary:
    """Load a base's vocabulary once and share it, as a multilingual one takes 250 MB."""
    with _loading:
        return _load(base, base_fingerprint(base))


@cache
def _load(base: Pretrained, fingerprint: str) -> Vocabulary:
    return open_export("vocabulary", base, None, fingerprint, Vocabulary)
