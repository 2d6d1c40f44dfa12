"""Change one name in a statement: for another of the same thing, or for another thing's."""

import random
from collections import defaultdict

import regex

from claimlight.text.language import has_chinese

from .labels import read_rows


class Names:
    def __init__(self) -> None:
        self._synonyms: dict[str, list[str]] = {}
        self._alike: dict[str, list[list[str]]] = {}
        sorts: dict[tuple[str, bool], list[list[str]]] = defaultdict(list)
        for row in read_rows("names"):
            names = row["names"].split("|")
            things = sorts[row["sort"], has_chinese(row["names"])] if row["sort"] else []
            things.append(names)
            for name in names:
                self._synonyms.setdefault(name.lower(), names)
                self._alike.setdefault(name.lower(), things)
        self._name = regex.compile(
            r"(?i)(?<![a-z\d-])\L<names>(?![a-z\d'-])", names=self._synonyms.keys()
        )

    def renamed(self, statement: str, rng: random.Random) -> str | None:
        """Say the same with one thing called otherwise."""
        choices = {
            found: [
                one for one in self._synonyms[found[0].lower()] if one.lower() != found[0].lower()
            ]
            for found in self._name.finditer(statement)
        }
        return _with_one_of(choices, statement, rng)

    def about_another_thing(self, statement: str, rng: random.Random) -> str | None:
        """Say it of another thing of the same sort, which makes it another claim."""
        choices = {
            found: [
                rng.choice(names)
                for names in self._alike[found[0].lower()]
                if not any(one.lower() in statement.lower() for one in names)
            ]
            for found in self._name.finditer(statement)
        }
        return _with_one_of(choices, statement, rng)


def _with_one_of(
    choices: dict[regex.Match, list[str]], statement: str, rng: random.Random
) -> str | None:
    if not (places := [found for found, names in choices.items() if names]):
        return None
    found = rng.choice(places)
    return statement[: found.start()] + rng.choice(choices[found]) + statement[found.end() :]
