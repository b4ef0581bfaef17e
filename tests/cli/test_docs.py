"""The designer's guide is run as it is written."""

import json
import os
import re
import subprocess

from tests.generator.judge import assert_fair
from tests.support import BUILD, ROOT, VIEWER_ENVIRONMENT, validate


def test_the_guides_commands_work(tmp_path):
    for name in ("samples", "docs"):
        (tmp_path / name).symlink_to(ROOT / name)
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/designers.md").read_text(), re.DOTALL)
    script = "\n".join(line for line in "".join(blocks).splitlines() if not line.startswith("warpbeat play"))
    environment = {**os.environ, **VIEWER_ENVIRONMENT, "PATH": f"{BUILD}:{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-e"], input=script, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    levels = [json.loads(path.read_text()) for path in tmp_path.glob("*.level.json")]
    assert len(levels) >= 6
    for level in levels:
        assert_fair(level)
        assert len(level["spawns"]) > 100
        assert not level["warnings"]


def test_the_guide_shows_its_examples_as_they_are():
    guide = (ROOT / "docs/designers.md").read_text()
    for path in (ROOT / "docs/examples").iterdir():
        assert path.read_text() in guide, path.name
        if path.suffix == ".json":
            validate(json.loads(path.read_text()), "recipe")


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert target.startswith("https://") or (page.parent / target).exists(), (page.name, target)
