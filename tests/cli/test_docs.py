"""The manual's commands are run as they are written. tests/cluster runs those that need PostgreSQL."""

import json
import re
import shutil

import pytest
from PIL import Image

from tests.cli.manual import commands_of, run_commands
from tests.generator.judge import assert_fair
from tests.http.client import Server
from tests.support import ROOT, SAMPLE, SAMPLE_BAR, ffmpeg, validate

PAGES = ["README.md", *(str(path.relative_to(ROOT)) for path in sorted(ROOT.glob("docs/*.md")))]


def test_the_designers_commands_make_fair_levels(installed, tmp_path):
    run_commands("".join(commands_of("docs/designers.md")), tmp_path, installed)
    levels = [json.loads(path.read_text()) for path in tmp_path.glob("*.level.json")]
    assert len(levels) >= 6
    for level in levels:
        assert_fair(level)
        assert len(level["spawns"]) > 100
        assert not level["warnings"]


@pytest.mark.parametrize("page", [page for page in PAGES if commands_of(page) and page != "docs/designers.md"])
def test_a_pages_commands_work(page, clip, installed, tmp_path):
    """The README's `make` commands are run by tests/packages/check."""
    text = "".join(block for block in commands_of(page) if "postgres:" not in block and not block.startswith("make"))
    (tmp_path / "music").mkdir()
    ffmpeg("-i", clip, tmp_path / "song.mp3")
    shutil.copy(tmp_path / "song.mp3", tmp_path / "music")
    ffmpeg("-i", SAMPLE, "-ss", 12 * SAMPLE_BAR, "-t", 4 * SAMPLE_BAR, tmp_path / "loop.wav")
    Image.new("RGB", (64, 64), "teal").save(tmp_path / "cover.jpg")
    for name in ("reference.wav", "song-v2.wav"):
        shutil.copy(clip, tmp_path / name)
    (tmp_path / "warpbeat-data").symlink_to("data")
    with Server(tmp_path, *([SAMPLE] * ("slipstream" in text)), token=None) as server:
        assert "slipstream" not in text or "is loaded" in server.process.stdout.readline()
        text = text.replace(":8080", f":{server.port}").replace("build/warpbeat", "warpbeat")
        run_commands(text, tmp_path, installed)


def test_the_guide_shows_its_examples_as_they_are():
    for path in (ROOT / "docs/examples").iterdir():
        guide = (ROOT / ("docs/shaders.md" if path.suffix == ".glsl" else "docs/designers.md")).read_text()
        assert path.read_text() in guide, path.name
        if path.suffix == ".json":
            validate(json.loads(path.read_text()), "recipe")


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_no_command_hides_from_the_tests(page):
    text = (ROOT / page).read_text()
    for target, heading in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", text):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        assert not heading or f"# {heading.replace('-', ' ')}\n" in path.read_text().lower(), heading
    for language, block in re.findall(r"```(\w*)\n(.*?)```", text, re.DOTALL):
        assert language == "sh" or not re.search(r"^(build/)?(warpbeat|curl) ", block, re.MULTILINE)
