import { useEffect, useState } from 'react'
import { api } from '../api'
import { sentence } from '../api/query'
import { Notice } from '../ui'

/** What happened at start-up that the user must be told. */
export function Banners({ notice }: { notice: string | undefined }) {
  const [keyringProblem, setKeyringProblem] = useState('')
  const [dismissed, setDismissed] = useState<string[]>([])

  // A locked keyring may put up its own prompt, so the window is painted first.
  useEffect(() => {
    const ask = () => api().Settings.KeyringProblem().catch(sentence).then(setKeyringProblem)
    const frame = requestAnimationFrame(() => setTimeout(() => void ask()))
    return () => cancelAnimationFrame(frame)
  }, [])

  return [notice, keyringProblem].map(
    (text) =>
      text &&
      !dismissed.includes(text) && (
        <div key={text} className="banner">
          <Notice tone="warning" onDismiss={() => setDismissed([...dismissed, text])}>
            {sentence(text)}
          </Notice>
        </div>
      ),
  )
}
