package process

import (
	"errors"
	"regexp"
	"strings"
)

var slashesBeforeQuote = regexp.MustCompile(`(\\*)("|$)`)

// batchLine is the command line on which cmd.exe runs a .cmd or .bat script so
// that the program behind it gets args unchanged.
func batchLine(script string, args []string) (string, error) {
	var words []string
	for _, word := range append([]string{script}, args...) {
		if strings.ContainsAny(word, "\r\n\x00") {
			return "", errors.New("Windows cannot pass a line break to a .cmd script: take it out of the arguments")
		}
		// A doubled quote keeps cmd.exe inside the quotes, where & | < > ^ are plain text.
		word = slashesBeforeQuote.ReplaceAllString(word, "$1$1$2$2")
		// Nothing escapes % here, but an empty slice of %cd% after it stops it from starting a variable.
		words = append(words, `"`+strings.ReplaceAll(word, "%", "%%cd:~,%")+`"`)
	}
	return `cmd.exe /e:on /v:off /d /s /c "` + strings.Join(words, " ") + `"`, nil
}
