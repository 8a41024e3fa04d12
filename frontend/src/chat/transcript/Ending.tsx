import { api } from '../../api'
import type { Message, Status } from '../../api/types/chat'
import { Button, ErrorNotice, Notice, useAction, type Tone } from '../../ui'

const stopped = { tone: 'info', title: 'Stopped', verb: 'Continue' } as const

export const endings: Partial<Record<Status, { tone: Tone; title: string; verb: string }>> = {
  failed: { tone: 'danger', title: 'The reply failed', verb: 'Retry' },
  cut: { tone: 'warning', title: 'The reply was cut short', verb: 'Retry' },
  paused: { tone: 'info', title: 'Paused', verb: 'Continue' },
  stopped,
}

/** Says why a chat that is not running ends without a full answer, and offers to go on. */
export function Ending({ chatId, last }: { chatId: number; last: Message }) {
  const retry = useAction(() => api().Chats.Retry(chatId))
  const unanswered = last.role === 'user' || Boolean(last.calls?.length)
  const ending = endings[last.status] ?? (unanswered ? stopped : undefined)
  if (!ending) return null
  return (
    <>
      <Notice
        tone={ending.tone}
        title={ending.title}
        action={
          <Button small pending={retry.pending} onClick={() => retry.run()}>
            {ending.verb}
          </Button>
        }
      >
        {last.error}
      </Notice>
      <ErrorNotice error={retry.error} />
    </>
  )
}
