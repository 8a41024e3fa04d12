-- name: Setting :one
SELECT value FROM settings WHERE name = ?;

-- name: SetSetting :exec
INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?);

-- name: Secret :one
SELECT sealed FROM secrets WHERE name = ?;

-- name: SetSecret :exec
INSERT OR REPLACE INTO secrets (name, sealed) VALUES (?, ?);

-- name: DeleteSecret :exec
DELETE FROM secrets WHERE name = ?;
