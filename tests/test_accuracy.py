"""Small fixed sets on which accuracy may not fall. Raise the floors when a model gets better."""

import os

import pytest
from claimlight.training.data.statements import RIGHT, WRONG, unseen_statements
from claimlight.training.evaluation.messages import Outcome
from claimlight.training.matching.corpus import Corpus, library_of
from claimlight.training.matching.trials import Trial

from claimlight import Checker

POSTS, OTHER_ENTRIES = 20, 200


def test_well_known_myths_and_truths(checker):
    rows = [row for row in unseen_statements("dev") if row.kind in RIGHT][::5]
    judged = list(zip(rows, checker.check_all([row.text for row in rows]), strict=True))
    assert sum(check.verdict == RIGHT[row.kind] for row, check in judged) >= 27
    assert sum(check.verdict == WRONG[row.kind] for row, check in judged) <= 1


@pytest.fixture(scope="module")
def corpus():
    if not os.environ.get("CLAIMLIGHT_DATA"):
        pytest.skip("CLAIMLIGHT_DATA names no copy of the data sets")
    return Corpus.load()


@pytest.mark.parametrize(("language", "group", "floor"), [("en", "clan", 10), ("zh", "weibo", 12)])
def test_real_posts(corpus, language, group, floor):
    posts, library = (
        Trial.of(corpus, language, "dev", POSTS).groups[group],
        corpus.libraries[language],
    )
    ids = [*(post.entries[0] for post in posts), *list(library)[-OTHER_ENTRIES:]]
    with library_of(library[id] for id in ids) as url:
        checks = Checker(library=url).check_all([post.text for post in posts])
    outcomes = [Outcome(c, corpus.about(post), 0) for post, c in zip(posts, checks, strict=True)]
    assert sum(one.is_decided for one in outcomes) >= floor
    assert "real" not in {check.verdict for check in checks}
