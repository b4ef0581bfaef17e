// The passes that turn the scene's light into a picture. stage/post.c says how they follow one another.
// An effect's settings are in the order of its keys in look/fields.c.
PASSED vec2 spot;

#ifdef VERTEX
void main() {
    spot = CORNER;
    gl_Position = vec4(spot * 2.0 - 1.0, 1.0, 1.0);
}
#else
uniform vec2 texel;       // of the target
uniform vec4 values[24];  // two for each effect
uniform vec4 extra;

const vec3 LUMINANCE = vec3(0.2126, 0.7152, 0.0722);
const float TONE_RATE = 1.25;

vec4 around(vec2 reach) {
    return 0.25 * (texture(source, spot + reach) + texture(source, spot - reach) +
                   texture(source, spot + vec2(reach.x, -reach.y)) + texture(source, spot - vec2(reach.x, -reach.y)));
}

vec3 bright_part(vec3 light, float threshold) {
    return light * smoothstep(0.05, 1.0, max(light.r, max(light.g, light.b)) / threshold);
}

// Its radius in shorter sides of the picture. It is negative in front of the focus.
float blur_at(vec2 at) {
    float away = distance(point_seen(at, textureLod(depths, at, 0.0).r), eye.xyz);
    return values[0].y * max(1.0 - values[0].x / away, -1.5);
}

vec3 split_tone(vec3 light, vec4 shadows, vec4 highlights) {
    float level = dot(light, LUMINANCE);
    vec3 hue = mix(shadows.rgb, highlights.rgb, level / (level + highlights.w)) + 1e-4;
    return light * mix(vec3(1.0), hue / dot(hue, LUMINANCE), shadows.w);
}

vec3 vignette(vec3 light, vec4 corners, vec4 unused) {
    float edge = 2.0 * dot(spot - 0.5, spot - 0.5);
    return (light + corners.rgb * edge * edge) * (1.0 - corners.w * edge);
}

vec3 grade(vec3 light, vec4 gain, vec4 lift) {
    const float MIDDLE_GREY = 0.2;
    light = light * gain.rgb + lift.rgb;
    float level = dot(light, LUMINANCE) + 1e-6;
    return max(mix(vec3(level), light, gain.w), 0.0) * pow(level / MIDDLE_GREY, lift.w - 1.0);
}

