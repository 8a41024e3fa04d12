import { useEffect, useEffectEvent } from 'react'
import { on, type Signals } from '.'

/** Listens to Go while the component is mounted. */
export function useSignal<Name extends keyof Signals>(name: Name, listener: (data: Signals[Name]) => void) {
  const latest = useEffectEvent(listener)
  useEffect(() => on(name, (data) => latest(data)), [name])
}
