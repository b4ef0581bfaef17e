"""The DLLs, from their zip, under Wine."""

import json
import os
import re
import subprocess
import zipfile

import pytest

from tests.examples.readers import VECTORS_PATH, assert_answers, outcomes_of
from tests.library.cases import Driver, assert_heard_alike
from tests.support import BUILD, ROOT, tool

HEADERS = {"warpbeat": "warpbeat.h", "warpbeat-level": "warpbeat-level.h"}
AS_MSVC = ["clang", "--target=x86_64-pc-windows-msvc", "-Wall", "-Wextra", "-Werror", "-pedantic-errors"]


@pytest.fixture(scope="module")
def package(version, tmp_path_factory):
    folder, name = tmp_path_factory.mktemp("windows"), f"warpbeat-{version}-windows-x64"
    with zipfile.ZipFile(BUILD / f"{name}.zip") as archive:
        archive.extractall(folder)
    return folder / name


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    """The environment of a Wine that stays up between programs, and asks for no downloads."""
    prefix = tmp_path_factory.mktemp("wine")
    settings = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=", "DISPLAY": "", "LC_ALL": "C.UTF-8"}
    environment = {**os.environ, **settings, "WINEPREFIX": str(prefix)}
    quiet = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "timeout": 600}
    subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
    subprocess.run(["wineboot", "--init"], check=True, **quiet)
    yield environment
    subprocess.run(["wineserver", "--kill"], **quiet)


def compile_for_windows(package, source, library, *more):
    """Beside the DLLs, where Windows finds them."""
    program = package / "bin" / source.with_suffix(".exe").name
    flags = ["-O2", "-Wall", "-Werror", "-static", f"-I{package}/include", "-o", program]
    outcomes_of("x86_64-w64-mingw32-gcc", *flags, source, package / f"lib/{library}.lib", *more)
    return program


@pytest.fixture(scope="module")
def driver(package, wine):
    return Driver(
        "wine", compile_for_windows(package, ROOT / "tests/library/driver.c", "warpbeat", "-pthread"), env=wine
    )


def test_the_reader_agrees_with_the_vectors(package, wine):
    # The test reads the vectors with a Jansson of its own.
    jansson = [f"-I{ROOT}/build/third-party/{folder}" for folder in ("config", "jansson/src")]
    jansson += (BUILD / "windows/third-party-objects/jansson/src").glob("*.o")
    program = compile_for_windows(package, ROOT / "tests/examples/answers.c", "warpbeat-level", *jansson)
    assert_answers(outcomes_of("wine", program, VECTORS_PATH, env=wine))


def test_the_reader_refuses_just_what_it_does_here(package, wine, damaged):
    program = compile_for_windows(package, ROOT / "tests/examples/outcomes.c", "warpbeat-level")
    damaged.assert_same(outcomes_of("wine", program, *damaged.arguments, env=wine))


def test_its_levels_are_the_programs_byte_for_byte(driver, cases, tmp_path):
    driver.assert_same_levels(cases, tmp_path)


def test_a_locale_with_a_decimal_comma_changes_nothing(driver, cases, tmp_path):
    driver.assert_same_levels(cases, tmp_path, slice(-4, None), locale="German")


def test_it_hears_a_real_song_on_any_threads(driver, song, tmp_path):
    alone = driver.result("analyze", song[0], tmp_path / "heard.json")
    assert_heard_alike(json.loads(alone), json.loads(song[1].read_text()))
    assert driver.result("analyze", song[0], tmp_path / "heard.json", threads=3) == alone


@pytest.mark.parametrize("megabytes", [1, 13, 16, 20])
def test_running_out_of_memory_is_an_error(megabytes, driver, song, tmp_path):
    done = driver.run("analyze", song[0], tmp_path / "heard.json", threads=3, most_bytes=megabytes << 20)
    assert (done.returncode, done.stderr) == (1, "4 out of memory\n")


@pytest.mark.parametrize("library", HEADERS)
def test_a_dll_shows_its_header_and_needs_only_windows(library, package):
    listing = tool("x86_64-w64-mingw32-objdump", "-p", package / f"bin/{library}.dll").decode()
    assert set(re.findall(r"DLL Name: (.*)", listing)) == {"KERNEL32.dll", "msvcrt.dll"}
    assert "Lucent" in (package / "THIRD-PARTY.txt").read_text()  # whose code writes its numbers
    header = (package / "include" / HEADERS[library]).read_text()
    declared = set(re.findall(r"^(?!static|typedef)\w.*\b(w(?:b|arpbeat)_\w+)\(", header, re.MULTILINE))
    assert set(re.findall(r"^\t\[ *\d+\] (\w+)$", listing, re.MULTILINE)) == declared


@pytest.fixture(scope="module")
def bare_includes(package):
    """Microsoft's own headers cannot be had here. Clang has the rest of those that ours include."""
    (package / "bare").mkdir()
    functions = "void *memset(void *, int, size_t); int memcmp(const void *, const void *, size_t);"
    (package / "bare/string.h").write_text(f"#include <stddef.h>\n{functions}\n")
    return "-ffreestanding", f"-I{package}/bare", f"-I{package}/include"


@pytest.mark.parametrize("header", HEADERS.values())
def test_a_header_is_standard_c_and_cpp(header, package, bare_includes):
    text = (package / "include" / header).read_text()
    # MSVC warns of a letter outside the system's code page, and Clang would take GCC's own words.
    assert text.isascii() and not re.search(r"__(?!cplusplus)|\b(restrict|_Bool|_Static_assert|ssize_t)\b", text)
    (package / "use.c").write_text(f"#include <{header}>\n")
    for language, standard in (("c", "c99"), ("c++", "c++11"), ("c++", "c++20")):
        outcomes_of(*AS_MSVC, *bare_includes, "-x", language, f"-std={standard}", "-fsyntax-only", package / "use.c")


def test_a_game_with_msvcs_calling_convention_links_and_runs(package, wine, bare_includes, tmp_path):
    source, program = ROOT / "tests/bindings/msvc_game.c", package / "bin/msvc_game.exe"
    outcomes_of(*AS_MSVC, *bare_includes, "-c", source, "-o", tmp_path / "game.obj")
    (tmp_path / "start.c").write_text(
        "int main(void); void exit(int); int _fltused; void start(void) { exit(main()); }\n"
    )
    outcomes_of(*AS_MSVC, "-ffreestanding", "-c", tmp_path / "start.c", "-o", tmp_path / "start.obj")
    runtime = tool("x86_64-w64-mingw32-gcc", "-print-file-name=libmsvcrt.a").decode().strip()
    inputs = *tmp_path.glob("*.obj"), *package.glob("lib/*.lib"), runtime
    outcomes_of("lld-link", "-entry:start", "-subsystem:console", "-nodefaultlib", f"-out:{program}", *inputs)
    assert outcomes_of("wine", program, env=wine) == ""
