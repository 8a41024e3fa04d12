package chat

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"foyer/host/content"
	"foyer/host/llm"
)

const png = "\x89PNG\r\n\x1a\n"

func TestTextAsPeopleSaveIt(t *testing.T) {
	for _, data := range []string{"hé", "\xef\xbb\xbfhé", "\xff\xfeh\x00\xe9\x00", "\xfe\xff\x00h\x00\xe9"} {
		if b, err := Attachment("a.png", []byte(data)); err != nil || b.Type != content.TypeResource || b.Text != "hé" {
			t.Errorf("%q: got %+v, %v", data, b, err)
		}
	}
}

func TestFilesThatAreRefused(t *testing.T) {
	for data, words := range map[string]string{
		"":                                       "is empty",
		"caf\xe9":                                "save it as UTF-8",
		"h\x00i\x00":                             "neither",
		"%PDF-1.4\n":                             "neither",
		strings.Repeat("a", MaxTextBytes+1):      "too large",
		png + strings.Repeat("a", MaxImageBytes): "too large",
	} {
		_, err := Attachment("file.x", []byte(data))
		wantAll(t, fmt.Sprint(err), "file.x", words)
	}
}

func TestAttachmentsReachTheModelOrAreRefused(t *testing.T) {
	image, err := Attachment("shot", []byte(png+strings.Repeat("a", MaxImageBytes-len(png))))
	if err != nil {
		t.Fatal(err)
	}
	text := content.Block{Type: content.TypeResource, Name: "notes.txt", Text: strings.Repeat("word ", 100)}
	for _, c := range []struct {
		model  llm.Model
		blocks []content.Block
		words  string
	}{
		{llm.Model{}, []content.Block{image, text}, "<nil>"},
		{llm.Model{ID: "m", TextOnly: true}, []content.Block{image}, "m takes no images"},
		{llm.Model{ContextSize: 100}, []content.Block{text}, "reads at most 100"},
		{llm.Model{}, []content.Block{{Type: content.TypeAudio, MIMEType: "audio/wav", Data: "AAAA"}}, "audio/wav cannot be sent"},
		{llm.Model{}, slices.Repeat([]content.Block{text}, maxAttachments+1), "up to 20"},
		{llm.Model{}, slices.Repeat([]content.Block{image}, 4), "15 MB together"},
	} {
		wantAll(t, fmt.Sprint(CheckAttachments(c.model, c.blocks)), c.words)
	}

	f := newFixture(t)
	image.Data = "AAAA"
	f.history.messages[0].Attachments = []content.Block{text, image}
	f.run()
	wantAll(t, f.lastRequest().Last().Content, "Go", "notes.txt", text.Text)
	equal(t, f.lastRequest().Last().Images, []string{"data:image/png;base64,AAAA"})
}
