// Comes before every shader. draw/frame.c fills the block.
layout(std140) uniform Frame {
    mat4 view_projection;
    vec4 eye, right, up;
    vec4 flow;    // the music's row now, rows to a unit of depth, the streaks' travel, 1 in the tunnel
    vec4 bend;    // the tunnel's curve in x and y, intensity, the ship's x
    vec4 pulse;   // kick, snare and a crash, each dying away; 1 if there are beats
    vec4 light;   // the tunnel's end on the screen, 1 if it shows, dimming
    vec4 picture; // width, height, 1 at high quality, the spectrum's loudest level
    vec4 tint, accent;
};

uniform sampler2D source, bloom, spectrum, timeline, glyphs;

#ifdef VERTEX
#define PASSED out
// A corner of a quad, from 0 to 1.
#define CORNER vec2(gl_VertexID & 1, gl_VertexID >> 1)
#else
#define PASSED in
out vec4 colour;
#endif

const float PI = 3.14159265;
const float ARC = 2.3; // radians of the tunnel that the field covers
const float RADIUS = 1.0 / ARC;
const float FAR_END = 7.5, STRETCH = 0.85, FIELD_SQUEEZE = 0.5;
const float MUSIC_ROWS = 1024.0;

// A point of the field, at a height over it, in the world.
vec3 place(vec3 at) {
    if (flow.w < 0.5)
        return vec3(at.x - 0.5, at.z, -at.y * FIELD_SQUEEZE);
    float angle = (at.x - 0.5) * ARC, ahead = max(at.y, 0.0), taper = 1.0 - 0.6 * smoothstep(3.0, FAR_END + 1.0, at.y);
    return vec3(vec2(sin(angle), -cos(angle)) * (RADIUS - at.z) * taper + bend.xy * ahead * ahead, -at.y * STRETCH);
}

// Across, up and back, for something that stands at this x.
mat3 footing(float x) {
    float angle = (x - 0.5) * ARC * flow.w;
    return mat3(cos(angle), sin(angle), 0.0, -sin(angle), cos(angle), 0.0, 0.0, 0.0, 1.0);
}

// The texture coordinate of the music that reaches the ship from this depth.
float music_at(float depth) {
    return (flow.x + depth * flow.y + 0.5) / MUSIC_ROWS;
}

float hash(vec2 seed) {
    vec3 mixed = fract(seed.xyx * vec3(0.1031, 0.1173, 0.0973));
    mixed += dot(mixed, mixed.yzx + 19.19);
    return fract((mixed.x + mixed.y) * mixed.z);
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
