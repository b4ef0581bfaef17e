// What the GLSL of formula/glsl.c calls. The hash and the noise are those of formula/noise.h.
#define INPUTS 21

const float LEAST_POSITIVE = 1e-20;
const uvec3 HASH_AXES = uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);

float scramble(uint bits) {
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return float(int(bits >> 8u)) / 16777216.0;
}

uint cell_of(vec3 at) {
    uvec3 bits = uvec3(ivec3(floor(at))) * HASH_AXES;
    return bits.x + bits.y + bits.z + 1u;
}

float cell_hash(vec3 at) {
    return scramble(cell_of(at));
}

float noise_face(uint cell, vec2 share) {
    float low = mix(scramble(cell), scramble(cell + HASH_AXES.x), share.x);
    float high = mix(scramble(cell + HASH_AXES.y), scramble(cell + HASH_AXES.y + HASH_AXES.x), share.x);
    return mix(low, high, share.y);
}

float value_noise(vec3 at) {
    uint cell = cell_of(at);
    vec3 share = fract(at);
    share = share * share * (3.0 - 2.0 * share);
    return mix(noise_face(cell, share.xy), noise_face(cell + HASH_AXES.z, share.xy), share.z);
}

float fine_noise(vec3 at) {
#ifdef LOW_QUALITY
    return 0.5;
#else
    return value_noise(at);
#endif
}

// GLSL leaves the angle of (0, 0) undefined.
float angle_of(float y, float x) {
    return atan(y, x == 0.0 && y == 0.0 ? 1.0 : x);
}

float pixel_change(float value) {
#ifdef FRAGMENT
    return fwidth(value);
#else
    return 0.0;
#endif
}

// The channels are those of wb_music_channel.
float read_music(int channel, float band, float ahead) {
    float row = music_at(ahead);
    if (channel < 2)
        return textureLod(spectrum, vec2(band, row), 0.0)[clamp(channel + 1, 1, 2)];
    // A software renderer filters floats slowly. Colours change too gently to need it, and counts need it one way only.
    int number = max(channel - 2, 0);
    float place = row * MUSIC_ROWS - 0.5;
    int before = int(floor(place));
    int last_row = int(MUSIC_ROWS) - 1;
    float first = texelFetch(timeline, ivec2(number / 3, before & last_row), 0)[number % 3];
    if (number >= 3)
        return first;
    return mix(first, texelFetch(timeline, ivec2(0, (before + 1) & last_row), 0)[number % 3], fract(place));
}

// A cover that is not square is cropped to its middle.
vec3 read_cover(float u, float v, float blur) {
    vec2 size = vec2(textureSize(cover, 0));
    vec2 spot = 0.5 + (vec2(u, 1.0 - v) - 0.5) * min(size.x, size.y) / size;
    float side = max(size.x, size.y);
    float sharpest = log2(max(max(pixel_change(spot.x), pixel_change(spot.y)) * side, 1.0));
    vec3 shown = textureLod(cover, spot, max(blur * log2(side), sharpest)).rgb;
    // This undoes the tone curve of post.glsl, short of pure white, so that the art shows as it was made.
    return -log(1.0 - 0.96 * shown * shown) / 1.25;
}
