import { useId, type ReactNode } from 'react'
import './section.css'

/** One titled part of a screen or a dialog. */
export function Section({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  const id = useId()
  return (
    <section className="stack section" aria-labelledby={id}>
      <div className="row">
        <h3 id={id} className="grow">
          {title}
        </h3>
        {action}
      </div>
      {children}
    </section>
  )
}
