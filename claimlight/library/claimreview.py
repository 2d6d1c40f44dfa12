"""Flatten schema.org ClaimReview, Data Commons feeds and Google Fact Check API replies."""

from collections.abc import Iterator
from typing import Any

Record = dict[str, Any]

_WRAPPERS = ("dataFeedElement", "item", "@graph", "claims")


def unwrap(document: Any) -> Iterator[Record]:
    """Yield a flat record for each review. Any other object is taken to be flat already."""
    pending = [document]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += reversed(node)
        elif not isinstance(node, dict):
            yield {}
        elif "reviewRating" in node or node.get("@type") == "ClaimReview":
            yield _from_schema_org(node)
        elif reviews := node.get("claimReview"):
            for review in reviews if isinstance(reviews, list) else [reviews]:
                yield _from_google(node, _object(review))
        elif wrapped := [node[key] for key in _WRAPPERS if isinstance(node.get(key), list | dict)]:
            pending += wrapped
        else:
            yield node


def _from_schema_org(review: Record) -> Record:
    rating = _object(review.get("reviewRating"))
    language = _object(review.get("inLanguage"))
    return {
        "claim": review.get("claimReviewed"),
        "rating": rating.get("alternateName") or rating.get("name") or _on_scale(rating),
        "explanation": rating.get("ratingExplanation") or review.get("description"),
        "publisher": _object(review.get("author")).get("name"),
        "url": review.get("url"),
        "date": review.get("datePublished"),
        "language": language.get("alternateName") or language.get("name"),
    }


def _from_google(claim: Record, review: Record) -> Record:
    publisher = _object(review.get("publisher"))
    return {
        "claim": claim.get("text"),
        "rating": review.get("textualRating"),
        "explanation": review.get("title"),
        "publisher": publisher.get("name") or publisher.get("site"),
        "url": review.get("url"),
        "date": review.get("reviewDate"),
        "language": review.get("languageCode"),
    }


def _on_scale(rating: Record) -> str:
    """Read a numeric rating, which has a meaning only at either end of its stated scale."""
    value = str(rating.get("ratingValue", ""))
    ends = {str(rating.get("worstRating")): "false", str(rating.get("bestRating")): "true"}
    return ends.get(value, value)


def _object(value: Any) -> Record:
    """Make one object of a JSON-LD property, which may also be a list or just a name."""
    first = value[0] if isinstance(value, list) and value else value
    if isinstance(first, str):
        return {"name": first}
    return first if isinstance(first, dict) else {}
