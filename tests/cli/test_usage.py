"""Exit statuses, help and output files."""

import os
import pty
import re
import subprocess

import pytest

from tests.support import PROGRAM, SAMPLE, refusal, run, tool


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "Usage"),
        (("analyse", "x"), 'did you mean "analyze"?'),
        (("generate",), "takes TRACK|ANALYSIS"),
        (("generate", "x", "--sead", 1), "did you mean --seed?"),
        (("generate", "x", "--seed"), "needs a value"),
        (("generate", "x", "--difficulty", "hrad"), 'did you mean "hard"?'),
        (("analyze", "x", "--meter", 13), "from 2 to 12"),
        (("analyze", "x", "--bpm", "nan"), "from 20 to 400"),
        (("analyze", "x", "--eq", "bass"), "Hz:dB"),
        (("render", "x", "--at", 3, "-o", "a.mp4"), "FILE.png"),
        (("play", "x", "--size", "big"), "1920x1080"),
    ],
)
def test_wrong_usage_exits_2(words, message):
    assert message in refusal(*words, status=2)


def test_every_command_has_help_with_an_example():
    commands = re.findall(r"^  (\w+) ", run("--help").stdout, re.MULTILINE)
    assert len(commands) > 10
    for command in commands:
        assert f"Example:\n  warpbeat {command}" in run(command, "--help").stdout
    assert re.fullmatch(r"warpbeat \d+\.\d+\.\d+\n", run("--version").stdout)


def test_a_failure_leaves_the_output_as_it_was(sample, tmp_path):
    (tmp_path / "out.json").write_text("precious")
    refusal("generate", sample, "--recipe", "missing.json", "-o", tmp_path / "out.json")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.json", "precious")]
    assert "would be lost" in refusal("generate", sample, "-o", sample, status=2)
    assert "No space left" in refusal("generate", sample, "-o", "/dev/full")


def test_progress_shows_only_on_a_terminal():
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, "analyze", SAMPLE], stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    assert b"Listening [====" in os.read(ours, 1 << 16)
    assert run("analyze", SAMPLE).stderr == ""


def test_the_main_program_links_no_graphics():
    assert not re.search(r"SDL|epoxy|libGL", tool("readelf", "-d", PROGRAM).decode())