// The brightest light burns to white. A dither hides the steps of a byte.
vec4 finish(vec4 light) {
    light.rgb += 0.035 * max(light.r + light.g + light.b - 1.5, 0.0);
    vec3 shown = sqrt(1.0 - exp(-TONE_RATE * light.rgb)) * (1.0 - air.z);
    if (picture.z < 0.5)
        return vec4(shown + (hash(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
    // Light that falls on nothing covers what is behind it as much as it is bright.
    float cover = clamp(light.a, 0.0, 1.0);
    shown *= mix(smoothstep(0.0, 0.15, max(shown.r, max(shown.g, shown.b))), 1.0, cover);
    return vec4(shown, max(cover, max(shown.r, max(shown.g, shown.b))));
}

void main() {
#if defined(GATHER)
    // Bloom is a chain of shrinking and growing blurs (Bjorge 2015).
    colour = vec4(bright_part(around(texel * 0.25).rgb, extra.x), 1.0);
#elif defined(SHRINK)
    colour = vec4(mix(texture(source, spot), around(texel * 0.6), 0.6).rgb, 1.0);
#elif defined(GROW)
    colour = vec4(around(texel * extra.y).rgb * extra.x, 0.0);
#elif defined(SHAFTS)
    // Each pixel sums what is bright on its way to the light, from the light's own end.
    const int TAPS = 16;
    vec2 outward = (spot - extra.xy) * vec2(picture.x / picture.y, 1.0);
    float away = length(outward) + 1e-5;
    float reach = values[1].y;
    float span = min(1.0, 0.6 * reach / away);
    // The four pixels of each square start at different shares of a step, and the next pass averages them.
    ivec2 corner = ivec2(gl_FragCoord.xy) & 1;
    float start = 0.25 * float(2 * (corner.x ^ corner.y) + corner.y);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < TAPS; i++)
        sum += min(textureLod(source, mix(extra.xy, spot, span * (float(i) + start) / float(TAPS)), 0.0).rgb, 4.0 * values[1].x);
    float angle = atan(outward.y, outward.x + 1e-6);
    float turn = values[1].w;
    float rays = 0.5 + 0.25 * sin(angle * 7.0 + turn * 2.0) + 0.15 * sin(angle * 17.0 - turn * 3.0) + 0.1 * sin(angle * 29.0 + turn);
    float split = mix(1.0, 4.0 * rays * rays * rays, values[1].z);
    colour = vec4(sum / float(TAPS) * values[0].w * extra.z * split * exp(-2.0 * away / reach), 0.0);
#elif defined(MEASURE_BLUR)
    colour = vec4(texture(source, spot).rgb, blur_at(spot));
#elif defined(BLUR)
    // Each tap counts if its own blur reaches here. Only what is in front can spill over something sharper.
    const int TAPS = 32;
    vec4 middle = textureLod(source, spot, 0.0);
    vec2 scale = min(picture.x, picture.y) / picture.xy;
    vec3 sum = middle.rgb;
    float spill = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float radius = 1.2 * values[0].y * sqrt((float(i) + 0.5) / float(TAPS));
        float angle = 2.39996323 * float(i);
        vec4 tap = textureLod(source, spot + radius * scale * vec2(cos(angle), sin(angle)), 0.0);
        float blur = tap.a > middle.a ? min(abs(tap.a), 2.0 * abs(middle.a)) : abs(tap.a);
        float weight = clamp((blur - radius) / (0.15 * values[0].y + 1e-6) + 0.5, 0.0, 1.0);
        sum += mix(sum / float(i + 1), tap.rgb, weight);
        spill = max(spill, -weight * tap.a);
    }
    colour = vec4(sum / float(TAPS + 1), spill);
#elif defined(FOCUS)
    vec4 sharp = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    vec4 blurred = texture(second, spot);
    float pixels = max(abs(blur_at(spot)), 0.5 * blurred.a) * min(picture.x, picture.y);
    colour = vec4(mix(sharp.rgb, blurred.rgb, smoothstep(0.5, 2.0, pixels)), sharp.a);
#elif defined(FEEDBACK)
    // The brighter of the two is kept, so that light cannot pile up, at any frame rate.
    float seconds = extra.x;
    float angle = -values[0].z * seconds;
    vec2 earlier = screen_of(spot) - vec2(values[0].w, values[1].x) * seconds;
    earlier = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * earlier * exp(-values[0].y * seconds);
    earlier = earlier / screen_of(vec2(1.0)) * 0.5 + 0.5;
    vec4 now = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    float kept = extra.y * float(earlier == clamp(earlier, 0.0, 1.0));
    colour = vec4(max(now.rgb, texture(second, earlier).rgb * kept), now.a);
#elif defined(COMBINE)
    vec4 light = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    STEPS
    colour = light;
#elif defined(UNDO_TONE)
    vec4 shown = texture(source, spot);
    colour = vec4(-log(1.0 - 0.96 * shown.rgb * shown.rgb) / TONE_RATE, shown.a);
#elif defined(SMOOTH_EDGES)
    // Where the brightness steps, the picture is blurred along the step.
    float north_west = dot(texture(source, spot + vec2(-0.5, 0.5) * texel).rgb, LUMINANCE);
    float north_east = dot(texture(source, spot + vec2(0.5, 0.5) * texel).rgb, LUMINANCE);
    float south_west = dot(texture(source, spot + vec2(-0.5, -0.5) * texel).rgb, LUMINANCE);
    float south_east = dot(texture(source, spot + vec2(0.5, -0.5) * texel).rgb, LUMINANCE);
    vec2 slope = vec2(north_east + south_east - north_west - south_west, north_west + north_east - south_west - south_east);
    vec2 along = vec2(-slope.y, slope.x) / (min(abs(slope.x), abs(slope.y)) + 0.25 * length(slope) + 1e-4);
    along = clamp(along, -2.0, 2.0) * texel * 0.45;
    vec4 smoothed = 0.5 * (texture(source, spot + along) + texture(source, spot - along));
    colour = mix(texelFetch(source, ivec2(gl_FragCoord.xy), 0), smoothed, smoothstep(0.03, 0.12, length(slope)));
#elif defined(TRANSITION)
    // The kinds are those of wb_transition_kind. A wipe and an iris have a soft edge, which starts and ends out of sight.
    const float SOFTNESS = 0.25;
    float front = extra.y < 1.5 ? spot.x : length(screen_of(spot)) / length(screen_of(vec2(1.0)));
    float share = extra.y < 0.5 ? extra.x : clamp((extra.x * (1.0 + SOFTNESS) - front) / SOFTNESS, 0.0, 1.0);
    colour = mix(texture(source, spot), texture(second, spot), share);
#else
    // A plain copy, dimmed.
    vec4 shown = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    colour = vec4(shown.rgb * (1.0 - air.z), shown.a);
#endif
}
#endif
