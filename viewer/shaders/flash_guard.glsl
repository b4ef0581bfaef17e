// The passes of the flash limit, in the order in which they run. stage/flash_guard.c says how they fit together,
// and has the sizes of their targets.

const int GUARD_CELLS = 24;                              // along each side of the picture
const int WINDOW_CELLS = 8;                              // along each side of a window
const int GUARD_WINDOWS = GUARD_CELLS - WINDOW_CELLS + 1; // along each side: there is one at every cell
const float WINDOW_AREA = float(WINDOW_CELLS * WINDOW_CELLS);

uniform sampler2D guard_picture, guard_last_shown, guard_cells, guard_means, guard_trackers, guard_verdicts,
    guard_windows, guard_alarm, guard_damping, guard_gains;
uniform float guard_seconds; // since the last picture
uniform bool guard_is_first; // there was no last picture
uniform float guard_dither;  // from 0 to 1, and different for each picture

// The share of the new picture that is shown, at a cell's lower left, lower right, upper left and upper right.
vec4 corner_gains(ivec2 cell) {
    return vec4(texelFetch(guard_gains, cell, 0).x, texelFetch(guard_gains, cell + ivec2(1, 0), 0).x,
                texelFetch(guard_gains, cell + ivec2(0, 1), 0).x, texelFetch(guard_gains, cell + ivec2(1, 1), 0).x);
}

#if defined(BLEND)
// A quad for each cell that is damped, which mixes the picture with the last one shown.
flat PASSED vec4 cell_gains;
PASSED vec2 in_cell;
PASSED vec2 in_picture;

