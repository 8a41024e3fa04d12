import type { Proposal } from '../api/types/host'
import { Switch } from '../ui'
import type { Entry } from './entry'

interface Props {
  proposal: Proposal
  entry: Entry
  busy: boolean
  /** Proposes again, from what was typed. */
  onChange: (entry: Entry) => void
}

export function LockSwitch({ proposal: { lockable, locked = false }, entry, busy, onChange }: Props) {
  if (!lockable) return null
  return (
    <div className="field">
      <Switch
        label="Keep the version I approved"
        checked={locked}
        onChange={(on) => !busy && onChange({ ...entry, original: { ...entry.original, unlocked: !on } })}
      />
      <p className="muted small">
        {locked
          ? 'A newer release is offered as an update, and runs only if you agree.'
          : 'It may fetch and run new code at any start, before Foyer can ask you.'}
      </p>
    </div>
  )
}
