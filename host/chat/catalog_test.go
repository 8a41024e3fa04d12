package chat

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"foyer/host/hosttest"
)

func TestAwkwardNamesReachTheRightTool(t *testing.T) {
	long := strings.Repeat("n", 69)
	servers := []Server{
		server(1, "files", "files.read", long+"a", long+"b", "读取", "写入", "a.b", "a_b", "search", "x__y", ""),
		server(2, "web", "search"), server(3, "files__x", "y"), server(4, "My Notes", "search"), server(5, "My_Notes", "search"),
		server(6, "笔记", "search"), server(7, "1password", long), server(8, long, long),
	}
	var want []string
	together := newCatalog(servers, 1e6)
	for _, s := range servers {
		for _, tool := range s.Tools {
			want = append(want, fmt.Sprint(s.ID, " ", tool.Name, " {}"))
			alone := newCatalog([]Server{server(99, s.Name, tool.Name)}, 1e6).approved[0].name
			if e := together.byName[alone]; e.tool == nil || e.server.ID != s.ID || e.tool.Name != tool.Name {
				t.Errorf("%s of %s is %s only when it is alone", tool.Name, s.Name, alone)
			}
		}
	}
	f := newFixture(t, servers...)
	f.model.Script(func(r hosttest.Request) (reply hosttest.Reply) {
		for _, tool := range r.Tools {
			if r.Last().Role == "user" {
				reply.Calls = append(reply.Calls, hosttest.ToolCall{Name: tool.Name})
			}
		}
		return reply
	})
	f.run() // the model refuses a repeated or ill-formed name
	equal(t, slices.Sorted(slices.Values(f.gate.calls)), slices.Sorted(slices.Values(want)))
	wantAll(t, f.lastBody(), `"files__files_read_`, `"files__a_b"`, `"web__search"`, `"My_Notes__search"`)
}

func TestAnImitatedNameStaysDistinct(t *testing.T) {
	imitation := strings.TrimPrefix(wireName("s__", "a.b"), "s__")
	equal(t, len(newCatalog([]Server{server(1, "s", "a.b", imitation), server(2, "s", "a.b")}, 1e6).byName), 3)
}

func TestTheSameServersGiveTheSameBytes(t *testing.T) {
	a, b := newFixture(t, server(1, "x", "a", "b"), server(2, "y", "c")), newFixture(t, server(2, "y", "c"), server(1, "x", "b", "a"))
	a.run()
	b.run()
	equal(t, a.lastBody(), b.lastBody())
}

func TestWhenSearchTakesOver(t *testing.T) {
	for _, c := range []struct{ tools, context, sent, searchable int }{{128, 0, 128, 0}, {129, 0, 1, 129}, {40, 4000, 1, 40}} {
		f := newFixture(t, bigServer(c.tools))
		f.turn.ContextSize = c.context
		f.run()
		equal(t, []int{len(f.lastRequest().Tools), f.lastReceipt().Servers[0].Searchable}, []int{c.sent, c.searchable})
		equal(t, strings.Contains(f.notices(), "searches"), c.searchable > 0)
	}
}

func TestSearchAmongAThousandTools(t *testing.T) {
	big := bigServer(1000)
	big.Tools[500].Description = "Sends an invoice to the customer."
	f := newFixture(t, big)
	f.script(calling(searchName, `{"query":"send the invoices"}`), calling("big__get_item00500", "{}"))
	f.run()

	c := newCatalog([]Server{big}, 0)
	plain, err := json.Marshal(c.definitions(c.approved, ""))
	if first := f.model.Requests()[0]; err != nil || len(first) > len(plain)/10 {
		t.Errorf("the first request has %d bytes, and the plain tools %d (%v)", len(first), len(plain), err)
	}
	equal(t, f.gate.calls, []string{"1 get_item00500 {}"})

	f.history.add(user("And again"))
	f.run()
	wantAll(t, f.lastBody(), "Sends an invoice")
	equal(t, f.lastReceipt().Servers[0], ServerReceipt{Name: "big", Approval: 10, Tools: []string{"get_item00500"}, Searchable: 999})

	f.gate.Servers[0].Tools = slices.Delete(big.Tools, 500, 501)
	f.gate.Servers[0].HeldBack = []HeldBack{{Tool: "get_item00500", Reason: "needs review"}}
	f.history.add(user("Once more"))
	f.script(calling(searchName, `{"query":"invoice"}`))
	f.run()
	wantNone(t, f.lastBody(), "Sends an invoice")
	wantAll(t, f.lastRequest().Last().Content, "No tool matches")
	equal(t, len(f.lastRequest().Tools), 1)
}

func TestTheLatestLoadedToolsAreSent(t *testing.T) {
	f := newFixture(t, bigServer(1000))
	var searches []hosttest.Reply
	for i := range 20 {
		searches = append(searches, calling(searchName, fmt.Sprintf(`{"query":"item00%02d"}`, i)))
	}
	f.script(searches...)
	f.run()
	equal(t, len(f.lastRequest().Tools), maxTools)
	wantAll(t, f.lastBody(), "About get_item00190")
	wantNone(t, f.lastBody(), "About get_item00000")
}

func TestWhatCannotFitIsNotDroppedSilently(t *testing.T) {
	s := server(1, "s", "huge")
	s.Tools[0].Description, s.Instructions = strings.Repeat("word ", 9000), strings.Repeat("rule ", 9000)
	f := newFixture(t, s)
	f.turn.ContextSize = 4000
	f.script(calling(searchName, `{"query":"huge"}`))
	f.run()
	wantAll(t, f.lastRequest().Last().Content, "do not fit in the context: s__huge")
	wantAll(t, f.notices(), "instructions of s were cut")
	if sent, cost := estimate(f.lastBody()), Tokens(s); sent > 4000 || cost < 20_000 {
		t.Errorf("sent %d tokens of %d", sent, cost)
	}
}

func BenchmarkRequest(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			approved := Toolset{Servers: []Server{bigServer(count)}}
			found, state := newCatalog(approved.Servers, DefaultContextSize).search(`{"query":"item"}`)
			history := &memory{}
			history.add(user("Go"), Message{Role: RoleAssistant, Calls: []Call{{Name: searchName, Arguments: "{}", State: state, Result: found}}})
			r := Turn{History: history}.start(nil)
			b.ReportAllocs()
			for b.Loop() {
				if p, err := r.build(b.Context(), approved); err != nil || len(p.request.Tools) != maxFound+1 {
					b.Fatal(err, len(p.request.Tools))
				}
			}
		})
	}
}
