#include "store/records/connection.h"

#include <assert.h>
#include <libpq-fe.h>
#include <poll.h>

#include "store/records/driver.h"

/* PostgreSQL's own numbers for types. With none given, it infers the type. */
enum { INFERRED_TYPE = 0, INT8_TYPE = 20, INT4_TYPE = 23, TEXT_TYPE = 25, FLOAT8_TYPE = 701 };

/* More than any query of sql/ has. */
enum { MOST_PARAMETERS = 32 };

#define CONNECT_SECONDS "3"    /* so that a request gets a prompt answer in an outage */
#define KEEPALIVE_SECONDS "30" /* of silence before a probe, so that a dead peer is noticed */

/* An @ left in a password would turn the rest of it into a host's name, which errors repeat. */
static bool has_stray_at_sign(const char *after_scheme) {
    const char *last_at = strrchr(after_scheme, '@');
    const char *user_end = after_scheme + strcspn(after_scheme, "@/");
    return last_at && last_at != user_end;
}

bool wb_pg_check_url(const char *url, wb_error *error) {
    const char *scheme_end = strstr(url, "://");
    PQconninfoOption *options = NULL;
    if (scheme_end && !has_stray_at_sign(scheme_end + strlen("://")))
        options = PQconninfoParse(url, NULL);
    if (!options)
        return wb_fail_as(
            error, WB_ERROR_USAGE,
            "--database must be a URL like postgres://user@host/name, with any other @, / or %% "
            "percent-encoded");
    PQconninfoFree(options);
    return true;
}

static void set_unreachable(wb_error *error, const char *reason) {
    int first_line_length = (int)strcspn(reason, "\n");
    wb_error_set(error, WB_ERROR_AWAY, "PostgreSQL: %.*s", first_line_length, reason);
}

static void ignore_notice(void *context, const char *message) {
    (void)context;
    (void)message;
}

wb_pg_connection *wb_pg_connect(const char *url, wb_pg_target target, wb_error *error) {
    /* The URL overrides the settings before it, and not the one after it. */
    const char *const keys[] = {"connect_timeout",
                                "fallback_application_name",
                                "keepalives_idle",
                                "target_session_attrs",
                                "dbname",
                                "client_encoding",
                                NULL};
    const char *attributes = target == WB_PG_WRITABLE_SERVER ? "read-write" : NULL;
    const char *const values[] = {CONNECT_SECONDS, "warpbeat", KEEPALIVE_SECONDS, attributes, url,
                                  "UTF8",          NULL};
    wb_pg_connection *connection = wb_must(PQconnectdbParams(keys, values, true));
    PQsetNoticeProcessor(connection, ignore_notice, NULL);
    if (PQstatus(connection) != CONNECTION_OK || PQsetnonblocking(connection, true) != 0) {
        set_unreachable(error, PQerrorMessage(connection));
        PQfinish(connection);
        return NULL;
    }
    return connection;
}

void wb_pg_close(wb_pg_connection *connection) {
    if (connection)
        PQfinish(connection);
}

static bool is_ready(wb_pg_connection *connection, short events, int milliseconds) {
    struct pollfd watched = {.fd = PQsocket(connection), .events = events};
    return poll(&watched, 1, milliseconds) != 0;
}

/* A statement as libpq takes it, with $1, $2 and so on for its parameters. */
typedef struct {
    wb_buffer sql;
    char *values[MOST_PARAMETERS]; /* NULL is SQL's null */
    Oid types[MOST_PARAMETERS];
    int count;
} numbered_statement;

/* Each use of a parameter gets a number of its own, so that a null's type is inferred where it stands. */
static void append_parameter(numbered_statement *statement, const json_t *parameters, const char *name) {
    if (strcmp(name, "clock") == 0) {
        wb_append_format(&statement->sql, "date_part('epoch', statement_timestamp())");
        return;
    }
    int index = statement->count;
    assert(index < MOST_PARAMETERS);
    json_t *value = wb_parameter_value(parameters, name);
    statement->types[index] = INFERRED_TYPE;
    if (json_is_string(value)) {
        statement->types[index] = TEXT_TYPE;
        statement->values[index] = wb_copy_text(json_string_value(value));
    } else if (json_is_integer(value)) {
        statement->types[index] = INT8_TYPE;
        statement->values[index] = wb_format("%lld", json_integer_value(value));
    } else if (json_is_real(value)) {
        statement->types[index] = FLOAT8_TYPE;
        statement->values[index] = wb_format("%.17g", json_real_value(value));
    }
    json_decref(value);
    statement->count++;
    wb_append_format(&statement->sql, "$%d", statement->count);
}

/* Sends `text` up to its first semicolon. */
static bool send_with_parameters(wb_pg_connection *connection, const char *text, const json_t *parameters) {
    numbered_statement statement = {0};
    while (true) {
        size_t plain_length = strcspn(text, ":;");
        wb_append(&statement.sql, text, plain_length);
        if (text[plain_length] != ':')
            break;
        text += plain_length + 1;
        size_t name_length = strspn(text, "abcdefghijklmnopqrstuvwxyz_");
        char *name = wb_format("%.*s", (int)name_length, text);
        append_parameter(&statement, parameters, name);
        free(name);
        text += name_length;
    }
    bool sent = PQsendQueryParams(connection, statement.sql.items, statement.count, statement.types,
                                  (const char *const *)statement.values, NULL, NULL, 0);
    for (int i = 0; i < statement.count; i++)
        free(statement.values[i]);
    free(statement.sql.items);
    return sent;
}

