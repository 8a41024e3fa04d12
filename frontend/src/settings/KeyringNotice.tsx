import { api } from '../api'
import { sentence, useRead } from '../api/query'
import { Notice } from '../ui'

/** Draws nothing while secrets can be kept. */
export function KeyringNotice() {
  const { data, error } = useRead(['keyring'], () => api().Settings.KeyringProblem())
  const problem = data || error
  if (!problem) return null
  return (
    <Notice tone="warning" title="Keys last only until you quit">
      {sentence(problem)}
    </Notice>
  )
}
