"""Flatten schema.org ClaimReview, Data Commons feeds and Google Fact Check API replies."""

from collections.abc import Iterator
from math import isfinite
from typing import Any
from urllib.parse import urljoin

import regex
from lxml import etree

from claimlight.library import jsonld
from claimlight.library.jsonld import Graph, Node, has_type, host, link, listed, nodes, text, texts

Record = dict[str, Any]

_LINKED_DATA = frozenset(["@context", "@graph", "@type", "dataFeedElement", "reviewRating"])
# Some sites call a journalist an Organization. The link to their own page gives them away.
_BYLINE = regex.compile(r"(?i)/(?:aut(?:ho|o|eu)r(?:e?s)?|people|person|profile|staff|team)/.")


def unwrap(document: Any) -> Iterator[Record]:
    """Yield a flat record for each review, however deep it lies.

    An object that holds none, and is not JSON-LD, is taken to be flat already.
    """
    pending, whole = [document], Graph(document)
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += reversed(node)
        elif not isinstance(node, dict):
            yield {}
        elif _LINKED_DATA.isdisjoint(node) and (wrapped := _wrapped(node)):
            pending += wrapped
        elif reviews := list(_reviews(node, Graph(node) if "@graph" in node else whole)):
            yield from reviews
        elif _LINKED_DATA.isdisjoint(node):
            yield node


def reviews_in_page(html: str) -> Iterator[Record]:
    """Yield a flat record for each ClaimReview in a page's JSON-LD scripts.

    A script that names ClaimReview but cannot be parsed gives an empty record.
    """
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    page = etree.fromstring(b"<html>" + html.encode(errors="replace"), parser)
    documents = []
    # What follows a closing </html> is parsed as a second root, which "//" reaches too.
    for script in page.xpath("//script[@type]"):
        if "ld+json" in script.get("type").lower() and script.text:
            try:
                documents += list(jsonld.documents(script.text))
            except (RecursionError, ValueError):
                if "claimReviewed" in script.text:
                    yield {}
    address = text(page.xpath("//link[@rel='canonical']/@href|//meta[@property='og:url']/@content"))
    site = text(page.xpath("//meta[@property='og:site_name']/@content"))
    graph = Graph([{"url": address, "publisher": site}, documents])
    for review in filter(_is_review, nodes(documents)):
        yield from _from_schema_org(review, graph, address if host(address) else "")


def _wrapped(node: Node) -> list[Any]:
    return [node[key] for key in ("claims", "item") if isinstance(node.get(key), list | dict)]


def _reviews(document: Node, graph: Graph) -> Iterator[Record]:
    for node in nodes(document):
        if _is_review(node):
            yield from _from_schema_org(node, graph)
        for review in listed(node.get("claimReview")):
            if isinstance(review, dict) and "claimReviewed" not in review:
                yield _from_google(node, review, graph)


def _is_review(node: Node) -> bool:
    if "claimReviewed" in node and "reviewRating" in node:
        return True
    # With no more than a type and an id, it only refers to a review.
    return "@type" in node and has_type(node, "ClaimReview") and bool({*node} - {"@type", "@id"})


def _from_schema_org(review: Node, graph: Graph, page: str = "") -> Iterator[Record]:
    ratings = graph.objects(review.get("reviewRating"))
    language = next(iter(graph.objects(review.get("inLanguage"))), {})
    url = link(review) or page
    if regex.match(r"/(?!/)", url):
        url = urljoin(page, url)
    for claim in texts(review.get("claimReviewed")) or [""]:
        reasons = [one.get("ratingExplanation") for one in ratings]
        reasons += map(review.get, ("description", "headline", "name"))
        yield {
            "claim": claim,
            # Several labels make one that is not known, as none can be chosen.
            "rating": " / ".join(dict.fromkeys(label for one in ratings for label in _labels(one))),
            "explanation": next((one for one in map(text, reasons) if one not in ("", claim)), ""),
            "publisher": next(filter(None, _organisations(review, url, graph)), ""),
            "url": url,
            "date": text(*map(review.get, ("datePublished", "dateCreated", "dateModified"))),
            "language": text(language.get("alternateName"), language.get("name")),
        }


def _from_google(claim: Node, review: Node, graph: Graph) -> Record:
    publisher = next(iter(graph.objects(review.get("publisher"))), {})
    return {
        "claim": text(claim.get("text")),
        "rating": text(review.get("textualRating")),
        "explanation": text(review.get("title")),
        "publisher": text(publisher.get("name"), publisher.get("site")),
        "url": text(review.get("url")),
        "date": text(review.get("reviewDate")),
        "language": text(review.get("languageCode")),
    }


def _organisations(review: Node, url: str, graph: Graph) -> Iterator[str]:
    """Yield names for the organisation behind a review, the surest first, and never a person's."""

    def names(candidates: list[Node]) -> Iterator[str]:
        for one in candidates:
            if not (has_type(one, "Person") or _BYLINE.search(link(one))):
                yield text(one.get("name"))

    authors = graph.objects(review.get("author"))
    yield from names(graph.objects(review.get("publisher")))
    yield from names([one for one in authors if "@type" in one])
    for author in authors:
        yield from names(graph.objects(author.get("worksFor") or author.get("affiliation")))
    yield from names(graph.site_owners(url))
    yield from names(authors)


def _labels(rating: Node) -> list[str]:
    """Read a rating's words. A number has a meaning only at an end of a real, stated scale."""
    if named := texts(rating.get("alternateName")) or texts(rating.get("name")):
        return named
    value, worst, best = (
        _number(rating.get(name)) for name in ("ratingValue", "worstRating", "bestRating")
    )
    if value is None:
        return texts(rating.get("ratingValue"))
    if worst is not None and best is not None and 0 <= worst < best and value in (worst, best):
        return ["true" if value == best else "false"]
    # Publishers write -1 for "no number".
    return [f"{value:g}"] if value >= 0 else []


def _number(value: Any) -> float | None:
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if isfinite(number) else None
