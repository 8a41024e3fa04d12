package app

import (
	"errors"
	"net"
	"os"

	"github.com/gofrs/flock"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"foyer/store"
)

var errAlreadyOpen = errors.New("Foyer is already open.")

// An instance is the one window of a data folder. Wails' own lock needs D-Bus, and knows nothing of FOYER_HOME.
type instance struct {
	lock *flock.Flock
	bell net.Listener // nil where the folder's path is too long for a socket
}

// claim fails with errAlreadyOpen after ringing for the window that is open.
func claim(s *store.Store) (*instance, error) {
	lock, socket := flock.New(s.LockPath("window")), s.LockPath("window.sock")
	switch first, err := lock.TryLock(); {
	case err != nil:
		return nil, err
	case !first:
		if conn, err := net.Dial("unix", socket); err == nil {
			_ = conn.Close()
		}
		return nil, errAlreadyOpen
	}
	_ = os.Remove(socket) // left by a crash
	bell, _ := net.Listen("unix", socket)
	return &instance{lock, bell}, nil
}

func (i *instance) serve(rung func()) {
	for i.bell != nil {
		conn, err := i.bell.Accept()
		if err != nil {
			return
		}
		_ = conn.Close()
		rung()
	}
}

func (i *instance) release() {
	if i.bell != nil {
		_ = i.bell.Close()
	}
	_ = i.lock.Close()
}

func (w *window) raise() {
	runtime.WindowUnminimise(w.wails)
	runtime.WindowShow(w.wails)
}
