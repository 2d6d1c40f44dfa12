"""The guard against formula injection."""

import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimlight.library.entry import FactCheck
from claimlight.library.exporting import export
from claimlight.library.importing import read_fact_checks
from claimlight.tables.cells import guard, unguard

FORMULAS = ["hi;=1+2", "hi,=1+2", 'hi; "@x"', "＝1+2", "＋1", "－1+2", "＠x", "﹦1", "a;'=1"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_no_separator_cuts_a_formula_out_of_an_export_and_import_undoes_it(tmp_path, suffix):
    entries = [
        FactCheck(claim, "false", "False", language="en", wordings=("one", "=two"))
        for claim in FORMULAS
    ]
    export(entries, path := tmp_path / f"out{suffix}")
    pieces = re.split(r"[,;\t\n]", unicodedata.normalize("NFKC", path.read_text("utf-8")))
    assert [piece for piece in pieces if piece.lstrip('" ').startswith(tuple("=+-@"))] == []
    assert read_fact_checks(path).entries == entries


@given(st.text("',;\t\n \"=-＝1a", max_size=8))
def test_guarding_is_undone_exactly(text):
    assert unguard(guard(text)) == text


@pytest.mark.parametrize("text", ["-1.5", "1+2=3", "Thanks, @ann", "one; two", "it's"])
def test_what_is_no_formula_is_left_alone(text):
    assert guard(text) == unguard(text) == text
