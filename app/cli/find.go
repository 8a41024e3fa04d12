package cli

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"foyer/host/card"
	"foyer/host/draft"
	"foyer/host/importer"
)

func (s *session) inspect() *cobra.Command {
	// The lists are spelled out again so that they are never left out.
	type printed struct {
		card.Card
		Endpoints        []card.Endpoint `json:"endpoints"`
		ProtocolVersions []string        `json:"protocolVersions"`
		Scopes           []string        `json:"scopes"`
	}
	return s.command("inspect ADDRESS", "Show the cards published at an address", cobra.ExactArgs(1), func(args []string) error {
		cards, err := s.Inspect(s.ctx, args[0])
		if errors.Is(err, card.ErrOutOfReach) {
			say("Warning: %v", err)
		} else if err != nil {
			return err
		}
		all := []printed{}
		var text strings.Builder
		for _, c := range cards {
			all = append(all, printed{c, array(c.Endpoints), array(c.ProtocolVersions), array(c.Scopes)})
			printCard(&text, c)
		}
		if s.json {
			return emitJSON(map[string]any{"cards": all})
		}
		return emit(cmp.Or(text.String(), "No card is published there."))
	})
}

// imported is a server as import prints it, with the names of its values only.
type imported struct {
	Name     string   `json:"name"`
	Command  string   `json:"command"`
	Args     []string `json:"args"`
	URL      string   `json:"url"`
	Env      []string `json:"env"`
	Headers  []string `json:"headers"`
	Blanks   []string `json:"blanks"`
	Disabled bool     `json:"disabled"`
}

func importedOf(d draft.Draft) imported {
	l := d.Launch
	out := imported{Name: d.Name, Command: l.Command, Args: array(l.Args), URL: l.URL, Env: []string{}, Headers: []string{}, Blanks: []string{}, Disabled: d.Disabled}
	names := slices.Collect(maps.Keys(l.Env))
	for _, name := range l.Secrets {
		if !l.Inline(name) {
			names = append(names, name)
		}
	}
	if slices.Sort(names); l.Local() {
		out.Env = array(names)
	} else {
		out.Headers = array(names)
	}
	for _, blank := range d.Blanks {
		out.Blanks = append(out.Blanks, blank.Name)
	}
	return out
}

func (s *session) importConfig() *cobra.Command {
	var dryRun bool
	c := s.command("import FILE", "Read another app's config; - is standard input", cobra.ExactArgs(1), func(args []string) error {
		config, err := readConfig(args[0])
		if err != nil {
			return err
		}
		if config.Address != "" {
			return errors.New("that is an address, not a config: give it to foyer add")
		}
		servers, skipped := []imported{}, array(config.Skipped)
		var lines []string
		for _, d := range config.Servers {
			if !dryRun {
				if _, err := s.Add(s.ctx, d, ""); err != nil {
					skipped = append(skipped, importer.Skipped{Name: d.Name, Reason: err.Error()})
					continue
				}
			}
			for _, warning := range d.Warnings {
				say("Warning: %s", oneLine(d.Name+": "+warning.Title+". "+warning.Detail))
			}
			servers = append(servers, importedOf(d))
			lines = append(lines, oneLine(d.Name+": "+draft.CommandLine(d.Launch)))
		}
		if !dryRun && len(servers) > 0 {
			say("Nothing runs until you agree, in the window or with: foyer review NAME")
			if slices.ContainsFunc(config.Servers, func(d draft.Draft) bool { return len(d.Secrets) > 0 }) {
				s.warnOfNoKeyring()
			}
		}
		if s.json {
			return emitJSON(map[string]any{"servers": servers, "skipped": skipped})
		}
		for _, skip := range skipped {
			lines = append(lines, oneLine("Skipped "+skip.Name+": "+skip.Reason))
		}
		return emit(cmp.Or(strings.Join(lines, "\n"), "It holds no servers."))
	})
	c.Flags().BoolVar(&dryRun, "dry-run", false, "store nothing")
	return c
}

func readConfig(path string) (importer.Result, error) {
	if path != "-" {
		return importer.ReadFile(path)
	}
	// One byte past the limit, for Read to refuse.
	data, err := io.ReadAll(io.LimitReader(os.Stdin, importer.MaxSize+1))
	if err != nil {
		return importer.Result{}, err
	}
	return importer.Read(data)
}
