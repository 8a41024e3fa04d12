import type { ReactNode } from 'react'
import './facts.css'

/** Names with their values, side by side. */
export function Facts({ children }: { children: ReactNode }) {
  return <dl className="facts">{children}</dl>
}

/** Draws nothing without a value. */
export function Fact({ name, children }: { name: string; children: ReactNode }) {
  if (!children) return null
  return (
    <>
      <dt>{name}</dt>
      <dd className="verbatim">{children}</dd>
    </>
  )
}
