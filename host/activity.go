package host

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"iter"
	"math"
	"strings"
	"time"

	"foyer/store"
)

// Activity returns part of the record, newest first.
func (h *Host) Activity(ctx context.Context, filter ActivityFilter) ([]Activity, error) {
	before, limit := cmp.Or(filter.Before, math.MaxInt64), int64(min(cmp.Or(max(filter.Limit, 0), pageSize), maxPage))
	var rows []store.Activity
	var err error
	if filter.Server == "" {
		rows, err = h.store.Activity(ctx, before, limit)
	} else {
		rows, err = h.store.ActivityOf(ctx, filter.Server, before, limit)
	}
	lines := make([]Activity, len(rows))
	for i, row := range rows {
		lines[i] = Activity{
			ID: row.ID, At: time.UnixMilli(row.At).UTC().Format(time.RFC3339),
			Server: row.Server, Kind: row.Kind, Subject: row.Subject, Detail: row.Detail, ChatID: row.ChatID,
		}
	}
	return lines, err
}

// AllActivity yields the whole record of a server, or with "" of all, newest first.
func (h *Host) AllActivity(ctx context.Context, server string) iter.Seq2[Activity, error] {
	read := func(before int64) ([]Activity, error) {
		return h.Activity(ctx, ActivityFilter{Server: server, Before: before})
	}
	return pages(0, read, func(line Activity) int64 { return line.ID })
}

// ActivityServers names the servers in the record, forgotten ones included.
func (h *Host) ActivityServers(ctx context.Context) ([]string, error) {
	return h.store.ActivityServers(ctx)
}

// ExportActivity writes the record as "csv" or "json".
func (h *Host) ExportActivity(ctx context.Context, server, format string, w io.Writer) error {
	if format == "csv" {
		return writeCSV(w, h.AllActivity(ctx, server))
	}
	return writeJSON(w, h.AllActivity(ctx, server))
}

func writeJSON(w io.Writer, lines iter.Seq2[Activity, error]) error {
	if _, err := io.WriteString(w, "["); err != nil {
		return err
	}
	separator := "\n"
	for line, err := range lines {
		if err == nil {
			_, err = io.WriteString(w, separator+store.JSON(line))
		}
		if err != nil {
			return err
		}
		separator = ",\n"
	}
	_, err := io.WriteString(w, "\n]\n")
	return err
}

func writeCSV(w io.Writer, lines iter.Seq2[Activity, error]) error {
	table := csv.NewWriter(w)
	_ = table.Write([]string{"at", "server", "kind", "subject", "detail"}) // Error reports any failure
	for line, err := range lines {
		if err != nil {
			return err
		}
		_ = table.Write([]string{line.At, cell(line.Server), line.Kind, cell(line.Subject), cell(line.Detail)})
	}
	table.Flush()
	return table.Error()
}

// cell keeps a spreadsheet from taking text for a formula.
func cell(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " \t\r\n"), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
