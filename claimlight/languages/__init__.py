"""One folder for each language: its words and patterns, and every phrase that is said in it."""

from importlib import import_module
from pkgutil import iter_modules

LANGUAGES = {
    folder.name: import_module(f"{__name__}.{folder.name}")
    for folder in iter_modules(__path__)
    if folder.ispkg
}


def in_any_language(pattern_name: str) -> str:
    """Join every language's pattern of that name, as one message may mix languages."""
    return "|".join(f"(?:{getattr(one, pattern_name)})" for one in LANGUAGES.values())
