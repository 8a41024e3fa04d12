/** WebKitGTK keeps an undo history for text fields, but gives it no keys. */
export function bindUndo() {
  window.addEventListener('keydown', (event) => {
    if (!event.ctrlKey || event.altKey || event.key.toLowerCase() !== 'z') return
    event.preventDefault()
    document.execCommand(event.shiftKey ? 'redo' : 'undo')
  })
}
