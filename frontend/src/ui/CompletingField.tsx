import { useRef, type ReactNode } from 'react'
import { api } from '../api'
import { useRead } from '../api/query'
import type { Completion } from '../api/types/content'
import { Button } from './Button'
import { Field, Input } from './Field'
import { useDebounced } from './useDebounced'
import { Visible } from './Visible'

const maxSuggestions = 8

interface Props {
  server: number
  /** The argument, and what has been typed for it. */
  completion: Completion
  label: ReactNode
  hint?: ReactNode
  onChange: (value: string) => void
}

/** A field for one argument of a prompt or a template, with the server's suggestions beneath it. */
export function CompletingField({ server, completion, label, hint, onChange }: Props) {
  const input = useRef<HTMLInputElement>(null)
  const asked = useDebounced(JSON.stringify(completion))
  const complete = () => api().Library.Complete(server, JSON.parse(asked) as Completion)
  const { data } = useRead(['complete', server, asked], complete, { keep: true })
  const suggestions = [...new Set(data)].filter((value) => value !== completion.typed).slice(0, maxSuggestions)
  return (
    <Field label={label} hint={hint}>
      <Input ref={input} value={completion.typed} onChange={(event) => onChange(event.target.value)} />
      {suggestions.length > 0 && (
        <div className="row suggestions" role="group" aria-label="Suggestions">
          {suggestions.map((value) => (
            <Button
              key={value}
              small
              onClick={() => {
                onChange(value)
                input.current?.focus()
              }}
            >
              <span className="truncate">
                <Visible text={value} />
              </span>
            </Button>
          ))}
        </div>
      )}
    </Field>
  )
}
