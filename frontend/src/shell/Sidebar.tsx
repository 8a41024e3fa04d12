import { History, Settings, SquarePen, Wifi } from 'lucide-react'
import type { ReactNode } from 'react'
import { useServers } from '../api/query'
import { Badge, IconButton } from '../ui'
import type { Place } from './usePlace'

interface Props {
  screen: Place['screen']
  serversOpen: boolean
  onShow: (screen: Place['screen']) => void
  onNewChat: () => void
  onToggleServers: () => void
  children: ReactNode
}

export function Sidebar({ screen, serversOpen, onShow, onNewChat, onToggleServers, children }: Props) {
  const toReview = useServers().data?.filter((server) => server.state === 'needs-review').length ?? 0
  return (
    <nav className="sidebar" aria-label="Chats and screens">
      <div className="bar">
        <span className="grow sidebar-name">Foyer</span>
        <IconButton icon={SquarePen} label="New chat" onClick={onNewChat} />
      </div>
      {children}
      <div className="sidebar-screens">
        <button className="sidebar-item" aria-expanded={serversOpen} onClick={onToggleServers}>
          <Wifi />
          <span className="grow">Servers</span>
          {toReview > 0 && !serversOpen && <Badge tone="warning">{toReview} to review</Badge>}
        </button>
        <button className="sidebar-item" aria-current={screen === 'activity'} onClick={() => onShow('activity')}>
          <History />
          Activity
        </button>
        <button className="sidebar-item" aria-current={screen === 'settings'} onClick={() => onShow('settings')}>
          <Settings />
          Settings
        </button>
      </div>
    </nav>
  )
}
