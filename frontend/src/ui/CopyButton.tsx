import { Check, Copy, TriangleAlert } from 'lucide-react'
import { useState } from 'react'
import { api } from '../api'
import { IconButton } from './Button'
import { useAction } from './useAction'

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }) {
  const [copied, setCopied] = useState(false)
  const copy = useAction(async () => {
    await api().Desktop.Copy(text)
    setCopied(true)
    setTimeout(() => setCopied(false), 1500)
  })
  const icon = copy.error ? TriangleAlert : copied ? Check : Copy
  return <IconButton small icon={icon} label={copy.error ?? (copied ? 'Copied' : label)} onClick={() => copy.run()} />
}
