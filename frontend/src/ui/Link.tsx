import type { MouseEvent, ReactNode } from 'react'
import { api } from '../api'
import { useAction } from './useAction'

const openable = /^(https?:\/\/|mailto:)/i

/** Opens in the system's browser. Any other kind of address is drawn as plain text. */
export function Link({ href, children = href }: { href: string | undefined; children?: ReactNode }) {
  const open = useAction((url: string) => api().Desktop.OpenLink(url))
  if (!href || !openable.test(href)) return <span>{children}</span>

  const follow = (event: MouseEvent) => {
    event.preventDefault()
    if (event.button < 2) open.run(href)
  }
  // The real address stays out of href, so that no menu or drag can take the window there.
  return (
    <>
      <a href="#link" title={href} draggable={false} onClick={follow} onAuxClick={follow}>
        {children}
      </a>
      {open.error && (
        <span className="field-error" role="alert">
          {` (${open.error})`}
        </span>
      )}
    </>
  )
}
