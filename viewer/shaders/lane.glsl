// The dark lane under the ship's game, with its rails and the lines of the beats.
PASSED vec2 spot; // x and z

const float HALF_WIDTH = 0.56, NEAR_END = -1.0, FAR_END = 4.5;
const int COLUMNS = 12, ROWS = 16; // as in stage/scene.c

#ifdef VERTEX
void main() {
    vec2 share = vec2(gl_VertexID % (COLUMNS + 1), gl_VertexID / (COLUMNS + 1)) / vec2(COLUMNS, ROWS);
    spot = mix(vec2(-HALF_WIDTH - 0.04, NEAR_END), vec2(HALF_WIDTH + 0.04, FAR_END), share);
    gl_Position = view_projection * vec4(place(vec3(spot.x, 0.0, spot.y)), 1.0);
}
#else
uniform float darkness;

void main() {
    vec2 counts = textureLod(timeline, vec2(0.5 / 3.0, music_at(spot.y)), 0.0).rg;
    float beyond = abs(spot.x) - HALF_WIDTH;
    float pixel = fwidth(spot.x) + 1e-6;
    float inside = clamp(0.5 - beyond / pixel, 0.0, 1.0);
    float marks = air.w * (0.07 * stripes(counts.x, 0.008) + 0.3 * stripes(counts.y, 0.003));
    marks += stripe(spot.y, 0.003, fwidth(spot.y) + 1e-6) * (0.25 + 0.4 * flow.w);
    // Mostly a cool white, so that a warm accent does not make the rails look like threats.
    vec3 light = mix(accent.rgb, vec3(0.7, 0.85, 1.0), 0.75) * (inside * marks + stripe(beyond, 0.003, pixel));
    // The eye takes a share of the light as a much larger share of the brightness, so the opacity is raised.
    float opacity = inside * (1.0 - (1.0 - darkness) * (1.0 - darkness));
    colour = vec4(light * darkness + tint.rgb * 0.03 * opacity, opacity) * (1.0 - smoothstep(2.8, FAR_END, spot.y));
}
#endif
