package host

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"foyer/host/chat"
	"foyer/host/content"
	"foyer/store"
)

// NewChat is the ID of the chat not yet begun.
const NewChat int64 = 0

// Chats lists the chats, latest first.
func (h *Host) Chats(ctx context.Context) ([]ChatSummary, error) {
	rows, err := h.store.Chats(ctx)
	chats := make([]ChatSummary, len(rows))
	for i, row := range rows {
		chats[i] = ChatSummary{ID: row.ID, Title: row.Title, Updated: row.Updated, Running: h.turnOf(row.ID) != nil}
	}
	return chats, err
}

// Chat returns a chat apart from its messages.
func (h *Host) Chat(ctx context.Context, id int64) (Chat, error) {
	row, err := h.store.Chat(ctx, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = errors.New("that chat has been deleted")
	}
	if err != nil {
		return Chat{}, err
	}
	options, optionsErr := store.Parse[ChatOptions](row.Options)
	unsent, unsentErr := store.Parse[Unsent](row.Unsent)
	return Chat{ID: id, Title: row.Title, Options: options, Unsent: unsent}, errors.Join(optionsErr, unsentErr)
}

// SetUnsent keeps what is in a chat's composer.
func (h *Host) SetUnsent(ctx context.Context, id int64, unsent Unsent) error {
	return h.store.Write(ctx, func(q *store.Queries) error { return q.SetChatUnsent(ctx, store.JSON(unsent), id) })
}

// SetChatOptions takes effect at the chat's next turn.
func (h *Host) SetChatOptions(ctx context.Context, id int64, options ChatOptions) error {
	defer h.notify(TopicChats, id)
	return h.store.Write(ctx, func(q *store.Queries) error { return q.SetChatOptions(ctx, store.JSON(options), id) })
}

// RenameChat sets a chat's title.
func (h *Host) RenameChat(ctx context.Context, id int64, title string) error {
	if title = strings.TrimSpace(title); title == "" {
		return errors.New("a chat needs a title")
	}
	defer h.notify(TopicChats, id)
	return h.store.Write(ctx, func(q *store.Queries) error { return q.SetChatTitle(ctx, title, id) })
}

// DeleteChat stops a chat and removes it.
func (h *Host) DeleteChat(ctx context.Context, id int64) error {
	h.Stop(id)
	defer h.notify(TopicChats, id)
	return h.store.Write(ctx, func(q *store.Queries) error { return q.DeleteChat(ctx, id) })
}

// ExportChat writes a whole chat as "md" or "json".
func (h *Host) ExportChat(ctx context.Context, id int64, format string, w io.Writer) error {
	c, err := h.Chat(ctx, id)
	if err != nil {
		return err
	}
	if format == "json" {
		return chat.WriteJSON(w, c.Title, h.after(ctx, id, 0))
	}
	return chat.WriteMarkdown(w, c.Title, h.after(ctx, id, 0))
}

// Attach makes a block of a file, or says why the chat's model cannot take it.
func (h *Host) Attach(ctx context.Context, id int64, name string, data []byte) (content.Block, error) {
	block, err := chat.Attachment(name, data)
	if err != nil {
		return block, err
	}
	c, err := h.Chat(ctx, id)
	if err != nil {
		return block, err
	}
	m, err := h.models(ctx)
	if err != nil {
		return block, err
	}
	chosen, _ := m.choose(c.Options.Model)
	return block, chat.CheckAttachments(chosen.model, []content.Block{block})
}

// AttachFile is [Host.Attach] for a file on the disk.
func (h *Host) AttachFile(ctx context.Context, id int64, path string) (content.Block, error) {
	name := filepath.Base(path)
	switch info, err := os.Stat(path); {
	case err != nil:
		return content.Block{}, err
	case !info.Mode().IsRegular():
		return content.Block{}, fmt.Errorf("%s is not a file", name)
	case info.Size() > maxFile:
		return content.Block{}, fmt.Errorf("%s is over %d MiB, too large to attach", name, maxFile>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return content.Block{}, err
	}
	return h.Attach(ctx, id, name, data)
}
