import subprocess
import sys

SCRIPT = """
import sys
from resolveai.cli import start_django
start_django()
from kernel.tasks import enqueue, run_tasks_in_place
from resolveai.cli.replay import batches
run_tasks_in_place()
enqueue(print, "done")
print("celery" in sys.modules)
"""


def test_a_command_does_its_own_tasks_without_loading_celery(tmp_path):
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], env={"RESOLVEAI_HOME": str(tmp_path)}, text=True)
    assert printed.split() == ["done", "False"]
