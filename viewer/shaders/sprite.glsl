// Kinds: 0 a glow and 1 a shot, which face the camera and stretch to their tails; 2 a shadow and 3 a ring,
// which lie on the field. A glow with an alpha has no caps, so that the pieces of a trail join evenly.
PASSED vec2 local;
flat PASSED vec4 shade;
flat PASSED vec2 form; // the kind, and the half length in radii

#ifdef VERTEX
layout(location = 0) in vec4 head; // and size
layout(location = 1) in vec4 tail; // and kind
layout(location = 2) in vec4 paint;

void main() {
    vec2 corner = CORNER * 2.0 - 1.0;
    vec3 position = place_on_field(head.xyz);
    float size = head.w;
    shade = paint, form = vec2(tail.w, 0.0), local = corner;
    if (tail.w > 1.5) {
        position += footing(head.x - 0.5) * vec3(corner.x, 0.0, corner.y) * size;
    } else {
        vec3 end = place_on_field(tail.xyz);
        vec4 a = view_projection * vec4(position, 1.0), b = view_projection * vec4(end, 1.0);
        // One that is smaller than a pixel or so is drawn larger and dimmer, so that it does not shimmer. One that is
        // about to hit the camera fades, so that it does not fill the picture.
        size = max(size, 2.4 * a.w * right.w / picture.y);
        float shrunk = head.w / max(size, 1e-9);
        float clear_of_camera = smoothstep(0.5, 3.0, (a.w - 0.03) / max(size, 1e-6));
        shade.rgb *= shrunk * shrunk * clear_of_camera;
        size *= step(1e-3, clear_of_camera) * step(1e-7, head.w);
        vec2 run = (b.xy / max(b.w, 0.05) - a.xy / max(a.w, 0.05)) * picture.xy + vec2(1e-3, 0.0);
        vec2 ahead = normalize(run), offset = ahead * corner.x + vec2(-ahead.y, ahead.x) * corner.y;
        vec3 seen = end - position, to_eye = normalize(eye.xyz - position);
        form.y = 0.5 * length(seen - to_eye * dot(seen, to_eye)) / max(size, 1e-5);
        local.x *= 1.0 + form.y;
        if (tail.w < 0.5 && paint.a > 0.0)
            local.x = 0.0, offset = vec2(-ahead.y, ahead.x) * corner.y;
        position = mix(position, end, CORNER.x) + (right.xyz * offset.x + up.xyz * offset.y) * size;
    }
    gl_Position = view_projection * vec4(position, 1.0);
}
#else
void main() {
    float away = length(vec2(max(abs(local.x) - form.y, 0.0), local.y)), left = max(1.0 - away, 0.0);
    if (form.x < 0.5)
        colour = vec4(shade.rgb * left * left, 0.0);
    else if (form.x < 1.5)
        colour = vec4(shade.rgb * left * left * 1.4 + 4.0 * (1.0 - smoothstep(0.12, 0.3, away)), 0.6 * left);
    else if (form.x < 2.5) // dark, inside a faint rim of the object's own colour
        colour = vec4(shade.rgb * smoothstep(0.35, 0.66, away) * left * left * 2.2, shade.a * (1.0 - smoothstep(0.4, 0.9, away)));
    else
        colour = vec4(shade.rgb * smoothstep(0.72, 0.93, away) * (1.0 - smoothstep(0.94, 1.0, away)), 0.0);
}
#endif
