import { useState } from 'react'
import { Button } from './Button'
import { count } from './format'
import { Visible } from './Visible'

const page = 20_000

/** Text exactly as it is. A long one is drawn a page at a time, so that it cannot freeze the window. */
export function Code({ text }: { text: string }) {
  const [shown, setShown] = useState(page)
  return (
    <pre className="code verbatim" tabIndex={0}>
      <Visible text={text.slice(0, shown)} />
      {text.length > shown && (
        <Button small onClick={() => setShown(shown + page)}>
          Show more ({count(text.length - shown, 'character')} left)
        </Button>
      )}
    </pre>
  )
}
