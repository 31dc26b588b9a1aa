"""The store's format. A released step never changes: a new format is a new step."""

STEPS = [
    """
CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE tracks (
    id INTEGER PRIMARY KEY,
    stored REAL NOT NULL,               -- on the store's own clock
    started REAL,                       -- Unix time
    duration REAL,
    ending TEXT,                        -- JSON: its `end` event, while that is owed
    origin TEXT UNIQUE,                 -- a hash of an imported track's pictures
    folder TEXT,                        -- the folder that it was imported from
    name TEXT,
    category TEXT NOT NULL DEFAULT 'unknown',
    seen_label TEXT NOT NULL DEFAULT 'unknown',
    user_label TEXT,
    pretrained_label TEXT, pretrained_score REAL, pretrained_category TEXT,
    learned_label TEXT, learned_score REAL,
    guess_label TEXT, guess_score REAL, -- what the last learning run took it for
    added INTEGER NOT NULL DEFAULT 0,   -- whether constraints trained on it under that guess
    teach REAL NOT NULL DEFAULT 1,      -- how much a user's label would teach
    signature BLOB,
    label TEXT GENERATED ALWAYS AS (coalesce(user_label, seen_label)) VIRTUAL
);
CREATE INDEX tracks_by_age ON tracks (stored);
CREATE INDEX tracks_by_user_label ON tracks (user_label) WHERE user_label IS NOT NULL;

CREATE TABLE crops (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    track INTEGER REFERENCES tracks ON DELETE CASCADE,  -- NULL: a patch of the empty scene
    time REAL, x REAL, y REAL, w REAL, h REAL,
    jpeg BLOB NOT NULL
);
CREATE INDEX crops_by_track ON crops (track, time, x, y, w, h);

CREATE TABLE features (
    crop INTEGER NOT NULL REFERENCES crops ON DELETE CASCADE,
    key TEXT NOT NULL,
    dtype TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (crop, key)
);

CREATE TABLE models (
    version INTEGER PRIMARY KEY AUTOINCREMENT,
    classifier TEXT NOT NULL,
    made REAL NOT NULL,
    live INTEGER NOT NULL DEFAULT 0,
    report TEXT NOT NULL,
    packed BLOB                         -- NULL once only its report is kept
);

CREATE TABLE targets (name TEXT PRIMARY KEY, packed BLOB NOT NULL);

CREATE TABLE outbox (id INTEGER PRIMARY KEY, topic TEXT NOT NULL, payload TEXT NOT NULL);

-- A quarter is Unix time divided by 900, so that every time zone's hours can be added up.
CREATE TABLE crossings (
    track INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    quarter INTEGER NOT NULL, line TEXT NOT NULL, direction TEXT NOT NULL, label TEXT NOT NULL
);
CREATE INDEX crossings_by_track ON crossings (track);
CREATE TABLE tallies (
    quarter INTEGER, line TEXT, direction TEXT, label TEXT, count INTEGER NOT NULL,
    PRIMARY KEY (quarter, line, direction, label)
) WITHOUT ROWID;
CREATE TABLE observed (quarter INTEGER PRIMARY KEY, seconds REAL NOT NULL);
"""
]
