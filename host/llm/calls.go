package llm

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"
)

// A callDelta is a piece of a call. Providers leave out the index or the ID,
// repeat the name in each piece, or give every call the same index or ID.
type callDelta struct {
	Index    *int
	ID       string
	Function struct {
		Name      string
		Arguments json.RawMessage
	}
	Extra json.RawMessage `json:"extra_content"`
}

// arguments reads a string, or the object that some providers send in its place.
func (d callDelta) arguments() []byte {
	var text string
	if json.Unmarshal(d.Function.Arguments, &text) == nil {
		return []byte(text)
	}
	return d.Function.Arguments
}

type partialCall struct {
	index     *int
	id, name  string
	arguments []byte
	extra     json.RawMessage
	// namedAgain is set by a name that follows whole arguments. It announced
	// another call if more arguments come, and was an echo if none do.
	namedAgain bool
}

func (c *partialCall) complete() bool {
	return bytes.HasSuffix(bytes.TrimSpace(c.arguments), []byte("}")) && json.Valid(c.arguments)
}

type callDeltas []*partialCall

func (calls *callDeltas) add(delta callDelta) {
	name, arguments := delta.Function.Name, delta.arguments()
	call := calls.continued(delta)
	if call != nil && bytes.HasPrefix(bytes.TrimSpace(arguments), []byte("{")) && call.complete() {
		sameID, renamed := delta.ID != "" && delta.ID == call.id, name != "" || call.namedAgain
		switch {
		case (sameID || !renamed) && (string(call.arguments) == "{}" || bytes.Equal(call.arguments, arguments)):
			call.arguments = nil // a placeholder, or the whole call once more
		case renamed:
			name, call = call.name, nil
		}
	} else if call != nil && name != "" && len(arguments) == 0 && call.complete() {
		call.namedAgain = true
	}
	if call == nil {
		call = &partialCall{index: delta.Index}
		*calls = append(*calls, call)
	}
	call.id, call.name = cmp.Or(call.id, delta.ID), cmp.Or(call.name, name)
	call.arguments = append(call.arguments, arguments...)
	if present(delta.Extra) {
		call.extra = delta.Extra
	}
}

// continued returns the call that delta may be more of.
func (calls callDeltas) continued(delta callDelta) *partialCall {
	var latest *partialCall
	for _, call := range slices.Backward(calls) {
		if delta.Index != nil && call.index != nil && *delta.Index != *call.index {
			continue
		}
		if delta.ID != "" && delta.ID == call.id {
			latest = call
			break
		}
		latest = cmp.Or(latest, call)
	}
	if name := delta.Function.Name; latest != nil && name != "" && latest.name != "" &&
		(name != latest.name || delta.ID != "" && delta.ID != latest.id) {
		return nil
	}
	return latest
}

// whole returns the calls, each with an ID of its own, and their extra content by ID.
func (calls callDeltas) whole() ([]Call, map[string]json.RawMessage) {
	var whole []Call
	extras, taken := map[string]json.RawMessage{}, map[string]bool{"": true}
	for _, call := range calls {
		if call.name == "" && len(call.arguments) == 0 {
			continue
		}
		if taken[call.id] {
			call.id = "call_" + rand.Text()
		}
		taken[call.id] = true
		whole = append(whole, Call{ID: call.id, Name: call.name, Arguments: string(call.arguments)})
		if call.extra != nil {
			extras[call.id] = call.extra
		}
	}
	return whole, extras
}
