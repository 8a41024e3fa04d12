// Foyer is a desktop MCP host. With no arguments it opens its window; with some, it is a command line.
package main

import (
	"embed"
	"os"

	"foyer/app"
	"foyer/app/cli"
	"foyer/host/files"
	"foyer/host/process"
)

// version is set by the build.
var version = "dev"

var (
	//go:embed all:frontend/dist
	page embed.FS
	//go:embed build/appicon.png
	icon []byte
)

func main() {
	// The helper modes run servers, and must not open the store.
	process.HelperMain()
	files.HelperMain()

	if len(os.Args) > 1 {
		os.Exit(cli.Main(version, os.Args[1:]))
	}
	os.Exit(app.Main(app.Build{Version: version, Page: page, Icon: icon}))
}
