import signal

import psutil
import pytest


@pytest.mark.parametrize(
    ("ending", "status"), [(signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGKILL, -9)]
)
def test_no_process_outlives_serve(own_stack, ending, status):
    children = own_stack.children()
    assert children
    own_stack.process.send_signal(ending)
    assert own_stack.process.wait(30) == status
    _, left = psutil.wait_procs(children, timeout=10)
    assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []
