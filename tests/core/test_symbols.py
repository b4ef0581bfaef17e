"""The core can live in a game or a browser. Its object files say what it calls, and what it keeps between calls."""

import re

import pytest

from tests.support import BUILD, ROOT, tool

# What each folder may include, besides itself.
INCLUDES = {
    "base": (),
    "level": ("base/",),
    "rules": ("base/", "level/"),
    "analyzer": ("base/",),
    "generator": ("base/", "level/", "rules/", "analyzer/analysis.h"),
    "pipeline": ("base/", "analyzer/", "generator/"),
}

# None of these touches a file, a process, a thread, the environment or the C library's heap.
TEXT_AND_MEMORY = """memchr memcmp bcmp memcpy memmove memset qsort snprintf vsnprintf strcasecmp strchr strcmp strcspn
    strlen strncasecmp strncmp strnlen strpbrk strrchr strspn strstr strtod strtol strtoull abs"""
# These give the same bits everywhere. The rest of libm does not, so only the analyzer may call it.
EXACT_MATHEMATICS = "ceil copysign fabs floor fmax fmin fmod frexp llround lround nextafter remainder round sqrt trunc"
OTHER_MATHEMATICS = "atan2 cos exp exp2 log log10 log2 pow sin sincos"
LIBRARIES = r"json_(?!(load|dump)(_file|f|fd)$|set_alloc|object_seed)\w+"
HOST = r"wb_host_\w+"
# An assertion marks a bug of ours, and NDEBUG removes them. The rest come from the compiler and its sanitizers.
TOOLCHAIN = r"__assert_fail|__cpu_\w+|_GLOBAL_OFFSET_TABLE_|__stack_chk_fail|__(asan|ubsan|tsan|sanitizer)_\w+"


def sources(folder):
    return sorted((ROOT / folder).rglob("*.[ch]"))


def objects(*folders):
    files = [path for folder in folders for path in sources(folder) if path.suffix == ".c"]
    return [BUILD / "objects" / path.relative_to(ROOT).with_suffix(".o") for path in files]


def needed_by(files):
    """What they call that the core does not define. Hardened builds call checked twins, such as __memcpy_chk."""

    def symbols(option, paths):
        return {line.split()[0] for line in tool("nm", "-P", option, *paths).decode().splitlines() if " " in line}

    wanted = symbols("--undefined-only", files) - symbols("--defined-only", objects(*INCLUDES))
    return {re.sub(r"^__isoc23_|^__(\w+)_chk$", r"\1", name) if name != "__stack_chk_fail" else name for name in wanted}


def forbidden(names, mathematics):
    allowed = TEXT_AND_MEMORY.split() + [name + suffix for name in mathematics.split() for suffix in ("", "f")]
    return {name for name in names - set(allowed) if not re.fullmatch(f"{LIBRARIES}|{HOST}|{TOOLCHAIN}", name)}


def variables(files):
    """Those that outlive a call and can change."""
    table = tool("objdump", "--syms", *files).decode()
    names = re.findall(r" O? \.t?(?:data(?!\.rel\.ro)|bss)\S*\s+\w+\s+(\S+)$", table, re.MULTILINE)
    # A sanitizer adds variables of its own, which go by the names of labels and sections.
    return {name for name in names if not name.startswith(("__odr_asan", "."))}


def test_the_core_touches_no_file_process_or_environment():
    needed = needed_by(objects(*INCLUDES))
    assert {"wb_host_allocate", "wb_host_out_of_memory", "json_loadb"} <= needed
    assert forbidden(needed, f"{EXACT_MATHEMATICS} {OTHER_MATHEMATICS}") == set()


def test_levels_are_made_and_played_with_exact_arithmetic():
    assert forbidden(needed_by(objects("base", "level", "rules", "generator")), EXACT_MATHEMATICS) == set()


def test_the_core_has_no_mutable_global():
    assert variables(objects(*INCLUDES)) == set()


def test_these_checks_find_what_the_host_does():
    host = objects("host")
    assert {"_exit", "getenv", "posix_spawnp", "pthread_create", "calloc"} <= forbidden(needed_by(host), "")
    assert variables(host)


@pytest.mark.parametrize("folder", INCLUDES)
def test_includes_run_one_way(folder):
    for path in sources(folder):
        for included in re.findall(r'#include "(.*)"', path.read_text()):
            assert included.startswith((f"{folder}/", *INCLUDES[folder])), f"{path} includes {included}"


def test_choosing_moments_knows_no_game():
    for path in sources("generator/select") + sources("generator/recipe"):
        assert not re.search(r'#include "(generator/games?[/_]|rules/)', path.read_text()), path
