package chat

import (
	"cmp"
	"strings"
	"unicode"
)

// Title names a chat after its first message: the first line with words in it,
// or else an attachment. No model is asked.
func Title(first Message) string {
	sources := []string{first.Text}
	for _, b := range first.Attachments {
		sources = append(sources, cmp.Or(b.Name, b.Text, b.URI))
	}
	for line := range strings.Lines(strings.Join(sources, "\n")) {
		line = strings.Join(strings.FieldsFunc(line, isBlank), " ")
		if title := strings.TrimLeft(line, "#> "); title != "" && !strings.HasPrefix(title, "```") {
			return shorten(title)
		}
	}
	return "New chat"
}

func isBlank(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

func shorten(title string) string {
	runes := []rune(title)
	if len(runes) <= maxTitleRunes {
		return title
	}
	title = string(runes[:maxTitleRunes-1])
	if space := strings.LastIndexByte(title, ' '); space > len(title)/2 {
		title = title[:space]
	}
	return title + "…"
}
