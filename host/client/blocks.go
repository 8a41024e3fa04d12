package client

import (
	"cmp"
	"encoding/json"
	"fmt"

	"foyer/host/content"
)

// contents are a resource's, whether read or embedded.
type contents struct{ URI, Name, MIMEType, Text, Blob string }

func (r contents) block() content.Block {
	return content.Block{Type: content.TypeResource, URI: r.URI, Name: r.Name, MIMEType: r.MIMEType, Text: r.Text, Data: r.Blob}
}

// parseBlock reads a content block. One that it cannot read becomes a note saying so.
func parseBlock(raw json.RawMessage) content.Block {
	var b struct {
		Type, Text, Data, MIMEType, URI, Name, Title string
		Resource                                     contents
	}
	if json.Unmarshal(raw, &b) == nil {
		switch b.Type {
		case "text":
			return content.Text(b.Text)
		case "image", "audio":
			return content.Block{Type: content.Type(b.Type), Data: b.Data, MIMEType: b.MIMEType}
		case "resource_link":
			return content.Block{Type: content.TypeLink, URI: b.URI, Name: cmp.Or(b.Title, b.Name), MIMEType: b.MIMEType}
		case "resource":
			return b.Resource.block()
		}
	}
	return content.Text(fmt.Sprintf("[Foyer left out a part of type %.40q that it cannot read.]", b.Type))
}
