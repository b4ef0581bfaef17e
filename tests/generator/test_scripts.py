"""Lua scripts and their sandbox."""

import math

import pytest

from tests.support import SAMPLE_BAR, refusal, result, times


@pytest.fixture
def script(sample, recipe, tmp_path):
    def words(text):
        (tmp_path / "s.lua").write_bytes(text if isinstance(text, bytes) else text.encode())
        return "generate", sample, "--recipe", recipe(alone=True), "--script", tmp_path / "s.lua"

    return words


def test_coroutines_wait_in_nested_local_time(script):
    made = result(
        *script("""
        start(function() while true do wait("bar") end end)
        region({name = "other", only = {"easy"}}, function() cue("never") end)
        region({name = "outer", from = "5:1", to = "9:1"}, function()
          region({name = "inner", from = "2:1"}, function() wait("1:3") cue("a") wait(0.1) wait() cue("b") end)
          while true do wait("6/1") spawn("gem", 0.5, {properties = {bar = position()}}) end
        end)""")
    )
    assert times(made["cues"]) / SAMPLE_BAR == pytest.approx([5.5, 5.75], abs=0.002)
    assert [(s["id"], s["properties"]["bar"], s["cause"]["rule"]) for s in made["spawns"]] == [
        ("script@6:3", 6, "outer"),
        ("script@8:1", 8, "outer"),
    ]


def test_it_reads_the_analysis(script, heard):
    made = result(*script("for _, s in ipairs(analysis.sections) do wait_for(s) cue(s.label) end"))
    assert [cue["name"] for cue in made["cues"]] == [section["label"] for section in heard["sections"]]


def test_every_run_is_the_same_and_seeds_differ(script):
    words = script("""
        local seen, list = {}, {}
        for key in pairs{pear = 1, fig = 2, yam = 3, [4] = 4} do seen[#seen + 1] = key end
        for i = 1, 300 do list[i] = {i % 3, i} end
        table.sort(list, function(a, b) return a[1] < b[1] end)
        cue(table.concat(seen, " ") .. tostring({}) .. ("%s"):format(print) .. list[150][2] .. next{b = 1, a = 1},
            {properties = {luck = math.random(), maths = {math.sin(8), math.exp(-2.5), math.log(1000, 10)}}})""")
    (cue,) = result(*words)["cues"]
    assert cue["name"] == "4 fig pear yamtablefunction148a"
    assert cue["properties"]["maths"] == pytest.approx([math.sin(8), math.exp(-2.5), 3], abs=1e-6)
    assert result(*words)["cues"] == [cue] != result(*words, "--seed", 2)["cues"]


def test_line_ends_and_a_byte_order_mark_change_nothing(script):
    assert result(*script("\ufeffwait(3)\r\ncue('a')\r\n")) == result(*script("wait(3)\ncue('a')\n"))


def test_nothing_reaches_outside(script):
    names = ("io", "os", "package", "require", "debug", "load", "loadfile", "dofile", "string.dump", "collectgarbage")
    assert result(*script(f"cue(tostring({' or '.join(names)}))"))["cues"][0]["name"] == "nil"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wait(3)\nspawn('astroid', 0.5)", 's.lua:2: there is no prototype "astroid"; did you mean "asteroid"?'),
        ("\ufeffwait(3)\r\n\r\nspawn('gem', 7)", "s.lua:3: x: must be a number from 0 to 1"),
        ("wait(3) spawn('gem', x)", "s.lua:1: spawn takes"),
        ("wait(30) wait('2:1')", 's.lua:1: that time has already passed: "2:1" is a bar and a beat'),
        ("region({name = 'a', section = 'A'}, print)", 'cannot have "section"'),
        ("\nwait('soon')", "s.lua:2: a time is seconds"),
        ("local x\nx = x + 1", "s.lua:2: attempt to perform arithmetic"),
        ("\n\nfor do", "s.lua:3: <name> expected"),
        ("local t = {} t.t = t cue('x', {properties = t})", "holds itself"),
        (b"\x1bLuaT\0", "binary chunk"),
        (
            "\nwhile true do pcall(function() while true do end end) end",
            "s.lua:2: the script passed its limit of 200 million instructions",
        ),
        ("local t = {} while true do pcall(function() t[#t + 1] = ('x'):rep(1e6) end) end", "limit of 64 MiB"),
        ("('a'):rep(40):find(('a*'):rep(40) .. 'b')", "limit of 5 s of CPU"),
    ],
)
def test_errors_name_their_line_or_limit(text, message, script):
    assert message in refusal(*script(text))
