// The spectrogram as a floor. The field's width is 80 Hz to 5120 Hz, and the rest shows dimly beside it.
PASSED vec2 spot;

#ifdef VERTEX
void main() {
    spot = mix(vec2(-2.5, -1.0), vec2(3.5, 6.0), CORNER);
    gl_Position = view_projection * vec4(place(vec3(spot, 0.0)), 1.0);
}
#else
void main() {
    float row = music_at(spot.y), band = 0.1567 + 0.65625 * spot.x, across = abs(spot.x - 0.5), pixel = fwidth(spot.x);
    float level = texture(spectrum, vec2(1.0 - abs(1.0 - abs(band)), row)).g, strong = level * level * level;
    vec2 counts = texture(timeline, vec2(0.5 / 3.0, row)).rg;
    vec3 base = texture(timeline, vec2(1.5 / 3.0, row)).rgb, bright = texture(timeline, vec2(2.5 / 3.0, row)).rgb;
    float inside = 1.0 - smoothstep(0.55, 0.57, across);
    vec3 lit = mix(base, bright, strong * strong * 0.8) * (0.01 + 0.06 * level + 0.34 * strong * level);
    lit *= mix(0.55 * exp(-(across - 0.55) * 2.2), 1.0, inside);
    lit += bright * inside * pulse.w * (0.06 * stripes(counts.x, 0.005) + 0.3 * stripes(counts.y, 0.002));
    lit += base * inside * 0.06 * stripes(spot.x * 6.0, 0.004);
    lit *= mix(0.35, 1.0, smoothstep(-0.03, 0.0, spot.y));
    lit += bright * inside * stripe(spot.y, 0.003, fwidth(spot.y)) * (0.6 + 0.7 * pulse.x + 2.0 * strong);
    lit += bright * (stripe(across - 0.56, 0.0022, pixel) * (1.0 + 0.8 * pulse.x) + 0.03 * exp(-abs(across - 0.56) * 40.0));
    colour = vec4(lit * (1.0 - smoothstep(2.4, 4.2, spot.y)), 1.0);
}
#endif
