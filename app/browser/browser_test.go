package browser

import (
	"strings"
	"testing"
)

func TestOnlyWebAndMailLinksOpen(t *testing.T) {
	t.Setenv("BROWSER", "/no/such/browser")
	for link, opens := range map[string]bool{
		"https://example.com/a_(b)": true, "HTTP://example.com": true, "mailto:a@example.com": true,
		"file:///etc/passwd": false, "javascript:alert(1)": false, "--help": false, " https://example.com": false,
	} {
		if err := Open(link); strings.Contains(err.Error(), "cannot open a browser") != opens {
			t.Errorf("%q: %v", link, err)
		}
	}
}
