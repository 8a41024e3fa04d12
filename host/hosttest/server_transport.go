package hosttest

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// listen accepts relays, and returns the address that they dial.
func (s *Server) listen(t testing.TB) string {
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { socket.Close() })
	go func() {
		for {
			conn, err := socket.Accept()
			if err != nil {
				return
			}
			s.count(&s.starts)
			go s.serveLines(conn)
		}
	}()
	return socket.Addr().String()
}

func (s *Server) serveLines(conn net.Conn) {
	p := s.join()
	defer s.leave(p)
	context.AfterFunc(p.ctx, func() { conn.Close() })
	write := func(line []byte) { fmt.Fprintf(conn, "%s\n", line) }
	if s.options.Legacy {
		p.listeners.Store(&listener{write: write}, nil)
	}
	for lines := bufio.NewReader(conn); ; {
		line, _ := lines.ReadBytes('\n')
		message, err := jsonrpc.DecodeMessage(line)
		if err != nil || p.ctx.Err() != nil {
			return
		}
		s.count(&s.requests)
		if answer := s.receive(p, message, write); answer != nil {
			go answer()
		}
	}
}

// Handler serves the server's HTTP transport at any path. Call Drop before
// closing an httptest.Server that it is mounted on, if clients are still connected.
func (s *Server) Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.count(&s.requests)
		body, _ := io.ReadAll(r.Body)
		message, err := jsonrpc.DecodeMessage(body)
		if r.Method == http.MethodPost && err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		events := &eventStream{w: w}
		defer events.close()
		switch {
		case s.options.SSE:
			s.serveSSE(events, r, message)
		case s.sessionless() && r.Method != http.MethodPost:
			w.WriteHeader(http.StatusMethodNotAllowed)
		case s.sessionless():
			p := s.join()
			defer s.leave(p)
			defer context.AfterFunc(r.Context(), p.end)()
			s.servePost(events, p, message)
		default:
			s.serveSession(events, r, message)
		}
	})
}

func (s *Server) servePost(events *eventStream, p *peer, message jsonrpc.Message) {
	if answer := s.receive(p, message, events.write); answer != nil {
		events.w.Header().Set("Content-Type", "text/event-stream")
		answer()
	} else {
		events.w.WriteHeader(http.StatusAccepted)
	}
}

func (s *Server) serveSession(events *eventStream, r *http.Request, message jsonrpc.Message) {
	id := r.Header.Get("Mcp-Session-Id")
	if request, ok := message.(*jsonrpc.Request); ok && request.Method == "initialize" {
		s.count(&s.starts)
		id = s.join().id
		events.w.Header().Set("Mcp-Session-Id", id)
	}
	switch p := s.session(id); {
	case id == "":
		http.Error(events.w, "No session", http.StatusBadRequest)
	case p == nil:
		http.Error(events.w, "Session not found", http.StatusNotFound)
	case r.Method == http.MethodDelete:
		s.leave(p)
	case r.Method == http.MethodGet:
		events.hold(r, p, ": open\n\n")
	default:
		s.servePost(events, p, message)
	}
}

func (s *Server) serveSSE(events *eventStream, r *http.Request, message jsonrpc.Message) {
	if r.Method == http.MethodGet {
		s.count(&s.starts)
		p := s.join()
		defer s.leave(p)
		events.hold(r, p, "event: endpoint\ndata: ?session="+p.id+"\n\n")
		return
	}
	p := s.session(r.URL.Query().Get("session"))
	if p == nil || r.Method != http.MethodPost {
		events.w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	for key := range p.listeners.Range {
		if answer := s.receive(p, message, key.(*listener).write); answer != nil {
			go answer()
		}
	}
	events.w.WriteHeader(http.StatusAccepted)
}

// An eventStream can be written from any goroutine, also after its handler has returned.
type eventStream struct {
	w      http.ResponseWriter
	mu     sync.Mutex
	closed bool
}

func (e *eventStream) write(message []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.send("data: " + string(message) + "\n\n")
}

func (e *eventStream) send(text string) {
	if !e.closed {
		_, _ = io.WriteString(e.w, text)
		_ = http.NewResponseController(e.w).Flush()
	}
}

// hold keeps the stream open for a peer's notifications.
func (e *eventStream) hold(r *http.Request, p *peer, greeting string) {
	l := &listener{write: e.write}
	e.mu.Lock()
	p.listeners.Store(l, nil)
	defer p.listeners.Delete(l)
	e.w.Header().Set("Content-Type", "text/event-stream")
	e.send(greeting)
	e.mu.Unlock()
	select {
	case <-r.Context().Done():
	case <-p.ctx.Done():
	}
}

func (e *eventStream) close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closed = true
}
