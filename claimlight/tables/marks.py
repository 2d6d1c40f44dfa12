"""Read what a worksheet holds besides its values: hyperlinks, and which rows are hidden."""

import re
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils.cell import column_index_from_string, coordinate_to_tuple, range_boundaries
from openpyxl.xml.constants import REL_NS
from openpyxl.xml.functions import iterparse

from claimlight.tables.cells import Linked, cell_text, is_filled

_ANY_MARK = re.compile(rb"""(?i)hyperlink|hidden=["'][1t]""")
# The target is a quoted text, or a cell of the same row.
_FORMULA = re.compile(
    r'(?i)\s*HYPERLINK\(\s*(?:"([^"]*)"|\$?([A-Z]{1,3})(\d+))\s*(?:\)|[,;]\s*(?:"([^"]*)"\s*\))?)'
)


@dataclass
class Marks:
    """By row number: links, as their first and last column and target, and formulas by column."""

    hidden: set[int] = field(default_factory=set)
    links: dict[int, list[tuple[int, int, str]]] = field(default_factory=dict)
    formulas: dict[int, dict[int, re.Match[str]]] = field(default_factory=dict)

    def linked(self, number: int, cells: list[Any]) -> list[Any]:
        """Give a row's cells their links."""
        for column, formula in self.formulas.get(number, {}).items():
            source = column_index_from_string(formula[2]) if formula[2] else 0
            cells += [None] * (max(column, source) - len(cells))
            target = cell_text(cells[source - 1]) if source else formula[1]
            # A file that no spreadsheet has opened holds no results of formulas.
            cells[column - 1] = Linked.of(cells[column - 1] or formula[4] or target, target)
        for first, last, target in self.links.get(number, ()):
            for at in range(first - 1, min(last, len(cells))):
                if is_filled(cells[at]):
                    cells[at] = Linked.of(cells[at], target)
        return cells


def read_marks(archive: ZipFile, name: str) -> Marks:
    """Read the marks of the worksheet `name`, which openpyxl's fast reader leaves out."""
    marks, xml = Marks(), archive.read(name)
    if not _ANY_MARK.search(xml):
        return marks
    has_targets = get_rels_path(name) in archive.namelist()
    relations = get_dependents(archive, get_rels_path(name)) if has_targets else []
    targets = {one.id: one.Target for one in relations}
    number = 0
    shared: dict[str, re.Match[str] | None] = {}
    for _, element in iterparse(BytesIO(xml)):
        tag = element.tag.rpartition("}")[2]
        if tag == "row":
            number = int(float(element.get("r", number + 1)))
            if element.get("hidden") in ("1", "true"):
                marks.hidden.add(number)
            element.clear()
        elif tag == "c" and element.get("r") and len(element) and element[0].tag.endswith("}f"):
            row, column = coordinate_to_tuple(element.get("r"))
            formula = _FORMULA.match(element[0].text or "")
            if formula and formula[3] and int(formula[3]) != row:
                formula = None
            # A formula that was filled down is written out only in its first cell.
            if group := element[0].get("si"):
                formula = shared.setdefault(group, formula)
            if formula:
                marks.formulas.setdefault(row, {})[column] = formula
        elif tag == "hyperlink" and (target := targets.get(element.get(f"{{{REL_NS}}}id"))):
            target += f"#{element.get('location')}" if element.get("location") else ""
            first, top, last, bottom = range_boundaries(element.get("ref"))
            for row in range(top or 1, min(bottom or number, number) + 1):
                marks.links.setdefault(row, []).append((first or 1, last or 1, target))
    return marks
