// Comes before every shader. stage/frame.c fills the block.
// A point of the track has x to the right, y up and z ahead. The world is the track after it is bent and rolled.
layout(std140) uniform Frame {
    mat4 view_projection, from_clip, to_shadow;
    vec4 eye;
    vec4 right;    // and the tangent of half the angle that is seen from top to bottom
    vec4 up;
    vec4 flow;     // the music's row now, rows to a unit of z, 1 if the music is live, the pulse of the kick
    vec4 track;    // its bend in x and y, the world's units to one of z, 1 for a tube
    vec4 picture;  // width, height, 1 if the sky is left out, the spectrum's loudest level
    vec4 tint, accent;
    vec4 sun;      // the direction to it, and the size of a texel of its shadow map, or 0 if it has none
    vec4 sunlight; // and the gain of the sky's light
    vec4 air;      // where fog starts and ends, the dimming behind a menu, 1 if the music has beats
};

uniform sampler2D source, second, spectrum, timeline, glyphs, cover, sky_map, sky_harmonics, depths, colours, normals;
uniform sampler2DShadow shadow_map;

#ifdef VERTEX
#define PASSED out
// A corner of a quad, from 0 to 1.
#define CORNER vec2(gl_VertexID & 1, gl_VertexID >> 1)
#else
#define PASSED in
layout(location = 0) out vec4 colour;
#endif

const float PI = 3.14159265;
const float ARC = 2.3; // radians of a tube that the field covers
const float RADIUS = 1.0 / ARC;
const float MUSIC_ROWS = 2048.0;

// A point of the track in the world. A tube narrows toward its far end, so that it looks longer than it is.
vec3 place(vec3 at) {
    float ahead = max(at.z, 0.0);
    vec2 across = at.xy;
    if (track.w > 0.5) {
        float taper = 1.0 - 0.6 * smoothstep(3.0, 8.5, at.z);
        across = vec2(sin(at.x * ARC), -cos(at.x * ARC)) * (RADIUS - at.y) * taper;
    }
    return vec3(across + track.xy * ahead * ahead, at.z * track.z);
}

// The same of a game's x, depth and height.
vec3 place_on_field(vec3 at) {
    return place(vec3(at.x - 0.5, at.z, at.y));
}

// Right, up and ahead, for something that stands at this x of the track.
mat3 footing(float x) {
    float angle = x * ARC * track.w;
    return mat3(cos(angle), sin(angle), 0.0, -sin(angle), cos(angle), 0.0, 0.0, 0.0, 1.0);
}

// The texture coordinate of the music that reaches the ship from this far ahead. Live music has no future, so
// its past runs away both ahead and behind.
float music_at(float ahead) {
    return (flow.x + (flow.z > 0.5 ? -abs(ahead) : ahead) * flow.y + 0.5) / MUSIC_ROWS;
}

// The world's point at a place of the picture, from 0 to 1, and a value of the depth buffer.
vec3 point_seen(vec2 spot, float depth) {
    vec4 point = from_clip * vec4(vec3(spot, depth) * 2.0 - 1.0, 1.0);
    return point.xyz / point.w;
}

// From -1 to 1 across the picture's shorter side.
vec2 screen_of(vec2 spot) {
    return (spot * 2.0 - 1.0) * picture.xy / min(picture.x, picture.y);
}

float hash(vec2 seed) {
    vec3 mixed = fract(seed.xyx * vec3(0.1031, 0.1173, 0.0973));
    mixed += dot(mixed, mixed.yzx + 19.19);
    return fract((mixed.x + mixed.y) * mixed.z);
}

// Whatever a look asks for, light must stay a number, or a blur would spread the fault over the picture.
vec3 bounded(vec3 light) {
    return mix(vec3(0.0), min(light, 1000.0), greaterThan(light, vec3(0.0)));
}

#ifdef FRAGMENT
// A line of this half width at 0. Once it is thinner than a pixel it fades, and does not shimmer.
float stripe(float away, float half_width, float pixel) {
    return clamp((half_width - abs(away)) / pixel + 0.5, 0.0, min(1.0, 2.0 * half_width / pixel));
}

// The same at every whole number.
float stripes(float count, float half_width) {
    float pixel = fwidth(count) + 1e-6;
    return mix(stripe(fract(count + 0.5) - 0.5, half_width, pixel), 2.0 * half_width, smoothstep(0.4, 0.9, pixel));
}
#endif
