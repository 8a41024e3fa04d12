// Package vaulttest runs a real GNOME Keyring for tests, on a session bus and
// in a home of its own.
package vaulttest

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
)

// BusVariable is the environment variable that takes a [Session]'s Address.
const BusVariable = "DBUS_SESSION_BUS_ADDRESS"

const (
	service    = "org.freedesktop.secrets"
	collection = dbus.ObjectPath("/org/freedesktop/secrets/collection/login")
)

// With no service folders, the bus starts nothing that could outlive it.
const busConfig = `<busconfig>
  <type>session</type>
  <listen>unix:dir=%s</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`

// A Session is a user's session bus, which lasts as long as the test.
type Session struct {
	Address string

	t    testing.TB
	home string
	conn *dbus.Conn
}

// NewSession starts a bus with no keyring on it.
func NewSession(t testing.TB) *Session {
	t.Helper()
	s := &Session{t: t}
	var err error
	s.home, err = os.MkdirTemp("", "session") // a socket's path must be shorter than t.TempDir's
	s.check(err)
	t.Cleanup(func() { _ = os.RemoveAll(s.home) })
	config := filepath.Join(s.home, "bus.conf")
	s.check(os.WriteFile(config, fmt.Appendf(nil, busConfig, s.home), 0o600))

	bus := exec.Command("dbus-daemon", "--config-file", config, "--nofork", "--print-address")
	output, err := bus.StdoutPipe()
	s.check(err)
	s.start(bus)
	line, err := bufio.NewReader(output).ReadString('\n')
	s.check(err)
	s.Address = strings.TrimSpace(line)
	s.conn, err = dbus.Connect(s.Address)
	s.check(err)
	t.Cleanup(func() { s.conn.Close() })
	return s
}

// StartKeyring returns the keyring's process once it is unlocked.
func (s *Session) StartKeyring() *os.Process {
	s.t.Helper()
	keyring := exec.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	keyring.Stdin = strings.NewReader("password")
	s.start(keyring)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		locked, err := s.conn.Object(service, collection).GetProperty("org.freedesktop.Secret.Collection.Locked")
		if err == nil && locked.Value() == false {
			return keyring.Process
		}
	}
	s.t.Fatal("the keyring did not unlock")
	return nil
}

// Lock locks the keyring. Nobody is there to give its password.
func (s *Session) Lock() {
	s.t.Helper()
	s.check(s.conn.Object(service, "/org/freedesktop/secrets").Call("org.freedesktop.Secret.Service.Lock", 0, []dbus.ObjectPath{collection}).Err)
}

func (s *Session) start(daemon *exec.Cmd) {
	s.t.Helper()
	daemon.Env = []string{"HOME=" + s.home, "XDG_RUNTIME_DIR=" + s.home, BusVariable + "=" + s.Address}
	if err := daemon.Start(); err != nil {
		s.t.Fatalf("%v: run make setup", err)
	}
	s.t.Cleanup(func() {
		_ = daemon.Process.Kill()
		_ = daemon.Wait()
	})
}

func (s *Session) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
