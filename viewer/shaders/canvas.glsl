// Rounded boxes and glyphs, in pixels from the top left.
PASSED vec2 local;
flat PASSED vec4 size_and_form, shade;
flat PASSED vec2 glyph;

#ifdef VERTEX
layout(location = 0) in vec4 box;
layout(location = 1) in vec4 form; // the glyph's place, the rounding, 1 for a glyph
layout(location = 2) in vec4 paint;

void main() {
    float margin = 1.0 - form.w;
    local = CORNER * (box.zw + 2.0 * margin) - margin;
    size_and_form = vec4(box.zw, form.zw), shade = paint, glyph = form.xy;
    gl_Position = vec4(((box.xy + local) / picture.xy * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#else
void main() {
    vec2 half_size = size_and_form.xy / 2.0, beyond = abs(local - half_size) - half_size;
    vec2 inside = clamp(0.5 - beyond, vec2(0.0), min(size_and_form.xy, 1.0));
    float rounding = min(size_and_form.z, min(half_size.x, half_size.y));
    float cover = min(inside.x * inside.y, rounding < 1.0 ? 1.0 : clamp(0.5 + rounding - length(max(beyond + rounding, 0.0)), 0.0, 1.0));
    if (rounding < 0.0) // a shade that fades downward
        cover = 1.0 - smoothstep(0.3 * size_and_form.y, size_and_form.y, local.y);
    if (size_and_form.w > 0.5)
        cover = texelFetch(glyphs, ivec2(glyph + local), 0).r;
    colour = vec4(shade.rgb, 1.0) * shade.a * cover;
}
#endif
