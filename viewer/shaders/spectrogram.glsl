// True levels over 66 dB, in the colours of the PNG. What is still to come is a little dimmer.
PASSED vec2 spot;

#ifdef VERTEX
uniform vec2 span; // rows before and after now

void main() {
    spot = vec2(mix(span.x, span.y, CORNER.x), CORNER.y);
    gl_Position = vec4(CORNER * 2.0 - 1.0, 0.0, 1.0);
}
#else
void main() {
    float level = texture(spectrum, vec2(spot.y, (flow.x + spot.x + 0.5) / MUSIC_ROWS)).r;
    level *= flow.z > 0.5 && spot.x > 0.0 ? 0.0 : 1.0; // live music has no future
    float share = clamp(1.0 + (level - picture.w) * 127.5 / 66.0, 0.0, 1.0);
    share = 5.0 * share * (0.45 + 0.55 * share);
    vec3 shade = vec3(4, 5, 14);
    shade = mix(shade, vec3(24, 20, 86), clamp(share, 0.0, 1.0));
    shade = mix(shade, vec3(112, 32, 140), clamp(share - 1.0, 0.0, 1.0));
    shade = mix(shade, vec3(222, 74, 104), clamp(share - 2.0, 0.0, 1.0));
    shade = mix(shade, vec3(252, 178, 62), clamp(share - 3.0, 0.0, 1.0));
    shade = mix(shade, vec3(255, 252, 228), clamp(share - 4.0, 0.0, 1.0));
    colour = vec4(shade / 255.0 * (spot.x > 0.0 ? 0.72 : 1.0), 1.0);
}
#endif
