-- name: AddActivity :exec
INSERT INTO activity (at, server, kind, subject, detail, chat_id) VALUES (?, ?, ?, ?, ?, ?);

-- name: Activity :many
SELECT * FROM activity WHERE id < ? ORDER BY id DESC LIMIT ?;

-- name: ActivityOf :many
SELECT * FROM activity WHERE server = ? AND id < ? ORDER BY id DESC LIMIT ?;

-- name: ActivityServers :many
SELECT DISTINCT server FROM activity ORDER BY server;
