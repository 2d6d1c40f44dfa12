"""DeBERTa with precomputed positions, beside the stock one."""

from copy import deepcopy

import pytest
import torch
from transformers import DebertaV2Config, DebertaV2Model

from claimlight.inference.deberta import precompute_positions

# As in mDeBERTa-v3-base. Distances share buckets past 128, and run out of them past 511.
POSITIONS = {
    "relative_attention": True,
    "position_buckets": 256,
    "max_position_embeddings": 512,
    "max_relative_positions": -1,
    "pos_att_type": ["p2c", "c2p"],
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
}
PAD, START, SEPARATOR, PIECES = 0, 1, 2, 50


def tiny_deberta():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    # At the usual spread of weights, attention is nearly even and a wrong position would not show.
    config = DebertaV2Config(
        vocab_size=PIECES, num_hidden_layers=2, initializer_range=0.3, **sizes, **POSITIONS
    )
    return DebertaV2Model(config).eval()


def padded_pairs(lengths):
    ids = torch.full((len(lengths), max(lengths)), PAD)
    for row, length in zip(ids, lengths, strict=True):
        row[:length] = torch.randint(SEPARATOR + 1, PIECES, (length,))
        row[0], row[length // 3], row[length - 1] = START, SEPARATOR, SEPARATOR
    return ids, ids != PAD


@pytest.mark.parametrize("lengths", [(5,), (129, 130, 9), (300, 257, 40), (512, 200), (600, 513)])
@torch.no_grad()
def test_precomputed_positions_change_nothing_in_padded_pairs(lengths):
    stock = tiny_deberta()
    patched = deepcopy(stock)
    precompute_positions(patched.encoder)
    ids, mask = padded_pairs(lengths)

    def read(model):
        return model(ids, attention_mask=mask.long()).last_hidden_state[mask]

    expected = read(stock)
    torch.testing.assert_close(read(patched), expected, rtol=0, atol=1e-3)

    # The comparison means something only if the precomputed tables are the ones in use.
    patched.encoder.layer[0].attention.self.position_bias.keys.zero_()
    assert not torch.allclose(read(patched), expected, atol=0.1)
