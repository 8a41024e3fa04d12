package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
)

// JSON encodes one of the host's own types for a JSON column. Those always encode.
func JSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Parse decodes a JSON column.
func Parse[T any](column string) (value T, err error) {
	if err := json.Unmarshal([]byte(column), &value); err != nil {
		return value, fmt.Errorf("a stored %T is damaged: %w", value, err)
	}
	return value, nil
}

// Setting decodes a setting. One that was never set is the zero value.
func Setting[T any](ctx context.Context, q *Queries, name string) (value T, err error) {
	column, err := q.Setting(ctx, name)
	if errors.Is(err, sql.ErrNoRows) {
		return value, nil
	}
	if err != nil {
		return value, err
	}
	return Parse[T](column)
}
