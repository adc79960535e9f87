"""The product as a user gets it: built, installed outside the checkout, and beside Hugging Face's `datasets`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(not os.environ.get("CI"), reason="it downloads packages; set CI=true to run it")


def run(*command, cwd):
    inherited = {k: v for k, v in os.environ.items() if k not in {"PYTHONPATH", "DJANGO_SETTINGS_MODULE"}}
    environment = inherited | {"RESOLVEAI_HOME": str(cwd / "home")}
    return subprocess.check_output([str(part) for part in command], cwd=cwd, env=environment, text=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_demo_and_leaves_hugging_faces_datasets_alone(source, tmp_path):
    uv, python = (sys.executable, "-m", "uv", "--quiet"), tmp_path / "env" / "bin" / "python"
    if source == "wheel":
        run(*uv, "build", ROOT, "--out-dir", "dist", cwd=tmp_path)
        [product] = tmp_path.glob("dist/*.whl")
    else:
        product = f"git+{ROOT.as_uri()}"
    run(*uv, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    run(*uv, "pip", "install", "--python", python, "datasets", product, cwd=tmp_path)

    result = json.loads(run(python.with_name("resolveai"), "demo", "--no-serve", "--json", cwd=tmp_path))
    assert [release["state"] for release in result["releases"]] == ["blocked", "ready_for_approval"]
    theirs = "import resolveai_sdk, datasets; print(datasets.Dataset.from_dict({'a': [1, 2]}).num_rows)"
    assert run(python, "-c", theirs, cwd=tmp_path).strip() == "2"
