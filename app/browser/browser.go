// Package browser opens links in the user's own browser.
package browser

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// Open opens an http, https or mailto link, with the program in BROWSER if that
// is set. Wails' own function silently drops links with characters such as "(" in them.
func Open(link string) error {
	u, err := url.Parse(link)
	if err != nil || !slices.Contains([]string{"http", "https", "mailto"}, u.Scheme) {
		return errors.New("only http, https and mailto links can be opened")
	}
	words := opener()
	command := exec.Command(words[0], append(words[1:], u.String())...)
	if err := command.Start(); err != nil {
		return fmt.Errorf("cannot open a browser, so set BROWSER to one: %w", err)
	}
	go func() { _ = command.Wait() }() // it may run for as long as the browser does
	return nil
}

func opener() []string {
	chosen := os.Getenv("BROWSER")
	if _, err := exec.LookPath(chosen); err == nil {
		return []string{chosen}
	}
	switch words := strings.Fields(chosen); {
	case len(words) > 0:
		return words
	case runtime.GOOS == "windows":
		return []string{"rundll32", "url.dll,FileProtocolHandler"}
	case runtime.GOOS == "darwin":
		return []string{"open"}
	default:
		return []string{"xdg-open"}
	}
}