#ifdef VERTEX
void main() {
    ivec2 cell = ivec2(gl_InstanceID % GUARD_CELLS, gl_InstanceID / GUARD_CELLS);
    cell_gains = corner_gains(cell);
    in_cell = cell_gains == vec4(1.0) ? vec2(0.0) : CORNER;
    in_picture = (vec2(cell) + in_cell) / float(GUARD_CELLS);
    gl_Position = vec4(in_picture * 2.0 - 1.0, 0.0, 1.0);
}
#else
void main() {
    vec2 sides = mix(cell_gains.xy, cell_gains.zw, in_cell.y);
    float gain = clamp(mix(sides.x, sides.y, in_cell.x), 0.0, 1.0);
    vec4 wanted = texelFetch(guard_picture, ivec2(gl_FragCoord.xy), 0);
    vec4 before = texture(guard_last_shown, in_picture);
    // Squares are near enough to light. Alpha goes the same way, so that no colour exceeds it.
    vec4 mixed = sqrt(mix(before * before, wanted * wanted, gain));
    // Without dither, a slow fade in 8 bits would stick. It stays under half a level, so a still pixel is kept.
    float dither = fract(guard_dither + dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    colour = floor(mixed * 255.0 + 0.5 + 0.98 * dither) / 255.0;
}
#endif

#elif defined(VERTEX)
void main() {
    gl_Position = vec4(CORNER * 2.0 - 1.0, 0.0, 1.0);
}

#else
// A level is a vec2 of luminance and saturated red. A vec4 of levels has the picture's and then what was last shown.

// WCAG's limit: a swing is a change of 0.1 against the last one, and a second may hold six.
const float LIMIT_SWING = 0.1;
const int LIMIT_SWINGS = 6;
// Smaller swings are counted, over a little longer, to leave a margin for video compression.
const float COUNTED_SWING = 0.08;
const float MEMORY_SECONDS = 1.02;
const float SLOWEST_PERIOD = MEMORY_SECONDS / 3.0;

// What is left of a damped strobe: under COUNTED_SWING, so that it uses up no swings.
const float DAMPED_SWING = 0.055;
// How far a level with no swings left may turn back. Flashing cells stop first, which leaves the others room to move.
const float FLASHING_ROOM = 0.04;
const float CALM_ROOM = 0.07;

// The rows of guard_means are the cells' and then the windows'. guard_trackers has such a band for each of these.
const int REGION_ROWS = GUARD_CELLS + GUARD_WINDOWS;
const int BAND_ORIGIN = 0;  // the level at which the present swing began
const int BAND_EXTREME = 1; // the furthest that it has gone
const int BAND_SWINGS = 2;  // and the next five: the seconds until each swing is forgotten, newest first

vec4 tracked(ivec2 region, int band) {
    return texelFetch(guard_trackers, region + ivec2(0, band * REGION_ROWS), 0);
}

// 1 where the present swing rises, and -1 where it falls.
vec4 swing_direction(vec4 origin, vec4 extreme) {
    return 2.0 * step(origin, extreme) - 1.0;
}

float larger_of(vec2 pair) {
    return max(pair.x, pair.y);
}

// What a region's tracker says of the new picture.
struct Judgement {
    float amplitude; // of the picture's swings if it is flashing, or else 0
    float period;    // of those, in seconds
    float swinging;  // if it is flashing, the sign of a swing that it has just made, or else 0
    vec2 forbidden;  // the sign of a change to what is shown that would be a swing too many, or 0
    vec2 turned;     // how far what is shown has already gone that way
};

// A region starts to flash when the picture would break the limit, and goes on while the picture swings too fast.
Judgement judge_region(ivec2 region, float last_amplitude) {
    const float FADE_SECONDS = 1.0; // of the amplitude: long enough to hold it from one swing's peak to the next
    const float CONCURRENT_SECONDS = 0.03; // swings this close are seen as one
    vec4 level = texelFetch(guard_means, region, 0);
    vec4 origin = tracked(region, BAND_ORIGIN);
    vec4 extreme = tracked(region, BAND_EXTREME);
    vec2 is_spent = vec2(greaterThan(tracked(region, BAND_SWINGS + LIMIT_SWINGS - 1).zw, vec2(0.0)));

    Judgement found;
    found.forbidden = -swing_direction(origin, extreme).zw * is_spent;
    found.turned = (level.zw - extreme.zw) * found.forbidden;
    vec2 breaks_limit = step(COUNTED_SWING, (level.xy - extreme.zw) * found.forbidden);

    vec2 newest = tracked(region, BAND_SWINGS).xy;
    vec2 period = (newest - tracked(region, BAND_SWINGS + 4).xy) / 2.0;
    vec2 is_fast = step(period, vec2(SLOWEST_PERIOD)) * step(MEMORY_SECONDS - SLOWEST_PERIOD, newest);
    vec2 is_flashing = max(breaks_limit, last_amplitude > 0.0 ? is_fast : vec2(0.0));

    float held = max(last_amplitude * exp(-guard_seconds / FADE_SECONDS), COUNTED_SWING);
    found.amplitude = larger_of(is_flashing * max(abs(extreme - origin).xy, held));
    found.period = min(larger_of(is_flashing * period), SLOWEST_PERIOD);

    vec2 has_swung = is_flashing * step(MEMORY_SECONDS - CONCURRENT_SECONDS, newest);
    vec2 swinging = mix(has_swung * swing_direction(origin, extreme).xy, found.forbidden, breaks_limit);
    found.swinging = swinging.x != 0.0 ? swinging.x : swinging.y;
    return found;
}

// The time constant of the low-pass filter that brings a square wave down to DAMPED_SWING.
float lag_for(float amplitude, float period) {
    return amplitude * period / (4.0 * DAMPED_SWING);
}

// The largest share of a forbidden change that fits in the room.
float gain_within(vec2 room, vec2 change) {
    const float NEGLIGIBLE = 1e-5;
    vec2 gain = (max(room, 0.0) + NEGLIGIBLE) / max(change, NEGLIGIBLE);
    return min(1.0, min(gain.x, gain.y));
}

bool is_alarm_on() {
    return texelFetch(guard_alarm, ivec2(0), 0).x > 0.0;
}

#if defined(MEASURE)
// Each cell's levels.

vec2 level_of(vec3 display) {
    // WCAG's limit for red is a change of 20/320 in R - G - B, where R is 0.8 or more of the three.
    const float RED_SCALE = LIMIT_SWING / (20.0 / 320.0);
    vec3 linear = display * display * (0.76 + 0.24 * display); // within 0.01 of sRGB's curve
    float red_share = linear.r / (linear.r + linear.g + linear.b + 1e-6);
    float red = (linear.r - linear.g - linear.b) * clamp((red_share - 0.7) * 10.0, 0.0, 1.0);
    return vec2(dot(linear, vec3(0.2126, 0.7152, 0.0722)), red * RED_SCALE);
}

void main() {
    // A Fibonacci lattice, which favours no row, column or diagonal. Its cost is the same at any size.
    const int POINTS = 89;
    const float STRIDE = 55.0 / 89.0;
    ivec2 cell = ivec2(gl_FragCoord.xy);
    vec2 cell_pixels = vec2(textureSize(guard_picture, 0)) / float(GUARD_CELLS);
    vec2 sum = vec2(0.0);
    for (int i = 0; i < POINTS; i++) {
        vec2 within = vec2(float(i) / float(POINTS), fract(float(i) * STRIDE + 0.5 / float(POINTS)));
        sum += level_of(texelFetch(guard_picture, ivec2((vec2(cell) + within) * cell_pixels), 0).rgb);
    }
    vec2 level = sum / float(POINTS);

    // BLEND is linear, so what it showed need not be measured.
    vec4 before = texelFetch(guard_cells, cell, 0);
    vec2 shown = mix(before.xy, before.zw, 1.0 - dot(corner_gains(cell), vec4(0.25)));
    colour = vec4(level, guard_is_first ? level : shown);
}

#else
// Red in a window's mean counts by half, so that it takes about as much of it as of white to make a swing.
const vec2 WINDOW_WEIGHTS = vec2(1.0, 0.5);

#if defined(AVERAGE)
// Each region's levels.
void main() {
    ivec2 region = ivec2(gl_FragCoord.xy);
    bool is_window = region.y >= GUARD_CELLS && region.x < GUARD_WINDOWS;
    ivec2 first = ivec2(region.x, region.y % GUARD_CELLS);
    int count = is_window ? WINDOW_CELLS * WINDOW_CELLS : 1;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < count; i++)
        sum += texelFetch(guard_cells, first + ivec2(i % WINDOW_CELLS, i / WINDOW_CELLS), 0);
    colour = is_window ? sum * WINDOW_WEIGHTS.xyxy / WINDOW_AREA : sum;
}

