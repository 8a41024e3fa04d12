import clsx from 'clsx'
import { ChevronRight } from 'lucide-react'
import { useState, type ReactNode } from 'react'

interface Props {
  summary: ReactNode
  defaultOpen?: boolean
  className?: string
  children: ReactNode
}

/** Its children are drawn only while it is open, so a folded one costs nothing. */
export function Disclosure({ summary, defaultOpen = false, className, children }: Props) {
  const [open, setOpen] = useState(defaultOpen)
  return (
    <div className={clsx('disclosure', className)}>
      <button type="button" className="disclosure-summary" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        {summary}
      </button>
      {open && <div className="disclosure-body">{children}</div>}
    </div>
  )
}
