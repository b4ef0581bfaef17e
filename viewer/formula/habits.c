#include "viewer/formula/habits.h"

#include <string.h>

#include "base/memory.h"

/* clang-format off */
static const struct {
    const char *words[12];
    const char *advice;
} habits[] = {
    {{"vec2", "vec3", "vec4"}, "a vector is written like [1, 2, 3]"},
    {{"rgb", "rgba", "black", "white", "red", "green", "blue", "yellow", "orange", "purple", "pink"},
     "a colour is written like #ff8040"},
    {{"mod", "fmod"}, "a remainder is written like beat % 4"},
    {{"**"}, "a power is written like x^2"},
    {{"and", "&"}, "\"and\" is written &&"},
    {{"or", "|"}, "\"or\" is written ||"},
    {{"lerp"}, "use mix"},
    {{"saturate"}, "use clamp"},
};
/* clang-format on */

const char *wb_advice_on(const char *word, size_t length) {
    for (size_t i = 0; i < WB_COUNT(habits); i++)
        for (const char *const *habit = habits[i].words; *habit; habit++)
            if (strlen(*habit) == length && strncmp(*habit, word, length) == 0)
                return habits[i].advice;
    return NULL;
}
