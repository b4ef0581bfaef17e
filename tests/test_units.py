"""Runs each cmocka program."""

import subprocess

import pytest

from tests.support import BUILD, ROOT


@pytest.mark.parametrize("source", sorted(ROOT.glob("tests/*/*_test.c")), ids=lambda path: path.stem)
def test_unit(source):
    done = subprocess.run([BUILD / source.relative_to(ROOT).with_suffix("")], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "PASSED" in done.stdout + done.stderr
