import { Check } from 'lucide-react'
import { useMemo } from 'react'
import type { Call, CallState } from '../../api/types/chat'
import { Badge, Blocks, Code, CopyButton, Disclosure, indentJSON, Spinner, Visible, type Tone } from '../../ui'

const outcomes: Partial<Record<CallState, [Tone, string]>> = {
  waiting: ['info', 'Waiting'],
  failed: ['danger', 'Failed'],
  denied: ['info', 'Denied'],
  withheld: ['warning', 'Result withheld'],
  interrupted: ['warning', 'Interrupted'],
}

export function ToolCall({ call }: { call: Call }) {
  const { progress } = call
  return (
    <div className="tool-call">
      <Disclosure
        summary={
          <>
            <CallName call={call} />
            <span className="grow truncate muted mono">{call.arguments !== '{}' && call.arguments.slice(0, 200)}</span>
            {call.cut && <Badge tone="warning">Cut</Badge>}
            <Outcome call={call} />
          </>
        }
      >
        <Details call={call} />
      </Disclosure>
      {progress && (
        <div className="row muted small tool-progress">
          {progress.total ? <progress aria-label="Progress" value={progress.done} max={progress.total} /> : null}
          <span className="truncate">
            {progress.message ?? (progress.total ? `${progress.done} of ${progress.total}` : progress.done)}
          </span>
        </div>
      )}
    </div>
  )
}

export function CallName({ call }: { call: Call }) {
  return (
    <span className="truncate">
      <span className="muted">{call.server ?? 'Foyer'} · </span>
      <span className="tool-name">
        <Visible text={call.tool} />
      </span>
    </span>
  )
}

export function Outcome({ call }: { call: Call }) {
  const outcome = outcomes[call.state === 'done' && call.result.isError ? 'failed' : call.state]
  if (outcome) return <Badge tone={outcome[0]}>{outcome[1]}</Badge>
  const running = call.state === 'running'
  return (
    <span className="row tool-outcome" role="img" aria-label={running ? 'Running' : 'Done'}>
      {running ? <Spinner /> : <Check />}
    </span>
  )
}

function Details({ call }: { call: Call }) {
  const { blocks = [], structured } = call.result
  const text = blocks.flatMap((block) => block.text ?? []).join('\n')
  const over = call.state !== 'waiting' && call.state !== 'running'
  return (
    <div className="stack blocks">
      <h3>Arguments</h3>
      <JSONText json={call.arguments} />
      {over && <h3 className="row">Result {text && <CopyButton text={text} label="Copy result" />}</h3>}
      {call.cut && <p className="muted small">The model was sent only part of this. All of it is kept here.</p>}
      {over && blocks.length === 0 && !structured && <p className="muted small">The tool returned nothing.</p>}
      <Blocks blocks={blocks} />
      {structured && (
        <>
          <h3>Structured result</h3>
          <JSONText json={structured} />
        </>
      )}
    </div>
  )
}

export function JSONText({ json }: { json: string }) {
  return <Code text={useMemo(() => indentJSON(json), [json])} />
}
