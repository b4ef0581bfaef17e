"""Runs the `sh` blocks of a page of the manual as they are written."""

import os
import re
import subprocess

from tests.support import ROOT, VIEWER_ENVIRONMENT, fast_sound_card

# A window becomes a picture, a video is tiny, and a command that would run for ever is stopped once it is up.
SHELL = """
warpbeat() {
    case $1 in
    play)
        shift
        case " $* " in *" --live "*) return ;; esac # tests/viewer/test_live.py runs these in a window
        if [ $# = 0 ] || [ -d "$1" ]; then # a library is listed, and then has no window to go in
            SDL_VIDEODRIVER=dummy HOME=$PWD XDG_CACHE_HOME= command warpbeat play "$@" 2>&1 | grep 'no display'
            return
        fi
        words=$(echo "$@" | sed 's/--inspect [0-9]*//; s/--from/--at/; /--at/!s/$/ --at 5/')
        command warpbeat render $words --size 160x90 -o played.png ;;
    render)
        case "$*" in *.png*) command warpbeat "$@" ;; *) command warpbeat "$@" --size 96x54 --fps 4 ;; esac ;;
    serve | worker)
        "$(which warpbeat)" "$@" $([ $1 = worker ] || echo --port 0) >started 2>&1 &
        until grep -q 'is at\\|working on' started; do kill -0 $! || { cat started >&2; exit 1; }; sleep 0.1; done
        kill $!; wait $!; rm started ;;
    *) command warpbeat "$@" ;;
    esac
}
curl() { command curl --fail-with-body --silent --noproxy '*' "$@"; }
cc() { command cc "$@" $LDFLAGS; }
"""


def commands_of(page):
    return re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def run_commands(text, folder, installed, **environment):
    for name in ("samples", "docs", "examples"):
        (folder / name).symlink_to(installed / "share/warpbeat" / name)
    paths = {"PKG_CONFIG_PATH": f"{installed}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{installed}/lib"}
    environment = {
        **os.environ,
        **VIEWER_ENVIRONMENT,
        **fast_sound_card(os.devnull),
        **paths,
        **environment,
        "HOME": str(folder),
    }
    environment["PATH"] = f"{installed}/bin:{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-ec", SHELL + text], cwd=folder, env=environment, capture_output=True, errors="replace", timeout=900
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout
