package host_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"modernc.org/sqlite"

	"foyer/host"
	"foyer/host/ask"
	"foyer/host/chat"
	"foyer/host/consent"
	"foyer/host/gate"
	"foyer/host/hosttest"
	"foyer/host/server"
	"foyer/store"
)

// The keyring's faults are tested on a real one, in store/vault and app/cli.

// beside opens another host on the same data folder, as the command line is to the window.
func (f *fixture) beside(t *testing.T) *fixture {
	other := &fixture{t: t, ctx: f.ctx, dir: f.dir, model: f.model, openURL: f.openURL, patience: f.patience}
	other.open()
	t.Cleanup(other.close)
	return other
}

// scalar runs SQL behind the host's back, and returns its first value, if it has one.
func (f *fixture) scalar(query string, args ...any) (value string) {
	f.t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(f.dir, "foyer.db")+"?_pragma=busy_timeout(60000)")
	f.must(err)
	defer db.Close()
	if err := db.QueryRow(query, args...).Scan(&value); !errors.Is(err, sql.ErrNoRows) {
		f.must(err)
	}
	return value
}

func wantFault(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want %q", err, words)
	}
}

// While diskFull is set, a database that is opened cannot grow.
var diskFull atomic.Bool

func init() {
	sqlite.RegisterConnectionHook(func(conn sqlite.ExecQuerierContext, _ string) (err error) {
		if diskFull.Load() {
			_, err = conn.ExecContext(context.Background(), "PRAGMA max_page_count = 1", nil)
		}
		return err
	})
}

func TestAFullDiskSaysSoAndLosesNothing(t *testing.T) {
	remote := hosttest.NewServer(t, hosttest.ServerOptions{}, notes("1", tool("find", "Finds notes.")))
	f := newFixture(t)
	f.add("notes", remote.Launch())
	chatID, err := f.Send(f.ctx, host.NewChat, host.Unsent{Text: "before"})
	f.must(err)
	f.finished(chatID)

	diskFull.Store(true)
	defer diskFull.Store(false)
	f.restart()
	for i := 0; err == nil; i++ { // uses up the free pages
		err = f.store.Write(f.ctx, func(q *store.Queries) error { return q.SetSetting(f.ctx, fmt.Sprint(i), strings.Repeat("1", 3000)) })
	}
	const full = "the disk is full"
	long := strings.Repeat("word ", 4000)

	_, err = f.Send(f.ctx, chatID, host.Unsent{Text: long})
	wantFault(t, err, full)
	_, err = gate.Call(f.ctx, f.named("notes"), "find", `{"text": "`+long+`"}`, noProgress)
	wantFault(t, err, full)
	if len(f.model.Requests()) != 1 || len(remote.Calls()) != 0 {
		t.Fatal("what could not be stored was sent")
	}

	// The message fits, and its answer does not.
	f.model.Script(func(hosttest.Request) hosttest.Reply { return hosttest.Reply{Text: long} })
	_, err = f.Send(f.ctx, chatID, host.Unsent{Text: "short"})
	f.must(err)
	messages := f.finished(chatID)
	if told := messages[len(messages)-1].Error + f.Live(chatID, host.Cursor{}).Unsaved; !strings.Contains(told, full) {
		t.Errorf("the user is told %q", told)
	}

	remote.Set(notes("2", tool("find", long)))
	review, err := f.named("notes").Review(f.ctx)
	f.must(err)
	wantFault(t, f.named("notes").Decide(f.ctx, review.Fingerprint, ask.ChoiceApprove), full)
	if state := f.state("notes"); state != server.StateNeedsReview {
		t.Errorf("it is %s", state)
	}

	diskFull.Store(false)
	f.restart()
	f.approve(f.named("notes"))
	f.must(f.Retry(f.ctx, chatID))
	messages = f.finished(chatID)
	if messages[0].Text != "before" || messages[len(messages)-1].Text != long || f.scalar("PRAGMA integrity_check") != "ok" {
		t.Errorf("the chat is %.500v", messages)
	}
}

