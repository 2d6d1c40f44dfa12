"""Keep a collection's vectors on disk, so that only its new texts are embedded."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from claimlight.matching.embedder import Embedder, Vectors
from claimlight.paths import cache_folder, replacing


def cached_vectors(embed: Embedder, texts: Sequence[str], collection: str) -> Vectors:
    if not texts:
        return embed([])
    path = cache_folder("vectors") / f"{_key(f'{embed.name}{collection}'):x}.safetensors"
    known = {}
    with suppress(FileNotFoundError, SafetensorError, KeyError):
        saved = load_file(path)
        known = dict(zip(saved["keys"].tolist(), saved["vectors"], strict=True))
    keys = [_key(text) for text in texts]
    missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
    known.update(zip(missing, embed(list(missing.values())), strict=True))
    if missing:
        # Vectors that are not asked for stay, as another library may share this cache.
        everything = {"keys": np.array(list(known)), "vectors": np.stack(list(known.values()))}
        with replacing(path) as partial:
            partial.write_bytes(save(everything))
    return np.stack([known[key] for key in keys])


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())
