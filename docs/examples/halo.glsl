/*{ "INPUTS": [
    { "NAME": "tint", "TYPE": "color", "DEFAULT": [1.0, 0.45, 0.2, 1.0] },
    { "NAME": "reach", "TYPE": "float", "DEFAULT": 0.45, "MIN": 0, "MAX": 1, "LABEL": "How far the rays go" }
] }*/
void mainImage(out vec4 colour, in vec2 pixel) {
    vec2 place = (2.0 * pixel - iResolution.xy) / min(iResolution.x, iResolution.y);
    float turn = abs(atan(place.x, -place.y)) / 3.14159; // 0 at the bottom, 1 at the top

    // A ring that swells on each kick, and tightens before a drop.
    float outside = length(place) - (0.42 + 0.05 * wbKick - 0.15 * wbBuild);
    float ring = 0.012 / (abs(outside) + 0.012);

    // Rays as long as the spectrum is loud, with the bass at the bottom.
    float level = texture(iChannel0, vec2(0.6 * pow((floor(turn * 48.0) + 0.5) / 48.0, 2.0), 0.25)).x;
    float ray = step(0.03, outside) * (1.0 - smoothstep(0.0, reach * level * level + 0.001, outside - 0.03));
    ray *= smoothstep(0.2, 0.6, sin(fract(turn * 48.0) * 3.14159));

    // The waveform, inside the ring.
    float wave = texture(iChannel0, vec2(place.x + 0.5, 0.75)).x - 0.5;
    float line = step(outside, 0.0) * 0.006 / (abs(place.y - 0.4 * wave) + 0.006);

    vec3 light = tint.rgb * (ring + line) + mix(tint.rgb, tint.bgr, turn) * ray;
    colour = vec4(light, 1.0);
}
