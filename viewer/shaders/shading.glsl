// How a surface answers light, for both the deferred passes and the one pass of low quality.
struct Surface {
    vec3 colour;
    float metal;
    float roughness;
    vec3 normal;
};

// What a surface that is no metal reflects head on.
const float PLAIN_REFLECTANCE = 0.03;
// A smoother one's highlight would be smaller than a pixel, and would sparkle.
const float LEAST_ROUGHNESS = 0.12;

// The sky is mapped onto an octahedron, unfolded with straight up in the middle.
vec2 sky_spot(vec3 direction) {
    vec2 flat_spot = direction.xz / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    if (direction.y < 0.0)
        flat_spot = (1.0 - abs(flat_spot.yx)) * (step(0.0, flat_spot) * 2.0 - 1.0);
    return flat_spot * 0.5 + 0.5;
}

vec3 sky_direction(vec2 spot) {
    vec2 flat_spot = spot * 2.0 - 1.0;
    float height = 1.0 - abs(flat_spot.x) - abs(flat_spot.y);
    if (height < 0.0)
        flat_spot = (1.0 - abs(flat_spot.yx)) * (step(0.0, flat_spot) * 2.0 - 1.0);
    return normalize(vec3(flat_spot.x, height, flat_spot.y));
}

vec3 sky_light(vec3 direction) {
    return textureLod(sky_map, sky_spot(direction), 0.0).rgb;
}

// The first nine spherical harmonics, without their constant factors.
float harmonic(int index, vec3 d) {
    float terms[9] = float[](1.0, d.y, d.z, d.x, d.x * d.y, d.y * d.z, 3.0 * d.z * d.z - 1.0, d.x * d.z, d.x * d.x - d.y * d.y);
    return terms[index];
}

void fetch_harmonics(out vec3 harmonics[9]) {
    for (int i = 0; i < 9; i++)
        harmonics[i] = texelFetch(sky_harmonics, ivec2(i, 0), 0).rgb;
}

// The sky's light on a white, matt surface.
vec3 ambient_light(vec3 harmonics[9], vec3 normal) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 9; i++)
        sum += harmonics[i] * harmonic(i, normal);
    return max(sum, 0.0);
}

float fifth_power(float x) {
    return x * x * x * x * x;
}

// Of a light from one direction: Lambert's diffuse, and a GGX highlight with Schlick's Fresnel term.
vec3 direct_light(Surface surface, vec3 direction, vec3 to_light) {
    vec3 halfway = normalize(to_light - direction);
    float facing = max(dot(surface.normal, to_light), 0.0);
    float aligned = max(dot(surface.normal, halfway), 0.0);
    float opening = max(dot(to_light, halfway), 0.1);

    float roughness = max(surface.roughness, LEAST_ROUGHNESS);
    float width = roughness * roughness * roughness * roughness;
    float falloff = aligned * aligned * (width - 1.0) + 1.0;
    float highlight = width / (4.0 * falloff * falloff * max(opening * opening, 0.25));
    vec3 head_on = mix(vec3(PLAIN_REFLECTANCE), surface.colour, surface.metal);
    vec3 reflectance = mix(head_on, vec3(1.0), fifth_power(1.0 - opening) * (1.0 - roughness));
    return facing * (surface.colour * (1.0 - surface.metal) + reflectance * highlight);
}

// The sun and the sky. What shades a place from the sun likely hides some of the sky that it mirrors too.
vec3 daylight(Surface surface, vec3 direction, vec3 ambient, float sunlit) {
    vec3 head_on = mix(vec3(PLAIN_REFLECTANCE), surface.colour, surface.metal);
    float grazing = fifth_power(1.0 - clamp(-dot(surface.normal, direction), 0.0, 1.0));
    vec3 reflectance = mix(head_on, max(head_on, 1.0 - surface.roughness), grazing);
    vec3 mirrored = mix(sky_light(reflect(direction, surface.normal)) * (0.4 + 0.6 * sunlit), ambient, surface.roughness);
    vec3 from_sky = surface.colour * (1.0 - surface.metal) * ambient + reflectance * mirrored;
    return from_sky * sunlight.w + sunlight.rgb * sunlit * direct_light(surface, direction, sun.xyz);
}

float fog_share(float away) {
    float share = clamp((away - air.x) / max(air.y - air.x, 1e-3), 0.0, 1.0);
    return share * share * (3.0 - 2.0 * share);
}

// Thin fog is no brighter than a white cloud, or a sun that is drawn in the sky would shine through solid rock.
const float BRIGHTEST_THIN_FOG = 1.3;

// A picture without its sky fades to nothing.
vec3 fog_light(vec3 direction, float share) {
    float brightest = BRIGHTEST_THIN_FOG / max(1.0 - share * share, 1e-3);
    return min(sky_light(direction), brightest) * (1.0 - picture.z);
}
