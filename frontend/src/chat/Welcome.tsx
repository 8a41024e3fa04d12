import { Plus } from 'lucide-react'
import { useServers } from '../api/query'
import { Button, count } from '../ui'

export function Welcome({ onAddServer }: { onAddServer: () => void }) {
  const servers = useServers().data
  const ready = servers?.filter((server) => server.state === 'ready') ?? []
  const tools = ready.reduce((sum, server) => sum + server.tools, 0)
  return (
    <div className="chat-welcome">
      <h2>What shall we work on?</h2>
      <div className="row muted">
        {servers?.length === 0 && (
          <>
            Servers give the model tools.
            <Button small icon={Plus} onClick={onAddServer}>
              Add your first server
            </Button>
          </>
        )}
        {ready.length > 0 && `${count(tools, 'approved tool')} from ${count(ready.length, 'server')}, ready to use.`}
        {Boolean(servers?.length) && ready.length === 0 && 'No server is ready yet. You can chat without one.'}
      </div>
    </div>
  )
}
