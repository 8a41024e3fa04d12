package hosttest

import (
	"fmt"
	"io"
	"net"
	"os"
	"syscall"
	"testing"

	"foyer/host/process"
)

const relayArg = "__relay"

// Main is the TestMain of a package whose tests start local servers.
func Main(m *testing.M) {
	HelperMain()
	os.Exit(m.Run())
}

// HelperMain exits after doing a helper's work, if this process was started as
// a supervisor or as the stdio end of a [Server]. Otherwise it returns.
func HelperMain() {
	process.HelperMain()
	if len(os.Args) >= 3 && os.Args[1] == relayArg {
		// os.Exit would linger for a second in a build with the race detector.
		syscall.Exit(relay(os.Args[2]))
	}
}

// relay joins this process's standard streams to a Server in the test process.
func relay(address string) int {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	go func() {
		_, _ = io.Copy(conn, os.Stdin)
		conn.Close()
	}()
	_, _ = io.Copy(os.Stdout, conn)
	return 0
}
