package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(t.Context(), dir)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func set(ctx context.Context, s *Store, name string, value any) error {
	return s.Write(ctx, func(q *Queries) error { return q.SetSetting(ctx, name, JSON(value)) })
}

func get[T any](t *testing.T, s *Store, name string) T {
	t.Helper()
	value, err := Setting[T](t.Context(), s.Queries, name)
	must(t, err)
	return value
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func TestDataSurvivesInAFolderOfAnyName(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "Zoë's 100% #1 & more", "data")
	s := open(t, dir)
	must(t, set(t.Context(), s, "colour", "blue"))
	must(t, s.Close())
	if len(read(t, filepath.Join(dir, fileName))) == 0 {
		t.Error("the database is not where it belongs")
	}
	if got := get[string](t, open(t, dir), "colour"); got != "blue" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyTheOwnerCanReadTheData(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	must(t, set(t.Context(), open(t, dir), "colour", "blue"))
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		info, err := os.Stat(path)
		// Windows has no such modes: there the user's profile keeps others out.
		if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
	if len(read(t, filepath.Join(dir, fileName+"-wal"))) == 0 {
		t.Error("there was no journal to check")
	}
}

func TestAFailedWriteStoresNothing(t *testing.T) {
	s, refusal := open(t, t.TempDir()), errors.New("no")
	err := s.Write(t.Context(), func(q *Queries) error {
		return errors.Join(q.SetSetting(t.Context(), "colour", `"blue"`), refusal)
	})
	if got := get[string](t, s, "colour"); !errors.Is(err, refusal) || got != "" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	// A newer Foyer that crashed leaves part of its data in the journal.
	for _, files := range [][]string{{fileName}, {fileName, fileName + "-wal"}} {
		newer := open(t, t.TempDir())
		_, err := newer.writer.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)")
		must(t, err)
		if len(files) == 1 {
			must(t, newer.Close())
		}
		dir := t.TempDir()
		for _, name := range files {
			must(t, os.WriteFile(filepath.Join(dir, name), read(t, filepath.Join(newer.Dir, name)), 0o600))
		}

		if _, err := Open(t.Context(), dir); !errors.Is(err, ErrNewer) {
			t.Errorf("%v: got %v", files, err)
		}
		for _, name := range files {
			if !bytes.Equal(read(t, filepath.Join(dir, name)), read(t, filepath.Join(newer.Dir, name))) {
				t.Errorf("%v: %s was changed", files, name)
			}
		}
	}
}

func TestADamagedDatabaseIsKeptAside(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, fileName)
	for name, damage := range map[string]func([]byte) []byte{
		"header": func(data []byte) []byte { return append([]byte("This is no database."), data...) },
		"schema": func(data []byte) []byte { clear(data[100:4096]); return data },
		"cut":    func(data []byte) []byte { return data[:len(data)/2] },
	} {
		must(t, open(t, dir).Close())
		damaged := damage(read(t, path))
		must(t, os.WriteFile(path, damaged, 0o600))

		s := open(t, dir)
		_, aside, told := strings.Cut(strings.TrimSuffix(s.Notice, "."), "unchanged, in ")
		if !told || !bytes.Equal(read(t, filepath.Join(aside, fileName)), damaged) {
			t.Errorf("%s: it was not kept: %q", name, s.Notice)
		}
		must(t, set(t.Context(), s, "colour", "blue"))
		must(t, s.Close())
	}
	if kept, _ := filepath.Glob(filepath.Join(dir, "damaged-*", fileName)); len(kept) != 3 {
		t.Errorf("one was overwritten: %v", kept)
	}
}

func TestDamageFoundLaterIsExplained(t *testing.T) {
	s := open(t, t.TempDir())
	must(t, set(t.Context(), s, "colour", "blue"))
	var page, size int
	must(t, s.readers.QueryRow("SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'activity'").Scan(&page, &size))
	must(t, s.Close())
	data := read(t, s.path())
	clear(data[(page-1)*size : page*size])
	must(t, os.WriteFile(s.path(), data, 0o600))

	s = open(t, s.Dir)
	err := s.Write(t.Context(), func(q *Queries) error { return q.AddActivity(t.Context(), AddActivityParams{}) })
	if err == nil || !strings.Contains(err.Error(), "move it aside") {
		t.Errorf("got %v", err)
	}
	if got := get[string](t, s, "colour"); got != "blue" {
		t.Errorf("the rest was lost: %q", got)
	}
}

func TestStoresThatOpenAndWriteAtOnceLoseNothing(t *testing.T) {
	const stores, writes = 4, 25
	dir, ctx := t.TempDir(), t.Context()
	var group sync.WaitGroup
	for range stores {
		group.Go(func() {
			s, err := Open(ctx, dir)
			if err != nil {
				t.Error(err)
				return
			}
			defer s.Close()
			for range writes {
				err = errors.Join(err, s.Write(ctx, func(q *Queries) error {
					n, err := Setting[int](ctx, q, "count")
					return errors.Join(err, q.SetSetting(ctx, "count", fmt.Sprint(n+1)))
				}))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got := get[int](t, open(t, dir), "count"); got != stores*writes {
		t.Errorf("counted %d", got)
	}
}

func TestGenerationMovesOnlyForAnotherStoresWrite(t *testing.T) {
	dir := t.TempDir()
	own, other := open(t, dir), open(t, dir)
	generationAfter := func(writer *Store, value int) int64 {
		must(t, set(t.Context(), writer, "count", value))
		generation, err := own.Generation(t.Context())
		must(t, err)
		return generation
	}
	if first, second, third := generationAfter(own, 1), generationAfter(own, 2), generationAfter(other, 3); first != second || second == third {
		t.Errorf("got %d, %d, %d", first, second, third)
	}
}
