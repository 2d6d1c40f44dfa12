"""Ask Cofacts' GraphQL API for a page of text messages, the last replied to first."""

from pydantic import BaseModel, ValidationError
from pydantic.alias_generators import to_camel

from claimlight.errors import ClaimlightError
from claimlight.library.sources.client import Client

# Blocked messages and deleted replies are asked for, so that their entries can be withdrawn.
QUERY = """
query ($first: Int, $after: String) {
  ListArticles(
    filter: {
      articleTypes: [TEXT]
      statuses: [NORMAL, BLOCKED]
      articleReply: {statuses: [NORMAL, DELETED, BLOCKED]}
    }
    orderBy: [{lastMatchingArticleReplyCreatedAt: DESC}]
    first: $first
    after: $after
  ) {
    edges {
      cursor
      node {
        id text status
        articleReplies(statuses: [NORMAL, DELETED, BLOCKED]) {
          status createdAt positiveFeedbackCount negativeFeedbackCount
          reply { type text }
        }
      }
    }
  }
}
"""


class _Shape(BaseModel, alias_generator=to_camel):
    """A part of the API's reply."""


class _Reply(_Shape):
    type: str
    text: str | None


class ArticleReply(_Shape):
    status: str
    created_at: str | None
    positive_feedback_count: int
    negative_feedback_count: int
    reply: _Reply | None

    @property
    def votes(self) -> int:
        return self.positive_feedback_count - self.negative_feedback_count


class Article(_Shape):
    id: str
    text: str | None
    status: str
    article_replies: list[ArticleReply]

    @property
    def replied(self) -> str:
        return max((one.created_at or "" for one in self.article_replies), default="")


class Edge(_Shape):
    cursor: str
    node: Article


class QueryError(ClaimlightError):
    """The API ran, but refused the query."""


def list_articles(client: Client, url: str, size: int, cursor: str | None) -> list[Edge]:
    request = {"query": QUERY, "variables": {"first": size, "after": cursor}}
    with client.fetch(url, post=request) as reply:
        answer = reply.json()
        try:
            # With errors, the data may lack a reply, which would look like its withdrawal.
            if reply.status in (200, 400) and (errors := answer.get("errors")):
                raise QueryError(f"Cofacts refused the query: {client.quote(errors[0]['message'])}")
            reply.is_news()
            return list(map(Edge.model_validate, answer["data"]["ListArticles"]["edges"]))
        except (LookupError, TypeError, ValidationError):
            raise ClaimlightError(f"{client.host} did not answer as Cofacts' API does") from None