#elif defined(TRACK)
// Follows each level's swings. A vec4 of 0 or 1 stands for four conditions.
void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    int band = at.y / REGION_ROWS;
    ivec2 region = ivec2(at.x, at.y - band * REGION_ROWS);
    vec4 level = texelFetch(guard_means, region, 0);
    vec4 origin = tracked(region, BAND_ORIGIN);
    vec4 extreme = tracked(region, BAND_EXTREME);

    // Until the first swing, the origin and the extreme are the ends of the range so far.
    vec4 last_size = abs(extreme - origin);
    vec4 onward = (level - extreme) * swing_direction(origin, extreme);
    bvec4 turns = greaterThanEqual(-onward, min(last_size, COUNTED_SWING));
    origin = mix(origin, extreme, turns);
    extreme = mix(mix(extreme, level, greaterThan(onward, vec4(0.0))), level, turns);
    last_size = mix(last_size, vec4(0.0), turns);
    vec4 size = abs(extreme - origin);
    vec4 is_new = step(COUNTED_SWING, size) - step(COUNTED_SWING, last_size);
    // A slow swing is dated again when it reaches the limit's own size, so it is never forgotten too soon.
    vec4 is_full = step(LIMIT_SWING, size) - step(LIMIT_SWING, last_size);

    vec4 kept = tracked(region, band) - guard_seconds;
    if (band == BAND_ORIGIN)
        colour = origin;
    else if (band == BAND_EXTREME)
        colour = extreme;
    else if (band == BAND_SWINGS)
        colour = max(mix(kept, MEMORY_SECONDS - vec4(0.0, 0.0, vec2(guard_seconds)), max(is_new, is_full)), 0.0);
    else
        colour = max(mix(kept, tracked(region, band - 1) - guard_seconds, is_new), 0.0);
    if (guard_is_first)
        colour = band < BAND_SWINGS ? level : vec4(0.0);
}

#elif defined(JUDGE_CELLS)
// Each cell's amplitude, the lag and the gain that would damp it, and which way it has just swung.
void main() {
    ivec2 cell = ivec2(gl_FragCoord.xy);
    Judgement found = judge_region(cell, texelFetch(guard_verdicts, cell, 0).x);
    vec4 level = texelFetch(guard_means, cell, 0);
    float gain = gain_within(FLASHING_ROOM - found.turned, (level.xy - level.zw) * found.forbidden);
    colour = vec4(found.amplitude, lag_for(found.amplitude, found.period), gain, found.swinging);
}

