#include "store/bytes/credentials.h"

#include <fcntl.h>
#include <jansson.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "host/net/aws_profile.h"
#include "host/system/file.h"
#include "host/system/process.h"

/* A file does not say when its credentials end, and is cheap to read. */
#define FILE_REREAD_SECONDS 5.0
/* A program's are renewed this long before they end, so that a slow upload outlasts neither. */
#define RENEWAL_MARGIN_SECONDS 300.0
/* If they last less than that, or the program fails, it is run about this often. */
#define SHORTEST_RENEWAL_SECONDS 10.0
/* However many requests are refused, they are looked for no more often than this. */
#define SHORTEST_REPLACEMENT_SECONDS 0.5
/* Every request to the bucket waits for it. */
#define PROCESS_SECONDS 20.0

enum { MOST_FILE_BYTES = 1 << 20, READ_BYTES = 4096 };

const char *wb_aws_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *profile_name(void) {
    const char *name = wb_aws_variable("AWS_PROFILE");
    return name ? name : "default";
}

/* The text of a standard file, which is empty if it cannot be read. The caller frees it. */
static char *read_standard_file(const char *variable, const char *name) {
    const char *given = wb_aws_variable(variable);
    const char *home = wb_aws_variable("HOME");
    char *path = given ? wb_copy_text(given) : wb_format("%s/.aws/%s", home ? home : "", name);
    wb_buffer text;
    wb_error ignored;
    bool is_read = wb_read_file(path, MOST_FILE_BYTES, &text, &ignored);
    free(path);
    return is_read ? text.items : wb_copy_text("");
}

/* Both standard files, with the one of credentials last, so that it wins. */
static char *read_profiles(void) {
    char *settings = read_standard_file("AWS_CONFIG_FILE", "config");
    char *credentials = read_standard_file("AWS_SHARED_CREDENTIALS_FILE", "credentials");
    size_t mark_length = wb_byte_order_mark_length(credentials, strlen(credentials));
    char *both = wb_format("%s\n[]\n%s", settings, credentials + mark_length);
    free(settings);
    free(credentials);
    return both;
}

char *wb_aws_region(void) {
    const char *given = wb_aws_variable("AWS_REGION");
    if (!given)
        given = wb_aws_variable("AWS_DEFAULT_REGION");
    if (given)
        return wb_copy_text(given);
    char *profiles = read_profiles();
    char *region = wb_aws_profile_value(profiles, profile_name(), "region");
    free(profiles);
    return region ? region : wb_copy_text("us-east-1");
}

static char *copy_or_null(const char *text) {
    return text && *text ? wb_copy_text(text) : NULL;
}

static wb_credentials make_credentials(const char *access_key, const char *secret_key,
                                       const char *session_token) {
    return (wb_credentials){copy_or_null(access_key), copy_or_null(secret_key), copy_or_null(session_token)};
}

void wb_credentials_free(wb_credentials *credentials) {
    free(credentials->access_key);
    free(credentials->secret_key);
    free(credentials->session_token);
    *credentials = (wb_credentials){0};
}

/* Frees them if they are not whole. */
static bool keep_if_whole(wb_credentials *credentials) {
    if (credentials->access_key && credentials->secret_key)
        return true;
    wb_credentials_free(credentials);
    return false;
}

/* False if the time ran out, or it printed too much. */
static bool read_in_time(int output, wb_buffer *text) {
    double deadline = wb_now() + PROCESS_SECONDS;
    while (text->count < MOST_FILE_BYTES) {
        struct pollfd watched = {.fd = output, .events = POLLIN};
        if (poll(&watched, 1, (int)(1000 * fmax(deadline - wb_now(), 0))) <= 0)
            return false;
        char block[READ_BYTES];
        ssize_t count = read(output, block, sizeof block);
        if (count <= 0)
            return count == 0;
        wb_append(text, block, (size_t)count);
    }
    return false;
}

/* Returns what it printed, as JSON, or NULL. What it says on standard error may hold secrets, and is dropped.
 */
static json_t *run_process(const char *command, wb_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        wb_error_set_system(error, "cannot start the credential_process");
        return NULL;
    }
    const char *const words[] = {"/bin/sh", "-c", command, NULL};
    pid_t child;
    bool started = wb_spawn_trusted_process(words, (wb_streams){-1, ends[1], -1}, &child, error);
    close(ends[1]);
    wb_buffer text = {0};
    bool finished = started && read_in_time(ends[0], &text);
    close(ends[0]);
    if (started && !finished)
        kill(child, SIGKILL);
    int status = started ? wb_wait_process(child) : 0;
    json_t *answer = finished && status == 0 && text.items ? json_loads(text.items, 0, NULL) : NULL;
    WB_CLEAR(&text);
    if (started && !finished)
        wb_error_set(error, WB_ERROR_INPUT, "the credential_process did not end within %g s",
                     PROCESS_SECONDS);
    else if (status != 0)
        wb_error_set(error, WB_ERROR_INPUT, "the credential_process failed with status %d",
                     WEXITSTATUS(status));
    else if (started && !answer)
        wb_error_set(error, WB_ERROR_INPUT, "the credential_process printed no JSON");
    return answer;
}

