"""Split a text into sentences and chunks, or join its lines into one."""

import regex

from claimlight.text.words import Span

# In bytes, which makes it about as many words in either language.
LONGEST_CHUNK = 240

_ABBREVIATION = r"(?<!\b(?:\p{L}|(?i:dr|mr|mrs|ms|prof|st|vs|etc|gov|sen|rep|inc|approx)))"
_LIST_NUMBER = r"(?<!(?:^|[\n。：]|[.!?] )[ \t]{0,8}\d\d?)"
_CLOSERS = r"[\"'”’)）」』】]*+"
_SENTENCE_END = regex.compile(
    rf"(?:(?<![.!?])(?:{_ABBREVIATION}{_LIST_NUMBER}\.++|[!?]++)[.!?]*+{_CLOSERS}(?=\s|\p{{Han}})"
    rf"|[。！？]++{_CLOSERS}"
    # A line that goes on in lower case was only wrapped.
    r"|\n(?![ \t]*\p{Ll}))"
)
_UNENDED = regex.compile(r"\Z(?<![.!?。！？:：]\W*)")
_CLAUSE = regex.compile(r"[^\s,，;；]{1,40}[,，;；]*|[,，;；]+")
_TRIMMED = regex.compile(r"\S(?:.*\S)?", regex.DOTALL)


def sentence_spans(text: str) -> list[Span]:
    ends = [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    trimmed = (_TRIMMED.search(text, *span) for span in zip([0, *ends], ends, strict=False))
    return [match.span() for match in trimmed if match]


def chunk_spans(text: str) -> list[Span]:
    """The sentences, with each long one cut between its words or clauses."""
    chunks: list[Span] = []
    for start, end in sentence_spans(text):
        chunks.append((start, start))
        for part in _CLAUSE.finditer(text, start, end):
            first, last = chunks[-1]
            if last > first and len(text[first : part.end()].encode()) > LONGEST_CHUNK:
                chunks.append(part.span())
            else:
                chunks[-1] = first, part.end()
    return chunks


def on_one_line(text: str) -> str:
    """Join a text's lines. A sentence that only a line break ended gets a full stop."""
    if len(text.splitlines()) < 2:
        return text.strip()
    sentences = [" ".join(text[start:end].split()) for start, end in sentence_spans(text)]
    return " ".join([*(_UNENDED.sub(".", one) for one in sentences[:-1]), *sentences[-1:]])
