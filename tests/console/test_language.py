"""The Chinese catalogue keeps up with the source."""

import gettext
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from django.conf import settings
from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[2]
APPS = ["resolveai", "runs", "investigations", "datasets", "releases"]


def test_every_string_has_a_compiled_translation(tmp_path):
    if not shutil.which("xgettext"):
        pytest.skip("gettext is not installed")
    templates = tmp_path / "templates.py"
    templates.write_text(
        "\n".join(templatize(each.read_text()) for app in APPS for each in (ROOT / app).rglob("*.html"))
    )
    sources = [templates, *(each for app in APPS for each in (ROOT / app).rglob("*.py"))]
    options = ["--from-code=UTF-8", "--keyword=gettext_lazy", "--no-wrap", "--output=-"]
    found = subprocess.run(["xgettext", *options, *sources], capture_output=True, text=True, check=True).stdout
    strings = re.findall(r'^msgid "(.+)"$', found, re.MULTILINE)
    chinese = gettext.translation("django", settings.LOCALE_PATHS[0], ["zh_Hans"])
    assert len(strings) > 500
    assert [each for each in strings if chinese.gettext(each) == each and each not in {"Kappa", "Webhook"}] == []


def test_a_chinese_browser_gets_chinese_pages(qa, desk):
    desk.failure()
    page = qa.client.get("/admin/investigations/investigation/", headers={"Accept-Language": "zh-CN,zh;q=0.9"})
    assert "合并同类失败" in page.text
