"""The examples and links of the README and docs/.

A page's `python` blocks are doctests, and each `$ ` line of its `console` blocks is a shell
command. They run in order, in a scratch folder that holds floors/ and docs/examples/.
"""

import doctest
import os
import re
import shutil
import subprocess
import sysconfig
from urllib.parse import unquote

import pytest

from tests.reference import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)", re.MULTILINE)
LINK = re.compile(r"\]\((?![a-z]+:)([^)#\s]+)")

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def run_shell(block):
    commands = COMMAND.findall(block)
    assert commands, f"a console block has no `$ ` line:\n{block}"
    for command in commands:
        done = subprocess.run(
            command, shell=True, input="", capture_output=True, encoding="utf-8", timeout=120
        )
        # 1 is a refuted claim, which examples show; it is also how Python ends on a crash.
        answered = done.returncode in (0, 1) and "Traceback" not in done.stderr
        assert answered, f"$ {command}\nexit {done.returncode}\n{done.stdout}{done.stderr}"


def run_python(block, names, page):
    test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
    assert test.examples, f"a python block has no `>>>` line:\n{block}"
    report = []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    names.update(test.globs)


@every_page
def test_examples_run(page, tmp_path, monkeypatch):
    for folder in ("floors", "docs/examples"):
        if (ROOT / folder).is_dir():
            shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    names = {"__name__": "example"}
    for language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "console":
            run_shell(block)
        elif language == "python":
            run_python(block, names, page)


@every_page
def test_links_lead_to_files(page):
    targets = LINK.findall(BLOCK.sub("", page.read_text(encoding="utf-8")))
    assert [target for target in targets if not (page.parent / unquote(target)).exists()] == []
