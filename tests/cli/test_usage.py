"""Exit statuses, help and output files."""

import os
import pty
import re
import shutil
import subprocess

import pytest

from tests.support import BUILD, PROGRAM, ROOT, SAMPLE, refusal, run, tool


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


def test_each_program_loads_only_the_libraries_that_it_needs():
    assert not re.search(r"SDL|epoxy|libGL|curl|libpq|sqlite|microhttpd", tool("ldd", PROGRAM).decode())
    assert not re.search(r"SDL|epoxy|libGL", tool("ldd", BUILD / "warpbeat-service").decode())


def test_only_the_service_holds_the_studio():
    page = (ROOT / "studio/index.html").read_bytes()
    assert page in (BUILD / "warpbeat-service").read_bytes()
    assert page not in PROGRAM.read_bytes()


@pytest.mark.parametrize(("words", "missing"), [(["verify"], "warpbeat-service"), (["play", "x"], "warpbeat-view")])
def test_a_missing_program_is_named_and_help_works_without_it(words, missing, tmp_path):
    alone = shutil.copy(PROGRAM, tmp_path)
    done = subprocess.run([alone, *words], capture_output=True, text=True)
    assert done.returncode == 1
    assert f"{tmp_path / missing} is not there" in done.stderr
    assert b"Usage" in tool(alone, words[0], "--help")


def test_serve_names_the_program_as_it_was_typed_and_takes_its_signals(clip, tmp_path):
    (tmp_path / "wb").symlink_to(PROGRAM)
    words = ["./wb", "serve", "--port", "0", clip]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        advice = next((line for line in server.stdout if "Fly it with" in line), "")
        server.terminate()
    assert "  ./wb play http://" in advice
    assert server.returncode == 0