func TestWhatCannotBeRecordedDoesNotHappen(t *testing.T) {
	remote := hosttest.NewServer(t, hosttest.ServerOptions{Stdio: true}, notes("1", tool("find", "Finds notes.")))
	f := newFixture(t)
	s := f.add("notes", remote.Launch())
	d, err := s.Draft(f.ctx)
	f.must(err)
	d.Name = "second"
	proposal, err := f.Propose(f.ctx, d)
	f.must(err)
	const broken = "the record is out of order"
	f.scalar("CREATE TRIGGER broken BEFORE INSERT ON activity BEGIN SELECT raise(ABORT, '" + broken + "'); END")

	_, err = f.Add(f.ctx, proposal.Draft, proposal.Review.Fingerprint)
	wantFault(t, err, broken)
	wantFault(t, s.SetRule(f.ctx, consent.RuleAllow, "find"), broken)
	_, err = gate.Call(f.ctx, s, "find", "{}", noProgress)
	wantFault(t, err, broken)
	f.callOnce("notes__find", "{}")
	for _, choice := range []ask.Choice{ask.ChoiceAlways, ask.ChoiceOnce} {
		f.answer(ask.KindCall, choice)
		if call := f.turn("find it")[0].Calls[0]; call.State != chat.CallStateDenied || len(f.questions()) != 1 {
			t.Errorf("after %q, the call is %+v", choice, call)
		}
	}
	if len(remote.Calls()) > 0 || remote.Starts() != 1 {
		t.Errorf("%d calls and %d starts", len(remote.Calls()), remote.Starts())
	}

	remote.Set(notes("2", tool("find", "Finds notes.")))
	requests := len(f.model.Requests())
	f.answer(ask.KindReview, ask.ChoiceApprove)
	if told := f.turn("hello")[0].Error; !strings.Contains(told, broken) || len(f.model.Requests()) != requests || f.state("notes") != server.StateNeedsReview {
		t.Errorf("the approval took effect, or the user is told %q", told)
	}
}

func TestADamagedDatabaseIsToldOfAndTheHostWorks(t *testing.T) {
	f := newFixture(t)
	f.close()
	f.must(os.WriteFile(filepath.Join(f.dir, "foyer.db"), []byte(strings.Repeat("damaged ", 1000)), 0o600))
	f.open()
	settings, err := f.Settings(f.ctx)
	if err != nil || !strings.Contains(settings.Notice, filepath.Join(f.dir, "damaged-")) {
		t.Errorf("got %q, %v", settings.Notice, err)
	}
	f.must(f.SetUnsent(f.ctx, host.NewChat, host.Unsent{Text: "hello"}))
}

func TestTwoHostsWritingAtOnceLoseNothing(t *testing.T) {
	var tools []consent.Tool
	for i := range 20 {
		tools = append(tools, tool(fmt.Sprint("tool", i), "A tool."))
	}
	remote := hosttest.NewServer(t, hosttest.ServerOptions{}, notes("1", tools...))
	f := newFixture(t)
	f.add("notes", remote.Launch())
	hosts := []*fixture{f, f.beside(t)}

	chats := make([]int64, len(tools))
	var group sync.WaitGroup
	for i, tool := range tools {
		h := hosts[i%2]
		s := h.named("notes")
		group.Go(func() {
			var sendErr error
			chats[i], sendErr = h.Send(h.ctx, host.NewChat, host.Unsent{Text: tool.Name})
			_, callErr := gate.Call(h.ctx, s, tool.Name, "{}", noProgress)
			if err := errors.Join(sendErr, callErr, s.SetRule(h.ctx, consent.RuleAllow, tool.Name)); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()

	for i, tool := range tools {
		messages := hosts[i%2].finished(chats[i])
		standing, err := hosts[(i+1)%2].named("notes").Standing(f.ctx)
		f.must(err)
		if len(messages) != 2 || messages[0].Text != tool.Name || messages[1].Text != "ok" || standing.Grant.Rule(tool.Name) != consent.RuleAllow {
			t.Errorf("%s has the rule %q and the chat %+v", tool.Name, standing.Grant.Rule(tool.Name), messages)
		}
	}
	if calls := f.scalar("SELECT count(*) FROM activity WHERE kind = 'call'"); calls != fmt.Sprint(len(tools)) {
		t.Errorf("%s calls are on record", calls)
	}
}
