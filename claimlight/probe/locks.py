"""The words that a paraphrase must leave alone: numbers, negations and names."""

from bisect import bisect_left, bisect_right
from functools import cache

import regex

from claimlight.inference.hub import MINILM
from claimlight.inference.vocabulary import Vocabulary, load_vocabulary
from claimlight.languages import in_any_language
from claimlight.text.cleaning import HANDLE, HASHTAG, LINK
from claimlight.text.sentences import sentence_spans
from claimlight.text.words import FUNCTION_WORDS, Span, tagged_words, word_spans

_LOCKED = regex.compile(rf"\p{{N}}|{in_any_language('NUMBER_OR_NEGATION')}")
# jieba's tags for people, places, bodies and other names.
_NAME_TAGS = ("nr", "ns", "nt", "nz")
_VERBATIM = regex.compile(
    rf"{LINK}|{HANDLE}|@\w{{1,15}}|{HASHTAG}|《[^》]{{1,40}}》|\[\p{{Han}}{{1,5}}\]"
    r"|&\w{2,6};|[a-z\d-]{1,63}(?:[./_@][a-z\d-]{1,63})+",
    regex.IGNORECASE,
)
_LONG_WORD = regex.compile(r"[A-Za-z]{4,}")
_PHRASE = regex.compile(r"\p{Han}{1,60}")


def is_locked_word(word: str) -> bool:
    """Whether a word is a number or a negation. The synonyms hold none, so none is put in."""
    return bool(_LOCKED.search(word.lower()))


class Locks:
    def __init__(self, text: str) -> None:
        self._text = text
        self.words = word_spans(text)
        self._starts = [start for start, _ in self.words]
        self._verbatim = [match.span() for match in _VERBATIM.finditer(text)]
        self._phrases = [match.span() for match in _PHRASE.finditer(text)]
        firsts = (bisect_left(self._starts, start) for start, _ in sentence_spans(text))
        self._sentence_starts = {self._starts[row] for row in firsts if row < len(self._starts)}
        long_words = _LONG_WORD.findall(_VERBATIM.sub(" ", text))
        self._is_headline = set(filter(str.islower, long_words)) <= FUNCTION_WORDS

    def word_around(self, start: int, end: int) -> Span | None:
        """The whole word that a piece is part of, so that no edit leaves a fragment."""
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end) - 1
        if first < 0 or self.words[first][1] <= start or self.words[last][1] < end:
            return None
        return self.words[first][0], self.words[last][1]

    def holds(self, start: int, end: int) -> bool:
        word = self._text[start:end]
        if is_locked_word(word) or _touches(self._verbatim, start, end):
            return True
        return (self._is_english_name if word.isascii() else self._is_chinese_name)(start, end)

    def _is_english_name(self, start: int, end: int) -> bool:
        word = self._text[start:end]
        if word.islower():
            return False
        # Where every word has a capital, a capital says nothing.
        if self._is_headline:
            return _is_usually_a_name(word)
        if start not in self._sentence_starts or not word.istitle():
            return True
        starts_a_longer_name = self._text[end : end + 2].strip().isupper()
        return starts_a_longer_name or _is_usually_a_name(word)

    def _is_chinese_name(self, start: int, end: int) -> bool:
        return any(
            tag.startswith(_NAME_TAGS) and first + word[0] < end and start < first + word[1]
            for first, last in _touches(self._phrases, start, end)
            for word, tag in tagged_words(self._text[first:last])
        )


def _is_usually_a_name(word: str) -> bool:
    """Whether a word mostly has a capital, going by the vocabulary's commonest-first order."""
    vocabulary = _common_pieces()
    lower, capital = (vocabulary.id_of(f"▁{one}") for one in (word.lower(), word.capitalize()))
    return capital is not None and (lower is None or capital < lower)


@cache
def _common_pieces() -> Vocabulary:
    """Load the vocabulary once, as loading looks at the model's files each time."""
    return load_vocabulary(MINILM)


def _touches(spans: list[Span], start: int, end: int) -> list[Span]:
    return [span for span in spans if span[0] < end and start < span[1]]
