package hosttest

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Request is what a [Model] was sent.
type Request struct {
	Model    string
	Tools    []ModelTool
	Messages []ModelMessage
}

// A ModelTool is a definition as the model sees it.
type ModelTool struct {
	Name        string
	Description string
	Parameters  json.RawMessage
}

// A ModelMessage is one message of a request.
type ModelMessage struct {
	Role    string // system, user, assistant or tool
	Content string
	Images  []string // data URLs
	Calls   []ToolCall
	CallID  string // of the call that a tool message answers
}

// Last returns the newest message.
func (r Request) Last() ModelMessage { return r.Messages[len(r.Messages)-1] }

// ToolName returns the name under which a server's tool was offered, or "".
// It suits tools whose names needed no mending.
func (r Request) ToolName(tool string) string {
	for _, offered := range r.Tools {
		if offered.Name == tool || strings.HasSuffix(offered.Name, "__"+tool) {
			return offered.Name
		}
	}
	return ""
}

// ParseRequest reads one of [Model.Requests].
func ParseRequest(body []byte) (Request, error) {
	var wire struct {
		Model    string
		Tools    []struct{ Function ModelTool }
		Messages []struct {
			Role    string
			Content json.RawMessage
			CallID  string `json:"tool_call_id"`
			Calls   []struct {
				ID       string
				Function struct{ Name, Arguments string }
			} `json:"tool_calls"`
		}
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	request := Request{Model: wire.Model}
	for _, tool := range wire.Tools {
		request.Tools = append(request.Tools, tool.Function)
	}
	for _, m := range wire.Messages {
		message := ModelMessage{Role: m.Role, CallID: m.CallID}
		if err := message.readContent(m.Content); err != nil {
			return Request{}, fmt.Errorf("the content of a %s message: %w", m.Role, err)
		}
		for _, call := range m.Calls {
			message.Calls = append(message.Calls, ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
		}
		request.Messages = append(request.Messages, message)
	}
	return request, nil
}

func (m *ModelMessage) readContent(raw json.RawMessage) error {
	if json.Unmarshal(raw, &m.Content) == nil {
		return nil
	}
	var parts []struct {
		Text  string
		Image struct{ URL string } `json:"image_url"`
	}
	err := json.Unmarshal(raw, &parts)
	for _, part := range parts {
		m.Content += part.Text
		if part.Image.URL != "" {
			m.Images = append(m.Images, part.Image.URL)
		}
	}
	return err
}

var modelToolName = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$`)

// check refuses what real providers answer with a 400.
func (r Request) check() error {
	if len(r.Messages) == 0 {
		return errors.New("no messages")
	}
	if len(r.Tools) > 128 {
		return fmt.Errorf("%d tools, and at most 128 are allowed", len(r.Tools))
	}
	names := map[string]bool{}
	for _, tool := range r.Tools {
		if names[tool.Name] || !modelToolName.MatchString(tool.Name) {
			return fmt.Errorf("the tool name %q is repeated or not allowed", tool.Name)
		}
		names[tool.Name] = true
	}
	var open []string
	for _, message := range r.Messages {
		if message.Role == "tool" {
			i := slices.Index(open, message.CallID)
			if i < 0 {
				return fmt.Errorf("the result for %q follows no call", message.CallID)
			}
			open = slices.Delete(open, i, i+1)
		} else if len(open) > 0 {
			break
		}
		for _, call := range message.Calls {
			if !modelToolName.MatchString(call.Name) || !json.Valid([]byte(call.Arguments)) {
				return fmt.Errorf("the call %q has a bad name or bad arguments", call.ID)
			}
			open = append(open, call.ID)
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("the call %q has no result", open[0])
	}
	return nil
}
