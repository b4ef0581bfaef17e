// Bloom by a chain of shrinking and growing blurs (Bjorge 2015), light shafts, and the final grade.
PASSED vec2 spot;

#ifdef VERTEX
void main() {
    spot = CORNER;
    gl_Position = vec4(spot * 2.0 - 1.0, 0.0, 1.0);
}
#else
uniform vec2 texel; // of the target

vec3 around(vec2 reach) {
    return 0.25 * (texture(source, spot + reach).rgb + texture(source, spot - reach).rgb +
                   texture(source, spot + vec2(reach.x, -reach.y)).rgb + texture(source, spot - vec2(reach.x, -reach.y)).rgb);
}

void main() {
#if defined(GATHER)
    vec3 seen = around(texel * 0.25);
    colour = vec4(seen * smoothstep(0.05, 0.9, max(seen.r, max(seen.g, seen.b))), 1.0);
#elif defined(SHRINK)
    colour = vec4(mix(texture(source, spot).rgb, around(texel * 0.6), 0.6), 1.0);
#elif defined(GROW)
    colour = vec4(around(texel * 1.3) * 0.82, 0.0);
#elif defined(SHAFTS)
    // What is bright near the tunnel's end is drawn outward, through slowly turning rays.
    vec2 aspect = vec2(picture.x / picture.y, 1.0), outward = (spot - light.xy) * aspect;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 8; i++) {
        float share = (float(i) + 0.5) / 8.0 * min(1.0, 0.11 / length(outward));
        sum += texture(source, mix(light.xy, spot, share)).rgb;
    }
    float angle = atan(outward.y, outward.x), drift = flow.z * (PI / 64.0);
    float rays = 0.5 + 0.25 * sin(angle * 7.0 + drift * 2.0) + 0.15 * sin(angle * 17.0 - drift * 3.0) + 0.1 * sin(angle * 29.0 + drift);
    float overhead = smoothstep(-0.5, 0.4, outward.y / length(outward));
    colour = vec4(sum / 8.0 * light.z * rays * rays * rays * overhead * (0.5 + 1.3 * bend.z) * exp(-5.5 * length(outward)), 0.0);
#else
    vec3 seen = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb + texture(bloom, spot).rgb * (picture.z > 0.5 ? 0.2 : 0.26);
    vec2 centred = spot - 0.5;
    float edge = dot(centred, centred) * 2.0;
    seen += tint.rgb * 0.003 + vec3(0.2, 0.004, 0.0) * pulse.z * edge * edge;
    seen *= mix(vec3(1.0), 0.75 + 0.5 * accent.rgb, 0.16) * (1.0 - 0.5 * edge);
    seen += 0.035 * max(seen.r + seen.g + seen.b - 1.5, 0.0); // the brightest light burns to white
    seen = sqrt((1.0 - exp(-1.25 * seen)) * (1.0 - light.w) * (1.0 - light.w));
    colour = vec4(seen + (hash(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
#endif
}
#endif
