#include "generator/recipe/built_in.h"

#include <string.h>
#include <strings.h>

#include "base/embed.h"
#include "base/memory.h"

WB_EMBED(hyperspace_2, "generator/recipes/hyperspace.2.json");
WB_EMBED(harvest_2, "generator/recipes/harvest.2.json");
WB_EMBED(assault_2, "generator/recipes/assault.2.json");
WB_EMBED(keys_1, "generator/recipes/keys.1.json");
WB_EMBED(events_1, "generator/recipes/events.1.json");
WB_EMBED(hyperspace_1, "generator/recipes/hyperspace.1.json");
WB_EMBED(harvest_1, "generator/recipes/harvest.1.json");
WB_EMBED(assault_1, "generator/recipes/assault.1.json");

const char *const wb_built_in_names[] = {"hyperspace", "harvest", "assault", "keys", "events", NULL};

typedef struct {
    const char *name;
    const char *text;
} built_in;

/* A released version stays here unchanged. Newer ones go first, where the bare name finds them. */
static const built_in built_ins[] = {
    {"hyperspace@2", hyperspace_2},
    {"harvest@2", harvest_2},
    {"assault@2", assault_2},
    {"hyperspace@1", hyperspace_1},
    {"harvest@1", harvest_1},
    {"assault@1", assault_1},
    {"keys@1", keys_1},
    {"events@1", events_1},
};

/* Both members are NULL if there is none. */
static built_in find_in_any_case(const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < WB_COUNT(built_ins); i++) {
        const char *full_name = built_ins[i].name;
        if (!strncasecmp(full_name, name, length) && (full_name[length] == '\0' || full_name[length] == '@'))
            return built_ins[i];
    }
    return (built_in){0};
}

static built_in find(const char *name) {
    built_in found = find_in_any_case(name);
    return found.name && !strncmp(found.name, name, strlen(name)) ? found : (built_in){0};
}

bool wb_built_in_yields(const char *name) {
    const char *text = find(name).text;
    return text == keys_1 || text == events_1;
}

const char *wb_built_in_meant(const char *name) {
    return find_in_any_case(name).name;
}

const char *wb_built_in_recipe(const char *name) {
    return find(name).text;
}

const char *wb_built_in_version(const char *name) {
    return find(name).name;
}
