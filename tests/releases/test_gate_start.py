import subprocess
import sys


def test_the_gate_command_loads_before_django_is_set_up():
    script = "from resolveai.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "gate", "--help"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
