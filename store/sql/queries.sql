-- The queries that both databases share, each run by its name. A column called "x?" is read as a boolean, and
-- "x{}" as JSON. The parameter "now" is this machine's time as text, and "clock" the database's in seconds.

-- name: commit
COMMIT;
-- name: check_records
SELECT 'track ' || id || ' lacks some of its files' AS problem FROM tracks
WHERE (SELECT count(*) FROM parts WHERE owner = id AND part NOT LIKE 'analysis.%' AND part <> 'audio') < CASE status WHEN 'ready' THEN 6 ELSE 1 END
UNION ALL
SELECT 'revision ' || number || ' of level ' || name || ' lacks some of its files' FROM revisions JOIN levels ON id = level
WHERE (SELECT count(*) FROM parts WHERE owner = level || '/' || number) < 13
UNION ALL
SELECT 'level ' || name || ' points at a missing revision' FROM levels
WHERE (SELECT count(DISTINCT number) FROM revisions WHERE level = id AND number IN (head, published))
    < CASE WHEN published <> head THEN 2 ELSE 1 END;
-- name: check_audio
SELECT 'track ' || id || ' lacks its audio' AS problem FROM tracks
WHERE status = 'ready' AND NOT EXISTS (SELECT 1 FROM parts WHERE owner = id AND part = 'audio')
    AND NOT EXISTS (SELECT 1 FROM encodings WHERE track = id);
-- name: check_audio_before_encodings
SELECT 'track ' || id || ' lacks its audio' AS problem FROM tracks
WHERE status = 'ready' AND NOT EXISTS (SELECT 1 FROM parts WHERE owner = id AND part = 'audio');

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
    (SELECT refreshes.error FROM refreshes WHERE track = id) AS refresh_error,
    CASE WHEN status = 'ready' AND NOT EXISTS (SELECT 1 FROM encodings WHERE track = id) THEN 1 END AS "audio_ready?",
    (SELECT encodings.error FROM encodings WHERE track = id) AS audio_error
FROM tracks WHERE id BETWEEN :first AND :last AND id <> :after ORDER BY id LIMIT :limit;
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

-- name: queue_encoding
INSERT INTO encodings (track, created) SELECT :id, :now WHERE NOT EXISTS (SELECT 1 FROM parts WHERE owner = :id AND part = 'audio');
-- name: hasten_encoding
UPDATE encodings SET is_urgent = 1 WHERE track = :track;
-- name: next_encoding
SELECT track FROM encodings
WHERE error IS NULL AND lease < :clock AND (is_urgent = 1 OR NOT EXISTS (SELECT 1 FROM tracks WHERE status = 'queued'))
ORDER BY is_urgent DESC, created LIMIT 1;
-- name: unclaimed_encoding
SELECT track FROM encodings WHERE track = :id AND lease < :clock;
-- name: claim_encoding
UPDATE encodings SET claim = :claim, lease = :clock + :seconds WHERE track = :id AND lease < :clock RETURNING track;
-- name: renew_encoding
UPDATE encodings SET lease = :clock + :seconds WHERE track = :id AND claim = :claim RETURNING track;
-- name: delete_encoding
DELETE FROM encodings WHERE track = :id AND claim = :claim RETURNING track;
-- name: abandon_encoding
UPDATE encodings SET claim = '', lease = 0, error = coalesce(:error, error) WHERE track = :id AND claim = :claim;
-- name: release_encodings
UPDATE encodings SET claim = '', lease = 0 WHERE lease > 0;
-- name: count_encodings
SELECT count(*) AS count FROM encodings;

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
SELECT levels.name, head AS revision, published, track, revisions.created AS updated, identity AS id, alias
FROM levels JOIN revisions ON level = levels.id AND number = head
WHERE levels.name BETWEEN :first AND :last AND levels.name <> :after AND instr(lower(levels.name), :search) > 0
ORDER BY levels.name LIMIT :limit;
-- name: level_state
SELECT id, identity, name, head, published FROM levels WHERE name = :name;
-- name: find_level_by_identity
SELECT levels.name, head AS revision, published, track, revisions.created AS updated, identity AS id, alias
FROM levels JOIN revisions ON level = levels.id AND number = head WHERE identity = :identity;
-- name: advance_level
INSERT INTO levels (name, identity, head) VALUES (:name, :identity, 1 + coalesce((SELECT head FROM retired_names WHERE name = :name), 0))
ON CONFLICT (name) DO UPDATE SET head = levels.head + 1 RETURNING id, identity, name, head;
-- name: add_revision
INSERT INTO revisions (level, number, track, seed, recipe, fair, author, note, created, midi, script)
SELECT :id, :head, id, :seed, :recipe, :fair, :author, :note, :now, coalesce(:midi, ''), coalesce(:script, '') FROM tracks WHERE id = :track AND status = 'ready'
RETURNING number;
-- name: find_revisions
SELECT name, number AS revision, track, seed, CASE WHEN :limit = 1 THEN recipe END AS "recipe{}", fair AS "fair?",
    CASE WHEN number = published THEN 1 END AS "published?", ever_published AS "ever_published?", author, note, created,
    identity AS level_id
