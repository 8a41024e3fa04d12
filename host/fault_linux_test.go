package host_test

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/zalando/go-keyring"

	"foyer/host"
	"foyer/host/ask"
	"foyer/host/chat"
	"foyer/host/consent"
	"foyer/host/gate"
	"foyer/host/hosttest"
	"foyer/host/server"
	"foyer/store"
)

const workerArg = "__work-until-killed"

func init() {
	if len(os.Args) == 3 && os.Args[1] == workerArg {
		hosttest.HelperMain()
		keyring.MockInit()
		fmt.Fprintln(os.Stderr, workUntilKilled(context.Background(), os.Args[2]))
		os.Exit(1)
	}
}

// workUntilKilled approves and chats in chat 1, and prints each thing that the host has acknowledged.
func workUntilKilled(ctx context.Context, dir string) error {
	data, err := store.Open(ctx, dir)
	if err != nil {
		return err
	}
	h := host.New(data, host.Options{Asker: ask.Func(agreeToAll), ReadPatience: time.Minute})
	s, err := h.Servers.Named(ctx, "notes")
	if err != nil {
		return err
	}
	for {
		review, err := s.Review(ctx)
		if err == nil {
			err = s.Decide(ctx, review.Fingerprint, ask.ChoiceApprove)
		}
		if err != nil && !errors.Is(err, server.ErrMoved) {
			return err
		}
		if err == nil && review.Pending {
			fmt.Println("approved", review.Fingerprint)
		}
		text := rand.Text()
		if _, err := h.Send(ctx, 1, host.Unsent{Text: text}); err != nil {
			return err
		}
		fmt.Println("sent", text)
		for h.Live(1, host.Cursor{}).Running {
			time.Sleep(time.Millisecond)
		}
		fmt.Println("answered", text)
	}
}

func agreeToAll(_ context.Context, q ask.Question) (ask.Answer, error) {
	if choice, ok := map[ask.Kind]ask.Choice{ask.KindReview: ask.ChoiceApprove, ask.KindCall: ask.ChoiceOnce}[q.Kind]; ok {
		return ask.Answer{Choice: choice}, nil
	}
	return ask.Answer{}, ask.ErrUnanswered
}

// withStubbornChild gives a server a child that outlasts its input, and marks both.
func withStubbornChild(launch consent.Launch, mark string) consent.Launch {
	launch.Args = append([]string{"-c", `sleep 300 >/dev/null 2>&1 & exec "$0" "$@"`, launch.Command}, launch.Args...)
	launch.Command, launch.Env = "/bin/sh", map[string]string{"MARK": mark}
	return launch
}

func countMarked(mark string) (n int) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		if env, _ := os.ReadFile(file); bytes.Contains(env, []byte("MARK="+mark+"\x00")) {
			n++
		}
	}
	return n
}

func TestKilledAtRandomNothingAcknowledgedIsLost(t *testing.T) {
	remote := hosttest.NewServer(t, hosttest.ServerOptions{Stdio: true}, notes("1", tool("find", "Finds notes.")))
	f := newFixture(t)
	mark := strconv.Itoa(os.Getpid()) + "-killed"
	f.add("notes", withStubbornChild(remote.Launch(), mark))
	if n := countMarked(mark); n < 2 {
		t.Fatalf("only %d of the server's processes can be seen", n)
	}
	f.model.Script(func(r hosttest.Request) hosttest.Reply {
		if r.Last().Role == "tool" {
			return hosttest.Reply{Text: "answer to " + r.Messages[len(r.Messages)-3].Content}
		}
		return hosttest.Reply{Text: "Let me look.", Calls: []hosttest.ToolCall{{Name: r.ToolName("find"), Arguments: "{}"}}}
	})
	f.script(agreeToAll)
	f.turn("first")

	random := mathrand.New(mathrand.NewPCG(1, 2))
	for range 12 {
		f.close()
		acknowledged := killAtRandom(t, f.dir, random, func() { remote.Set(notes("1", tool("find", rand.Text()))) })
		f.open()
		f.eventually("no server process is left", func() bool { return countMarked(mark) == 0 })

		if verdict := f.scalar("PRAGMA integrity_check"); verdict != "ok" || f.store.Notice != "" {
			t.Fatalf("the database is damaged: %s %s", verdict, f.store.Notice)
		}
		for _, line := range acknowledged {
			kind, what, _ := strings.Cut(line, " ")
			if f.scalar(map[string]string{
				"approved": "SELECT 1 FROM approvals WHERE fingerprint = ?",
				"sent":     "SELECT 1 FROM messages WHERE text = ?",
				"answered": "SELECT 1 FROM messages WHERE text = 'answer to ' || ?",
			}[kind], what) == "" {
				t.Fatalf("lost: %s", line)
			}
		}
		if recorded, _ := strconv.Atoi(f.scalar("SELECT count(*) FROM activity WHERE kind = 'call'")); recorded < len(remote.Calls()) {
			t.Fatalf("%d calls ran, and %d are on record", len(remote.Calls()), recorded)
		}

		// The model refuses a history in which a call has no result.
		_, err := f.Send(f.ctx, 1, host.Unsent{Text: "go on"})
		f.must(err)
		messages := f.finished(1)
		if last := messages[len(messages)-1]; last.Status != chat.StatusDone || !strings.HasSuffix(last.Text, "go on") {
			t.Fatalf("the chat cannot go on: %+v", last)
		}
	}
}

