package hosttest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A peer is one client's process or session, or one request where there are no sessions.
type peer struct {
	id  string
	ctx context.Context
	end context.CancelFunc

	running   sync.Map // request ID → context.CancelFunc
	awaited   sync.Map // request ID → chan *jsonrpc.Response
	listeners sync.Map // *listener → nil
}

// A listener is a stream for notifications. In the modern era it has a subscription.
type listener struct {
	write        func([]byte)
	subscription any
	wants        func(method string, params map[string]any) bool
}

func (s *Server) join() *peer {
	p := &peer{id: rand.Text()}
	p.ctx, p.end = context.WithCancel(context.Background())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.peers[p.id] = p
	return p
}

func (s *Server) leave(p *peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.peers, p.id)
	p.end()
}

func (s *Server) session(id string) *peer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.peers[id]
}

func (s *Server) connected() []*peer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.peers))
}

func (p *peer) notify(method string, params map[string]any) {
	for key := range p.listeners.Range {
		if l := key.(*listener); l.wants == nil || l.wants(method, params) {
			l.notify(method, params)
		}
	}
}

func (l *listener) notify(method string, params map[string]any) {
	all := map[string]any{}
	maps.Copy(all, params)
	if l.subscription != nil {
		all["_meta"] = map[string]any{"io.modelcontextprotocol/subscriptionId": l.subscription}
	}
	l.write(frame(&jsonrpc.Request{Method: method, Params: encode(all)}))
}

// A Method answers a request with a result, which is sent as JSON, or with an
// error, which may be a *jsonrpc.Error. ctx ends when the client cancels.
type Method func(ctx context.Context, r *Incoming) (any, error)

// An Incoming is a client's request to a [Method].
type Incoming struct {
	Params json.RawMessage
	// Write sends a message or a line as it is, ahead of the answer.
	Write func([]byte)

	id   jsonrpc.ID
	peer *peer
}

// Notify sends a notification ahead of the answer.
func (r *Incoming) Notify(method string, params any) {
	r.Write(frame(&jsonrpc.Request{Method: method, Params: encode(params)}))
}

// Ask sends a request to the client, as a legacy server may, and returns its result.
func (r *Incoming) Ask(ctx context.Context, method string, params any) (json.RawMessage, error) {
	id, _ := jsonrpc.MakeID(rand.Text())
	answer := make(chan *jsonrpc.Response, 1)
	r.peer.awaited.Store(id, answer)
	r.Write(frame(&jsonrpc.Request{ID: id, Method: method, Params: encode(params)}))
	select {
	case response := <-answer:
		return response.Result, response.Error
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// receive takes in a message. For a request it returns the work of answering it.
func (s *Server) receive(p *peer, message jsonrpc.Message, write func([]byte)) (answer func()) {
	request, ok := message.(*jsonrpc.Request)
	if !ok {
		response := message.(*jsonrpc.Response)
		if waiting, ok := p.awaited.LoadAndDelete(response.ID); ok {
			waiting.(chan *jsonrpc.Response) <- response
		}
		return nil
	}
	if !request.IsCall() {
		var params struct{ RequestID any }
		_ = json.Unmarshal(request.Params, &params)
		id, _ := jsonrpc.MakeID(params.RequestID)
		if cancel, ok := p.running.Load(id); ok && request.Method == "notifications/cancelled" {
			cancel.(context.CancelFunc)()
		}
		return nil
	}

	ctx, cancel := context.WithCancel(p.ctx)
	p.running.Store(request.ID, cancel)
	return func() {
		defer cancel()
		defer p.running.Delete(request.ID)
		result, err := s.method(request.Method)(ctx, &Incoming{Params: request.Params, Write: write, id: request.ID, peer: p})
		switch {
		case ctx.Err() != nil:
		case err != nil:
			write(frame(&jsonrpc.Response{ID: request.ID, Error: err}))
		default:
			write(frame(&jsonrpc.Response{ID: request.ID, Result: encode(result)}))
		}
	}
}

func encode(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func frame(message jsonrpc.Message) []byte {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		panic(err)
	}
	return data
}
