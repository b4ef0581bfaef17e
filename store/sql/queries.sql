-- The queries that both databases share, each run by its name. A column called "x?" is read as a boolean, and
-- "x{}" as JSON. The parameter "now" is this machine's time as text, and "clock" the database's in seconds.

-- name: commit
COMMIT;
-- name: check_records
SELECT 'track ' || id || ' lacks some of its files' AS problem FROM tracks
WHERE (SELECT count(*) FROM parts WHERE owner = id AND part NOT LIKE 'analysis.%') < CASE status WHEN 'ready' THEN 7 ELSE 1 END
UNION ALL
SELECT 'revision ' || number || ' of level ' || name || ' lacks some of its files' FROM revisions JOIN levels ON id = level
WHERE (SELECT count(*) FROM parts WHERE owner = level || '/' || number) < 13
UNION ALL
SELECT 'level ' || name || ' points at a missing revision' FROM levels
WHERE (SELECT count(DISTINCT number) FROM revisions WHERE level = id AND number IN (head, published))
    < CASE WHEN published <> head THEN 2 ELSE 1 END;

-- name: identify
INSERT INTO identity VALUES (1, :name) ON CONFLICT (one) DO UPDATE SET one = 1 RETURNING name;

-- name: add_part
INSERT INTO parts VALUES (:owner, :part, :blob) ON CONFLICT DO NOTHING;
-- name: find_part
SELECT blob FROM parts WHERE owner = :owner AND part = :part;
-- name: blob_is_used
SELECT blob FROM parts WHERE blob = :blob LIMIT 1;
-- name: list_blobs
SELECT DISTINCT blob FROM parts WHERE blob > :after ORDER BY blob LIMIT 1000;
-- name: delete_parts
DELETE FROM parts WHERE owner = :owner OR (owner >= :owner || '/' AND owner < :owner || '0') RETURNING blob;
-- name: delete_part
DELETE FROM parts WHERE owner = :owner AND part = :part RETURNING blob;

-- name: hold_blob
INSERT INTO holds SELECT :blob, :holder, :clock + :seconds
WHERE NOT EXISTS (SELECT 1 FROM holds WHERE blob = :blob AND holder = 'deleting' AND expires >= :clock) RETURNING blob;
-- name: drop_holds
DELETE FROM holds WHERE holder = :holder RETURNING blob;
-- name: expire_holds
UPDATE holds SET expires = 0 WHERE holder = coalesce(:holder, holder);
-- name: add_expired_hold
INSERT INTO holds VALUES (:blob, 'unused', 0) ON CONFLICT DO NOTHING;
-- name: expired_hold
SELECT blob FROM holds WHERE expires < :clock LIMIT 1;
-- name: take_expired_holds
DELETE FROM holds WHERE expires < :clock AND blob IN (SELECT blob FROM holds WHERE expires < :clock LIMIT 100) RETURNING blob;
-- name: hold_for_deletion
INSERT INTO holds SELECT :blob, 'deleting', :clock + :seconds
WHERE NOT EXISTS (SELECT 1 FROM parts WHERE blob = :blob) AND NOT EXISTS (SELECT 1 FROM holds WHERE blob = :blob) RETURNING blob;
-- name: drop_deletion_hold
DELETE FROM holds WHERE blob = :blob AND holder = 'deleting';

-- name: find_tracks
SELECT id, coalesce(title, name) AS title, name, status, progress, error, bytes, summary AS "summary{}", created,
    (SELECT count(DISTINCT level) FROM revisions WHERE track = id) AS levels,
    (SELECT refreshes.error FROM refreshes WHERE track = id) AS refresh_error
FROM tracks WHERE id BETWEEN :first AND :last AND id <> :after AND instr(lower(coalesce(title, '') || ' ' || name), lower(:search)) > 0
ORDER BY id LIMIT :limit;
-- name: count_tracks
SELECT status, count(*) AS count FROM tracks GROUP BY status;
-- name: count_queued
SELECT count(*) AS count FROM tracks WHERE status = 'queued';
-- name: queue_track
INSERT INTO tracks (id, name, status, bytes, created) VALUES (:id, :name, 'queued', :bytes, :now)
ON CONFLICT (id) DO UPDATE SET status = 'queued', progress = 0, error = NULL, lapses = 0;
-- name: rename_track
UPDATE tracks SET title = :title WHERE id = :id RETURNING id;
-- name: delete_track
DELETE FROM tracks WHERE id = :id;

-- name: next_job
SELECT id FROM tracks WHERE status = 'queued' LIMIT 1;
-- name: lapsed_job
SELECT id FROM tracks WHERE status = 'analyzing' AND lease < :clock LIMIT 1;
-- name: end_lapsed_jobs
UPDATE tracks SET status = CASE WHEN lapses + 1 < :most THEN 'queued' ELSE 'failed' END, lapses = lapses + 1, progress = 0,
    error = CASE WHEN lapses + 1 >= :most THEN :error END
WHERE status = 'analyzing' AND lease < :clock;
-- name: update_job
UPDATE tracks SET status = :status, progress = :progress, error = :error, summary = :summary, title = coalesce(title, :title),
    features_version = coalesce(:features_version, features_version), lease = :clock + :seconds