// killAtRandom runs a worker, changes the server after each of its turns, and returns what it printed.
func killAtRandom(t *testing.T, dir string, random *mathrand.Rand, change func()) (lines []string) {
	change()
	worker := exec.CommandContext(t.Context(), os.Args[0], workerArg, dir)
	var complaint strings.Builder
	worker.Stderr = &complaint
	output, err := worker.StdoutPipe()
	if err == nil {
		err = worker.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	// The delay is a part of the longest step so far, so that it suits any machine.
	steps, part, stepBegan := 2+random.IntN(5), random.Float64(), time.Now()
	var longest time.Duration
	for input := bufio.NewScanner(output); input.Scan(); stepBegan = time.Now() {
		if lines = append(lines, input.Text()); len(lines) > 1 {
			longest = max(longest, time.Since(stepBegan))
		}
		if strings.HasPrefix(input.Text(), "answered") {
			change()
		}
		if len(lines) == steps+1 {
			time.AfterFunc(time.Duration(part*float64(longest)), func() { _ = worker.Process.Kill() })
		}
	}
	if err := worker.Wait(); worker.ProcessState.Exited() {
		t.Fatalf("the worker ended by itself: %v: %s", err, &complaint)
	}
	return lines
}

func TestAThousandCyclesThroughTheHostLeakNothing(t *testing.T) {
	// A local server costs several processes, so it gets fewer of the cycles.
	cycles := map[hosttest.ServerOptions]int{{}: 400, {Legacy: true}: 300, {SSE: true}: 200, {Stdio: true}: 100}
	servers := map[hosttest.ServerOptions]*server.Server{}
	mark := strconv.Itoa(os.Getpid()) + "-cycles"
	f := newFixture(t)
	for options := range cycles {
		launch := hosttest.NewServer(t, options, notes("1", tool("find", "Finds notes."))).Launch()
		if options.Stdio {
			launch = withStubbornChild(launch, mark)
		}
		servers[options] = f.add(fmt.Sprint("server", len(servers)), launch)
	}
	descriptors := func() int {
		open, err := os.ReadDir("/proc/self/fd")
		f.must(err)
		return len(open)
	}

	goroutinesBefore, descriptorsBefore := runtime.NumGoroutine(), descriptors()

	for options, s := range servers {
		for range cycles[options] {
			f.must(s.SetEnabled(f.ctx, true))
			_, err := gate.Call(f.ctx, s, "find", "{}", noProgress)
			f.must(err)
			f.must(s.SetEnabled(f.ctx, false))
		}
	}
	const slack = 20 // for idle connections; a leak in one kind of cycle would be 100 or more
	f.eventually("no server process is left", func() bool { return countMarked(mark) == 0 })
	f.eventually("the goroutines end", func() bool { return runtime.NumGoroutine() <= goroutinesBefore+slack })
	f.eventually("the descriptors are closed", func() bool { return descriptors() <= descriptorsBefore+slack })
}
