import clsx from 'clsx'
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

/** A screen that takes the place of a chat. */
export function Page({ title, className, children }: { title: string; className?: string; children: ReactNode }) {
  return (
    <>
      <div className="bar">
        <h1 className="page-title">{title}</h1>
      </div>
      <div className="page">
        <div className={clsx('stack page-content', className)}>{children}</div>
      </div>
    </>
  )
}