WHERE id = :id AND claim = :claim AND status = 'analyzing' AND lease >= :clock RETURNING id;
-- name: requeue_jobs
UPDATE tracks SET status = 'queued', progress = 0 WHERE status = 'analyzing';

-- name: find_features
SELECT id, name, summary AS "summary{}", features_version AS version, analysis_is_dated AS "analysis_is_dated?"
FROM tracks WHERE id = :id AND status = 'ready';
-- name: forget_features_version
UPDATE tracks SET features_version = '' WHERE id = :id;
-- Two ranges, since <> would not use the index.
-- name: next_stale_track
SELECT id FROM tracks
WHERE ((status = 'ready' AND features_version < :version) OR (status = 'ready' AND features_version > :version))
    AND replaced_version <> :version
    AND NOT EXISTS (SELECT 1 FROM refreshes WHERE track = id AND (refreshes.lease >= :clock OR failed_version = :version))
LIMIT 1;
-- name: claim_refresh
INSERT INTO refreshes (track, claim, lease) SELECT id, :claim, :clock + :seconds FROM tracks WHERE id = :id AND status = 'ready'
ON CONFLICT (track) DO UPDATE SET claim = excluded.claim, lease = excluded.lease WHERE refreshes.lease < :clock RETURNING track;
-- name: renew_refresh
UPDATE refreshes SET lease = :clock + :seconds WHERE track = :id AND claim = :claim RETURNING track;
-- name: set_analysis_is_dated
UPDATE tracks SET analysis_is_dated = :analysis_is_dated WHERE id = :id;
-- name: delete_refresh
DELETE FROM refreshes WHERE track = :id AND claim = :claim RETURNING track;
-- name: set_features_version
UPDATE tracks SET features_version = :version,
    replaced_version = CASE WHEN features_version = :version THEN replaced_version ELSE features_version END
WHERE id = :id;
-- name: abandon_refresh
UPDATE refreshes SET claim = '', lease = 0, error = coalesce(:error, error), failed_version = coalesce(:failed_version, failed_version)
WHERE track = :id AND claim = :claim;
-- name: release_refreshes
UPDATE refreshes SET claim = '', lease = 0;
-- name: list_track_recipes
SELECT recipe_part.blob AS recipe, min(timeline_part.blob) AS timeline FROM revisions
JOIN parts AS recipe_part ON recipe_part.owner = level || '/' || number AND recipe_part.part = 'recipe'
JOIN parts AS timeline_part ON timeline_part.owner = recipe_part.owner AND timeline_part.part = 'normal.level'
WHERE track = :id GROUP BY recipe_part.blob;

-- name: find_levels
SELECT levels.name, head AS revision, published, track, revisions.created AS updated, identity AS id
FROM levels JOIN revisions ON level = levels.id AND number = head
WHERE levels.name BETWEEN :first AND :last AND levels.name <> :after AND instr(lower(levels.name), lower(:search)) > 0
ORDER BY levels.name LIMIT :limit;
-- name: level_state
SELECT id, identity, name, head, published FROM levels WHERE name = :name;
-- name: find_level_by_identity
SELECT levels.name, head AS revision, published, track, revisions.created AS updated, identity AS id
FROM levels JOIN revisions ON level = levels.id AND number = head WHERE identity = :identity;
-- name: advance_level
INSERT INTO levels (name, identity, head) VALUES (:name, :identity, 1 + coalesce((SELECT head FROM retired_names WHERE name = :name), 0))
ON CONFLICT (name) DO UPDATE SET head = levels.head + 1 RETURNING id, identity, name, head;
-- name: add_revision
INSERT INTO revisions (level, number, track, seed, recipe, fair, author, note, created)
SELECT :id, :head, id, :seed, :recipe, :fair, :author, :note, :now FROM tracks WHERE id = :track AND status = 'ready'
RETURNING number;
-- name: find_revisions
SELECT name, number AS revision, track, seed, CASE WHEN :limit = 1 THEN recipe END AS "recipe{}", fair AS "fair?",
    CASE WHEN number = published THEN 1 END AS "published?", ever_published AS "ever_published?", author, note, created,
    identity AS level_id
FROM levels JOIN revisions ON level = id WHERE name = :name AND number < :before ORDER BY number DESC LIMIT :limit;
-- name: find_revision_part
SELECT number AS revision, ever_published AS "public?",
    (SELECT blob FROM parts WHERE part = :part AND owner IN (level || '/' || number, track)) AS blob
FROM levels JOIN revisions ON level = id AND number = coalesce(:revision, published) WHERE name = :name;
-- name: mark_published
UPDATE revisions SET ever_published = 1 WHERE level = :id AND number = :revision RETURNING fair AS "fair?";
-- name: publish
UPDATE levels SET published = :revision WHERE id = :id;
-- name: retire_name
INSERT INTO retired_names (name, head, identity) SELECT name, head, identity FROM levels
WHERE id = :id AND EXISTS (SELECT 1 FROM revisions WHERE level = id AND ever_published = 1)
ON CONFLICT (name) DO UPDATE SET head = excluded.head, identity = excluded.identity;
-- name: name_is_taken
SELECT name FROM levels WHERE name = :name
UNION ALL SELECT name FROM retired_names WHERE name = :name AND coalesce(identity, '') <> :identity;
-- name: rename_level
UPDATE levels SET name = :name WHERE id = :id;
-- name: delete_level
DELETE FROM levels WHERE id = :id;

