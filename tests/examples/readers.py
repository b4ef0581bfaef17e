"""Holds any reader of levels to the shared vectors, and to the C reader on thousands of damaged levels.

A reader's `outcomes` program prints a line for each level of a folder. That is "refused" and its message, or "loaded"
and some sums of its answers, which outcomes.c lists.
"""

import copy
import json
import os
import random
import re
import shutil
import subprocess
from dataclasses import dataclass

import pytest

from tests.support import ROOT

VECTORS_PATH = ROOT / "examples/vectors.json"
SHARED = json.loads(VECTORS_PATH.read_text())
VECTORS = SHARED["sets"]
REMOVED = object()
WRONG_VALUES = (REMOVED, None, "text", "", True, [], [1], {}, -1, 0, 0.5, 3, 70, 1e7, -1e7)
FUZZED_TEXTS = 1500


def godot(folder, *words):
    """A copy of the project, since Godot writes into it."""
    shutil.copytree(ROOT / "examples", folder / "examples", dirs_exist_ok=True)
    environment = {**os.environ, "HOME": str(folder), "XDG_DATA_HOME": str(folder / "home")}
    words = ["godot3-server", "--path", folder / "examples/godot", *words]
    return subprocess.run(words, env=environment, capture_output=True, errors="replace", timeout=120)


def assert_close(found, wanted):
    if isinstance(wanted, dict):
        assert found.keys() == wanted.keys()
        found, wanted = [found[key] for key in wanted], list(wanted.values())
    if isinstance(wanted, list):
        for pair in zip(found, wanted, strict=True):
            assert_close(*pair)
    else:
        assert found == pytest.approx(wanted, abs=1e-4)


def assert_answers(printed):
    wanted = [{key: value for key, value in each.items() if key != "level"} for each in VECTORS]
    assert_close(json.loads(re.search(r"^\[.*", printed, re.MULTILINE)[0]), wanted)


def changed(change):
    """The level that an entry of the vectors' `damaged` or `unusual` stands for."""
    level = copy.deepcopy(VECTORS[change["set"]]["level"])
    owner = level
    for key in change["at"][:-1]:
        owner = owner[key]
    if "value" in change:
        owner[change["at"][-1]] = change["value"]
    else:
        del owner[change["at"][-1]]
    return level


def places_in(value, path=()):
    members = value.items() if isinstance(value, dict) else enumerate(value[:3]) if isinstance(value, list) else ()
    for key, inner in members:
        yield [*path, key], inner
        yield from places_in(inner, (*path, key))


def every_change():
    """Each wrong value in each place of each level, but for the later items of its lists."""
    for number, each in enumerate(VECTORS):
        for path, old in places_in(each["level"]):
            for value in (*WRONG_VALUES, *([old.upper()] if isinstance(old, str) else [])):
                yield {"set": number, "at": path, **({} if value is REMOVED else {"value": value})}


def changes_at_the_limits():
    point, leg = [0, 1], {"seconds": 1, "points": [[0, 1]]}
    for over in (0, 1):
        yield {"set": 0, "at": ["paths", "wait", "legs"], "value": [leg] * (64 + over)}
        yield {
            "set": 0,
            "at": ["paths", "wait", "legs"],
            "value": [{"seconds": 4, "points": [point] * (193 + 3 * over)}],
        }
        paths = {str(name): {"anchor": 1, "legs": [leg]} for name in range(4096 + over)}
        yield {"set": 1, "at": ["paths"], "value": paths}
    yield {"set": 1, "at": ["paths"], "value": {"": {"anchor": 1, "legs": [leg]}}}  # which no straight flight follows


def odd_texts():
    """Those that the vectors cannot hold, or that are at a limit of the JSON."""
    text = json.dumps({**VECTORS[5]["level"], "extra": "HERE"}).encode()
    extras = [b"[" * depth + inner + b"]" * depth for depth in (2046, 2047, 2048, 10**5) for inner in (b"", b"1")]
    extras += [b'"\xff"', b'"\xc0\x80"', b'"\xed\xa0\x80"', b'"\xc3"', b'"\0"', '"é♪😀"'.encode(), b'"\\ud83d\\ude00"']
    extras += [b"9223372036854775807", b"-9223372036854775808", b"-9223372036854775809", b"1e-999", b"-0", b"1E+2"]
    yield from (text.replace(b'"HERE"', extra) for extra in extras)
    yield from (b"\xef\xbb\xbf" + text, b"\xef\xbb\xbf" * 2 + text, text.decode().encode("utf-16"), b" \r\n\t" + text)


def fuzzed_texts():
    chance = random.Random(20)
    pieces = [*(bytes([byte]) for byte in b'{}[]:,"\\ \t\n0123456789.eE+-tfnu/'), b"null", b"\\u", b'"id":"a",', b""]
    for _ in range(FUZZED_TEXTS):
        text = json.dumps(chance.choice(VECTORS[1:])["level"], separators=(",", ":")).encode()
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + chance.choice(pieces) + text[at + chance.choice([0, 0, 1, 1, 2]) :]
        yield text


@dataclass
class Trial:
    text: bytes
    about: object
    place: str | None = None  # that the message must name
    loads: bool | None = None  # if the vectors say


def list_trials():
    def trial(change, **said):
        return Trial(json.dumps(changed(change)).encode(), str(change)[:200], **said)

    trials = [trial(change, place=change["fault"], loads=False) for change in SHARED["damaged"]]
    trials += [trial(change, loads=True) for change in SHARED["unusual"]]
    trials += [Trial(text.encode(), text, loads=False) for text in SHARED["damaged_texts"]]
    trials += map(trial, [*every_change(), *changes_at_the_limits()])
    return trials + [Trial(text, text[:2000]) for text in (*odd_texts(), *fuzzed_texts())]


def read_outcomes(printed):
    return re.findall(r"^(loaded|refused) ([^\r\n]*)", printed, re.MULTILINE)


def outcomes_of(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, errors="replace", timeout=600, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


class DamagedLevels:
    """A folder of levels, and the C reader's outcome for each."""

    def __init__(self, folder, c_program):
        self.trials = list_trials()
        for number, trial in enumerate(self.trials):
            (folder / f"{number}.json").write_bytes(trial.text)
        self.arguments = folder, len(self.trials)
        self.printed = outcomes_of(c_program, *self.arguments)

    def assert_same(self, printed, tolerance=1e-6):
        faults = []
        outcomes = zip(self.trials, read_outcomes(printed), read_outcomes(self.printed), strict=True)
        for trial, (verdict, said), (c_verdict, c_said) in outcomes:
            is_right = verdict == c_verdict and trial.loads in (None, verdict == "loaded")
            if is_right and verdict == "loaded":
                wanted = pytest.approx([float(word) for word in c_said.split()], rel=tolerance, abs=tolerance)
                is_right = [float(word) for word in said.split()] == wanted
            if not is_right or (trial.place and not said.startswith(f"{trial.place}: ")):
                faults.append(f"{trial.about}\n  {verdict} {said}\n  C {c_verdict} {c_said}")
        assert not faults, f"{len(faults)} of {len(self.trials)} differ:\n" + "\n".join(faults[:12])