#elif defined(JUDGE_WINDOWS)
// Each window's amplitude, a lag for its calm cells, and the most gain for its flashing and its calm cells.
void main() {
    // WCAG allows a quarter of a window to flash at once. Things that move past darken about as many cells as they
    // light, so those cancel, unless most of the window swings, as a chequerboard's does.
    const float MOST_NET_SHARE = 0.25;
    const float MOST_SWINGING_SHARE = 0.6;
    ivec2 window = ivec2(gl_FragCoord.xy);
    float last_amplitude = texelFetch(guard_windows, window, 0).x;
    Judgement found = judge_region(window + ivec2(0, GUARD_CELLS), last_amplitude);

    // Only forbidden changes are summed, so the gains hold however much less of each cell is shown.
    vec2 change = vec2(0.0);
    vec2 flashing_change = vec2(0.0);
    float net_share = 0.0;
    float swinging_share = 0.0;
    float explained = 0.0;
    for (int i = 0; i < WINDOW_CELLS * WINDOW_CELLS; i++) {
        ivec2 cell = window + ivec2(i % WINDOW_CELLS, i / WINDOW_CELLS);
        vec4 level = texelFetch(guard_means, cell, 0);
        vec4 verdict = texelFetch(guard_verdicts, cell, 0);
        vec2 part = max((level.xy - level.zw) * found.forbidden, 0.0) * WINDOW_WEIGHTS / WINDOW_AREA;
        change += part;
        flashing_change += part * sign(verdict.x);
        net_share += verdict.w / WINDOW_AREA;
        swinging_share += abs(verdict.w) / WINDOW_AREA;
        explained += verdict.x / WINDOW_AREA;
    }
    float flashing_gain = gain_within(FLASHING_ROOM - found.turned, flashing_change);
    float calm_gain = gain_within(CALM_ROOM - found.turned - flashing_gain * flashing_change, change - flashing_change);

    // Cells that are calm one by one can flash together, by turns or faintly.
    float unexplained = found.amplitude - explained;
    float calm_lag = unexplained > DAMPED_SWING ? lag_for(unexplained, found.period) : 0.0;
    // A window whose cells have swung together has a token amplitude, which lasts until they could do so again.
    float token = min(last_amplitude, COUNTED_SWING) - COUNTED_SWING * guard_seconds / SLOWEST_PERIOD;
    if (abs(net_share) >= MOST_NET_SHARE || swinging_share >= MOST_SWINGING_SHARE)
        token = COUNTED_SWING;
    colour = vec4(max(found.amplitude, token), calm_lag, flashing_gain, calm_gain);
}

#elif defined(ALARM)
// The seconds for which damping may go on: while any window flashes, and until every lag has died away.
void main() {
    const float RELEASE_SECONDS = 1.0;
    float amplitude = 0.0;
    for (int row = 0; row < GUARD_WINDOWS; row++)
        for (int column = 0; column < GUARD_WINDOWS; column++)
            amplitude += texelFetch(guard_windows, ivec2(column, row), 0).x;
    float left = max(texelFetch(guard_alarm, ivec2(0), 0).x - guard_seconds, 0.0);
    colour = vec4(amplitude > 0.0 ? RELEASE_SECONDS : left);
}

#elif defined(DAMP)
// Each cell's gain and lag, from the windows over it.
void main() {
    const float FADE_SECONDS = 0.15; // of a lag that is no longer needed; the longest is gone within the release
    const float LEAST_LAG = 0.004;   // in seconds: less cannot be seen
    ivec2 cell = ivec2(gl_FragCoord.xy);
    ivec2 first = max(cell - (WINDOW_CELLS - 1), 0);
    ivec2 last = is_alarm_on() ? min(cell, GUARD_WINDOWS - 1) : ivec2(-1);
    vec2 most = vec2(0.0);  // amplitude, and lag for calm cells
    vec2 least = vec2(1.0); // gain for flashing cells, and for calm ones
    for (int row = first.y; row <= last.y; row++) {
        for (int column = first.x; column <= last.x; column++) {
            vec4 window = texelFetch(guard_windows, ivec2(column, row), 0);
            most = max(most, window.xy);
            least = min(least, window.zw);
        }
    }

    vec4 verdict = texelFetch(guard_verdicts, cell, 0);
    float gain = verdict.x > 0.0 ? least.x : least.y;
    float lag = max(most.y, texelFetch(guard_damping, cell, 0).y * exp(-guard_seconds / FADE_SECONDS));
    if (verdict.x > 0.0 && most.x > 0.0) {
        lag = max(lag, verdict.y);
        gain = min(gain, verdict.z);
    }
    if (lag > LEAST_LAG && is_alarm_on())
        colour = vec4(min(gain, 1.0 - exp(-guard_seconds / lag)), lag, 0.0, 0.0);
    else
        colour = vec4(gain, 0.0, 0.0, 0.0);
}

#elif defined(FEATHER)
// The gain at each corner of the cells: no more than any cell's that it touches, and rising smoothly around them.
void main() {
    const int REACH = 3; // in cells
    ivec2 corner = ivec2(gl_FragCoord.xy);
    ivec2 first = max(corner - REACH, 0);
    ivec2 last = is_alarm_on() ? min(corner + REACH - 1, GUARD_CELLS - 1) : ivec2(-1);
    float gain = 1.0;
    for (int row = first.y; row <= last.y; row++) {
        for (int column = first.x; column <= last.x; column++) {
            vec2 gap = max(abs(vec2(column, row) + 0.5 - vec2(corner)) - 0.5, 0.0) / float(REACH);
            float damped = 1.0 - texelFetch(guard_damping, ivec2(column, row), 0).x;
            gain = min(gain, 1.0 - damped * (1.0 - dot(gap, gap)));
        }
    }
    colour = vec4(gain);
}
#endif
#endif
#endif
