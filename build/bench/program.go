//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// A program is a running window, with the processes beneath it.
type program struct{ *exec.Cmd }

func (s *screen) launch(cmd *exec.Cmd) program {
	cmd.Env = append(cmd.Env, "DISPLAY="+s.display)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	check(cmd.Start())
	return program{cmd}
}

// end waits for all of the processes, so that none slows the next measurement.
func (p program) end() {
	own, servers := p.processes()
	check(p.Process.Signal(syscall.SIGTERM))
	_ = p.Wait() // how it ends does not matter
	for _, pid := range append(own, servers...) {
		until("a process to end", func() bool { return stat(pid) == nil || stat(pid)[0] == "Z" })
	}
}

// processes parts the servers from the rest. A server's supervisor is Foyer's own.
func (p program) processes() (own, servers []string) {
	children := map[string][]string{}
	for _, dir := range must(filepath.Glob("/proc/[0-9]*")) {
		if fields := stat(filepath.Base(dir)); fields != nil {
			children[fields[1]] = append(children[fields[1]], filepath.Base(dir))
		}
	}
	own = []string{strconv.Itoa(p.Process.Pid)}
	for i := 0; i < len(own); i++ {
		for _, pid := range children[own[i]] {
			if file, _ := os.Readlink("/proc/" + pid + "/exe"); file == self {
				servers = append(servers, pid)
			} else {
				own = append(own, pid)
			}
		}
	}
	return own, servers
}

// stat returns a process's state, its parent, and the fields that follow. It is nil once the process has gone.
func stat(pid string) []string {
	line, err := os.ReadFile("/proc/" + pid + "/stat")
	if err != nil {
		return nil
	}
	return strings.Fields(string(line[bytes.LastIndexByte(line, ')')+1:]))
}

// pss is in MiB.
func (p program) pss() float64 {
	return p.sum("smaps_rollup", func(text string) string {
		_, rest, _ := strings.Cut(text, "\nPss:")
		return rest
	}) / 1024
}

// cpu is the milliseconds that the threads have run.
func (p program) cpu() float64 {
	return p.sum("task/*/schedstat", func(text string) string { return text }) / 1e6
}

// sum adds up a number in the files of the program's own processes. One that has just gone adds nothing.
func (p program) sum(pattern string, fromNumber func(text string) string) (total float64) {
	own, _ := p.processes()
	for _, pid := range own {
		for _, file := range must(filepath.Glob("/proc/" + pid + "/" + pattern)) {
			var number float64
			text, _ := os.ReadFile(file)
			_, _ = fmt.Sscan(fromNumber(string(text)), &number)
			total += number
		}
	}
	return total
}
