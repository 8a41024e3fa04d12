import { useMemo, useState } from 'react'
import { Button, count, Visible } from '../ui'
import { markWords } from './words'

const page = 20_000
const context = 160

/** Visible returns one part for plain text, and more when it spells something out. */
export const hidesText = (text: string) => Visible({ text }).length > 1

/** A server's text in full, a page at a time. */
export function Text({ text }: { text: string }) {
  const [shown, setShown] = useState(page)
  return (
    <>
      <Visible text={text.slice(0, shown)} />
      {text.length > shown && (
        <Button small onClick={() => setShown(shown + page)}>
          Show more ({count(text.length - shown, 'character')} left)
        </Button>
      )}
    </>
  )
}

export function TextDiff({ before, after }: { before: string; after: string }) {
  const runs = useMemo(() => markWords(before, after), [before, after])
  return runs.map(({ kind, text }, index) => {
    if (kind === 'same') return <Unchanged key={index} text={text} />
    const Mark = kind === 'added' ? 'ins' : 'del'
    return (
      <Mark key={index} className="mark">
        <span className="sr-only">{`[${kind}: `}</span>
        <Text text={text} />
        <span className="sr-only">]</span>
      </Mark>
    )
  })
}

/** Folds its middle, so that the changes around it stay in view. */
function Unchanged({ text }: { text: string }) {
  const [open, setOpen] = useState(false)
  if (open || text.length < 4 * context) return <Text text={text} />
  return (
    <>
      <Visible text={text.slice(0, context).replace(/\S+$/, '')} />
      <button type="button" className="fold" onClick={() => setOpen(true)}>
        Show unchanged text
      </button>
      <Visible text={text.slice(-context).replace(/^\S+/, '')} />
    </>
  )
}
