package pin

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

type npm struct{}

var (
	npmSpec    = regexp.MustCompile(`^((?:@[\w.~-]+/)?\w[\w.~-]*)(?:@([\w.^~<>=*|+ -]*))?$`)
	npmArchive = regexp.MustCompile(`\.(tgz|tar|tar\.gz)$|@\.`)
	npmExact   = regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.-]+)?(\+[\w.-]+)?$`)
)

func (npm) parse(spec string, _ bool) (Package, bool) {
	m := npmSpec.FindStringSubmatch(spec)
	if m == nil || npmArchive.MatchString(spec) {
		return Package{}, false
	}
	return Package{Name: m[1], Version: npmExact.FindString(strings.TrimLeft(m[2], "=v")), wanted: m[2], stem: m[1] + "@"}, true
}

type npmRelease struct {
	Version string `json:"version"`
	Latest  string `json:"dist-tags.latest"`
}

func (npm) resolve(ctx context.Context, run runTool, p Package) (string, error) {
	spec := strings.TrimSuffix(p.Name+"@"+p.wanted, "@")
	// With name among the fields, npm prints objects even where the tag is missing.
	out, err := run(ctx, "npm", slices.Concat([]string{"view", "--json", "--prefer-online", "--no-update-notifier"}, p.options,
		[]string{spec, "name", "version", "dist-tags.latest"})...)
	if err != nil {
		return "", err
	}
	if out = bytes.TrimSpace(out); !bytes.HasPrefix(out, []byte("[")) {
		out = slices.Concat([]byte("["), out, []byte("]"))
	}
	var releases []npmRelease
	if err := json.Unmarshal(out, &releases); err != nil {
		return "", fmt.Errorf("could not read what npm says of %s: %w", p.Name, err)
	}
	// Like npx, take the release tagged latest if it is in range, or else the highest.
	best := ""
	for _, release := range releases {
		switch {
		case !npmExact.MatchString(release.Version):
		case release.Version == release.Latest:
			return release.Version, nil
		case best == "" || isLater(release.Version, best):
			best = release.Version
		}
	}
	if best == "" {
		return "", fmt.Errorf("the registry has no version for %s: check the name and version", spec)
	}
	return best, nil
}

func (n npm) latest(ctx context.Context, run runTool, p Package) (string, bool, error) {
	p.wanted = "latest"
	version, err := n.resolve(ctx, run, p)
	return version, err == nil && p.Version != "" && isLater(version, p.Version), err
}

func isLater(a, b string) bool { return semver.Compare("v"+a, "v"+b) > 0 }
