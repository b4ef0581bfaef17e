// What goes round a user's shader, which was written for Shadertoy. Every name of ours starts with wb.

#ifdef WB_VERTEX
// One triangle that covers the picture.
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
#endif

#ifdef WB_BEFORE_FILE
// WebGL has packHalf2x16 and its like built in.
#ifdef GL_ARB_shading_language_packing
#extension GL_ARB_shading_language_packing : enable
#endif

#define HW_PERFORMANCE 1
// What older shaders call these.
#define iGlobalTime iTime
#define texture2D texture
// These are built in on the desktop, but free in WebGL, where many shaders define them.
#define noise1 wbOwnNoise1
#define noise2 wbOwnNoise2
#define noise3 wbOwnNoise3
#define noise4 wbOwnNoise4
// A file may have a main that calls mainImage for some other player. It is compiled, and never run.
#define main wbOwnMain
#define gl_FragColor wbColour

uniform vec3 iResolution;
uniform float iTime;
uniform float iTimeDelta;
uniform int iFrame;
uniform float iFrameRate;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform float iSampleRate;
uniform float iChannelTime[4];
uniform vec3 iChannelResolution[4];
uniform sampler2D iChannel0;
uniform sampler2D iChannel1;
uniform sampler2D iChannel2;
uniform sampler2D iChannel3;

uniform bool wbIsTransparent;
layout(location = 0) out vec4 wbColour;
#endif

#ifdef WB_AFTER_FILE
#undef main
void main() {
    vec4 wbResult = vec4(0.0, 0.0, 0.0, 1.0);
    vec2 wbPixel = gl_FragCoord.xy;
    mainImage(wbResult, wbPixel);
    // A screen shows NaN as black, but a buffer of floats would keep it, and a blur would spread it.
    wbResult = clamp(mix(wbResult, vec4(0.0), isnan(wbResult)), 0.0, 1.0);
    float wbAlpha = wbIsTransparent ? wbResult.a : 1.0;
    wbColour = vec4(wbResult.rgb * wbAlpha, wbAlpha);
}
#endif
