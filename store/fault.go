package store

import (
	"errors"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Explain puts a fault of the database in a person's words. Other errors pass unchanged.
func Explain(err error) error {
	var explained fault
	if errors.As(err, &explained) {
		return err
	}
	switch code(err) {
	case sqlite3.SQLITE_FULL:
		return fault{"the disk is full, so this was not saved: free some space and try again", err}
	case sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN:
		return fault{"Foyer cannot read or write its database: check that the disk has space and that the data folder is writable", err}
	case sqlite3.SQLITE_BUSY:
		return fault{"another program has kept Foyer's database locked, so this was not saved: close it and try again", err}
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return fault{"part of Foyer's database is damaged: quit Foyer, then restore " + fileName + " from a backup, or move it aside to start afresh", err}
	}
	return err
}

type fault struct {
	words string
	cause error
}

func (f fault) Error() string { return f.words + " (" + f.cause.Error() + ")" }
func (f fault) Unwrap() error { return f.cause }

func damaged(err error) bool {
	return code(err) == sqlite3.SQLITE_CORRUPT || code(err) == sqlite3.SQLITE_NOTADB
}

// code is SQLite's primary result code for err, or zero.
func code(err error) int {
	var cause *sqlite.Error
	if !errors.As(err, &cause) {
		return 0
	}
	return cause.Code() & 0xff
}