/* From a time such as 2025-01-31T12:00:00Z. With none they last for ever, and one that cannot be read is
 * past. */
static double seconds_until(const char *expiration) {
    if (!expiration)
        return INFINITY;
    struct tm calendar = {0};
    const char *rest = strptime(expiration, "%Y-%m-%dT%H:%M:%S", &calendar);
    if (!rest)
        return 0;
    struct tm zone = {0};
    strptime(rest + strspn(rest, ".0123456789"), "%z", &zone);
    return difftime(timegm(&calendar) - zone.tm_gmtoff, time(NULL));
}

static const char *text_of(const json_t *answer, const char *key) {
    return json_string_value(json_object_get(answer, key));
}

static bool load_from_process(const char *command, wb_credentials *found, double *good_seconds,
                              wb_error *error) {
    json_t *answer = run_process(command, error);
    if (!answer)
        return false;
    *found = make_credentials(text_of(answer, "AccessKeyId"), text_of(answer, "SecretAccessKey"),
                              text_of(answer, "SessionToken"));
    double life_seconds = seconds_until(text_of(answer, "Expiration"));
    *good_seconds =
        fmax(life_seconds - RENEWAL_MARGIN_SECONDS, fmin(life_seconds / 2, SHORTEST_RENEWAL_SECONDS));
    json_decref(answer);
    return keep_if_whole(found) ||
           wb_fail(error, "the credential_process gave no AccessKeyId and SecretAccessKey");
}

static bool load_from_profile(const char *profiles, wb_credentials *found, double *good_seconds,
                              wb_error *error) {
    const char *name = profile_name();
    *found = (wb_credentials){wb_aws_profile_value(profiles, name, "aws_access_key_id"),
                              wb_aws_profile_value(profiles, name, "aws_secret_access_key"),
                              wb_aws_profile_value(profiles, name, "aws_session_token")};
    *good_seconds = FILE_REREAD_SECONDS;
    if (keep_if_whole(found))
        return true;
    char *command = wb_aws_profile_value(profiles, name, "credential_process");
    if (!command && wb_aws_variable("AWS_ACCESS_KEY_ID"))
        return wb_fail(error, "AWS_ACCESS_KEY_ID is set, but AWS_SECRET_ACCESS_KEY is not");
    if (!command)
        return wb_fail(error,
                       "needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY in the environment, or keys or a "
                       "credential_process for the profile \"%.64s\" under ~/.aws",
                       name);
    bool ok = load_from_process(command, found, good_seconds, error);
    free(command);
    return ok;
}

/* With the lock held. After a failure the old ones stay. */
static bool load(wb_credential_source *source, wb_error *error) {
    wb_credentials found = make_credentials(getenv("AWS_ACCESS_KEY_ID"), getenv("AWS_SECRET_ACCESS_KEY"),
                                            getenv("AWS_SESSION_TOKEN"));
    double good_seconds = INFINITY;
    bool ok = keep_if_whole(&found);
    if (!ok) {
        char *profiles = read_profiles();
        ok = load_from_profile(profiles, &found, &good_seconds, error);
        free(profiles);
    }
    source->loaded_at = wb_now();
    source->renew_at = source->loaded_at +
                       (ok ? fmax(good_seconds, SHORTEST_REPLACEMENT_SECONDS) : SHORTEST_RENEWAL_SECONDS);
    if (ok) {
        wb_credentials_free(&source->current);
        source->current = found;
    }
    return ok;
}

static void renew(wb_credential_source *source) {
    wb_error error;
    if (!load(source, &error))
        fprintf(stderr, "warpbeat: warning: the credentials for S3 were not renewed: %s\n", error.message);
}

bool wb_credential_source_open(wb_credential_source *source, wb_error *error) {
    *source = (wb_credential_source){.lock = PTHREAD_MUTEX_INITIALIZER};
    return load(source, error);
}

void wb_credential_source_close(wb_credential_source *source) {
    wb_credentials_free(&source->current);
}

wb_credentials wb_current_credentials(wb_credential_source *source) {
    pthread_mutex_lock(&source->lock);
    if (wb_now() >= source->renew_at)
        renew(source);
    const wb_credentials *current = &source->current;
    wb_credentials copy = make_credentials(current->access_key, current->secret_key, current->session_token);
    pthread_mutex_unlock(&source->lock);
    return copy;
}

static bool are_same_texts(const char *a, const char *b) {
    return strcmp(a ? a : "", b ? b : "") == 0;
}

static bool are_same(const wb_credentials *a, const wb_credentials *b) {
    return are_same_texts(a->access_key, b->access_key) && are_same_texts(a->secret_key, b->secret_key) &&
           are_same_texts(a->session_token, b->session_token);
}

bool wb_replace_credentials(wb_credential_source *source, const wb_credentials *refused) {
    pthread_mutex_lock(&source->lock);
    if (are_same(&source->current, refused) && wb_now() >= source->loaded_at + SHORTEST_REPLACEMENT_SECONDS)
        renew(source);
    bool has_others = !are_same(&source->current, refused);
    pthread_mutex_unlock(&source->lock);
    return has_others;
}
