package trust

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// machinePath asks Windows, since any user can change %ProgramData%.
func machinePath() string {
	dir, err := windows.KnownFolderPath(windows.FOLDERID_ProgramData, 0)
	if err != nil {
		dir = `C:\ProgramData`
	}
	return filepath.Join(dir, "Foyer", "policy.json")
}
