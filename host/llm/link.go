package llm

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// A link sits between go-openai and the network, where it can send the fields
// that the library would drop, and keep the events that it would lose.
type link struct {
	Endpoint
	// body, when set, is sent in place of the library's.
	body  []byte
	heard func()
}

func (l *link) client() *openai.Client {
	config := openai.DefaultConfig(l.key())
	config.BaseURL = l.base()
	config.HTTPClient = l
	return openai.NewClientWithConfig(config)
}

// Do implements [openai.HTTPDoer].
func (l *link) Do(request *http.Request) (*http.Response, error) {
	if l.body != nil {
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(l.body)), nil }
		request.Body, _ = request.GetBody()
		request.ContentLength = int64(len(l.body))
	}
	response, err := l.send(request)
	if err != nil {
		return nil, err
	}
	body := io.LimitReader(response.Body, maxStreamBytes)
	if strings.HasPrefix(response.Header.Get("Content-Type"), "application/json") {
		body = asOneEvent(body)
	}
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxStreamBytes)
	response.Body = &dataLines{Closer: response.Body, lines: lines, heard: l.heard}
	return response, nil
}

// asOneEvent serves a provider that answers in one piece although asked to stream.
func asOneEvent(body io.Reader) io.Reader {
	whole, _ := io.ReadAll(body) // what is cut short has no finish reason, and is reported as cut
	event := bytes.NewBufferString("data:")
	if json.Compact(event, whole) != nil {
		return bytes.NewReader(whole)
	}
	return event
}

// dataLines passes on a stream's data lines alone: go-openai gives up after a
// run of keep-alive comments, and mixes them into any error that follows.
type dataLines struct {
	io.Closer
	lines   *bufio.Scanner
	heard   func()
	pending bytes.Buffer
}

func (d *dataLines) Read(p []byte) (int, error) {
	for d.pending.Len() == 0 {
		if !d.lines.Scan() {
			return 0, io.EOF // however it ended, the missing finish reason tells
		}
		d.heard()
		data, isData := bytes.CutPrefix(d.lines.Bytes(), []byte("data:"))
		if data = bytes.TrimSpace(data); !isData || len(data) == 0 {
			continue
		}
		d.pending.WriteString("data: ")
		// The library keeps an event that starts with {"error": to itself, and
		// understands only one shape of it. A space lets it through.
		if rest, isObject := bytes.CutPrefix(data, []byte("{")); isObject {
			d.pending.WriteString("{ ")
			data = rest
		}
		d.pending.Write(data)
		d.pending.WriteByte('\n')
	}
	return d.pending.Read(p)
}
