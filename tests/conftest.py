import os
import string

import pytest
from hypothesis import settings
from sqlalchemy import text

from claimlight.checker import checker_with
from claimlight.library.store import Library
from claimlight.parts import Parts
from claimlight.paths import shipped_classifier
from claimlight.storage.database import connect
from claimlight.storage.schema import metadata
from claimlight.wording.classifier import Classifier

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def scratch_library(tmp_path_factory):
    """Tests see a new starter library, never the user's own."""
    with pytest.MonkeyPatch.context() as patch:
        database = tmp_path_factory.mktemp("library") / "library.db"
        patch.setenv("CLAIMLIGHT_DATABASE_URL", f"sqlite:///{database}")
        patch.delenv("CLAIMLIGHT_STARTER_LIBRARY", raising=False)
        yield


@pytest.fixture
def empty_library(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLIGHT_DATABASE_URL", f"sqlite:///{tmp_path / 'library.db'}")
    monkeypatch.setenv("CLAIMLIGHT_STARTER_LIBRARY", "0")
    return Library()


@pytest.fixture(params=["sqlite", "postgresql"])
def library(request, empty_library, monkeypatch):
    """An empty library, on PostgreSQL too if CLAIMLIGHT_TEST_POSTGRES_URL names one."""
    if request.param == "sqlite":
        return empty_library
    url = os.environ.get("CLAIMLIGHT_TEST_POSTGRES_URL") or pytest.skip("no PostgreSQL is named")
    with connect(url).begin() as connection:
        connection.execute(
            text(f"DROP TABLE IF EXISTS {', '.join(metadata.tables)}, alembic_version")
        )
    monkeypatch.setenv("CLAIMLIGHT_DATABASE_URL", url)
    return Library()


@pytest.fixture(scope="session")
def parts():
    return Parts()


@pytest.fixture(scope="session")
def checker(parts):
    return checker_with(parts)


@pytest.fixture(scope="module")
def classifier():
    return Classifier.load(shipped_classifier())


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A folder with a randomly initialised masked language model of one layer."""
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    words = "miracle cure ministry report hello mum big large doctors physicians"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *words.split(), *string.digits]
    pieces += [*(f"##{digit}" for digit in string.digits), *"今天明昨比赛股票上涨下跌球队赢输了"]
    folder = tmp_path_factory.mktemp("bert")
    BertTokenizer(vocab={piece: id for id, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)
    BertForMaskedLM(config).save_pretrained(folder)
    return folder
