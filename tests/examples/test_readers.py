"""The readers that need no other toolchain. tests/bindings has those for C#, npm and Windows."""

from collections import Counter

import numpy as np
import pytest

from tests.examples.readers import (
    VECTORS,
    VECTORS_PATH,
    assert_answers,
    assert_close,
    godot,
    outcomes_of,
    read_outcomes,
)
from tests.generator.judge import position, ship_x
from tests.support import ROOT, compile_against

FOLDER = ROOT / "tests/examples"
JAVASCRIPT = ROOT / "bindings/npm/src/play.js"


@pytest.mark.parametrize("reader", ["c", "godot", "javascript"])
def test_a_reader_agrees_with_the_vectors(reader, request, tmp_path):
    if reader == "c":
        words = "cc", [FOLDER / "answers.c"], tmp_path / "answers", "warpbeat-level", "jansson"
        assert_answers(outcomes_of(compile_against(request.getfixturevalue("installed"), *words), VECTORS_PATH))
    elif reader == "godot":
        assert_answers(godot(tmp_path, "--script", FOLDER / "answers.gd").stdout)
    else:
        assert_answers(outcomes_of("node", FOLDER / "answers.js", JAVASCRIPT, VECTORS_PATH))


def test_the_vectors_agree_with_the_tests_own_judge():
    level, moments = VECTORS[0]["level"], VECTORS[0]["moments"]
    for each in VECTORS[0]["positions"]:
        assert_close(list(position(level, level["spawns"][each["spawn"]], each["time"])[0]), [each["x"], each["y"]])
    assert np.allclose(ship_x(level, [each["time"] for each in moments]), [each["route"] for each in moments])


def test_the_c_reader_refuses_what_the_vectors_say(damaged):
    damaged.assert_same(damaged.printed)
    verdicts = Counter(verdict for verdict, _ in read_outcomes(damaged.printed))
    assert verdicts["loaded"] > 1000 and verdicts["refused"] > 4000


def test_the_javascript_reader_refuses_just_what_the_c_one_does(damaged):
    damaged.assert_same(outcomes_of("node", FOLDER / "outcomes.js", JAVASCRIPT, *damaged.arguments))


def test_the_godot_reader_refuses_just_what_the_c_one_does(damaged, tmp_path):
    folder, count = damaged.arguments
    done = godot(tmp_path, "--script", FOLDER / "outcomes.gd", f"--folder={folder}", f"--count={count}")
    assert "SCRIPT ERROR" not in done.stderr
    damaged.assert_same(done.stdout, tolerance=1e-3)  # a Vector2 holds single floats
