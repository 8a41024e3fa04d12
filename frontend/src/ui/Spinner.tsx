import { LoaderCircle } from 'lucide-react'

/** With a label, it says what is being waited for. */
export function Spinner({ label }: { label?: string }) {
  const spinner = <LoaderCircle className="spinner" />
  if (!label) return spinner
  return (
    <span className="row muted" role="status">
      {spinner}
      {label}
    </span>
  )
}
