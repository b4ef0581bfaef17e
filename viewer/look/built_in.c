#include "viewer/look/built_in.h"

#include <strings.h>

#include "base/embed.h"
#include "base/text.h"

WB_EMBED(base_json, "viewer/looks/base.json");
WB_EMBED(field_json, "viewer/looks/field.json");
WB_EMBED(tunnel_json, "viewer/looks/tunnel.json");
WB_EMBED(canyon_json, "viewer/looks/canyon.json");
WB_EMBED(nebula_json, "viewer/looks/nebula.json");
WB_EMBED(sleeve_json, "viewer/looks/sleeve.json");
WB_EMBED(foundry_json, "viewer/looks/foundry.json");
WB_EMBED(ripple_json, "viewer/looks/ripple.json");

/* In the order of wb_built_in_look_names. */
static const char *const texts[] = {tunnel_json, canyon_json,  nebula_json,
                                    sleeve_json, foundry_json, ripple_json};

_Static_assert(WB_COUNT(texts) == WB_BUILT_IN_LOOKS, "each name has a text");

const char *wb_built_in_look_text(const char *name) {
    if (strcasecmp(name, WB_BASE_LOOK) == 0)
        return base_json;
    if (strcasecmp(name, WB_FIELD_LOOK) == 0)
        return field_json;
    int index = wb_name_index(name, wb_built_in_look_names);
    return index < 0 ? NULL : texts[index];
}
