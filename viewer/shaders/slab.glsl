// Rounded boxes on the keys game's highway, in the units of games/keys/highway.h.
uniform vec2 frame;   // its width and height
uniform vec3 highway; // how far down the frame the line is, the lean, and the far end's y

PASSED vec2 local; // from the box's middle
flat PASSED vec4 area, style, shade;

// Things fade in over this share of the highway's length.
const float FADE_SHARE = 0.2;

#ifdef VERTEX
layout(location = 0) in vec4 box;  // the middle, and half the size
layout(location = 1) in vec4 form; // the corners' radius, the blur, the fade toward its far end
layout(location = 2) in vec4 paint;

void main() {
    // Room for the blur, and for a pixel of smoothing even at the box's far end.
    float far_shrink = 1.0 + highway.y * (box.y + box.w);
    vec2 pixel = frame.y / picture.y * vec2(far_shrink, far_shrink * far_shrink);
    local = (CORNER * 2.0 - 1.0) * (box.zw + form.y + pixel);
    area = box;
    style = form;
    shade = paint;

    vec2 spot = box.xy + local;
    float shrink = 1.0 + highway.y * spot.y;
    float line = 1.0 - 2.0 * highway.x / frame.y;
    gl_Position = vec4(2.0 * spot / frame + vec2(0.0, line * shrink), 0.0, shrink);
}
#else
void main() {
    // A box that is thinner than a pixel fades, and does not shimmer.
    vec2 soft = fwidth(local) + 2.0 * style.y;
    vec2 beyond = abs(local) - area.zw;
    vec2 inside = clamp(0.5 - beyond / soft, vec2(0.0), min(2.0 * area.zw / soft, 1.0));
    float cover = inside.x * inside.y;

    float radius = min(style.x, min(area.z, area.w));
    vec2 corner = beyond + radius;
    if (radius > 0.0 && min(corner.x, corner.y) > 0.0)
        cover = min(cover, clamp(0.5 + (radius - length(corner)) / max(soft.x, soft.y), 0.0, 1.0));
    if (style.y > 0.0)
        cover *= cover;

    float left = 1.0 - style.z * clamp(0.5 + 0.5 * local.y / area.w, 0.0, 1.0);
    float in_view = 1.0 - smoothstep(1.0 - FADE_SHARE, 1.0, (area.y + local.y) / highway.z);
    colour = shade * cover * left * left * in_view;
}
#endif
