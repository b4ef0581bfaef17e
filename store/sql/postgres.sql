-- PostgreSQL's own queries.

-- A process that stops in mid-transaction soon loses its locks.
-- name: settings
SELECT set_config('lock_timeout', '3s', false), set_config('idle_in_transaction_session_timeout', '5s', false),
    set_config('statement_timeout', '4s', false), set_config('client_min_messages', 'error', false),
    set_config('default_transaction_isolation', 'read committed', false);
-- name: begin
BEGIN;
-- name: begin_snapshot
BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
-- name: lock
SELECT pg_advisory_xact_lock(hashtextextended(current_schema() || ' ' || :key, 0));
-- name: lift_time_limits
SELECT set_config('statement_timeout', '0', true), set_config('idle_in_transaction_session_timeout', '0', true);
-- name: find_version
SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'warpbeat_schema';
-- name: version
SELECT version FROM warpbeat_schema;
-- name: check_database
SELECT 'fsync is off, so a crash can lose what was acknowledged' AS problem WHERE current_setting('fsync') = 'off';
-- name: resume_numbering
SELECT setval(pg_get_serial_sequence('levels', 'id'), max(id)) FROM levels;

-- name: claim_job
UPDATE tracks SET status = 'analyzing', progress = 0, claim = :claim, lease = :clock + :seconds
WHERE id = (SELECT id FROM tracks WHERE status = 'queued' ORDER BY created LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING id, name, claim;
-- name: announce_job
NOTIFY warpbeat_jobs;
-- name: listen_for_jobs
LISTEN warpbeat_jobs;
-- name: read_only
SELECT 1 WHERE current_setting('transaction_read_only') = 'on';

-- name: find_searched_names
SELECT track, created, names, title_bytes FROM searched_names JOIN tracks ON id = track
WHERE track IN (SELECT track FROM searched_names WHERE names LIKE '%' || regexp_replace(:text, '([#%_])', '#\1', 'g') || '%' ESCAPE '#')
ORDER BY track;
-- name: find_tracks_by_text
SELECT track FROM searched_names
WHERE level IS NULL AND track > :after AND names LIKE '%' || regexp_replace(:text, '([#%_])', '#\1', 'g') || '%' ESCAPE '#'
ORDER BY track LIMIT :limit;
