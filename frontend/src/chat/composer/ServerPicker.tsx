import * as Popover from '@radix-ui/react-popover'
import { Wrench } from 'lucide-react'
import { useServers } from '../../api/query'
import { StateDot } from '../../servers/StateDot'
import { Button, compact, count, Switch } from '../../ui'

/** Chooses the servers that a chat uses, and says what each costs. */
export function ServerPicker({ without, onChange }: { without: number[]; onChange: (without: number[]) => void }) {
  const servers = useServers().data?.filter((server) => server.state !== 'off') ?? []
  if (servers.length === 0) return null
  const used = servers.filter((server) => !without.includes(server.id))
  const tokens = used.reduce((sum, server) => sum + (server.tokens ?? 0), 0)
  const all = count(servers.length, 'server')

  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button variant="ghost" icon={Wrench}>
          {used.length === servers.length ? all : `${used.length} of ${all}`}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="popover picker"
          aria-label="Servers in this chat"
          side="top"
          align="start"
          sideOffset={6}
        >
          <h2 className="picker-note">Servers in this chat</h2>
          <div className="picker-list">
            {servers.map((server) => (
              <div key={server.id} className="menu-item">
                <StateDot state={server.state} />
                <div className="grow">
                  <p className="truncate">{server.name}</p>
                  <p className="muted small">
                    {count(server.tools, 'tool')}, about {compact(server.tokens ?? 0)} tokens
                  </p>
                </div>
                <Switch
                  hideLabel
                  label={`Use ${server.name}`}
                  checked={used.includes(server)}
                  onChange={(on) => onChange(on ? without.filter((id) => id !== server.id) : [...without, server.id])}
                />
              </div>
            ))}
          </div>
          <p className="picker-note">
            About {compact(tokens)} tokens in each request. If that is too many, the model searches for the tools it
            needs.
          </p>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
