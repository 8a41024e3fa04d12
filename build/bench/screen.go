//go:build linux

package main

import (
	"bufio"
	"hash/crc32"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

const (
	width, height = 1200, 800
	// mark is text that can be told from all else on the screen: a solid dark block.
	mark = "██"

	// These keycodes are given their meaning when the screen opens.
	markKey, enterKey = 38, 36
)

// A screen is a virtual display, with a user who types, clicks and looks at the pixels.
type screen struct {
	display string
	xvfb    *exec.Cmd
	x       *xgb.Conn
	root    xproto.Window
	pixels  []byte // blue, green, red and a spare byte for each
}

func openScreen() *screen {
	// The pixels go to a file in memory, since Xvfb would wait for a disk at each frame.
	dir := must(os.MkdirTemp("/dev/shm", "foyer-bench-"))
	defer os.RemoveAll(dir)
	s := &screen{xvfb: exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1200x800x24", "-fbdir", dir, "-nolisten", "tcp", "-noreset")}
	s.xvfb.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	number := bufio.NewReader(must(s.xvfb.StdoutPipe()))
	check(s.xvfb.Start())
	s.display = ":" + strings.TrimSpace(must(number.ReadString('\n')))

	file := must(os.Open(filepath.Join(dir, "Xvfb_screen0")))
	defer file.Close()
	mapped := must(syscall.Mmap(int(file.Fd()), 0, int(must(file.Stat()).Size()), syscall.PROT_READ, syscall.MAP_SHARED))
	s.pixels = mapped[len(mapped)-width*height*4:]

	xgb.Logger.SetOutput(io.Discard) // it warns that this display has no password
	s.x = must(xgb.NewConnDisplay(s.display))
	check(xtest.Init(s.x))
	s.root = xproto.Setup(s.x).DefaultScreen(s.x).Root
	// The first key press switches the server to the layout of the keyboard that pressed it.
	s.press(enterKey)
	for key, symbol := range map[xproto.Keycode]xproto.Keysym{markKey: 0x1000000 + '█', enterKey: 0xff0d} {
		check(xproto.ChangeKeyboardMappingChecked(s.x, 1, key, 1, []xproto.Keysym{symbol}).Check())
	}
	check(xproto.ChangeWindowAttributesChecked(s.x, s.root, xproto.CwEventMask, []uint32{xproto.EventMaskSubstructureNotify}).Check())
	go s.focusNewWindows()
	return s
}

// focusNewWindows does what a window manager would.
func (s *screen) focusNewWindows() {
	for {
		event, err := s.x.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		if shown, ok := event.(xproto.MapNotifyEvent); ok && !shown.OverrideRedirect {
			xproto.SetInputFocus(s.x, xproto.InputFocusPointerRoot, shown.Window, xproto.TimeCurrentTime)
		}
	}
}

func (s *screen) close() {
	check(s.xvfb.Process.Signal(syscall.SIGTERM))
	_ = s.xvfb.Wait() // how it ends does not matter
}

func (s *screen) input(kind, detail byte, at image.Point) {
	check(xtest.FakeInputChecked(s.x, kind, detail, 0, s.root, int16(at.X), int16(at.Y), 0).Check())
}

func (s *screen) press(key byte) {
	s.input(xproto.KeyPress, key, image.Point{})
	s.input(xproto.KeyRelease, key, image.Point{})
}

func (s *screen) click(at image.Point) {
	s.input(xproto.MotionNotify, 0, at)
	s.input(xproto.ButtonPress, 1, at)
	s.input(xproto.ButtonRelease, 1, at)
}

// findMark returns the topmost mark in an area.
func (s *screen) findMark(area image.Rectangle) (image.Point, bool) {
	const side, margin = 6, 24
	for y := max(area.Min.Y, margin); y < min(area.Max.Y, height-margin); y += side {
		for x := area.Min.X; x < area.Max.X-side; x += 3 {
			// A window that is yet to be painted is dark too, but far more of it.
			if s.dark(x, y, side) && !s.dark(x, y-margin, side) && !s.dark(x, y+margin-side, side) {
				return image.Pt(x, y), true
			}
		}
	}
	return image.Point{}, false
}

func (s *screen) shows(area image.Rectangle) bool {
	_, found := s.findMark(area)
	return found
}

// dark tells whether all of a square is dark, and not the black of the bare display.
func (s *screen) dark(left, top, side int) bool {
	for y := top; y < top+side; y++ {
		for x := left; x < left+side; x++ {
			if green := s.pixels[(y*width+x)*4+1]; green == 0 || green > 64 {
				return false
			}
		}
	}
	return true
}

func (s *screen) checksum(area image.Rectangle) (sum uint32) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		sum = crc32.Update(sum, crc32.IEEETable, s.pixels[(y*width+area.Min.X)*4:(y*width+area.Max.X)*4])
	}
	return sum
}
