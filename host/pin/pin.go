// Package pin keeps the version that the user approved. npx and uvx fetch new
// code at any start, before a prompt could appear, unless the launch names an
// exact version.
package pin

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"foyer/host/consent"
	"foyer/host/process"
)

// A Package is what a launch fetches from a registry.
type Package struct {
	Name string
	// Version is the exact version, or "" when the launch floats.
	Version string

	registry registry
	wanted   string   // the tag or range, as written
	arg      int      // which argument names the package
	stem     string   // that argument up to where an exact version goes
	options  []string // the launch's flags that bear on which version is chosen
}

// A registry is npm's or Python's way to name and look up packages.
type registry interface {
	// parse reads an argument. flagged says that a flag introduced it.
	parse(spec string, flagged bool) (Package, bool)
	resolve(ctx context.Context, run runTool, p Package) (string, error)
	latest(ctx context.Context, run runTool, p Package) (version string, newer bool, err error)
}

// runTool runs a package manager in the launch's folder and environment.
type runTool func(ctx context.Context, name string, args ...string) ([]byte, error)

// Of is the package that the launch runs. It is false for local paths, git
// URLs, other commands, and flags that leave it unclear.
func Of(l consent.Launch) (Package, bool) {
	name := strings.ToLower(l.Command[strings.LastIndexAny(l.Command, `/\`)+1:])
	words := append([]string{strings.TrimSuffix(strings.TrimSuffix(name, ".cmd"), ".exe")}, l.Args...)
	for _, r := range runners {
		if start := strings.Fields(r.command); len(words) >= len(start) && slices.Equal(words[:len(start)], start) {
			return r.find(l.Args, len(start)-1)
		}
	}
	return Package{}, false
}

// Lock makes the launch run exactly this version of its package.
func Lock(l consent.Launch, version string) consent.Launch {
	if p, ok := Of(l); ok && version != "" && version != p.Version {
		l.Args = slices.Clone(l.Args)
		l.Args[p.arg] = p.stem + version
	}
	return l
}

// Resolve is the version that the launch's tag or range means now. It runs none
// of the package's code.
func Resolve(ctx context.Context, l consent.Launch, secrets map[string]string) (string, error) {
	p, run, err := prepare(l, secrets)
	if err != nil || p.Version != "" {
		return p.Version, err
	}
	return p.registry.resolve(ctx, run, p)
}

// Latest is the package's current release, and whether that is newer than the
// version that the launch is locked to. It runs none of the package's code.
func Latest(ctx context.Context, l consent.Launch, secrets map[string]string) (version string, newer bool, err error) {
	p, run, err := prepare(l, secrets)
	if err != nil {
		return "", false, err
	}
	return p.registry.latest(ctx, run, p)
}

func prepare(l consent.Launch, secrets map[string]string) (Package, runTool, error) {
	expanded, env, err := l.Expand(secrets)
	if err != nil {
		return Package{}, nil, err
	}
	_, named := Of(l) // a secret never chooses the package
	p, ok := Of(expanded)
	if !named || !ok {
		return Package{}, nil, errors.New("this command names no package in a registry, so it has no version to lock")
	}
	for name, value := range l.Env {
		env[name] = value
	}
	return p, func(ctx context.Context, tool string, args ...string) ([]byte, error) {
		ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
		defer cancel()
		if filepath.IsAbs(l.Command) { // /opt/node/bin/npx goes with /opt/node/bin/npm
			if beside, err := exec.LookPath(filepath.Join(filepath.Dir(l.Command), tool)); err == nil {
				tool = beside
			}
		}
		out, err := process.Output(ctx, l.Dir, env, tool, args...)
		if err != nil {
			return nil, fmt.Errorf("could not look up %s in its registry: %w", p.Name, redact(err, secrets))
		}
		return out, nil
	}, nil
}

func redact(err error, secrets map[string]string) error {
	for _, value := range secrets {
		if value != "" && strings.Contains(err.Error(), value) {
			err = errors.New(strings.ReplaceAll(err.Error(), value, "[secret]"))
		}
	}
	return err
}
