import { api } from '../api'
import type { Rule } from '../api/types/consent'
import type { ToolView } from '../api/types/server'
import { Text } from '../consent/Text'
import { Badge, count, ErrorNotice, Select, useAction, Visible } from '../ui'
import { Paged, useFilter } from '../ui/Paged'
import { Section } from '../ui/Section'

export function ToolRules({ id, tools }: { id: number; tools: ToolView[] }) {
  const { matches, input } = useFilter(tools, 'Filter tools', ({ tool }) => `${tool.name} ${tool.description ?? ''}`)
  const set = useAction((chosen: ToolView[], rule: Rule) =>
    api().Servers.SetRule(
      id,
      chosen.map(({ tool }) => tool.name),
      rule,
    ),
  )
  const all = matches.length === tools.length ? 'Set all' : `Set these ${matches.length}`
  return (
    <Section
      title={count(tools.length, 'tool')}
      action={matches.length > 1 && <RuleSelect label={all} onChange={(rule) => set.run(matches, rule)} />}
    >
      <p className="muted small">
        With “Always allow” the model can copy a chat or other servers’ results into a tool’s arguments without asking
        you.
      </p>
      <ErrorNotice error={set.error} />
      {input}
      <Paged items={matches} noun="tool" className="rows">
        {(view) => (
          <li key={view.tool.name} className="row tool-rule">
            <div className="grow verbatim">
              <p>
                <strong className="mono">
                  <Visible text={view.tool.name} />
                </strong>{' '}
                {view.held && <Badge tone="warning">Kept from the model</Badge>}
              </p>
              <p className="muted small">
                <Text text={view.tool.description ?? ''} />
              </p>
            </div>
            <RuleSelect
              label={`Rule for ${view.tool.name}`}
              rule={view.rule}
              onChange={(rule) => set.run([view], rule)}
            />
          </li>
        )}
      </Paged>
    </Section>
  )
}

/** Without a rule, it shows its label. */
function RuleSelect({ label, rule, onChange }: { label: string; rule?: Rule; onChange: (rule: Rule) => void }) {
  return (
    <Select
      className="rule"
      aria-label={label}
      value={rule ?? ''}
      onChange={(event) => onChange(event.target.value as Rule)}
    >
      {!rule && (
        <option value="" disabled>
          {label}…
        </option>
      )}
      <option value="ask">Ask first</option>
      <option value="allow">Always allow</option>
      <option value="off">Off</option>
    </Select>
  )
}
