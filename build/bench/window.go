//go:build linux

package main

import (
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"foyer/host"
	"foyer/store"
)

// Parts of the screen. The conversation stops short of the title and the composer.
var (
	besideList   = image.Rect(200, 0, width, height)
	chatList     = image.Rect(0, 0, 200, height)
	conversation = image.Rect(250, 200, 890, 680)
)

const keyRepeat = 30 * time.Millisecond

// A window makes the command that opens it.
type window func() *exec.Cmd

func foyerWindow(data string) window {
	return func() *exec.Cmd {
		// What was typed at the last start must not be taken for typing at this one.
		write(data, func(q *store.Queries) error { return q.SetChatUnsent(ctx, "{}", host.NewChat) })
		return command(data, foyer)
	}
}

func emptyWindow() window {
	binary := filepath.Join(folder("empty"), "empty")
	output(exec.Command("go", "build", "-C", root, "-tags=desktop,production,webkit2_41", "-ldflags=-s -w", "-o", binary, "./build/bench/empty"))
	return func() *exec.Cmd { return command("", binary) }
}

func chromiumWindow() *exec.Cmd {
	args := []string{
		"--app=file://" + filepath.Join(root, "build/bench/empty/index.html"), "--window-size=1200,800", "--window-position=0,0",
		"--user-data-dir=" + folder("chromium"), "--no-first-run", "--password-store=basic", "--disable-gpu",
		"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND",
	}
	if os.Getuid() == 0 {
		args = append(args, "--no-sandbox", "--test-type") // the second hides the warning about the first
	}
	return command("", "chromium", args...)
}

// use opens a window and types until the typing shows. It then measures, given the milliseconds that took.
func (s *screen) use(w window, measure func(p program, started float64) float64) float64 {
	until("the last window to go", func() bool { return !s.shows(besideList) })
	cmd := w()
	began := time.Now()
	p := s.launch(cmd)
	defer p.end()
	var typed time.Time
	until("typing to show in "+cmd.Path, func() bool {
		if time.Since(typed) > keyRepeat {
			typed = time.Now()
			s.press(markKey)
		}
		return s.shows(besideList)
	})
	return measure(p, milliseconds(time.Since(began)))
}

func start() {
	s := openScreen()
	defer s.close()
	usable := func(w window) func() float64 {
		return func() float64 { return s.use(w, func(_ program, started float64) float64 { return started }) }
	}
	m := medians(15, usable(foyerWindow(fullData())), usable(foyerWindow(folder("none"))), usable(chromiumWindow))
	row("Start to a usable composer", m[0], "Foyer with no data", m[1], "ms", 1.15)
	row("Start to a usable composer", m[0], "an empty Chromium", m[2], "ms", 1)
}

func memory() {
	s := openScreen()
	defer s.close()
	idle := func(w window, servers int) func() float64 {
		return func() float64 {
			return s.use(w, func(p program, _ float64) float64 {
				p.settle(servers, 10*time.Second)
				return p.pss()
			})
		}
	}
	m := medians(3, idle(foyerWindow(fullData()), serverCount), idle(emptyWindow(), 0), idle(chromiumWindow, 0))
	row("Idle memory", m[0], "an empty Wails window", m[1], "MiB", 1.35)
	row("Idle memory", m[0], "an empty Chromium", m[2], "MiB", 1)
}

func (p program) settle(servers int, rest time.Duration) {
	until("the servers to start", func() bool {
		time.Sleep(100 * time.Millisecond)
		_, running := p.processes()
		return len(running) == servers
	})
	time.Sleep(rest)
}

func open() {
	s := openScreen()
	defer s.close()
	s.use(foyerWindow(fullData()), func(p program, _ float64) float64 {
		p.settle(serverCount, 2*time.Second)
		long, _ := s.findMark(chatList)
		short, found := s.findMark(image.Rect(0, long.Y+20, chatList.Max.X, height))
		expect(found, "the two marked chats are not listed")
		unmarked := short.Add(short.Sub(long))
		opening := func(line image.Point) func() float64 {
			return func() float64 {
				s.click(unmarked)
				until("another chat to open", func() bool { return !s.shows(conversation) })
				time.Sleep(500 * time.Millisecond)
				return timed(func() {
					s.click(line)
					until("the chat's end to show", func() bool { return s.shows(conversation) })
				})()
			}
		}
		m := medians(15, opening(long), opening(short))
		row("Opening a 10,000-message chat", m[0], "a 100-message chat", m[1], "ms", 1.5)
		return 0
	})
}

func stream() {
	s := openScreen()
	defer s.close()
	tokens := regexp.MustCompile(`[a-z]+[^a-z]*(js\n)?`).FindAllString(markdown(0, 20_000), -1)
	var first, last []float64
	for range 3 {
		s.use(foyerWindow(folder("stream")), func(p program, _ float64) float64 {
			s.press(enterKey)
			reply := nextReply()
			defer close(reply.tokens)
			first = append(first, s.draw(p, reply, tokens[:1000]))
			for _, token := range tokens[1000:19_000] {
				reply.tokens <- token
			}
			last = append(last, s.draw(p, reply, tokens[19_000:]))
			return 0
		})
	}
	row("Drawing the last 1,000 of 20,000 tokens", median(last), "the first 1,000", median(first), "ms CPU", 1.5)
}

// draw waits for each ten tokens to show before it sends more, so that a slow page cannot save work by dropping frames.
func (s *screen) draw(p program, r reply, tokens []string) (cpu float64) {
	time.Sleep(3 * time.Second)
	before := p.cpu()
	for ten := range slices.Chunk(tokens, 10) {
		shown := s.checksum(conversation)
		for _, token := range ten {
			r.tokens <- token
		}
		time.Sleep(80 * time.Millisecond)
		until("tokens to show", func() bool { return s.checksum(conversation) != shown })
	}
	return p.cpu() - before
}
