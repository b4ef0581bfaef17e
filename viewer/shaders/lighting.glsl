// The deferred passes, which light the G-buffer: DAYLIGHT once for the whole picture, and LAMP for each small light.
// HARMONICS projects the sky map onto spherical harmonics, a texel for each.
#ifdef DAYLIGHT
flat PASSED vec3 harmonics[9];
#endif
#ifdef LAMP
flat PASSED vec4 lamp; // its place in the world, and its reach
flat PASSED vec3 lamp_light;
#endif

#ifdef VERTEX
#ifdef LAMP
layout(location = 0) in vec4 lamp_place;
layout(location = 1) in vec4 lamp_colour;

// A quad that just covers the sphere that the lamp reaches, or the whole picture if the camera is in that.
void main() {
    lamp = vec4(place(lamp_place.xyz), lamp_place.w);
    lamp_light = lamp_colour.rgb;
    vec2 corner = CORNER * 2.0 - 1.0;
    vec3 seen = lamp.xyz - eye.xyz;
    float away = length(seen);
    gl_Position = vec4(corner, 0.0, 1.0);
    if (away < 1.1 * lamp.w)
        return;
    vec3 side = normalize(cross(seen, up.xyz + 1e-3 * right.xyz));
    float half_side = lamp.w * away / sqrt(away * away - lamp.w * lamp.w);
    gl_Position = view_projection * vec4(lamp.xyz + (side * corner.x + cross(side, seen / away) * corner.y) * half_side, 1.0);
    gl_Position.z = 0.0;
}
#else
void main() {
#ifdef DAYLIGHT
    fetch_harmonics(harmonics);
#endif
    gl_Position = vec4(CORNER * 2.0 - 1.0, 0.0, 1.0);
}
#endif

#elif defined(HARMONICS)
const int DIRECTIONS = 256;
const float GOLDEN_ANGLE = 2.39996323;
// A sun in the sky is so small that it would flicker among the directions, and the look's own sun stands for it.
const float BRIGHTEST_SKY = 4.0;
// Each is 4 pi times the square of a harmonic's constant factor, times its share in a matt surface's light
// (Ramamoorthi and Hanrahan 2001).
const float WEIGHTS[9] = float[](1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 0.3125, 3.75, 0.9375);

void main() {
    int index = int(gl_FragCoord.x);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < DIRECTIONS; i++) {
        float height = 1.0 - 2.0 * (float(i) + 0.5) / float(DIRECTIONS);
        float angle = GOLDEN_ANGLE * float(i);
        vec2 across = sqrt(1.0 - height * height) * vec2(cos(angle), sin(angle));
        vec3 direction = vec3(across.x, height, across.y);
        sum += min(sky_light(direction), BRIGHTEST_SKY) * harmonic(index, direction);
    }
    colour = vec4(sum * WEIGHTS[index] / float(DIRECTIONS), 1.0);
}

#else
Surface read_surface(ivec2 pixel) {
    vec4 colour_and_metal = texelFetch(colours, pixel, 0);
    vec4 normal_and_roughness = texelFetch(normals, pixel, 0);
    return Surface(colour_and_metal.rgb * colour_and_metal.rgb, colour_and_metal.a, normal_and_roughness.a,
                   normal_and_roughness.xyz);
}

#ifdef SHADOWS
// Eight filtered taps on a spiral. The point is moved off its surface by a few texels, so that it does not shade itself.
float sunlit_share(vec3 point, vec3 normal) {
    vec3 mapped = (to_shadow * vec4(point + (normal + sun.xyz) * 2.0 * sun.w, 1.0)).xyz * 0.5 + 0.5;
    float texel = 1.0 / float(textureSize(shadow_map, 0).x);
    float sum = 0.0;
    for (int i = 0; i < 8; i++) {
        float angle = 2.39996323 * float(i);
        vec2 offset = vec2(cos(angle), sin(angle)) * sqrt((float(i) + 0.5) / 8.0) * 2.0 * texel;
        sum += textureLod(shadow_map, mapped + vec3(offset, 0.0), 0.0);
    }
    vec3 from_middle = abs(mapped * 2.0 - 1.0);
    return mix(sum / 8.0, 1.0, smoothstep(0.85, 1.0, max(from_middle.x, max(from_middle.y, from_middle.z))));
}
#else
float sunlit_share(vec3 point, vec3 normal) {
    return 1.0;
}
#endif

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = texelFetch(depths, pixel, 0).r;
    vec3 point = point_seen(gl_FragCoord.xy / picture.xy, depth);
#ifdef LAMP
    float left = 1.0 - distance(point, lamp.xyz) / lamp.w;
    if (left <= 0.0)
        discard;
#endif
    if (depth == 1.0)
        discard;

    Surface surface = read_surface(pixel);
    float away = distance(point, eye.xyz);
    vec3 direction = (point - eye.xyz) / away;
    float fog = fog_share(away);
#ifdef LAMP
    vec3 lit = lamp_light * left * left * direct_light(surface, direction, normalize(lamp.xyz - point));
    colour = vec4(bounded(lit) * (1.0 - fog), 0.0);
#else
    // Blending fogs the emission that is there already.
    vec3 lit = daylight(surface, direction, ambient_light(harmonics, surface.normal), sunlit_share(point, surface.normal));
    colour = vec4(mix(bounded(lit), fog_light(direction, fog), fog), fog);
#endif
}
#endif
