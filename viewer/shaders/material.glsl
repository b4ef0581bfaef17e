// Draws a material, whose find_surface and find_lift come before this.
// The mesh is a SHEET, TERRAIN or SOLID, or a quad for the SKY or its SKY_MAP.
// The pass is DEFERRED, into the G-buffer; FORWARD, which lights it at once; or SHADOW.
// A forward pass works out only the light that its name asks for.
#if defined(FORWARD_IN_DAYLIGHT) || defined(FORWARD_IN_DAYLIGHT_AND_FOG)
#define HAS_DAYLIGHT
#endif
#if defined(FORWARD_IN_FOG) || defined(FORWARD_IN_DAYLIGHT_AND_FOG)
#define HAS_FOG
#endif

// In the order of look/model.h.
void list_inputs(vec3 position, vec3 normal, vec3 direction, vec2 screen, vec3 local, vec3 paint, vec2 extra, float away,
                 out float inputs[INPUTS]) {
    inputs = float[](position.x, position.y, position.z, normal.x, normal.y, normal.z, direction.x, direction.y, direction.z,
                     screen.x, screen.y, 0.0, local.x, local.y, local.z, paint.r, paint.g, paint.b, extra.x, extra.y, away);
}

#if defined(SKY) || defined(SKY_MAP)
PASSED vec2 spot;

#ifdef VERTEX
void main() {
    spot = CORNER;
    gl_Position = vec4(spot * 2.0 - 1.0, 1.0, 1.0);
}
#else
// A sky is this far off, for a formula that asks.
const float SKY_DISTANCE = 100.0;

void main() {
#ifdef SKY
    vec3 direction = normalize(point_seen(spot, 0.9) - eye.xyz);
    vec2 screen = screen_of(spot);
#else
    // A sky that is drawn on the screen is spread over the directions, so that its colours still give light.
    vec3 direction = sky_direction(spot);
    vec2 screen = 1.5 * vec2(dot(direction, right.xyz), dot(direction, up.xyz));
#endif
    float inputs[INPUTS];
    float outputs[12];
    list_inputs(direction * SKY_DISTANCE, -direction, direction, screen, direction, vec3(1.0), vec2(0.0, 1.0), SKY_DISTANCE, inputs);
    find_surface(inputs, outputs);
    colour = vec4(bounded(vec3(outputs[5], outputs[6], outputs[7])), 1.0);
}
#endif

#else
PASSED vec3 position, world, facing, local;
flat PASSED vec4 paint; // and the index
PASSED float openness;
#ifdef HAS_DAYLIGHT
PASSED vec3 ambient;
#endif

#ifdef VERTEX
float lift_at(vec3 at, vec3 normal) {
    float inputs[INPUTS];
    float outputs[1];
    vec3 seen = place(at) - eye.xyz;
    list_inputs(at, normal, normalize(seen), vec2(0.0), local, paint.rgb, vec2(paint.a, openness), length(seen), inputs);
    find_lift(inputs, outputs);
    return outputs[0];
}

#if defined(SHEET)
uniform int columns;
uniform vec4 grid; // the first corner's x and z, and a cell's
uniform vec2 ends; // its least and greatest z
uniform float height;

void find_vertex() {
    vec2 corner = grid.xy + grid.zw * vec2(gl_VertexID % (columns + 1), gl_VertexID / (columns + 1));
    position = vec3(corner.x, height, clamp(corner.y, ends.x, ends.y));
    vec3 normal = vec3(0.0, 1.0, 0.0);
#ifdef HAS_LIFT
    float lift = lift_at(position, normal);
    vec2 rise = vec2(lift_at(position + vec3(grid.z, 0.0, 0.0), normal), lift_at(position + vec3(0.0, 0.0, grid.w), normal)) - lift;
    normal = normalize(vec3(-rise.x / grid.z, 1.0, -rise.y / grid.w));
    position.y += lift;
#endif
    world = place(position);
    facing = footing(position.x) * normal;
}
#elif defined(TERRAIN)
layout(location = 0) in vec4 vertex; // and its openness
layout(location = 1) in vec4 normal;
uniform float chunk_start;

void find_vertex() {
    openness = vertex.w;
    position = vertex.xyz + vec3(0.0, 0.0, chunk_start);
    position += normal.xyz * lift_at(position, normal.xyz);
    world = place(position);
    facing = footing(position.x) * normal.xyz;
}
#else
layout(location = 0) in vec4 vertex;
layout(location = 1) in vec4 normal;
layout(location = 2) in vec4 centre; // and the index
layout(location = 3) in vec4 turn;   // a quaternion
layout(location = 4) in vec4 size;
layout(location = 5) in vec4 solid_paint;

vec3 turned(vec3 point) {
    return point + 2.0 * cross(turn.xyz, cross(turn.xyz, point) + turn.w * point);
}

void find_vertex() {
    local = vertex.xyz;
    paint = vec4(solid_paint.rgb, centre.w);
    vec3 outward = turned(normalize(normal.xyz / size.xyz));
    vec3 offset = turned(vertex.xyz * size.xyz);
    offset += outward * lift_at(centre.xyz + offset, outward);
    position = centre.xyz + offset;
    world = place(centre.xyz) + footing(centre.x) * offset;
    facing = footing(centre.x) * outward;
}
#endif

void main() {
    local = vec3(0.0);
    paint = vec4(1.0, 1.0, 1.0, 0.0);
    openness = 1.0;
    find_vertex();
#ifdef HAS_DAYLIGHT
    vec3 harmonics[9];
    fetch_harmonics(harmonics);
    ambient = ambient_light(harmonics, facing);
#endif
#ifdef SHADOW
    gl_Position = to_shadow * vec4(world, 1.0);
#else
    gl_Position = view_projection * vec4(world, 1.0);
#endif
}

#else
#ifdef DEFERRED
layout(location = 1) out vec4 colour_and_metal;
layout(location = 2) out vec4 normal_and_roughness;
#endif

void main() {
    float away = distance(world, eye.xyz);
    vec3 direction = (world - eye.xyz) / away;
    vec3 normal = normalize(facing);
    float inputs[INPUTS];
    float outputs[12];
    list_inputs(position, normal, direction, screen_of(gl_FragCoord.xy / picture.xy), local, paint.rgb, vec2(paint.a, openness),
                away, inputs);
    find_surface(inputs, outputs);
#ifdef HAS_HOLES
    if (outputs[11] < 0.5)
        discard;
#endif

    vec3 emission = bounded(vec3(outputs[5], outputs[6], outputs[7]));
    vec3 tilted = normal + vec3(outputs[8], outputs[9], outputs[10]);
    Surface surface = Surface(min(bounded(vec3(outputs[0], outputs[1], outputs[2])), 1.0), clamp(outputs[3], 0.0, 1.0),
                              clamp(outputs[4], 0.0, 1.0), normalize(tilted));
#if defined(DEFERRED)
    colour = vec4(emission, 1.0);
    // The root gives dark colours more of a byte's steps.
    colour_and_metal = vec4(sqrt(surface.colour), surface.metal);
    normal_and_roughness = vec4(surface.normal, surface.roughness);
#elif !defined(SHADOW)
    colour = vec4(emission, 1.0);
#ifdef HAS_DAYLIGHT
    colour.rgb += bounded(daylight(surface, direction, ambient, 1.0));
#endif
#ifdef HAS_FOG
    float fog = fog_share(away);
    colour = mix(colour, vec4(fog_light(direction, fog), 0.0), fog);
#endif
#endif
}
#endif
#endif
