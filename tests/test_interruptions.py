"""Killed midway, out of disk, or with a damaged cache: nothing is lost, and the next run works."""

import resource
import subprocess
import sys
import time
from zipfile import ZIP_DEFLATED, ZipFile

import psutil
import pytest

from claimlight import InputError
from claimlight.inference.export_cache import open_export
from claimlight.inference.hub import Pretrained
from claimlight.inference.vocabulary import Vocabulary
from claimlight.library.entry import FactCheck
from claimlight.library.importing import read_fact_checks
from claimlight.paths import cache_folder, shipped
from claimlight.server.rasa import prepare_rasa
from claimlight.tables import files


def kill_when(has_begun, *arguments):
    with psutil.Popen([sys.executable, *map(str, arguments)]) as process:
        while not has_begun():
            assert process.poll() is None, "it ended before it could be killed"
            time.sleep(0.005)
        children = process.children(recursive=True)
        process.kill()
    _, left = psutil.wait_procs(children, timeout=30)
    assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []


def on_a_full_disk(size, *arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    command = [sys.executable, "-m", "claimlight", *map(str, arguments)]
    return subprocess.run(command, preexec_fn=limit, capture_output=True, text=True)


@pytest.fixture
def big_import(empty_library, tmp_path):
    empty_library.add([FactCheck("The ferry is free", "false")])
    rows = (f"Claim number {number} {'is long ' * 30},false,en\n" for number in range(15_000))
    (tmp_path / "many.csv").write_text("claim,rating,language\n" + "".join(rows))
    return "library", "import", tmp_path / "many.csv"


def test_a_killed_import_changes_nothing(big_import, empty_library, tmp_path):
    before = empty_library.entries()
    kill_when(
        lambda: (tmp_path / "library.db").stat().st_size > 500_000, "-m", "claimlight", *big_import
    )
    assert empty_library.entries() == before
    assert empty_library.add([FactCheck("The bus is free", "false")])["added"] == 1


def test_an_import_on_a_full_disk_says_so_and_changes_nothing(big_import, empty_library):
    before, failed = empty_library.entries(), on_a_full_disk(500_000, *big_import)
    assert (failed.returncode, "Traceback" in failed.stderr) == (1, False)
    assert "disk" in failed.stderr
    assert empty_library.entries() == before


def test_an_export_survives_a_kill_a_full_disk_and_damage(tiny_bert, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("CLAIMLIGHT_HOME", str(tmp_path))
    exports, base = cache_folder("exports"), Pretrained(str(tiny_bert))

    def opened():
        return open_export("vocabulary", base, None, "tiny", Vocabulary).encode("big cure").tokens

    export = f"open_export('vocabulary', Pretrained({base.name!r}), None, 'tiny', print)"
    script = f"from claimlight.inference.export_cache import *; {export}"
    kill_when(lambda: any(exports.glob("*.partial")), "-c", script)
    assert opened() == ["big", "cure"]

    (saved,) = exports.glob("*/tokenizer.json")
    saved.write_bytes(saved.read_bytes()[:100])
    assert opened() == ["big", "cure"]
    assert "damaged" in caplog.text

    failed = on_a_full_disk(1000, "check", "Garlic cures flu")
    assert (failed.returncode, "Traceback" in failed.stderr) == (1, False)
    assert "disk full" in failed.stderr


def test_a_killed_first_set_up_is_finished_by_the_next(tmp_path, monkeypatch):
    environment = prepare_rasa()[0].parents[1]
    monkeypatch.setenv("CLAIMLIGHT_HOME", str(tmp_path))
    folder = cache_folder("rasa")
    (folder / environment.name).symlink_to(environment)
    script = "from claimlight.server.rasa import prepare_rasa; prepare_rasa()"
    log = folder / "train.log"
    kill_when(lambda: log.exists() and log.stat().st_size, "-c", script)
    assert not list(folder.glob("model-*"))
    assert prepare_rasa()[1].stat().st_size > 10_000


def test_a_workbook_that_unpacks_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LARGEST_MEGABYTES", 1)
    with ZipFile(tmp_path / "bomb.xlsx", "w", ZIP_DEFLATED) as workbook:
        workbook.writestr("xl/worksheets/sheet1.xml", bytes(2**21))
    with pytest.raises(InputError, match="more than 1 MB"):
        read_fact_checks(tmp_path / "bomb.xlsx")


def test_conversations_are_bounded_and_expire():
    """Run in Rasa's own environment, where the store lives."""
    script = """
import asyncio, memory
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker
memory.MOST_CHARACTERS = 5000
store = memory.SlotStore(domain=Domain.empty())
for number in range(100):
    asyncio.run(store.save(DialogueStateTracker(str(number), [])))
assert "99" in store.store and len(store.store) < 20
store.store.expire(store.store.timer() + memory.IDLE_SECONDS + 1)
assert not store.store
"""
    subprocess.run([prepare_rasa()[0], "-B", "-c", script], cwd=shipped("bot"), check=True)


def test_rasas_stores_check_a_tls_host_name_and_take_the_gateways_url_options(monkeypatch):
    """Run in Rasa's own environment. A connection is prepared, but never opened."""
    monkeypatch.setenv("CLAIMLIGHT_REDIS_URL", "rediss://redis.invalid/0?ssl_ciphers=HIGH")
    script = """
import ssl, memory
from rasa.shared.core.domain import Domain
for store in (memory.RedisSlotStore(Domain.empty()), memory.RedisLocks()):
    connection = store.red.connection_pool.make_connection()
    assert connection.check_hostname and connection.cert_reqs == ssl.CERT_REQUIRED
    assert (connection.host, connection.ssl_ciphers) == ("redis.invalid", "HIGH")
"""
    subprocess.run([prepare_rasa()[0], "-B", "-c", script], cwd=shipped("bot"), check=True)
