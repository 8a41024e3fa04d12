package gate

import (
	"context"

	"foyer/host/client"
	"foyer/host/consent"
	"foyer/host/content"
	"foyer/host/server"
	"foyer/store"
)

// open returns the connection to a server that is not held.
func open(ctx context.Context, s *server.Server) (server.Standing, *client.Client, error) {
	if _, err := s.Wake(ctx); err != nil {
		return server.Standing{}, nil, err
	}
	st, err := s.Current(ctx)
	if err != nil {
		return st, nil, err
	}
	conn, err := st.Client()
	return st, conn, err
}

// Resources lists a server's resources and templates.
func Resources(ctx context.Context, s *server.Server) ([]content.Resource, error) {
	_, conn, err := open(ctx, s)
	if err != nil {
		return nil, err
	}
	return conn.Resources(ctx)
}

// ReadResource reads a resource, for the user to preview or attach.
func ReadResource(ctx context.Context, s *server.Server, uri string) ([]content.Block, error) {
	st, conn, err := open(ctx, s)
	if err == nil {
		err = s.Note(ctx, st, "read", uri, "")
	}
	if err != nil {
		return nil, err
	}
	blocks, err := conn.ReadResource(ctx, uri)
	if err == nil {
		err = stillOpen(ctx, s, conn, "resource", uri)
	}
	if err != nil {
		return nil, err
	}
	return redact(st, blocks), nil
}

// Follow subscribes to a resource's updates until ctx ends, and again after each reconnection.
func Follow(ctx context.Context, s *server.Server, uri string) {
	for ctx.Err() == nil {
		changed := s.Changed()
		st, _ := s.Standing(ctx) // without one there is no client, as while it is down or held
		if conn, err := st.Client(); err == nil {
			if stop, err := conn.Follow(ctx, uri); err == nil {
				wait(ctx, conn.Done())
				stop()
			}
		}
		wait(ctx, changed)
	}
}

func wait(ctx context.Context, event <-chan struct{}) {
	select {
	case <-event:
	case <-ctx.Done():
	}
}

// Prompts returns the prompts that may be used now. It contacts nothing.
func Prompts(st server.Standing) []consent.Prompt {
	if _, err := st.Client(); err != nil {
		return nil
	}
	return st.Diff.Prompts
}

// Prompt fills in an approved prompt, for the user to see before it is sent.
func Prompt(ctx context.Context, s *server.Server, name string, arguments map[string]string) ([]content.PromptMessage, error) {
	if _, err := s.Fresh(ctx); err != nil {
		return nil, err
	}
	st, conn, err := open(ctx, s)
	if err == nil {
		_, err = approved(st, consent.KindPrompt, st.Diff.Prompts, name)
	}
	if err == nil {
		err = s.Note(ctx, st, "prompt", name, store.JSON(arguments))
	}
	if err != nil {
		return nil, err
	}
	messages, err := conn.GetPrompt(ctx, name, arguments)
	if err == nil {
		err = stillOpen(ctx, s, conn, consent.KindPrompt, name)
	}
	if err != nil {
		return nil, err
	}
	for i := range messages {
		messages[i].Block.Text = st.Redact(messages[i].Block.Text)
	}
	return messages, nil
}

// Complete suggests values for an argument of an approved prompt, or of a resource template.
func Complete(ctx context.Context, s *server.Server, completion content.Completion) ([]string, error) {
	st, conn, err := open(ctx, s)
	if err == nil && completion.Prompt != "" {
		_, err = approved(st, consent.KindPrompt, st.Diff.Prompts, completion.Prompt)
	}
	if err != nil {
		return nil, err
	}
	return conn.Complete(ctx, completion)
}
