/* Tokens. A secret has 256 random bits, so one round of SHA-256 is enough to keep it. */
#include "store/handle.h"
#include "store/parameters.h"
#include "store/random_name.h"

static json_t *secret_parameters(const char *secret) {
    char hash[WB_HASH_SIZE];
    wb_hash_bytes(secret, strlen(secret), hash);
    return wb_json_pack("{ss}", "hash", hash);
}

char *wb_store_create_token(wb_store *store, const char *name, bool read_only, wb_error *error) {
    char digits[WB_HASH_SIZE];
    wb_random_name(digits);
    char *secret = wb_format("wb_%s", digits);
    json_t *row = secret_parameters(secret);
    json_object_set_new(row, "name", wb_json_clean_string(name));
    json_object_set_new(row, "read_only", json_boolean(read_only));
    const char *refusal = "there is already a token with that name; revoke it first";
    if (!wb_execute_one(store->writer, "add_token", row, refusal, error)) {
        free(secret);
        return NULL;
    }
    return secret;
}

bool wb_store_revoke_token(wb_store *store, const char *name, wb_error *error) {
    return wb_execute_one(store->writer, "revoke_token", wb_name_parameters(name),
                          "there is no token with that name", error);
}

json_t *wb_store_tokens(wb_store *store, wb_error *error) {
    return wb_query(store->reader, "list_tokens", NULL, error);
}

json_t *wb_store_find_token(wb_store *store, const char *secret, wb_error *error) {
    return wb_query_one(store->reader, "find_token", secret_parameters(secret),
                        "the token is unknown or revoked", error);
}

bool wb_store_has_tokens(wb_store *store, bool *has, wb_error *error) {
    *has = wb_execute_one(store->reader, "any_token", NULL, "", error);
    return *has || error->kind == WB_ERROR_NOT_FOUND;
}
