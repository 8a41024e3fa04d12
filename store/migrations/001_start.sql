-- Times are Unix milliseconds. Columns said to be JSON hold the host's own types.

-- +goose Up
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE secrets (
    name   TEXT PRIMARY KEY,
    sealed BLOB NOT NULL
) STRICT;

-- IDs are never reused, so that nothing meant for a forgotten server can reach a new one.
CREATE TABLE servers (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    name     TEXT NOT NULL UNIQUE COLLATE NOCASE,
    -- Rises with each change to record, so that a reader can keep what it parsed.
    revision INTEGER NOT NULL DEFAULT 1,
    record   TEXT NOT NULL -- JSON
) STRICT;

-- Each offer that was approved, kept for receipts. Rows never change.
CREATE TABLE approvals (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id   INTEGER NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    at          INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    offer       TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX approvals_by_server ON approvals (server_id);

CREATE TABLE activity (
    id      INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL,
    server  TEXT NOT NULL,
    kind    TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail  TEXT NOT NULL,
    chat_id INTEGER NOT NULL
) STRICT;
CREATE INDEX activity_by_server ON activity (server, id);

CREATE TABLE chats (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    title   TEXT NOT NULL,
    updated INTEGER NOT NULL,
    options TEXT NOT NULL, -- JSON
    unsent  TEXT NOT NULL  -- JSON
) STRICT;

-- Chat 0 holds the options and unsent message of the chat not yet begun.
INSERT INTO chats (id, title, updated, options, unsent) VALUES (0, '', 0, '{}', '{}');

CREATE TABLE messages (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    chat_id INTEGER NOT NULL REFERENCES chats (id) ON DELETE CASCADE,
    role    TEXT NOT NULL,
    text    TEXT NOT NULL,
    rest    TEXT NOT NULL, -- JSON: the message without its text
    receipt TEXT NOT NULL  -- JSON, or empty
) STRICT;
CREATE INDEX messages_by_chat ON messages (chat_id, id);

-- Trigrams find part of a word, and so work for languages written without spaces.
CREATE VIRTUAL TABLE message_index USING fts5 (
    text, content = 'messages', content_rowid = 'id', tokenize = 'trigram remove_diacritics 1'
);

-- +goose StatementBegin
CREATE TRIGGER message_added AFTER INSERT ON messages BEGIN
    INSERT INTO message_index (rowid, text) VALUES (new.id, new.text);
END;
CREATE TRIGGER message_changed AFTER UPDATE OF text ON messages WHEN old.text <> new.text BEGIN
    INSERT INTO message_index (message_index, rowid, text) VALUES ('delete', old.id, old.text);
    INSERT INTO message_index (rowid, text) VALUES (new.id, new.text);
END;
CREATE TRIGGER message_removed AFTER DELETE ON messages BEGIN
    INSERT INTO message_index (message_index, rowid, text) VALUES ('delete', old.id, old.text);
END;
-- +goose StatementEnd
