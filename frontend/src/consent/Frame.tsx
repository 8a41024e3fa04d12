import type { LucideIcon } from 'lucide-react'
import { useId, type ReactNode } from 'react'
import './consent.css'

export interface FrameProps {
  icon: LucideIcon
  title: ReactNode
  description?: ReactNode
  /** Said beside the buttons. */
  note?: ReactNode
  buttons: ReactNode
  /** Puts the buttons beside the title. */
  oneLine?: boolean
  error?: string
  children?: ReactNode
}

/** A question's box. Only its body scrolls, so the question and its answers stay in view. */
export function Frame({ icon: Icon, title, description, note, buttons, oneLine, error, children }: FrameProps) {
  const id = useId()
  return (
    <div className="question" data-one-line={oneLine || undefined} role="group" aria-labelledby={id}>
      <div className="question-head">
        <Icon />
        <div className="grow">
          <h3 id={id}>{title}</h3>
          {description && <p className="muted">{description}</p>}
        </div>
      </div>
      {!oneLine && (
        <div className="stack question-body" role="group" aria-label="Details" tabIndex={0}>
          {children}
        </div>
      )}
      <div className="question-foot">
        {error && (
          <p className="field-error" role="alert">
            {error}
          </p>
        )}
        {note && <p className="muted small question-note">{note}</p>}
        {buttons}
      </div>
    </div>
  )
}
