#include "store/records/link.h"

#include <libpq-fe.h>
#include <poll.h>

#include "base/json_write.h"
#include "store/records/driver.h"

enum { MOST_PARAMETERS = 32, INT8_TYPE = 20, INT4_TYPE = 23, TEXT_TYPE = 25, FLOAT8_TYPE = 701 };

bool wb_link_prepare(const char *url, wb_error *error) {
    /* An @ left in a password would turn the rest of it into a host's name, which errors repeat. */
    const char *scheme_end = strstr(url, "://"), *last_at = strrchr(url, '@');
    bool stray = scheme_end && last_at && last_at > scheme_end &&
                 last_at != scheme_end + 3 + strcspn(scheme_end + 3, "@/");
    PQconninfoOption *options = scheme_end && !stray ? PQconninfoParse(url, NULL) : NULL;
    PQconninfoFree(options);
    return options ||
           wb_fail_as(error, WB_ERROR_USAGE,
                      "--database must be a URL like postgres://user@host/name, with any other @, / or %% "
                      "percent-encoded");
}

static bool fail_as_away(const char *reason, wb_error *error) {
    return wb_fail_as(error, WB_ERROR_AWAY, "PostgreSQL: %.*s", (int)strcspn(reason, "\n"), reason);
}

static void ignore_notice(void *context, const char *message) {
    (void)context, (void)message;
}

wb_link *wb_link_open(const char *url, wb_error *error) {
    const char *const keys[] = {"connect_timeout", "fallback_application_name", "keepalives_idle",
                                "dbname",          "client_encoding",           NULL},
                      *const values[] = {"3", "warpbeat", "30", url, "UTF8", NULL};
    wb_link *link = wb_must(PQconnectdbParams(keys, values, true));
    PQsetNoticeProcessor(link, ignore_notice, NULL);
    if (PQstatus(link) == CONNECTION_OK && !PQsetnonblocking(link, true))
        return link;
    fail_as_away(PQerrorMessage(link), error);
    PQfinish(link);
    return NULL;
}

void wb_link_close(wb_link *link) {
    if (link)
        PQfinish(link);
}

static bool is_ready(wb_link *link, short events, int milliseconds) {
    return poll(&(struct pollfd){PQsocket(link), events, 0}, 1, milliseconds) != 0;
}

/* Each use of a parameter gets a number of its own, so that a null's type is inferred where it stands. */
static bool send_with_parameters(wb_link *link, const char *text, const json_t *values) {
    wb_buffer sql = {0}, texts[MOST_PARAMETERS] = {0};
    const char *given[MOST_PARAMETERS] = {0};
    Oid types[MOST_PARAMETERS] = {0};
    int count = 0;
    for (size_t plain;
         wb_append(&sql, text, plain = strcspn(text, ":;")), text[plain] == ':' && count < MOST_PARAMETERS;) {
        size_t length = strspn(text += plain + 1, "abcdefghijklmnopqrstuvwxyz_");
        char *name = wb_format("%.*s", (int)length, text);
        json_t *value = wb_parameter(values, name);
        if (!strcmp(name, "clock")) {
            wb_append_format(&sql, "date_part('epoch', statement_timestamp())");
        } else {
            types[count] = json_is_string(value)    ? TEXT_TYPE
                           : json_is_integer(value) ? INT8_TYPE
                           : json_is_real(value)    ? FLOAT8_TYPE
                                                    : 0;
            if (json_is_string(value))
                wb_append_format(&texts[count], "%s", json_string_value(value));
            else if (json_is_integer(value))
                wb_append_format(&texts[count], "%lld", json_integer_value(value));
            else if (json_is_real(value))
                wb_append_format(&texts[count], "%.17g", json_real_value(value));
            given[count] = texts[count].items;
            wb_append_format(&sql, "$%d", ++count);
        }
        json_decref(value);
        free(name);
        text += length;
    }
    bool ok = PQsendQueryParams(link, sql.items, count, types, given, NULL, NULL, 0);
    for (int i = 0; i < count; i++)
        free(texts[i].items);
    free(sql.items);
    return ok;
}

