package chat

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"foyer/host/content"
	"foyer/host/llm"
)

var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

func isImage(b content.Block) bool { return b.Data != "" && slices.Contains(imageTypes, b.MIMEType) }

func dataBytes(b content.Block) int {
	return base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(b.Data, "=")))
}

// Attachment returns a file as a block, going by its bytes and not by its name.
func Attachment(name string, data []byte) (content.Block, error) {
	if len(data) > MaxImageBytes {
		return content.Block{}, tooLarge(name)
	}
	kind := http.DetectContentType(data)
	if slices.Contains(imageTypes, kind) {
		return content.Block{Type: content.TypeImage, Name: name, MIMEType: kind, Data: base64.StdEncoding.EncodeToString(data)}, nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	switch {
	case err != nil || kind == "application/pdf" || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return content.Block{}, fmt.Errorf("%s is neither an image (PNG, JPEG, GIF or WebP) nor Unicode text. If it is text, save it as UTF-8.", name)
	case len(text) == 0:
		return content.Block{}, fmt.Errorf("%s is empty.", name)
	case len(text) > MaxTextBytes:
		return content.Block{}, tooLarge(name)
	}
	return content.Block{Type: content.TypeResource, Name: name, MIMEType: "text/plain", Text: string(text)}, nil
}

func tooLarge(name string) error {
	return fmt.Errorf("%s is too large. An image can be up to %d MB, and text up to %d MB.", name, MaxImageBytes/1_000_000, MaxTextBytes/1_000_000)
}

// CheckAttachments says why a model cannot take the blocks as one message's attachments.
func CheckAttachments(model llm.Model, blocks []content.Block) error {
	if len(blocks) > maxAttachments {
		return fmt.Errorf("A message can have up to %d attachments, and this one has %d.", maxAttachments, len(blocks))
	}
	var tokens, imageBytes int
	for _, b := range blocks {
		switch {
		case b.Data != "" && !isImage(b):
			return fmt.Errorf("%s cannot be sent: a model takes text, and PNG, JPEG, GIF or WebP images.", label(b))
		case isImage(b) && model.TextOnly:
			return fmt.Errorf("%s takes no images. Remove %s, or choose another model.", model.ID, label(b))
		case dataBytes(b) > MaxImageBytes || len(b.Text) > MaxTextBytes:
			return tooLarge(label(b))
		}
		tokens += estimate(b.Text)
		imageBytes += dataBytes(b)
	}
	if imageBytes > maxImagesBytes {
		return fmt.Errorf("A message's images can be up to %d MB together. Send some of them later.", maxImagesBytes/1_000_000)
	}
	if model.ContextSize > 0 && tokens > model.ContextSize {
		return fmt.Errorf("The attachments hold about %d tokens, and %s reads at most %d. Attach less, or choose another model.", tokens, model.ID, model.ContextSize)
	}
	return nil
}
