// Streaks of light inside the tunnel's roof. They fly faster and longer as the music grows.
PASSED vec2 along;
PASSED float strength;

#ifdef VERTEX
void main() {
    vec2 seed = vec2(float(gl_InstanceID) * 7.31, 3.7);
    float x = 1.15 + hash(seed) * (2.0 * PI / ARC - 1.3), height = 0.03 + 0.2 * hash(seed + 11.0);
    float depth = 8.0 * fract(hash(seed + 23.0) - flow.z / 8.0) - 1.0;
    along = CORNER * 2.0 - 1.0;
    strength = smoothstep(0.0, 0.3, bend.z + 0.25 - hash(seed + 37.0)) * (1.0 - smoothstep(4.0, 7.0, depth)) * smoothstep(-0.4, 0.6, depth);
    vec3 at = vec3(x + along.x * (0.0022 + 0.0012 * max(depth, 0.0)), depth + along.y * (0.06 + 0.4 * bend.z * bend.z), height);
    gl_Position = view_projection * vec4(place(at), 1.0);
}
#else
void main() {
    vec2 left = max(1.0 - along * along, 0.0);
    colour = vec4(mix(accent.rgb, vec3(1.0), 0.45) * 1.3 * strength * left.x * left.y * left.y, 0.0);
}
#endif
