package chat

import (
	"encoding/json"

	"foyer/host/content"
	"foyer/host/llm"
)

// A Role says who wrote a message.
type Role string

// The roles.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
)

// A Status says how a reply ended.
type Status string

// The statuses.
const (
	StatusStreaming Status = "streaming"
	StatusDone      Status = "done"
	StatusStopped   Status = "stopped" // by the user, or by Foyer quitting
	StatusCut       Status = "cut"     // the stream ended early, or hit the length limit
	StatusFailed    Status = "failed"
	StatusPaused    Status = "paused" // the limit on rounds was reached; the user may continue
)

// A Message is what the user sent, or the reply to one model request. A reply
// holds its calls with their results, so that nothing can part them.
type Message struct {
	ID          int64           `json:"id"`
	Role        Role            `json:"role"`
	Status      Status          `json:"status"`
	Text        string          `json:"text"`
	Attachments []content.Block `json:"attachments,omitempty"`

	Reasoning string     `json:"reasoning,omitempty"`
	Calls     []Call     `json:"calls,omitempty"`
	Model     string     `json:"model,omitempty"`
	Usage     *llm.Usage `json:"usage,omitempty"`
	// Error is the cause of a failed or cut reply, in the provider's words.
	Error string `json:"error,omitempty"`
	// Notices tell the user what was left out. The model never sees them.
	Notices []string `json:"notices,omitempty"`
	// Earlier counts the messages before a reply, so that a turn can say how many
	// it left out without reading them.
	Earlier int `json:"earlier,omitempty" tstype:"-"`
	// Replay is what the provider needs back with this reply, such as thought signatures.
	Replay json.RawMessage `json:"replay,omitempty" tstype:"-"`
}

// A CallState says how far a call got.
type CallState string

// The states of a call.
const (
	CallStateWaiting     CallState = "waiting" // for the gate, which may be asking the user
	CallStateRunning     CallState = "running"
	CallStateDone        CallState = "done"
	CallStateFailed      CallState = "failed"
	CallStateDenied      CallState = "denied"      // by the user or the gate; nothing was sent
	CallStateWithheld    CallState = "withheld"    // it ran, but the server changed meanwhile
	CallStateInterrupted CallState = "interrupted" // it may have run
)

// A Call is one use of a tool.
type Call struct {
	ID string `json:"id"`
	// Name is what the model called it. Server is empty for Foyer's own tool search.
	Name      string            `json:"name"`
	ServerID  int64             `json:"serverId,omitempty"`
	Server    string            `json:"server,omitempty"`
	Tool      string            `json:"tool"`
	Arguments string            `json:"arguments"`
	State     CallState         `json:"state"`
	Progress  *content.Progress `json:"progress,omitempty"`
	// Result is kept whole. Cut is set when the model was sent only part of it.
	Result content.Result `json:"result"`
	Cut    bool           `json:"cut,omitempty"`
}

// A Receipt says what one model request was given.
type Receipt struct {
	Model   string          `json:"model"`
	Servers []ServerReceipt `json:"servers,omitempty"`
	// LeftOut counts the earlier messages that did not fit.
	LeftOut int `json:"leftOut,omitempty"`
}

// A ServerReceipt says what the model was given of one server.
type ServerReceipt struct {
	Name string `json:"name"`
	// Approval identifies the grant whose copies were sent.
	Approval     int64    `json:"approval,omitempty"`
	Tools        []string `json:"tools,omitempty"`
	Instructions bool     `json:"instructions,omitempty"`
	// Searchable counts the approved tools that were left for the model to search.
	Searchable int        `json:"searchable,omitempty"`
	HeldBack   []HeldBack `json:"heldBack,omitempty"`
}

// HeldBack is a tool, or with no Tool a whole server, that the model was not given.
type HeldBack struct {
	Tool   string `json:"tool,omitempty"`
	Reason string `json:"reason"`
}
