import { useEffect, useState } from 'react'
import { sentence } from '../api/query'
import type { Candidate } from '../api/types/host'
import type { Result as Imported } from '../api/types/importer'
import { CardView } from '../consent/CardView'
import { Button, Dialog, ErrorNotice, Visible } from '../ui'
import { Paged } from '../ui/Paged'
import { AddOne } from './AddOne'
import { AddSeveral } from './AddSeveral'
import { Start } from './Start'

export type Found = { candidates: Candidate[] } | { imported: Imported }

/** Adds servers: from whatever the user has, through "Connect?", to "Allow?". */
export function Wizard({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState('')
  const [found, setFound] = useState<Found>()
  const [picked, setPicked] = useState<Candidate>()
  const restart = () => setFound(undefined)

  // Each step is a dialog of its own, so only the wizard knows where the focus came from.
  const [opener] = useState(document.activeElement)
  useEffect(() => () => void setTimeout(() => opener instanceof HTMLElement && opener.focus()), [opener])

  if (!found) return <Start text={text} onText={setText} onFound={setFound} onClose={onClose} />
  if ('imported' in found) return <AddSeveral imported={found.imported} onBack={restart} onClose={onClose} />
  if (picked) return <AddOne candidate={picked} onBack={() => setPicked(undefined)} onClose={onClose} />

  const [first, ...others] = found.candidates
  if (first && !first.refusal && others.length === 0)
    return <AddOne candidate={first} onBack={restart} onClose={onClose} />
  return (
    <Dialog
      title={others.length > 0 ? 'Choose a server' : 'This server is refused'}
      description="Only public documents were read. Nothing is connected yet."
      onClose={onClose}
      footer={
        <Button className="footer-start" onClick={restart}>
          Back
        </Button>
      }
    >
      <Paged items={found.candidates} noun="server" className="stack candidates">
        {(candidate) => (
          <li key={candidate.draft.launch.url} className="stack">
            <CardView card={candidate.card} address={candidate.draft.launch.url ?? ''} />
            <ErrorNotice error={candidate.refusal && sentence(candidate.refusal)} />
            {!candidate.refusal && (
              <Button onClick={() => setPicked(candidate)}>
                Choose <Visible text={candidate.draft.name} />
              </Button>
            )}
          </li>
        )}
      </Paged>
    </Dialog>
  )
}
