import { TriangleAlert } from 'lucide-react'
import { sentence } from '../api/query'
import { Button, Empty } from '../ui'

export function Crashed({ error }: { error: unknown }) {
  const reload = () => {
    // The place that was open may be what cannot be drawn.
    history.replaceState(null, '')
    location.reload()
  }
  return (
    <main className="shell">
      <Empty icon={TriangleAlert} title="Foyer could not draw this" action={<Button onClick={reload}>Reload</Button>}>
        {sentence(error)}
      </Empty>
    </main>
  )
}