static json_t *read_row(const PGresult *result) {
    json_t *row = json_object();
    for (int i = 0; i < PQnfields(result); i++) {
        const char *text = PQgetvalue(result, 0, i);
        Oid type = PQftype(result, i);
        wb_set_column(row, PQfname(result, i),
                      PQgetisnull(result, 0, i)                ? NULL
                      : type == INT8_TYPE || type == INT4_TYPE ? json_integer(strtoll(text, NULL, 10))
                      : type == FLOAT8_TYPE                    ? json_real(strtod(text, NULL))
                                                               : json_string(text));
    }
    return row;
}

/* By the class of its SQLSTATE. With none, the connection itself has failed. */
static bool fail(wb_link *link, const PGresult *result, wb_error *error) {
    static const char *const passing[] = {"08", "25", "40", "53", "55", "57", "58", NULL};
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE),
               *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (!state || !message)
        return fail_as_away(PQerrorMessage(link), error);
    if (!strcmp(state, "23503") || !strcmp(state, "23505"))
        return wb_fail_as(error, WB_ERROR_CONFLICT, "someone else changed it at the same moment; look again");
    wb_error_kind kind = !strcmp(state, "53100")                                           ? WB_ERROR_FULL
                         : wb_word_index((char[]){state[0], state[1], '\0'}, passing) >= 0 ? WB_ERROR_AWAY
                                                                                           : WB_ERROR_SYSTEM;
    return wb_fail_as(error, kind, "PostgreSQL: %s", message);
}

/* After a failure here the link is still in mid-statement, and so counts as broken. */
static bool await_result(wb_link *link, int patience_seconds, wb_error *error) {
    for (int unsent; (unsent = PQflush(link)) || PQisBusy(link);) {
        if (unsent >= 0 && !is_ready(link, unsent ? POLLIN | POLLOUT : POLLIN, 1000 * patience_seconds))
            return fail_as_away("it does not answer", error);
        if (unsent < 0 || !PQconsumeInput(link))
            return fail_as_away(PQerrorMessage(link), error);
    }
    return true;
}

bool wb_link_run(wb_link *link, const char *text, const json_t *values, int patience_seconds,
                 wb_row_visitor *visit, void *context, wb_error *error) {
    if (!(values ? send_with_parameters(link, text, values) : PQsendQuery(link, text)))
        return fail_as_away(PQerrorMessage(link), error);
    PQsetSingleRowMode(link);
    for (bool ok = true; await_result(link, patience_seconds, ok ? error : &(wb_error){0});) {
        PGresult *result = PQgetResult(link);
        if (!result)
            return ok;
        ExecStatusType status = PQresultStatus(result);
        json_t *row = ok && visit && status == PGRES_SINGLE_TUPLE ? read_row(result) : NULL;
        ok = ok &&
             (status == PGRES_FATAL_ERROR ? fail(link, result, error) : !row || visit(row, context, error));
        json_decref(row);
        PQclear(result);
    }
    return false;
}

wb_link_state wb_link_check(wb_link *link) {
    PGTransactionStatusType status = PQtransactionStatus(link);
    if (status == PQTRANS_INTRANS || status == PQTRANS_INERROR)
        return WB_LINK_IN_TRANSACTION;
    return status == PQTRANS_IDLE && !is_ready(link, POLLIN, 0) ? WB_LINK_IDLE : WB_LINK_BROKEN;
}

bool wb_link_hears(wb_link *link, int milliseconds) {
    bool heard = false;
    if (is_ready(link, POLLIN, milliseconds))
        PQconsumeInput(link);
    for (PGnotify *notice; (notice = PQnotifies(link)); heard = true)
        PQfreemem(notice);
    return heard;
}