FROM levels JOIN revisions ON level = id WHERE name = :name AND number < :before ORDER BY number DESC LIMIT :limit;
-- name: find_revision_part
SELECT number AS revision, ever_published AS "public?", track,
    (SELECT blob FROM parts WHERE part = :part AND owner IN (level || '/' || number, track)) AS blob
FROM levels JOIN revisions ON level = id AND number = coalesce(:revision, published) WHERE name = :name;
-- name: mark_published
UPDATE revisions SET ever_published = 1 WHERE level = :id AND number = :revision RETURNING fair AS "fair?", track;
-- name: publish
UPDATE levels SET published = :revision WHERE id = :id;
-- name: retire_name
INSERT INTO retired_names (name, head, identity) SELECT name, head, identity FROM levels
WHERE id = :id AND EXISTS (SELECT 1 FROM revisions WHERE level = id AND ever_published = 1)
ON CONFLICT (name) DO UPDATE SET head = excluded.head, identity = excluded.identity;
-- name: name_is_taken
SELECT name FROM levels WHERE name = :name OR (alias = :name AND identity <> :identity)
UNION ALL SELECT name FROM retired_names WHERE name = :name AND coalesce(identity, '') <> :identity;
-- name: retire_alias
INSERT INTO retired_names (name, head, identity) SELECT alias, head, identity FROM levels WHERE id = :id AND alias IS NOT NULL
ON CONFLICT (name) DO UPDATE SET head = excluded.head, identity = excluded.identity;
-- name: set_alias
UPDATE levels SET alias = :alias WHERE id = :id;
-- name: find_alias
SELECT name FROM levels WHERE alias = :name;
-- name: revision_is_gone
SELECT name FROM retired_names WHERE name = :name AND head >= :revision
UNION ALL SELECT name FROM level_events WHERE name = :name AND action = 'delete' AND NOT EXISTS (SELECT 1 FROM levels WHERE name = :name);
-- name: rename_level
UPDATE levels SET name = :name, alias = NULL WHERE id = :id;
-- name: delete_level
DELETE FROM levels WHERE id = :id;

-- name: list_drafts
SELECT name, number AS revision, track, author, note, created, CASE WHEN number = head THEN 1 END AS "newest?",
    CASE WHEN EXISTS (SELECT 1 FROM revisions WHERE level = id AND ever_published = 1) THEN 1 END AS "level_was_published?",
    identity AS level_id, nullif(midi, '') AS midi, nullif(script, '') AS script
FROM levels JOIN revisions ON level = id
WHERE ever_published = 0 AND name >= :name AND (name > :name OR number > :revision) AND instr(lower(name), :search) > 0
ORDER BY name, number LIMIT :limit;
-- name: revision_state
SELECT ever_published AS "public?" FROM revisions WHERE level = :id AND number = :revision;
-- name: published_revision
SELECT number FROM revisions WHERE level = :id AND ever_published = 1 LIMIT 1;
-- name: delete_revision
DELETE FROM revisions WHERE level = :id AND number = :revision;

-- name: add_file
INSERT INTO files VALUES (:id, :bytes, :now) ON CONFLICT (id) DO UPDATE SET bytes = excluded.bytes, created = excluded.created;
-- name: find_files
SELECT id, bytes, created, (SELECT count(*) FROM revisions WHERE midi = id OR script = id) AS revisions,
    (SELECT count(DISTINCT name) FROM recipes WHERE instr(recipe, id) > 0) AS recipes
FROM files WHERE id BETWEEN :first AND :last AND id <> :after ORDER BY id LIMIT :limit;
-- name: delete_file
DELETE FROM files WHERE id = :id;
-- name: unread_recipes
SELECT level, number, blob FROM revisions JOIN parts ON owner = level || '/' || number AND part = 'recipe' WHERE midi IS NULL LIMIT 100;
-- name: note_attachments
UPDATE revisions SET midi = coalesce(:midi, ''), script = coalesce(:script, '') WHERE level = :level AND number = :number;

