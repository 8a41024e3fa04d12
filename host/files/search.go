package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

type searchInput struct {
	Query string `json:"query" jsonschema:"The text to find. It is not a pattern."`
	Path  string `json:"path,omitempty" jsonschema:"A folder to search, relative to the shared one. Leave out to search all of it."`
}

func (v *visit) search(ctx context.Context, in searchInput) (string, error) {
	if in.Query == "" {
		return "", errors.New("give the text to search for")
	}
	start, err := v.locate(in.Path)
	if err != nil {
		return "", err
	}
	query := strings.ToLower(in.Query)
	var matches []string
	searched := 0
	// Breadth first, so that a search that is stopped has seen the nearest files.
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		entries, err := v.entries(queue[0])
		if err != nil && queue[0] == start {
			return "", err
		}
		for _, entry := range entries {
			if err := ctx.Err(); err != nil {
				return "", err
			}
			name := filepath.Join(queue[0], entry.Name())
			info, err := v.root.Lstat(name)
			if err != nil || v.isOwn(info) {
				continue
			}
			if strings.Contains(strings.ToLower(entry.Name()), query) {
				matches = append(matches, oneLine(filepath.ToSlash(name)))
			}
			if info.IsDir() && entry.Name() != ".git" && entry.Name() != "node_modules" {
				queue = append(queue, name)
			} else if info.Mode().IsRegular() && info.Size() <= maxSearchedSize {
				matches = append(matches, v.matchingLines(name, query)...)
			}
			if searched++; len(matches) > maxMatches || searched > maxSearched {
				matches = append(matches[:min(len(matches), maxMatches)], "[Stopped early: search a smaller folder, or for more exact text.]")
				return strings.Join(matches, "\n"), nil
			}
		}
	}
	if len(matches) == 0 {
		return fmt.Sprintf("No match. Files over %d MiB are matched by name alone.", maxSearchedSize>>20), nil
	}
	return strings.Join(matches, "\n"), nil
}

// matchingLines finds none in a file that is unreadable or not text.
func (v *visit) matchingLines(name, query string) []string {
	file, _, err := v.open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSearchedSize))
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return nil
	}
	var matches []string
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if bytes.Contains(bytes.ToLower(line), []byte(query)) {
			matches = append(matches, fmt.Sprintf("%s:%d: %s", oneLine(filepath.ToSlash(name)), number, cut(bytes.TrimSpace(line), maxMatchLength)))
		}
		if len(matches) > maxMatches {
			break
		}
	}
	return matches
}
