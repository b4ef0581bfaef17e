"""What `make install` leaves. tests/packages/check tries the packages in fresh roots."""

import re
import shlex

from tests.support import make, run, tool


def test_uninstall_removes_all_that_was_staged(tmp_path):
    make("install", f"DESTDIR={tmp_path}", "PREFIX=/opt/w")
    assert "prefix=/opt/w\n" in (tmp_path / "opt/w/lib/pkgconfig/warpbeat-level.pc").read_text()
    assert not (tmp_path / "opt/w/share/warpbeat/examples/browser/warpbeat-level.js").is_symlink()
    make("uninstall", f"DESTDIR={tmp_path}", "PREFIX=/opt/w")
    assert [path for path in tmp_path.rglob("*") if not path.is_dir()] == []


def test_the_desktop_entry_is_valid_and_its_icon_is_there(installed):
    path = installed / "share/applications/warpbeat.desktop"
    assert tool("desktop-file-validate", path) == b""
    entry = dict(line.split("=", 1) for line in path.read_text().splitlines()[1:])
    assert (installed / f"share/icons/hicolor/scalable/apps/{entry['Icon']}.svg").read_text().startswith("<svg")
    *command, files = shlex.split(entry["Exec"])
    assert files == "%F" and b"Usage" in tool(*command, "--help")


def test_the_man_page_has_every_command_and_option(installed):
    page = (installed / "share/man/man1/warpbeat.1").read_text().replace("\\-", "-")
    for command in re.findall(r"^  (\w+) ", run("--help").stdout, re.MULTILINE):
        assert f".SS warpbeat {command}" in page
        for option in re.findall(r"^  (--[\w-]+)", run(command, "--help").stdout, re.MULTILINE):
            assert f".B {option}" in page


def test_bash_completes_commands_options_and_choices(installed):
    def complete(*words):
        script = '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _warpbeat "$1"; echo "${COMPREPLY[@]}"'
        file = installed / "share/bash-completion/completions/warpbeat"
        return tool("bash", "-c", script, file, installed / "bin/warpbeat", *words).decode().split()

    assert complete("gen") == ["generate"]
    assert complete("export", "--b") == ["--bpm", "--bundle"]
    assert complete("play", "--difficulty", "e") == ["easy", "expert"]
