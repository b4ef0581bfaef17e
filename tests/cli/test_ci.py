"""CI's two short lists of tests are used late in a run, so a slip in either is caught here."""

import re
import sys

import pytest

from tests.support import ROOT, tool

SMOKE_TESTS = ROOT / "tests/packages/smoke-tests.txt"


@pytest.mark.parametrize("path", [SMOKE_TESTS, ROOT / "tests/threads/tests.txt"], ids=lambda path: path.parent.name)
def test_each_listed_test_exists(path):
    names = re.sub("#.*", "", path.read_text()).split()
    tool(sys.executable, "-m", "pytest", "--collect-only", *names, cwd=ROOT)


def test_the_smoke_tests_stand_for_every_test_package():
    def words(pattern, path):
        return set(" ".join(re.findall(pattern, path.read_text(), re.MULTILINE)).split())

    assert words(r"^tests/.*#(.*)", SMOKE_TESTS) == words(r"^(?:test|node):(.*)", ROOT / "scripts/packages.txt")
