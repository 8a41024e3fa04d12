import { Plus, X } from 'lucide-react'
import { useState } from 'react'
import { api } from '../api'
import { sentence, useTopic } from '../api/query'
import type { Policy, PolicyFile } from '../api/types/trust'
import {
  Button,
  Code,
  Disclosure,
  ErrorNotice,
  Field,
  IconButton,
  Input,
  Notice,
  Select,
  Switch,
  Textarea,
  useAction,
} from '../ui'
import { Section } from '../ui/Section'

export function PolicyEditor() {
  const { data: policies, error } = useTopic('settings', ['policies'], () => api().Settings.Policies())
  return (
    <Section title="Policy">
      <p className="muted">
        Which servers may be used at all. It applies to servers that you have already approved too.
      </p>
      <ErrorNotice error={error} />
      {policies?.machine.exists && <MachinePolicy file={policies.machine} />}
      {policies && <UserPolicy file={policies.user} />}
    </Section>
  )
}

function Problem({ file: { problem } }: { file: PolicyFile }) {
  if (!problem) return null
  return (
    <Notice tone="danger" title="Every server is refused until this file is fixed">
      {sentence(problem)}
    </Notice>
  )
}

function MachinePolicy({ file }: { file: PolicyFile }) {
  return (
    <>
      <Notice title="This computer has a policy of its own">
        A server must satisfy both. Only an administrator can change it, in {file.path}
      </Notice>
      <Problem file={file} />
      {!file.problem && <Code text={JSON.stringify(file.policy, null, 2)} />}
    </>
  )
}

function UserPolicy({ file }: { file: PolicyFile }) {
  const [edited, setEdited] = useState<Policy>()
  const policy = edited ?? file.policy
  const set = (change: Policy) => setEdited({ ...policy, ...change })
  const [saved, setSaved] = useState<Policy>()
  const save = useAction(async () => {
    const lists = policy.revocationLists?.map((line) => line.trim()).filter(Boolean)
    await api().Settings.SavePolicy({ ...policy, revocationLists: lists })
    setSaved(policy)
  })
  return (
    <>
      <Problem file={file} />
      <Switch
        label="Allow only signed servers"
        checked={policy.requireSignature ?? false}
        onChange={(requireSignature) => set({ requireSignature })}
      />
      <Field label="Local commands" hint="A command has no signature.">
        <Select
          value={String(policy.allowLocalCommands ?? '')}
          onChange={({ target: { value } }) => set({ allowLocalCommands: value ? value === 'true' : undefined })}
        >
          <option value="">Allow, unless signatures are required</option>
          <option value="true">Always allow</option>
          <option value="false">Never allow</option>
        </Select>
      </Field>
      <Rows
        title="Trusted signers"
        hint="With any listed, all other signers are refused. A * in an identity matches any text."
        noun="signer"
        blank={{ issuer: '', identity: '' }}
        rows={policy.trustedSigners}
        onChange={(trustedSigners) => set({ trustedSigners })}
      />
      <Rows
        title="Revoked"
        hint="A server is refused when it matches every field that is filled in."
        noun="revocation"
        blank={{ name: '', version: '', sha256: '', issuer: '', identity: '' }}
        rows={policy.revoked}
        onChange={(revoked) => set({ revoked })}
      />
      <Disclosure
        summary="Revocation lists and trusted root"
        defaultOpen={Boolean(policy.revocationLists ?? policy.trustedRoot)}
      >
        <div className="stack">
          <Field label="Revocation lists" hint="One address or file on each line.">
            <Textarea
              rows={2}
              value={policy.revocationLists?.join('\n') ?? ''}
              onChange={(event) => set({ revocationLists: event.target.value.split('\n') })}
            />
          </Field>
          <Field label="Trusted root" hint="The path of a Sigstore trusted root, to use in place of the public one.">
            <Input value={policy.trustedRoot ?? ''} onChange={(event) => set({ trustedRoot: event.target.value })} />
          </Field>
        </div>
      </Disclosure>
      <ErrorNotice error={save.error} />
      <div className="row">
        <p className="grow muted small verbatim" role="status">
          {saved === policy ? `Saved in ${file.path}` : edited && 'Not saved yet.'}
        </p>
        <Button
          variant="primary"
          disabled={!file.problem && (!edited || saved === policy)}
          pending={save.pending}
          onClick={() => save.run()}
        >
          {file.problem ? 'Replace the file with this' : 'Save policy'}
        </Button>
      </div>
    </>
  )
}

interface RowsProps<Row> {
  title: string
  hint: string
  noun: string
  /** A new row, whose keys are the columns. */
  blank: NoInfer<Row>
  rows: Row[] | undefined
  onChange: (rows: Row[]) => void
}

function Rows<Row extends Record<string, string | undefined>>({
  title,
  hint,
  noun,
  blank,
  rows = [],
  onChange,
}: RowsProps<Row>) {
  return (
    <fieldset className="field several">
      <legend>{title}</legend>
      <p className="muted small">{hint}</p>
      {rows.map((row, index) => (
        <div key={index} className="row">
          {Object.keys(blank).map((column) => (
            <Input
              key={column}
              aria-label={`${column} of ${noun} ${index + 1}`}
              placeholder={column}
              value={row[column] ?? ''}
              onChange={(event) => onChange(rows.with(index, { ...row, [column]: event.target.value.trim() }))}
            />
          ))}
          <IconButton
            small
            icon={X}
            label={`Remove ${noun} ${index + 1}`}
            onClick={() => onChange(rows.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div>
        <Button small icon={Plus} onClick={() => onChange([...rows, blank])}>
          Add {noun}
        </Button>
      </div>
    </fieldset>
  )
}
