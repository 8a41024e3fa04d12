import { common, createLowlight } from 'lowlight'
import type { ReactNode } from 'react'
import { Visible } from '../../ui'

const lowlight = createLowlight(common)
const maxLength = 20_000

type Token = ReturnType<typeof lowlight.highlight>['children'][number]

/** Undefined for an unknown language, and for minified code, which would take long. */
export function highlight(code: string, language: string): ReactNode {
  if (code.length > maxLength || !lowlight.registered(language)) return undefined
  return lowlight.highlight(language, code).children.map(draw)
}

function draw(token: Token, key: number): ReactNode {
  if (token.type === 'text') return <Visible key={key} text={token.value} />
  if (token.type !== 'element') return null
  return (
    <span key={key} className={(token.properties.className as string[]).join(' ')}>
      {token.children.map(draw)}
    </span>
  )
}
