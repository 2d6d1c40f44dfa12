"""Learn a SentencePiece vocabulary, in which a piece may be longer than a word."""

import io
from collections import Counter
from collections.abc import Iterable
from typing import Any

import regex
import sentencepiece
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast

from claimlight.errors import InputError

SPECIAL = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep", "mask")}
LONGEST_PIECE = 8
# SentencePiece holds its text in memory, so it learns from a sample of this many chunks.
MOST_CHUNKS = 3_000_000

_CHUNK = regex.compile(r"\S{1,500}")


def learn_vocabulary(lines: Iterable[str], size: int, seed: int) -> Any:
    """Learn a vocabulary, as a standard tokenizer. A small text gives fewer pieces than `size`."""
    saved = io.BytesIO()
    sentencepiece.set_random_generator_seed(seed)
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(one for line in lines for one in _CHUNK.findall(line)),
            model_writer=saved,
            vocab_size=size - len(SPECIAL) + 1,
            hard_vocab_limit=False,
            input_sentence_size=MOST_CHUNKS,
            max_sentencepiece_length=LONGEST_PIECE,
            add_dummy_prefix=False,
            normalization_rule_name="identity",
            bos_id=-1,
            eos_id=-1,
            minloglevel=2,
        )
    except RuntimeError as error:
        cause = str(error).rpartition("] ")[2].strip() or "the text is empty"
        raise InputError(f"cannot learn a vocabulary of {size:,} pieces: {cause}") from error
    learned = sentencepiece.SentencePieceProcessor(model_proto=saved.getvalue())
    pieces = [(learned.id_to_piece(one), learned.get_score(one)) for one in range(1, len(learned))]
    special = [(token, 0.0) for token in SPECIAL.values()]
    tokenizer = Tokenizer(models.Unigram(special + pieces, unk_id=1))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, **SPECIAL)


def piece_lengths(tokenizer: Any) -> dict[str, float]:
    """The percentage of Chinese pieces with each number of characters."""
    chinese = [piece for piece in tokenizer.get_vocab() if regex.fullmatch(r"\p{Han}+", piece)]
    counts = Counter(min(len(piece), 5) for piece in chinese)
    names = ["1", "2", "3", "4", "5 or more"]
    return {
        name: round(100 * counts[length] / max(len(chinese), 1), 1)
        for length, name in enumerate(names, start=1)
    }
