// Package chat is the turn loop. It knows servers only through [Tools], and
// storage only through [History].
package chat

import (
	"context"
	"iter"

	"foyer/host/consent"
	"foyer/host/content"
)

// Tools is the gate, as one turn sees it.
type Tools interface {
	// Approved returns what the model may be shown now, and waits while a change
	// is unreviewed. It must be called right before every model request, retries
	// included, and after an error no request may be sent.
	Approved(ctx context.Context) (Toolset, error)
	// Call checks, asks, calls and records. It reports progress once as the call
	// is sent, and then as the server does. It is safe for concurrent use.
	Call(ctx context.Context, serverID int64, tool, arguments string, progress func(content.Progress)) (content.Result, CallState)
}

// A Toolset is what the gate lets through.
type Toolset struct {
	Servers []Server
	// Notices tell the user which servers were left out, and why.
	Notices []string
}

// A Server is the approved part of a server. Its slices are shared: do not change them.
type Server struct {
	ID           int64
	Name         string
	Approval     int64
	Instructions string
	Tools        []consent.Tool
	HeldBack     []HeldBack
}

// History is one chat's messages.
type History interface {
	// Newest yields the messages, newest first, reading no further than asked.
	Newest(ctx context.Context) iter.Seq2[Message, error]
	// Begin stores a new reply with its receipt, and sets its ID.
	Begin(ctx context.Context, reply *Message, receipt Receipt) error
	// Save stores the reply as it now is.
	Save(ctx context.Context, reply Message) error
	// Stream shows more of the reply's text and reasoning, without storing it.
	Stream(text, reasoning string)
	// Show shows the reply as it now is, without storing it: for progress.
	Show(reply Message)
}
