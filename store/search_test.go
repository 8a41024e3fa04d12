package store

import (
	"slices"
	"strings"
	"testing"
)

func storeWith(t *testing.T, texts ...string) *Store {
	s := open(t, t.TempDir())
	must(t, s.Write(t.Context(), func(q *Queries) error {
		chat, err := q.AddChat(t.Context(), "A chat", 0, "{}")
		for _, text := range texts {
			if err == nil {
				_, err = q.AddMessage(t.Context(), AddMessageParams{ChatID: chat, Text: text})
			}
		}
		return err
	}))
	return s
}

func search(t *testing.T, s *Store, words ...string) (texts []string) {
	t.Helper()
	matches, err := s.Search(t.Context(), words, 1000)
	if err != nil {
		t.Fatalf("%q: %v", words, err)
	}
	for _, match := range matches {
		texts = append(texts, match.Text)
	}
	return texts
}

func TestSearchTakesAnyInputLiterally(t *testing.T) {
	// What means something to FTS5, GLOB or SQL, alone and in pairs.
	parts := []string{`"`, "'", "*", "%", "_", `\`, "^", "?", "[", "]", "-", "(", ":", "AND", "NEAR(", "text:", "x", "日本", "'--"}
	words := slices.Clone(parts)
	for _, a := range parts {
		for _, b := range parts {
			words = append(words, a+b)
		}
	}
	s := storeWith(t, words...)
	slices.Reverse(words)
	for _, word := range words {
		want := slices.DeleteFunc(slices.Clone(words), func(text string) bool { return !strings.Contains(text, word) })
		if got := search(t, s, word); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}

func TestSearchWantsEveryWordInAnyCase(t *testing.T) {
	s := storeWith(t, "Café in Zürich", "a cafe on a hill", "東京のカフェ", "Да, конечно", "Öl")
	for query, want := range map[string][]string{
		"CAFE":         {"a cafe on a hill", "Café in Zürich"},
		"zurich caf":   {"Café in Zürich"},
		"cafe ON":      {"a cafe on a hill"},
		"東京":           {"東京のカフェ"},
		"КОНЕЧНО":      {"Да, конечно"},
		"да":           {"Да, конечно"},
		"öL":           {"Öl"},
		"cafe tea":     nil,
		"\xff\xfe\xfd": nil,
	} {
		if got := search(t, s, strings.Fields(query)...); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}

func TestSearchFollowsEditsAndDeletions(t *testing.T) {
	s := storeWith(t, "plant beans", "pick beans")
	must(t, s.Write(t.Context(), func(q *Queries) error { return q.SetMessage(t.Context(), "plant peas", "{}", 1) }))
	if got := slices.Concat(search(t, s, "beans"), search(t, s, "peas")); !slices.Equal(got, []string{"pick beans", "plant peas"}) {
		t.Errorf("got %q", got)
	}
	must(t, s.Write(t.Context(), func(q *Queries) error { return q.DeleteChat(t.Context(), 1) }))
	var indexed int
	must(t, s.readers.QueryRow("SELECT count(*) FROM message_index WHERE message_index MATCH 'beans OR peas'").Scan(&indexed))
	if indexed != 0 {
		t.Errorf("%d deleted messages are still in the index", indexed)
	}
}
