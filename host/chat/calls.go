package chat

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"foyer/host/content"
	"foyer/host/llm"
)

// Settle mends a reply that a crash left streaming: it is stopped, and each
// open call gets a result, so that the chat can go on.
func Settle(m *Message) {
	if m.Status == StatusStreaming {
		m.Status = StatusStopped
	}
	for i := range m.Calls {
		switch call := &m.Calls[i]; call.State {
		case CallStateWaiting:
			call.finish(refusal("The turn was stopped before this call was sent."), CallStateDenied)
		case CallStateRunning:
			call.finish(refusal("The turn was stopped during this call. It may have run."), CallStateInterrupted)
		}
	}
}

func newCall(from llm.Call) Call {
	arguments := strings.TrimSpace(from.Arguments)
	if arguments == "" || arguments == "null" {
		arguments = "{}"
	}
	return Call{ID: from.ID, Name: from.Name, Tool: from.Name, Arguments: arguments, State: CallStateWaiting}
}

func (c *Call) finish(result content.Result, state CallState) {
	c.Result, c.State, c.Progress = result, state, nil
}

func said(text string) content.Result {
	return content.Result{Blocks: []content.Block{content.Text(text)}}
}

func refusal(text string) content.Result {
	result := said(text)
	result.IsError = true
	return result
}

// callAll records a reply's calls, and then runs them side by side.
func (r *run) callAll(ctx context.Context, reply *draft, catalog *catalog) {
	var calls []Call
	reply.change(func(m *Message) {
		for i := range m.Calls {
			call := &m.Calls[i]
			if e, known := catalog.byName[call.Name]; known {
				call.ServerID, call.Server, call.Tool = e.server.ID, e.server.Name, e.tool.Name
			}
		}
		calls = append(calls, m.Calls...)
	})
	var group errgroup.Group
	group.SetLimit(maxParallelCalls)
	for i, call := range calls {
		group.Go(func() error {
			if ctx.Err() != nil {
				return nil
			}
			result, state := r.call(ctx, catalog, call, func(p content.Progress) { reply.progress(i, p) })
			reply.change(func(m *Message) {
				m.Calls[i].finish(result, state)
				_, cut := r.renderer().results(m.Calls)
				for j := range m.Calls {
					m.Calls[j].Cut = cut[j]
				}
			})
			return nil
		})
	}
	_ = group.Wait() // a call's failure is its result
}

func (r *run) call(ctx context.Context, catalog *catalog, call Call, progress func(content.Progress)) (content.Result, CallState) {
	_, known := catalog.byName[call.Name]
	if !known && call.Name != searchName {
		return refusal(fmt.Sprintf("No tool named %q is available. Use the exact name of one that you were given.", call.Name)), CallStateDenied
	}
	if err := checkArguments(call.Arguments); err != nil {
		return refusal(fmt.Sprintf("The tool was not called, because its arguments must be one JSON object: %v.", err)), CallStateFailed
	}
	if !known {
		return catalog.search(call.Arguments)
	}
	// A held tool goes to the gate too, which refuses it on the record.
	return r.Tools.Call(ctx, call.ServerID, call.Tool, call.Arguments, progress)
}

// progress saves that a call is being sent, and only shows what comes after.
func (d *draft) progress(i int, p content.Progress) {
	d.mu.Lock()
	defer d.mu.Unlock()
	call := &d.message.Calls[i]
	if call.State != CallStateWaiting && call.State != CallStateRunning {
		return
	}
	if p != (content.Progress{}) {
		call.Progress = &p
	}
	if call.State == CallStateWaiting {
		call.State = CallStateRunning
		d.save()
	} else {
		d.history.Show(d.snapshot())
	}
}
