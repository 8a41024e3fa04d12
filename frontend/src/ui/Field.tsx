import clsx from 'clsx'
import { ChevronDown } from 'lucide-react'
import { createContext, use, useId, type ComponentProps, type ReactNode } from 'react'

const Control = createContext<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }>({})

interface Props {
  label: ReactNode
  hint?: ReactNode
  error?: string
  className?: string
  children: ReactNode
}

/** Labels and describes the one Input, Textarea or Select inside it. */
export function Field({ label, hint, error, className, children }: Props) {
  const id = useId()
  const notes = hint || error ? `${id}-notes` : undefined
  return (
    <div className={clsx('field', className)}>
      <label htmlFor={id}>{label}</label>
      <Control value={{ id, 'aria-describedby': notes, 'aria-invalid': Boolean(error) }}>{children}</Control>
      {notes && (
        <div id={notes} className="small verbatim">
          {hint && <p className="muted">{hint}</p>}
          {error && (
            <p className="field-error" role="alert">
              {error}
            </p>
          )}
        </div>
      )}
    </div>
  )
}

// Commands, keys and addresses must arrive as typed.
const uncorrected = { spellCheck: false, autoComplete: 'off', autoCorrect: 'off', autoCapitalize: 'off' }

export function Input({ className, ...rest }: ComponentProps<'input'>) {
  return <input className={clsx('input', className)} {...uncorrected} {...use(Control)} {...rest} />
}

export function Textarea({ className, ...rest }: ComponentProps<'textarea'>) {
  return <textarea className={clsx('input', className)} {...uncorrected} {...use(Control)} {...rest} />
}

/** The system's own list of option elements. */
export function Select({ className, ...rest }: ComponentProps<'select'>) {
  return (
    <span className={clsx('select', className)}>
      <select className="input" {...use(Control)} {...rest} />
      <ChevronDown />
    </span>
  )
}

interface ToggleProps {
  label: ReactNode
  checked: boolean
  disabled?: boolean
  onChange: (checked: boolean) => void
}

export function Checkbox({ label, onChange, ...rest }: ToggleProps) {
  return (
    <label className="choice">
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...rest} />
      {label}
    </label>
  )
}

export function Switch({ label, hideLabel, checked, disabled, onChange }: ToggleProps & { hideLabel?: boolean }) {
  return (
    <label className="choice">
      <button
        type="button"
        role="switch"
        className="switch"
        aria-checked={checked}
        disabled={disabled}
        onClick={() => onChange(!checked)}
      >
        <span />
      </button>
      <span className={hideLabel ? 'sr-only' : 'grow'}>{label}</span>
    </label>
  )
}
