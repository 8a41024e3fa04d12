package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"foyer/host/ask"
	"foyer/host/chat"
	"foyer/host/content"
	"foyer/host/gate"
	"foyer/host/server"
)

func (s *session) call() *cobra.Command {
	arguments := "{}"
	readArguments := func(_ *cobra.Command, args []string) error {
		if len(args) == 3 {
			arguments = args[2]
		}
		var object map[string]json.RawMessage
		if json.Unmarshal([]byte(arguments), &object) != nil || object == nil {
			return usage(`the arguments must be a JSON object, such as '{"path": "notes.txt"}'`)
		}
		return nil
	}
	return s.serverCommand("call NAME TOOL [JSON]", "Call an approved tool", cobra.MatchAll(cobra.RangeArgs(2, 3), readArguments), func(named *server.Server, args []string) error {
		result, err := gate.Call(s.ctx, named, args[1], arguments, func(p content.Progress) {
			if p.Message != "" {
				say("%s", oneLine(p.Message))
			}
		})
		switch {
		case err != nil:
			return err
		case s.json:
			err = emitJSON(result)
		case !result.IsError:
			err = emit(resultText(result))
		}
		if result.IsError {
			return fmt.Errorf("the tool failed: %s", resultText(result))
		}
		return err
	})
}

func resultText(result content.Result) string {
	var parts []string
	for _, block := range result.Blocks {
		switch {
		case block.Data != "":
			parts = append(parts, fmt.Sprintf("[%s, %s: --json prints it]", block.Type, block.MIMEType))
		default:
			parts = append(parts, cmp.Or(block.Text, block.URI))
		}
	}
	return cmp.Or(strings.Join(parts, "\n"), result.Structured)
}

func (s *session) ask() *cobra.Command {
	var allowTools, skipHeld bool
	c := s.command("ask PROMPT", "Run one turn with all enabled servers", cobra.MinimumNArgs(1), func(args []string) error {
		prompt := strings.Join(args, " ")
		if strings.TrimSpace(prompt) == "" {
			return usage("the prompt is empty")
		}
		if allowTools {
			s.terminal.given[ask.KindCall] = ask.ChoiceOnce
		}
		if skipHeld {
			s.terminal.given[ask.KindReview] = ask.ChoiceSkip
		}
		replies, err := s.Ask(s.ctx, prompt)
		var answer chat.Message
		for _, reply := range replies {
			report(reply)
			answer = reply
		}
		switch {
		case s.json && len(replies) > 0:
			return errors.Join(err, emitJSON(map[string]any{"answer": answer.Text, "replies": replies}))
		case answer.Text != "" && len(answer.Calls) == 0:
			return errors.Join(err, emit(answer.Text))
		case err == nil && answer.Status == chat.StatusPaused:
			return errors.New("the model did not finish: the chat can be continued in the window")
		}
		return err
	})
	c.Flags().BoolVar(&allowTools, "allow-tools", false, "answer yes to each tool call")
	c.Flags().BoolVar(&skipHeld, "skip-held", false, "go on without whatever awaits review")
	return c
}

// report tells what happened on the way to the answer.
func report(reply chat.Message) {
	for _, notice := range reply.Notices {
		say("%s", notice)
	}
	if len(reply.Calls) > 0 && reply.Text != "" {
		say("%s", reply.Text)
	}
	for _, call := range reply.Calls {
		say("%s: %s", oneLine(strings.TrimSpace(call.Server+" "+call.Tool)), call.State)
	}
}
