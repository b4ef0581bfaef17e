-- Version 2 of the store: what made each track's features, and what each stored recipe extends.

-- The format and model of the track's features, or '' if that is not known.
ALTER TABLE tracks ADD COLUMN features_version TEXT NOT NULL DEFAULT '';
-- The one before. A build of that version leaves the track alone until it is asked, so two do not take turns for ever.
ALTER TABLE tracks ADD COLUMN replaced_version TEXT NOT NULL DEFAULT '';
-- Whether these features give another analysis than the one that the track has.
ALTER TABLE tracks ADD COLUMN analysis_is_dated INTEGER NOT NULL DEFAULT 0;
CREATE INDEX tracks_by_features ON tracks (status, features_version);

-- Tracks whose features are being brought up to date, or could not be. A copy of the store leaves these out.
CREATE TABLE refreshes (
    track TEXT PRIMARY KEY REFERENCES tracks (id) ON DELETE CASCADE,
    claim TEXT NOT NULL,
    lease REAL NOT NULL,
    error TEXT,
    failed_version TEXT -- of the build that met the error
);

-- The built-in recipe that this one extends, with the version that the name meant when it was stored.
ALTER TABLE recipes ADD COLUMN built_in TEXT;
UPDATE recipes SET built_in = replace(json_extract(recipe, '$.extends'), '@1', '') || '@1'
WHERE json_extract(recipe, '$.extends') IN ('hyperspace', 'harvest', 'assault', 'hyperspace@1', 'harvest@1', 'assault@1');
