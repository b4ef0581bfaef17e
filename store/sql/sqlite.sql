-- SQLite's own queries. A transaction that writes excludes all others, so locks need do nothing.

-- name: begin
BEGIN IMMEDIATE;
-- name: begin_snapshot
BEGIN;
-- name: lock
SELECT 1 WHERE 0;
-- name: lift_time_limits
SELECT 1 WHERE 0;
-- name: find_version
SELECT 1;
-- name: version
SELECT user_version AS version FROM pragma_user_version;
-- name: check_database
SELECT integrity_check AS problem FROM pragma_integrity_check WHERE integrity_check <> 'ok'
UNION ALL
SELECT 'a row of ' || "table" || ' refers to a missing one of ' || parent FROM pragma_foreign_key_check;
-- name: resume_numbering
SELECT 1 WHERE 0;

-- name: claim_job
UPDATE tracks SET status = 'analyzing', progress = 0, claim = :claim, lease = :clock + :seconds
WHERE id = (SELECT id FROM tracks WHERE status = 'queued' ORDER BY created LIMIT 1) RETURNING id, name, claim;
-- name: announce_job
SELECT 1 WHERE 0;

-- The index knows nothing shorter than three letters, so those are looked for in every name.
-- name: find_searched_names
SELECT track, created, names, title_bytes FROM searched_names JOIN tracks ON id = track WHERE track IN (
    SELECT track FROM searched_names WHERE length(:text) < 3 AND instr(names, :text) > 0
    UNION ALL
    SELECT track FROM searched_names WHERE number IN (SELECT rowid FROM trigrams ('"' || replace(:text, '"', '""') || '"')))
ORDER BY track;
-- name: find_tracks_by_text
SELECT track FROM searched_names WHERE length(:text) < 3 AND level IS NULL AND track > :after AND instr(names, :text) > 0
UNION ALL
SELECT track FROM trigrams ('"' || replace(:text, '"', '""') || '"') CROSS JOIN searched_names ON number = trigrams.rowid
WHERE level IS NULL AND track > :after
ORDER BY track LIMIT :limit;
