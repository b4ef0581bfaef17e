/* Most functions are written as formulas themselves, so that one definition serves the machine and shaders.
 */
#include "viewer/formula/functions.h"

#include <string.h>

#define BY_PARTS(code) .method = WB_BY_PARTS, .opcode = code
#define BY_CHANNELS(code, type, channel) \
    .method = WB_BY_CHANNELS, .opcode = code, .result = type, .first_channel = channel

/* clang-format off */
/* Parameters that must be given. */
#define ANY(name) {name, WB_ANY_TYPE, NULL}
#define NUMBER(name) {name, WB_SCALAR, NULL}
#define VECTOR(name) {name, WB_VECTOR, NULL}

#define ONE .parameters = {ANY("x")}
#define TWO .parameters = {ANY("a"), ANY("b")}
#define AHEAD {"ahead", WB_SCALAR, "0"}

const wb_function wb_functions[] = {
    {"+", TWO, BY_PARTS(WB_OP_ADD)},
    {"-", TWO, BY_PARTS(WB_OP_SUBTRACT)},
    {"*", TWO, BY_PARTS(WB_OP_MULTIPLY)},
    {"/", TWO, BY_PARTS(WB_OP_DIVIDE)},
    {"^", TWO, BY_PARTS(WB_OP_POW)},
    {"<", TWO, BY_PARTS(WB_OP_LESS)},
    {"==", TWO, BY_PARTS(WB_OP_EQUAL)},
    {"?", .parameters = {ANY("condition"), ANY("a"), ANY("b")}, BY_PARTS(WB_OP_SELECT)},
    {"%", TWO, .formula = "a - b * floor(a / b)"},
    {">", TWO, .formula = "b < a"},
    {"<=", TWO, .formula = "1 - (b < a)"},
    {">=", TWO, .formula = "1 - (a < b)"},
    {"!=", TWO, .formula = "1 - (a == b)"},
    {"&&", TWO, .formula = "a ? b != 0 : 0"},
    {"||", TWO, .formula = "a ? 1 : b != 0"},
    {"!", ONE, .formula = "x == 0"},
    {"unary -", ONE, .formula = "0 - x"},

    {"abs", ONE, BY_PARTS(WB_OP_ABS), .about = "Its size, without its sign."},
    {"sign", ONE, .formula = "(x > 0) - (x < 0)", .about = "-1, 0 or 1."},
    {"floor", ONE, BY_PARTS(WB_OP_FLOOR), .about = "The whole number at or below it."},
    {"fract", ONE, .formula = "x - floor(x)", .about = "What is left over that, from 0 to 1."},
    {"sqrt", ONE, BY_PARTS(WB_OP_SQRT), .about = "The square root, or 0 below 0."},
    {"pow", TWO, BY_PARTS(WB_OP_POW), .about = "`a` to the power `b`. An `a` below 0 counts as 0."},
    {"exp", ONE, BY_PARTS(WB_OP_EXP), .about = "e to that power. `exp(-4 * since_note)` dies away."},
    {"log", ONE, BY_PARTS(WB_OP_LOG), .about = "The natural logarithm."},
    {"sin", ONE, BY_PARTS(WB_OP_SIN), .about = "The sine of an angle in radians."},
    {"cos", ONE, .formula = "sin(x + 1.57079633)", .about = "The cosine."},
    {"tan", ONE, .formula = "sin(x) / cos(x)", .about = "The tangent."},
    {"atan", .parameters = {ANY("y"), {"x", WB_ANY_TYPE, "1"}}, BY_PARTS(WB_OP_ATAN),
     .about = "The angle of the point (x, y), from -pi to pi."},
    {"min", TWO, BY_PARTS(WB_OP_MIN), .about = "The lesser."},
    {"max", TWO, BY_PARTS(WB_OP_MAX), .about = "The greater."},
    {"clamp", .parameters = {ANY("x"), {"low", WB_ANY_TYPE, "0"}, {"high", WB_ANY_TYPE, "1"}},
     .formula = "min(max(x, low), high)", .about = "`x`, kept between the two."},
    {"step", .parameters = {ANY("edge"), ANY("x")}, .formula = "x >= edge", .about = "0 below the edge, and else 1."},
    {"ease", ONE, .formula = "clamp(x)^2 * (3 - 2 * clamp(x))",
     .about = "Goes from 0 to 1 as `x` does, but starts and ends gently."},
    {"smoothstep", .parameters = {ANY("from"), ANY("to"), ANY("x")}, .formula = "ease((x - from) / (to - from))",
     .about = "Eases from 0 at `from` to 1 at `to`."},
    {"mix", .parameters = {ANY("from"), ANY("to"), ANY("by")}, .formula = "from + (to - from) * by",
     .about = "`from` where `by` is 0, and `to` where it is 1. It mixes surfaces too."},
    {"add", TWO, BY_PARTS(WB_OP_ADD), .about = "`a + b`, as a node. It adds an emission to a surface."},

    {"dot", .parameters = {VECTOR("a"), VECTOR("b")}, .formula = "a.x * b.x + a.y * b.y + a.z * b.z",
     .about = "The dot product."},
    {"cross", .parameters = {VECTOR("a"), VECTOR("b")},
     .formula = "[a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x]",
     .about = "The cross product."},
    {"length", .parameters = {VECTOR("x")}, .formula = "sqrt(dot(x, x))", .about = "A vector's length."},
    {"normalize", .parameters = {VECTOR("x")}, .formula = "x * (1 / max(length(x), 1e-9))",
     .about = "The same direction, with a length of 1."},
    {"rotate", .parameters = {VECTOR("x"), NUMBER("angle"), {"axis", WB_VECTOR, "[0, 0, 1]"}},
     .formula = "mix(axis * dot(axis, x), x, cos(angle)) + cross(axis, x) * sin(angle)",
     .about = "`x`, turned about an axis of length 1."},
    {"hue", .parameters = {NUMBER("turn")},
     .formula = "clamp(abs(fract(turn + [0, 0.666667, 0.333333]) * 6 - 3) - 1)^2",
     .about = "The colour wheel: red at 0 and 1, green at a third, blue at two thirds."},

    {"hash", .parameters = {VECTOR("at")}, BY_CHANNELS(WB_OP_HASH, WB_SCALAR, 0),
     .about = "A number from 0 to 1 that is unrelated from one whole number, or cube of space, to the next."},
    {"noise", .parameters = {VECTOR("at"), {"octaves", WB_SCALAR, "1"}}, .method = WB_BY_OCTAVES,
     .about = "Smooth noise from 0 to 1, with features about 1 apart. Each octave, up to 6, adds finer detail."},
    {"random", .parameters = {{"low", WB_ANY_TYPE, "0"}, {"high", WB_ANY_TYPE, "1"}}, .method = WB_BY_CHANCE,
     .use = WB_IN_PARTICLES, .about = "A new number between the two, or a vector of them. Every run gives the same."},
    {"random_direction", .use = WB_IN_PARTICLES,
     .formula = "normalize(random([-1, -1, -1], 1) + random([-1, -1, -1], 1) + random([-1, -1, -1], 1))",
     .about = "A new vector of length 1."},

    {"spectrum", .parameters = {NUMBER("band"), AHEAD}, BY_CHANNELS(WB_OP_MUSIC, WB_SCALAR, WB_MUSIC_RELIEF),
     .about = "How loud a band is, from 0 to 1, in the music that is this far ahead. Band 0 is 30 Hz, 0.55 is "
              "1 kHz and 1 is 16.5 kHz."},
    {"smooth_spectrum", .parameters = {NUMBER("band"), AHEAD},
     BY_CHANNELS(WB_OP_MUSIC, WB_SCALAR, WB_MUSIC_SMOOTH_RELIEF), .about = "The same, blurred across bands."},
    {"beat_at", .parameters = {AHEAD}, BY_CHANNELS(WB_OP_MUSIC, WB_SCALAR, WB_MUSIC_BEAT),
     .about = "`beat`, as it will be this far ahead."},
    {"bar_at", .parameters = {AHEAD}, BY_CHANNELS(WB_OP_MUSIC, WB_SCALAR, WB_MUSIC_BAR), .about = "The same of `bar`."},
    {"intensity_at", .parameters = {AHEAD}, BY_CHANNELS(WB_OP_MUSIC, WB_SCALAR, WB_MUSIC_INTENSITY),
     .about = "The same of `intensity`."},
    {"tint_at", .parameters = {AHEAD}, BY_CHANNELS(WB_OP_MUSIC, WB_VECTOR, WB_MUSIC_TINT),
     .about = "The same of `tint`."},
    {"accent_at", .parameters = {AHEAD}, BY_CHANNELS(WB_OP_MUSIC, WB_VECTOR, WB_MUSIC_ACCENT),
     .about = "The same of `accent`."},

    {"emission", .parameters = {VECTOR("colour"), {"strength", WB_SCALAR, "1"}}, .use = WB_IN_MATERIAL,
     .formula = "surface(0, 0, 0, colour * strength)", .about = "A surface that gives light, and reflects none."},
    {"matt", .parameters = {VECTOR("colour")}, .use = WB_IN_MATERIAL, .formula = "surface(colour, 0, 1, 0)",
     .about = "A surface that scatters light, like stone."},
    {"metallic", .parameters = {VECTOR("colour"), {"roughness", WB_SCALAR, "0.3"}}, .use = WB_IN_MATERIAL,
     .formula = "surface(colour, 1, roughness, 0)", .about = "A surface that mirrors the sky and the lights."},
    {"surface",
     .parameters = {VECTOR("colour"), {"metal", WB_SCALAR, "0"}, {"roughness", WB_SCALAR, "0.5"},
                    {"emission", WB_VECTOR, "0"}},
     .use = WB_IN_MATERIAL, .method = WB_BY_JOINING, .about = "Any surface. Water is smooth, and no metal."},
    {"fresnel", .parameters = {{"power", WB_SCALAR, "3"}}, .use = WB_IN_MATERIAL,
     .formula = "pow(1 - abs(dot(normal, direction)), power)",
     .about = "0 where the surface faces the camera, and 1 at its rim."},
    {"cover", .parameters = {NUMBER("u"), NUMBER("v"), {"blur", WB_SCALAR, "0"}}, .use = WB_IN_MATERIAL,
     BY_CHANNELS(WB_OP_COVER, WB_VECTOR, 0),
     .about = "The cover art's colour, with (0, 0) at its lower left. A blur of 1 gives its mean."},
    {"pixel", ONE, .use = WB_IN_MATERIAL, BY_PARTS(WB_OP_PIXEL),
     .about = "How much `x` changes from one pixel to the next."},
    /* Once a line is thinner than a pixel it fades, and so it does not shimmer. */
    {"line", .parameters = {NUMBER("away"), NUMBER("half_width"), {"blur", WB_SCALAR, "pixel(away) + 1e-6"}},
     .use = WB_IN_MATERIAL,
     .formula = "clamp((half_width - abs(away)) / blur + 0.5, 0, min(1, 2 * half_width / blur))",
     .about = "1 on a smooth line where `away` is 0."},
    {"lines", .parameters = {NUMBER("count"), NUMBER("half_width")}, .use = WB_IN_MATERIAL,
     .formula = "mix(line(fract(count + 0.5) - 0.5, half_width, pixel(count) + 1e-6), 2 * half_width, "
                "smoothstep(0.4, 0.9, pixel(count)))",
     .about = "The same wherever `count` is whole."},
    {0},
};
/* clang-format on */

const wb_function *wb_find_function(const char *name) {
    for (const wb_function *function = wb_functions; function->name; function++)
        if (strcmp(function->name, name) == 0)
            return function;
    return NULL;
}

int wb_count_parameters(const wb_function *function) {
    int count = 0;
    while (count < WB_MOST_OPERANDS && function->parameters[count].name)
        count++;
    return count;
}
