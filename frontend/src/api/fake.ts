// For unit tests: a stand-in for the Go side, with only the methods that a test gives it.
import type { Signals } from '.'
import type { Bridge } from './bridge'

export function fakeGo(methods: { [Part in keyof Bridge]?: Partial<Bridge[Part]> }) {
  const bus = new EventTarget()
  window.go = { app: methods as Bridge }
  window.runtime = {
    OnFileDrop() {},
    EventsOn(name, listener) {
      const relay = (event: Event) => listener((event as CustomEvent<never>).detail)
      bus.addEventListener(name, relay)
      return () => bus.removeEventListener(name, relay)
    },
  }
  return <Name extends keyof Signals>(name: Name, detail: Signals[Name]) =>
    bus.dispatchEvent(new CustomEvent(name, { detail }))
}
