// The field is the dark floor. The rest of the wall is the spectrum, from bass at the floor's edges to
// treble overhead, and each sound reaches the ship as it is heard.
PASSED vec3 spot; // the field's x, depth, and height
PASSED vec3 wall_tint, wall_accent;
PASSED vec2 counts;

const float HALF_ROUND = PI / ARC, LANES = 38.0;

// From 0 at the floor's edge to 1 overhead; negative on the floor.
float climb(float x) {
    return (abs(x - 0.5) - 0.56) / (HALF_ROUND - 0.56);
}

float band_of(float climbed) {
    return 0.08 + 0.88 * climbed;
}

#ifdef VERTEX
uniform ivec2 cells;

void main() {
    ivec2 cell = ivec2(gl_VertexID % (cells.x + 1), gl_VertexID / (cells.x + 1));
    float x = 0.5 + HALF_ROUND * (2.0 * float(cell.x) / float(cells.x) - 1.0);
    // Rings keep to the music's rows as they come, so that the relief does not swim.
    float step_rows = exp2(ceil(log2((FAR_END + 1.2) * flow.y / float(cells.y))));
    float depth = ((floor((flow.x - 0.9 * flow.y) / step_rows) + float(cell.y)) * step_rows - flow.x) / flow.y;
    depth = min(depth, FAR_END);
    float row = music_at(depth), height = 0.0;
#ifdef RELIEF
    float level = textureLod(spectrum, vec2(band_of(climb(x)), row), 0.0).b;
    height = smoothstep(0.0, 0.15, climb(x)) * (0.075 * level * level - 0.055);
#endif
    spot = vec3(x, depth, height);
    counts = textureLod(timeline, vec2(0.5 / 3.0, row), 0.0).rg;
    wall_tint = textureLod(timeline, vec2(1.5 / 3.0, row), 0.0).rgb;
    wall_accent = textureLod(timeline, vec2(2.5 / 3.0, row), 0.0).rgb;
    gl_Position = view_projection * vec4(place(spot), 1.0);
}
#else
void main() {
    float x = spot.x, depth = spot.y, climbed = climb(x), across = abs(x - 0.5), pixel = fwidth(x) + 1e-6;
    float lane = climbed * LANES, on_wall = step(0.0, climbed);
    float band = mix(0.1567 + 0.65625 * x, band_of(mix((floor(lane) + 0.5) / LANES, climbed, smoothstep(0.3, 1.0, fwidth(lane)))), on_wall);
    vec4 heard = texture(spectrum, vec2(band, music_at(depth)));
    float marked = pulse.w * smoothstep(-0.2, 0.1, depth);
    float beat = stripes(counts.x, 0.008) * marked, bar = stripes(counts.y, 0.004) * marked;

    // What is close fills much of the picture, so it is kept dim: that is what bounds the flashes.
    float level = max(heard.g, heard.b), strong = level * level * level, nearness = 0.3 + 0.7 * smoothstep(0.0, 2.2, depth);
    vec3 wall = mix(wall_tint, wall_accent, strong * strong) * (0.018 + 0.1 * level + 2.0 * strong * level) * nearness;
    wall *= 0.08 + stripes(lane + 0.5, 0.1 + 0.22 * strong);
    wall += wall_accent * (0.12 * beat + 1.1 * bar) * nearness;

    vec3 ground = wall_tint * (0.012 + 0.075 * heard.g * heard.g * heard.g + 0.09 * stripes(x * 8.0, 0.012));
    ground += wall_accent * (0.13 * beat + 0.34 * bar);
    ground += wall_accent * stripe(depth, 0.003, fwidth(depth) + 1e-6) * (0.25 + 0.5 * pulse.x);
    ground += wall_accent * 0.035 * exp(-abs(x - bend.w) * 26.0) * exp(-abs(depth) * 0.9);
    float rail = stripe(across - 0.54, 0.0025, pixel);
    vec3 lit = mix(ground, wall, on_wall) + wall_accent * (rail * (1.1 + 0.9 * pulse.x) + 0.05 * exp(-abs(across - 0.54) * 30.0));

    float haze = smoothstep(2.0, FAR_END, depth);
    colour = vec4(mix(lit, mix(wall_tint * 0.8, accent.rgb * 5.0, haze * haze * haze), haze * haze), 1.0);
}
#endif
