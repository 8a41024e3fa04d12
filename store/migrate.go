package store

import (
	"context"
	"embed"
	"errors"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// ErrNewer is returned for a database that a newer Foyer has migrated.
var ErrNewer = errors.New("a newer Foyer wrote this database, so it was left untouched: update Foyer to open it")

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.writer, files)
	if err != nil {
		return err
	}
	sources := provider.ListSources()
	latest := sources[len(sources)-1].Version

	switch stored, err := s.storedVersion(ctx); {
	case err != nil:
		return err
	case stored > latest:
		return ErrNewer
	case stored == latest:
		return nil
	}
	_, err = provider.Up(ctx)
	return err
}

// storedVersion reads without goose, which needs a connection that can write.
func (s *Store) storedVersion(ctx context.Context) (version int64, err error) {
	var migrated bool
	err = s.readers.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema WHERE name = 'goose_db_version'").Scan(&migrated)
	if err != nil || !migrated {
		return 0, err
	}
	err = s.readers.QueryRowContext(ctx, "SELECT coalesce(max(version_id), 0) FROM goose_db_version").Scan(&version)
	return version, err
}
