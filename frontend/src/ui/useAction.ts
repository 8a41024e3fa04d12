import { useState } from 'react'
import { sentence } from '../api/query'

export interface Action<Args extends unknown[]> {
  /** Never throws. What follows success belongs inside the action itself. */
  run: (...args: Args) => void
  pending: boolean
  error: string | undefined
  clear: () => void
}

/** Something the user asked for, with whether it is under way and why it last failed. */
export function useAction<Args extends unknown[]>(action: (...args: Args) => Promise<unknown>): Action<Args> {
  const [running, setRunning] = useState(0)
  const [error, setError] = useState<string>()
  return {
    run(...args) {
      setError(undefined)
      setRunning((n) => n + 1)
      action(...args)
        .catch((cause: unknown) => setError(sentence(cause)))
        .finally(() => setRunning((n) => n - 1))
    },
    pending: running > 0,
    error,
    clear: () => setError(undefined),
  }
}
