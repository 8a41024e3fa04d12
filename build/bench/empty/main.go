// Empty is a Wails window with Foyer's options, a text area, and nothing else.
package main

//nolint:depguard // the baseline must link none of Foyer
import (
	"embed"
	"log"
	"os"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
)

//go:embed index.html
var page embed.FS

func main() {
	_ = os.Setenv("JSC_useWasmFaultSignalHandler", "0")
	_ = os.Setenv("JSC_usePollingTraps", "1")
	err := wails.Run(&options.App{
		Title: "Empty", Width: 1200, Height: 800, MinWidth: 720, MinHeight: 480,
		AssetServer:              &assetserver.Options{Assets: page},
		EnableDefaultContextMenu: true,
		DragAndDrop:              &options.DragAndDrop{EnableFileDrop: true},
		Linux:                    &linux.Options{WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
	})
	if err != nil {
		log.Fatal(err)
	}
}
