// Package ask holds the questions that Foyer puts to the user. The window and
// the terminal each answer them as an [Asker].
package ask

import (
	"context"
	"errors"
)

// An Asker puts a question to the user and waits. When ctx ends, the question is withdrawn.
type Asker interface {
	Ask(ctx context.Context, q Question) (Answer, error)
}

// ErrUnanswered is what an Asker returns when nobody is there to answer.
var ErrUnanswered = errors.New("nobody is there to answer")

// Func makes an Asker of a function.
type Func func(ctx context.Context, q Question) (Answer, error)

// Ask calls f.
func (f Func) Ask(ctx context.Context, q Question) (Answer, error) { return f(ctx, q) }

type chatKey struct{}

// InChat marks the questions asked under ctx as belonging to a chat.
func InChat(ctx context.Context, chatID int64) context.Context {
	return context.WithValue(ctx, chatKey{}, chatID)
}

// ChatOf returns the chat that [InChat] named, or zero.
func ChatOf(ctx context.Context) int64 {
	id, _ := ctx.Value(chatKey{}).(int64)
	return id
}
