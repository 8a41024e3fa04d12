package process

import "golang.org/x/sys/windows/registry"

// readLoginPath returns the PATH that a new sign-in would get, which includes
// programs installed since Foyer's parent started.
func readLoginPath() string {
	return storedPath(registry.LOCAL_MACHINE, `SYSTEM\CurrentControlSet\Control\Session Manager\Environment`) +
		";" + storedPath(registry.CURRENT_USER, "Environment")
}

func storedPath(root registry.Key, name string) string {
	key, err := registry.OpenKey(root, name, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	value, _, _ := key.GetStringValue("Path")
	value, _ = registry.ExpandString(value)
	return value
}
