"""What GLSL leaves undefined and Mesa accepts: bytes outside ASCII, and smoothstep with its edges out of order.

An edge is read as a polynomial in whatever is not constant, and those unknowns are taken to be positive, as sizes are.
A call is refused if its second edge minus its first has no positive term.
"""

import ast
import json
import re
from collections import Counter

import pytest

from tests.support import ROOT

SHADERS = sorted(
    path
    for folder in ROOT.iterdir()
    if folder.name not in ("build", "node_modules") and not folder.name.startswith(".")
    for path in folder.rglob("*.glsl")
)
LOOKS = ROOT / "viewer/looks"
COMPONENTS = range(4)
ROUNDING = 1e-9


def without_comments(text):
    return re.sub(r"//[^\n]*|/\*.*?\*/", lambda comment: "\n" * comment[0].count("\n"), text, flags=re.DOTALL)


def split_at_commas(text):
    """The parts up to the first semicolon or unmatched bracket."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if depth < 0 or character == ";":
            break
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [" ".join(part.split()) for part in parts]


def constants_in(text):
    """Each name's expression. Of two with one name, the later counts."""
    found = dict(re.findall(r"^\s*#\s*define\s+(\w+)[ \t]+(\S.*)", text, flags=re.MULTILINE))
    for declaration in re.finditer(r"\bconst\s+(?:\w+\s+)+(?=\w+\s*=)", text):
        for part in split_at_commas(text[declaration.end() :]):
            name, _, expression = part.partition("=")
            found[name.strip()] = expression.strip()
    return found


def number(value):
    """A polynomial maps each product of unknowns, as a sorted tuple, to its coefficient."""
    return Counter({(): value})


def unknown(text):
    return Counter({(text,): 1})


def times(left, right):
    product = Counter()
    for unknowns, coefficient in left.items():
        for others, factor in right.items():
            product[tuple(sorted(unknowns + others))] += coefficient * factor
    return product


def plus(left, right, sign=1):
    return Counter({unknowns: left[unknowns] + sign * right[unknowns] for unknowns in {*left, *right}})


def reciprocal(divisor):
    if set(divisor) == {()} and divisor[()]:
        return number(1 / divisor[()])
    return unknown(f"1 / {sorted(divisor.items())}")


def evaluate(node, constants, component):
    def value(child):
        return evaluate(child, constants, component)

    match node:
        case ast.Constant(int() | float() as literal):
            return number(literal)
        case ast.Name(name) if name in constants:
            others = {other: text for other, text in constants.items() if other != name}
            return polynomial(constants[name], others, component)
        case ast.Attribute(ast.Name(name) as vector, "x" | "y" | "z" | "w" as axis) if name in constants:
            return evaluate(vector, constants, "xyzw".index(axis))
        case ast.UnaryOp(ast.USub(), operand):
            return times(number(-1), value(operand))
        case ast.UnaryOp(ast.UAdd(), operand):
            return value(operand)
        case ast.BinOp(left, ast.Add(), right):
            return plus(value(left), value(right))
        case ast.BinOp(left, ast.Sub(), right):
            return plus(value(left), value(right), -1)
        case ast.BinOp(left, ast.Mult(), right):
            return times(value(left), value(right))
        case ast.BinOp(left, ast.Div(), right):
            return times(value(left), reciprocal(value(right)))
        case ast.Call(ast.Name("float" | "vec2" | "vec3" | "vec4"), parts) | ast.List(parts) if parts:
            return value(parts[min(component, len(parts) - 1)])
    return unknown(ast.unparse(node))


def polynomial(text, constants, component):
    """Arithmetic is written alike in GLSL, in a look's formulas and in Python, but for a literal's suffix."""
    try:
        tree = ast.parse(re.sub(r"(?<![\w.])([\d.]+(?:[eE][-+]?\d+)?)[fFuU]\b", r"\1", text), mode="eval")
    except SyntaxError:
        return unknown(text)
    return evaluate(tree.body, constants, component)


def are_in_order(low, high, constants):
    gaps = [plus(polynomial(high, constants, each), polynomial(low, constants, each), -1) for each in COMPONENTS]
    return all(max(gap.values()) > ROUNDING for gap in gaps)


def smoothstep_faults(text, outer_constants):
    text = without_comments(text)
    for call in re.finditer(r"\bsmoothstep\s*\(", text):
        before = text[: call.start()]
        low, high, *_ = split_at_commas(text[call.end() :])
        if not are_in_order(low, high, outer_constants | constants_in(before)):
            yield before.count("\n") + 1, f"smoothstep from {low} to {high}: write 1 - smoothstep, with rising edges"