static json_t *read_value(const PGresult *result, int column) {
    if (PQgetisnull(result, 0, column))
        return NULL;
    const char *text = PQgetvalue(result, 0, column);
    switch (PQftype(result, column)) {
    case INT8_TYPE:
    case INT4_TYPE:
        return json_integer(strtoll(text, NULL, 10));
    case FLOAT8_TYPE:
        return json_real(strtod(text, NULL));
    default:
        return json_string(text);
    }
}

/* The classes of SQLSTATE that say nothing against the statement: the connection, the transaction's state, a
 * rollback, resources, a lock, an operator's or a timeout's intervention, and the server's own system. */
static bool is_transient(const char *state) {
    static const char *const classes[] = {"08", "25", "40", "53", "55", "57", "58", NULL};
    char state_class[] = {state[0], state[1], '\0'};
    return wb_word_index(state_class, classes) >= 0;
}

#define FOREIGN_KEY_VIOLATION "23503"
#define UNIQUE_VIOLATION "23505"
#define DISK_FULL "53100"
#define READ_ONLY_TRANSACTION "25006"

#define READ_ONLY_MESSAGE "PostgreSQL: the server is read-only"

bool wb_pg_refused_as_read_only(const wb_error *error) {
    return strcmp(error->message, READ_ONLY_MESSAGE) == 0;
}

static void set_statement_error(wb_pg_connection *connection, const PGresult *result, wb_error *error) {
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (!state || !message)
        set_unreachable(error, PQerrorMessage(connection));
    else if (strcmp(state, FOREIGN_KEY_VIOLATION) == 0 || strcmp(state, UNIQUE_VIOLATION) == 0)
        wb_error_set(error, WB_ERROR_CONFLICT, "someone else changed it at the same moment; look again");
    else if (strcmp(state, READ_ONLY_TRANSACTION) == 0)
        wb_error_set(error, WB_ERROR_AWAY, READ_ONLY_MESSAGE);
    else if (strcmp(state, DISK_FULL) == 0)
        wb_error_set(error, WB_ERROR_FULL, "PostgreSQL: %s", message);
    else
        wb_error_set(error, is_transient(state) ? WB_ERROR_AWAY : WB_ERROR_SYSTEM, "PostgreSQL: %s", message);
}

/* Returns NULL once a result can be read, or else the reason why none will come. The connection is then still
 * in mid-statement, and so counts as broken. */
static const char *await_result(wb_pg_connection *connection, int timeout_seconds) {
    while (true) {
        int unsent = PQflush(connection);
        if (unsent < 0)
            return PQerrorMessage(connection);
        if (!unsent && !PQisBusy(connection))
            return NULL;
        short events = unsent ? POLLIN | POLLOUT : POLLIN;
        if (!is_ready(connection, events, 1000 * timeout_seconds))
            return "it does not answer";
        if (!PQconsumeInput(connection))
            return PQerrorMessage(connection);
    }
}

static bool take_result(wb_pg_connection *connection, const PGresult *result, wb_row_visitor *visit,
                        void *context, wb_error *error) {
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_FATAL_ERROR) {
        set_statement_error(connection, result, error);
        return false;
    }
    if (status != PGRES_SINGLE_TUPLE || !visit)
        return true;
    json_t *row = json_object();
    for (int column = 0; column < PQnfields(result); column++)
        wb_set_column(row, PQfname(result, column), read_value(result, column));
    bool ok = visit(row, context, error);
    json_decref(row);
    return ok;
}

bool wb_pg_run(wb_pg_connection *connection, const char *text, const json_t *parameters, int timeout_seconds,
               wb_row_visitor *visit, void *context, wb_error *error) {
    bool sent;
    if (parameters)
        sent = send_with_parameters(connection, text, parameters);
    else
        sent = PQsendQuery(connection, text);
    if (!sent) {
        set_unreachable(error, PQerrorMessage(connection));
        return false;
    }
    PQsetSingleRowMode(connection);
    /* After the first failure the other results are read and dropped, so that the connection can be used
     * again. */
    bool ok = true;
    while (true) {
        const char *failure = await_result(connection, timeout_seconds);
        if (failure) {
            if (ok)
                set_unreachable(error, failure);
            return false;
        }
        PGresult *result = PQgetResult(connection);
        if (!result)
            return ok;
        if (ok)
            ok = take_result(connection, result, visit, context, error);
        PQclear(result);
    }
}

wb_pg_state wb_pg_state_of(wb_pg_connection *connection) {
    PGTransactionStatusType status = PQtransactionStatus(connection);
    if (status == PQTRANS_INTRANS || status == PQTRANS_INERROR)
        return WB_PG_IN_TRANSACTION;
    /* All that a server says to an idle connection is goodbye. */
    if (status != PQTRANS_IDLE || is_ready(connection, POLLIN, 0))
        return WB_PG_BROKEN;
    return WB_PG_IDLE;
}

bool wb_pg_await_notification(wb_pg_connection *connection, int milliseconds) {
    if (is_ready(connection, POLLIN, milliseconds))
        PQconsumeInput(connection);
    bool notified = false;
    for (PGnotify *notice = PQnotifies(connection); notice; notice = PQnotifies(connection)) {
        PQfreemem(notice);
        notified = true;
    }
    return notified;
}
