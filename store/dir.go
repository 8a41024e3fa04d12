package store

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Dir returns the data folder: FOYER_HOME, or the usual place on this OS.
func Dir() (string, error) {
	if dir := os.Getenv("FOYER_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("there is no home folder for Foyer's data, so set FOYER_HOME: %w", err)
	}
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(home, "AppData", "Local")), "Foyer"), nil
	case "darwin":
		return filepath.Join(home, "Library", "Application Support", "Foyer"), nil
	default:
		return filepath.Abs(filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "foyer"))
	}
}