def shader_faults(source, common=""):
    """Each fault's line, and what it is."""
    faults = [(line, "a byte outside ASCII") for line, text in enumerate(source.split(b"\n"), 1) if not text.isascii()]
    return faults + list(smoothstep_faults(source.decode("latin-1"), constants_in(without_comments(common))))


def texts_in(value):
    """A list of lines is one text, as a call may run over several."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list) and all(isinstance(line, str) for line in value):
        yield "\n".join(value)
    elif isinstance(value, list | dict):
        for child in value.values() if isinstance(value, dict) else value:
            yield from texts_in(child)


def values_of(look):
    """Each value as an expression, with those of the built-in look that it extends."""
    parent = LOOKS / f"{look.get('extends')}.json"
    found = values_of(json.loads(parent.read_text())) if parent.is_file() else {}
    for name, value in look.get("values", {}).items():
        found[name] = str(value.get("value") if isinstance(value, dict) else value)
    return found


def look_faults(look):
    values = values_of(look)
    return [fault for text in texts_in(look) for _, fault in smoothstep_faults(text, values)]


def test_every_shader_is_ascii_and_has_its_edges_in_order():
    common = ROOT / "viewer/shaders/common.glsl"
    assert common in SHADERS
    assert not [
        f"{path.relative_to(ROOT)}:{line}: {fault}"
        for path in SHADERS
        for line, fault in shader_faults(path.read_bytes(), common.read_text("latin-1"))
    ]


def test_every_look_has_its_edges_in_order():
    looks = {path.name: json.loads(path.read_text()) for path in LOOKS.glob("*.json")}
    assert not [f"{name}: {fault}" for name, look in looks.items() for fault in look_faults(look)]


@pytest.mark.parametrize(
    "source",
    [
        "// Bjørge",
        "smoothstep(1.0, 0.94, x)",
        "smoothstep(0.5, .5f, x)",
        "smoothstep(0.3, 0.1 + 0.2, x)",
        "smoothstep (-0.1, -2e-1, x)",
        "smoothstep(1.0 / 3.0, /* low, */\n 0.25, max(x, y))",
        "smoothstep(0.0, 1.0, smoothstep(2.0, 1.0, x))",
        "const float NEAR = 2.0, FAR = NEAR * 3.0; smoothstep(FAR, NEAR + 1.0, x)",
        "const vec2 EDGES = vec2(0.7, 0.2); smoothstep(EDGES.x, EDGES.y, x)",
        "#define SOFT 0.1\nsmoothstep(0.2, SOFT, x)",
        "smoothstep(4.0, PI, x)",
        "smoothstep(vec2(0.0, 1.0), vec2(0.5), x)",
        "smoothstep(size.y, 0.3 * size.y, x)",
        "smoothstep(radius + fwidth(x), radius - fwidth(x), x)",
        "smoothstep(pixel, -pixel, x)",
        "smoothstep(radius, 0.0, x)",
        "smoothstep(2.0 / height, 1.0 / height, x)",
        "smoothstep(a ? b : c, a ? b : c, x)",
    ],
)
def test_the_checker_finds_each_kind_of_fault(source):
    faults = shader_faults(f"/* first\n */\n{source}".encode(), common="const float PI = 3.14;")
    assert [line for line, _ in faults] == [3 + source.startswith("#define")]


@pytest.mark.parametrize(
    "source",
    [
        "1.0 - smoothstep(0.94, 1.0, x) // not smoothstep(1.0, 0.94, x)",
        "smoothstep(-0.2, -0.1, x)",
        "smoothstep(0.3 * size.y, size.y, x)",
        "smoothstep(radius - pixel, radius + pixel, x)",
        "smoothstep(low, high, x)",
        "smoothstep(edge, 1.0, x)",
        "{ const float END = 0.5; } { const float END = 2.0; smoothstep(1.0, END, x); }",
        "my_smoothstep(1.0, 0.0, x)",
    ],
)
def test_the_checker_accepts_rising_edges(source):
    assert shader_faults(source.encode()) == []


@pytest.mark.parametrize(("near", "fault_count"), [(1, 1), (9, 2), ({"value": 9}, 2), ("far * 2", 2), ("kick", 1)])
def test_the_checker_reads_a_look(near, fault_count):
    look = {
        "values": {"near": near, "far": 5},
        "materials": {"rock": {"glow": "smoothstep(near, far, depth)"}},
        "particles": [{"run": ["size = smoothstep(life,", "life / 2, age)"]}],
    }
    assert len(look_faults(look)) == fault_count