-- name: add_level_event
INSERT INTO level_events (identity, number, action, name, revision, author, request, created)
VALUES (:identity, 1 + coalesce((SELECT max(number) FROM level_events WHERE identity = :identity), 0),
    :action, :name, :revision, :author, :request, :now);
-- name: list_level_events
SELECT number, action, name, revision, author, request, created FROM level_events
WHERE identity = :identity AND number > :after ORDER BY number DESC LIMIT :limit;
-- name: forget_level_events
DELETE FROM level_events WHERE identity = :identity AND action <> 'delete';

-- name: list_searched_names
SELECT tracks.id, coalesce(title, tracks.name) AS title, tracks.name AS file, tracks.created, heads.name AS level
FROM tracks LEFT JOIN (SELECT name, track FROM levels JOIN revisions ON level = id AND number = head) AS heads ON track = tracks.id
ORDER BY tracks.id, heads.name;

-- name: list_recipes
SELECT name, max(version) AS version, max(created) AS updated FROM recipes
WHERE name BETWEEN :first AND :last AND name <> :after AND instr(lower(name), lower(:search)) > 0 GROUP BY name ORDER BY name LIMIT :limit;
-- name: find_recipe
SELECT name, version, recipe AS "recipe{}", built_in, created FROM recipes
WHERE name = :name AND version = coalesce(:version, version) ORDER BY version DESC LIMIT 1;
-- name: add_recipe
INSERT INTO recipes (name, version, recipe, built_in, created) VALUES (:name, :version, :recipe, :built_in, :now);
-- name: delete_recipe
DELETE FROM recipes WHERE name = :name RETURNING version;

-- name: add_token
INSERT INTO tokens VALUES (:hash, :name, :read_only, :now, NULL) ON CONFLICT DO NOTHING RETURNING name;
-- name: revoke_token
UPDATE tokens SET revoked = :now WHERE name = :name AND revoked IS NULL RETURNING name;
-- name: list_tokens
SELECT name, read_only AS "read_only?", created, revoked FROM tokens ORDER BY created;
-- name: find_token
SELECT name, read_only AS "read_only?" FROM tokens WHERE hash = :hash AND revoked IS NULL;
-- name: any_token
SELECT 1 FROM tokens LIMIT 1;

-- Copying a store reads and writes each table whole.
-- name: dump_tracks
SELECT id, name, title, status, progress, error, bytes, summary, created, claim, lease, lapses,
    features_version, replaced_version, analysis_is_dated FROM tracks ORDER BY id;
-- name: load_tracks
INSERT INTO tracks (id, name, title, status, progress, error, bytes, summary, created, claim, lease, lapses,
    features_version, replaced_version, analysis_is_dated)
VALUES (:id, :name, :title, :status, :progress, :error, :bytes, :summary, :created, :claim, :lease, :lapses,
    :features_version, :replaced_version, :analysis_is_dated);
-- name: dump_levels
SELECT id, name, head, published, identity FROM levels ORDER BY id;
-- name: load_levels
INSERT INTO levels (id, name, head, published, identity) VALUES (:id, :name, :head, :published, :identity);
-- name: dump_revisions
SELECT level, number, track, seed, recipe, fair, ever_published, author, note, created FROM revisions ORDER BY level, number;
-- name: load_revisions
INSERT INTO revisions (level, number, track, seed, recipe, fair, ever_published, author, note, created)
VALUES (:level, :number, :track, :seed, :recipe, :fair, :ever_published, :author, :note, :created);
-- name: dump_retired_names
SELECT name, head, identity FROM retired_names ORDER BY name;
-- name: load_retired_names
INSERT INTO retired_names (name, head, identity) VALUES (:name, :head, :identity);
-- name: dump_level_events
SELECT identity, number, action, name, revision, author, request, created FROM level_events ORDER BY identity, number;
-- name: load_level_events
INSERT INTO level_events (identity, number, action, name, revision, author, request, created)
VALUES (:identity, :number, :action, :name, :revision, :author, :request, :created);
-- name: dump_recipes
SELECT name, version, recipe, built_in, created FROM recipes ORDER BY name, version;
-- name: load_recipes
INSERT INTO recipes (name, version, recipe, built_in, created) VALUES (:name, :version, :recipe, :built_in, :created);
-- name: dump_parts
SELECT owner, part, blob FROM parts ORDER BY owner, part;
-- name: load_parts
INSERT INTO parts (owner, part, blob) VALUES (:owner, :part, :blob);
-- name: dump_tokens
SELECT hash, name, read_only, created, revoked FROM tokens ORDER BY hash;
-- name: load_tokens
INSERT INTO tokens (hash, name, read_only, created, revoked) VALUES (:hash, :name, :read_only, :created, :revoked);
