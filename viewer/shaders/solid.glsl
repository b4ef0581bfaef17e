// Flat-shaded solids with glowing edges.
flat PASSED vec3 face_colour, edge_colour;
flat PASSED float has_faces;
PASSED vec3 to_edges;

#ifdef VERTEX
layout(location = 0) in vec4 vertex; // and its glow
layout(location = 1) in vec4 normal;
layout(location = 2) in vec4 edges;
layout(location = 3) in vec4 spot; // and size
layout(location = 4) in vec4 pose; // roll, pitch, yaw and flash
layout(location = 5) in vec4 body;
layout(location = 6) in vec4 edge;

mat2 turn(float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

vec3 posed(vec3 point) {
    point.xy = turn(pose.x) * point.xy;
    point.yz = turn(pose.y) * point.yz;
    point.zx = turn(pose.z) * point.zx;
    return footing(spot.x - 0.5) * (point * vec3(1.0, 1.0, -1.0)); // a shape's z is toward the camera
}

void main() {
    vec3 position = place_on_field(spot.xyz) + posed(vertex.xyz) * spot.w, facing = posed(normal.xyz), to_eye = normalize(eye.xyz - position);
    vec3 key = normalize(up.xyz - 0.6 * right.xyz + 0.45 * to_eye);
    float lit = max(dot(facing, key), 0.0), rim = 1.0 - max(dot(facing, to_eye), 0.0);
    face_colour = body.rgb * (0.1 + 0.9 * lit * lit) + tint.rgb * 0.1 * rim * rim + edge.rgb * (0.008 + vertex.w * (0.35 + 0.65 * lit)) + pose.w * 1.5;
    edge_colour = edge.rgb;
    has_faces = body.a;
    to_edges = edges.xyz;
    gl_Position = view_projection * vec4(position, 1.0);
}
#else
void main() {
    vec3 pixels = to_edges / (fwidth(to_edges) + 1e-6);
    float nearest = min(pixels.x, min(pixels.y, pixels.z)), half_width = picture.y / 1080.0 * (0.45 + 0.7 * min(gl_FragCoord.w, 1.4));
    if (has_faces == 0.0 && nearest > half_width + 0.3) // so an outline is unbroken even in a small picture
        discard;
    float on_edge = has_faces == 0.0 ? 1.0 : stripe(nearest, half_width, 1.0);
    colour = vec4(mix(face_colour, edge_colour, on_edge), 1.0);
}
#endif
