#include "host/net/loopback.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"

#define SCHEME "http://"

static bool is_port_or_nothing(const char *text) {
    if (*text != ':')
        return *text == '\0';
    const char *digits = text + 1;
    return digits[strspn(digits, "0123456789")] == '\0';
}

static bool is_loopback_host(const char *host) {
    static const char *const names[] = {"localhost", "127.0.0.1", "[::1]"};
    for (size_t i = 0; i < WB_COUNT(names); i++) {
        size_t length = strlen(names[i]);
        if (strncasecmp(host, names[i], length) == 0 && is_port_or_nothing(host + length))
            return true;
    }
    return false;
}

bool wb_is_for_foreign_host(const wb_origin_headers *headers) {
    return headers->host && !is_loopback_host(headers->host);
}

bool wb_is_from_foreign_page(const wb_origin_headers *headers) {
    if (!headers->origin) {
        const char *site = headers->fetch_site;
        return site && strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0;
    }
    if (!headers->host || strncasecmp(headers->origin, SCHEME, strlen(SCHEME)) != 0)
        return true;
    return strcasecmp(headers->origin + strlen(SCHEME), headers->host) != 0;
}
