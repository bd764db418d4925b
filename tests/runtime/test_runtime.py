import os
import subprocess
import sys
import time

import pytest

from whodrives import InputError
from whodrives.runtime.output import replacing
from whodrives.runtime.progress import listening
from whodrives.runtime.threads import run


@pytest.mark.parametrize("workers", [1, 3])
def test_results_keep_their_order_and_progress_ends(workers):
    heard = []
    with listening(lambda *event: heard.append(event)):
        assert run(lambda i: sum(run(abs, [-i, i])), range(50), workers, "Sums") == [
            *range(0, 100, 2)
        ]
    assert (heard[0], heard[-1]) == (("Sums", 0, 50), ("Sums", 50, 50))


def test_a_failure_surfaces_and_stops_the_other_threads():
    started = []

    def task(i):
        started.append(i)
        time.sleep(0.01)
        return 1 / (i - 2)

    with pytest.raises(ZeroDivisionError):
        run(task, range(10_000), 2)
    time.sleep(0.1)
    count = len(started)
    time.sleep(0.1)
    assert len(started) == count < 10_000


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out.txt").write_text("old")

    def write():
        with replacing(path) as draft:
            draft.write_text("half")
            raise OSError(28, "No space left on device")

    with pytest.raises(InputError, match="No space left"):
        write()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_cached_code_follows_a_change_in_another_file(tmp_path):
    header = "from whodrives.runtime.kernel import helper, kernel\n"
    (tmp_path / "caller.py").write_text(
        f"{header}from callee import inner\n@kernel\ndef outer(): return inner()\n"
    )
    for value in (1, 22):
        (tmp_path / "callee.py").write_text(f"{header}@helper\ndef inner(): return {value}\n")
        command = [sys.executable, "-c", "import caller; print(caller.outer())"]
        printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(tmp_path)})
        assert int(printed) == value