-- name: add_level_event
INSERT INTO level_events (identity, number, action, name, revision, author, request, created)
VALUES (:identity, 1 + coalesce((SELECT max(number) FROM level_events WHERE identity = :identity), 0),
    :action, :name, :revision, :author, :request, :now);
-- name: list_level_events
SELECT number, action, name, revision, author, request, created FROM level_events
WHERE identity = :identity AND number > :after ORDER BY number DESC LIMIT :limit;
-- name: forget_level_events
DELETE FROM level_events WHERE identity = :identity AND action <> 'delete';

-- name: index_track
INSERT INTO searched_names (track, names, title_bytes) VALUES (:id, :names, :title_bytes)
ON CONFLICT (track) WHERE level IS NULL DO UPDATE SET names = excluded.names, title_bytes = excluded.title_bytes;
-- name: index_new_track
INSERT INTO searched_names (track, names, title_bytes) SELECT id, :names, :title_bytes FROM tracks WHERE id = :id ON CONFLICT DO NOTHING;
-- name: index_level
INSERT INTO searched_names (track, level, names, title_bytes)
SELECT track, id, lower(name), 0 FROM levels JOIN revisions ON level = id AND number = head WHERE id = :id
ON CONFLICT (level) DO UPDATE SET track = excluded.track, names = excluded.names;
-- name: unindexed_tracks
SELECT id, coalesce(title, name) AS title, name FROM tracks
WHERE id > :after AND NOT EXISTS (SELECT 1 FROM searched_names WHERE track = id AND level IS NULL) ORDER BY id LIMIT 1000;
-- name: unindexed_level
SELECT id FROM levels WHERE NOT EXISTS (SELECT 1 FROM searched_names WHERE level = id) LIMIT 1;
-- name: index_new_levels
INSERT INTO searched_names (track, level, names, title_bytes)
SELECT track, id, lower(name), 0 FROM levels JOIN revisions ON level = id AND number = head WHERE 1 = 1 ON CONFLICT DO NOTHING;
-- name: list_newest_tracks
SELECT id AS track FROM tracks ORDER BY created DESC, id LIMIT :limit OFFSET :skipped;
-- name: count_all_tracks
SELECT count(*) AS count FROM tracks;
-- name: list_levels_of_track
SELECT levels.name, head AS revision, published, track, revisions.created AS updated, identity AS id, alias
FROM revisions JOIN levels ON level = levels.id AND number = head WHERE track = :id ORDER BY levels.name;

-- name: list_recipes
SELECT name, max(version) AS version, max(created) AS updated FROM recipes
WHERE name BETWEEN :first AND :last AND name <> :after AND instr(lower(name), :search) > 0 GROUP BY name ORDER BY name LIMIT :limit;
-- name: find_recipe
SELECT name, version, recipe AS "recipe{}", built_in, created FROM recipes
WHERE name = :name AND version = coalesce(:version, version) ORDER BY version DESC LIMIT 1;
-- name: add_recipe
INSERT INTO recipes (name, version, recipe, built_in, created) VALUES (:name, :version, :recipe, :built_in, :now);
-- name: delete_recipe
DELETE FROM recipes WHERE name = :name;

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
SELECT id, name, head, published, identity, alias FROM levels ORDER BY id;
-- name: load_levels
INSERT INTO levels (id, name, head, published, identity, alias) VALUES (:id, :name, :head, :published, :identity, :alias);
-- name: dump_revisions
SELECT level, number, track, seed, recipe, fair, ever_published, author, note, created, midi, script FROM revisions ORDER BY level, number;
-- name: load_revisions
INSERT INTO revisions (level, number, track, seed, recipe, fair, ever_published, author, note, created, midi, script)
VALUES (:level, :number, :track, :seed, :recipe, :fair, :ever_published, :author, :note, :created, :midi, :script);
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
-- name: dump_encodings
SELECT track, is_urgent, error, created FROM encodings ORDER BY track;
-- name: load_encodings
INSERT INTO encodings (track, is_urgent, error, created) VALUES (:track, :is_urgent, :error, :created);
-- name: dump_files
SELECT id, bytes, created FROM files ORDER BY id;
-- name: load_files
INSERT INTO files (id, bytes, created) VALUES (:id, :bytes, :created);
