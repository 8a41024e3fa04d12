/** Dropped files reach the page as paths, in Go's "dropped" signal. Left alone, the web view would open them. */
export function takeDrops() {
  // On Windows, it is Wails' own listener in the page that finds the paths.
  window.runtime.OnFileDrop(() => {}, false)

  // WebKitGTK offers files as a list of addresses, which that listener lets through.
  for (const name of ['dragover', 'drop'] as const) {
    window.addEventListener(name, (event) => {
      if (event.dataTransfer?.types.includes('text/uri-list')) event.preventDefault()
    })
  }
}
