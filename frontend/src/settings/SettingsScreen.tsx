import { Plus } from 'lucide-react'
import { useState } from 'react'
import { api } from '../api'
import { useSettings } from '../api/query'
import type { ModelRef, Preferences, Settings } from '../api/types/host'
import type { Provider } from '../api/types/llm'
import { Button, Confirm, count, Dialog, ErrorNotice, Field, Input, Notice, Select, Textarea, useAction } from '../ui'
import { Fact, Facts } from '../ui/Facts'
import { Page, Section } from '../ui/Section'
import { KeyringNotice } from './KeyringNotice'
import { PolicyEditor } from './PolicyEditor'
import { ProviderForm } from './ProviderForm'

export function SettingsScreen() {
  const { data: settings, error } = useSettings()
  return (
    <Page title="Settings">
      <ErrorNotice error={error} />
      <KeyringNotice />
      {settings && (
        <>
          <Providers settings={settings} />
          <Defaults settings={settings} />
          <PolicyEditor />
          <Section title="About">
            <Facts>
              <Fact name="Version">{settings.version}</Fact>
              <Fact name="Data folder">{settings.dataDir}</Fact>
            </Facts>
          </Section>
        </>
      )}
    </Page>
  )
}

let lastChange: Promise<unknown> = Promise.resolve()

/** One change at a time, each on top of the last, since fields save as they are edited. */
function prefer(change: Partial<Preferences>) {
  const { Settings } = api()
  const save = async () => Settings.SetPreferences({ ...(await Settings.Get()).preferences, ...change })
  return (lastChange = lastChange.then(save, save))
}

function Providers({ settings: { providers = [], presets = [], preferences } }: { settings: Settings }) {
  const [editing, setEditing] = useState<Provider | 'new'>()
  const [removing, setRemoving] = useState<Provider>()
  async function onSaved(provider: string, model: string) {
    if (!preferences.model.model) await prefer({ model: { provider, model } })
    setEditing(undefined)
  }
  return (
    <Section
      title="Providers"
      action={
        <Button small icon={Plus} onClick={() => setEditing('new')}>
          Add provider
        </Button>
      }
    >
      {providers.length === 0 && <p className="muted">Add a provider to choose a model.</p>}
      <ul className="rows">
        {providers.map((provider) => (
          <li key={provider.id} className="row">
            <div className="grow verbatim">
              <strong>{provider.name}</strong>
              <p className="muted small">{`${provider.baseUrl} · ${count(provider.models?.length ?? 0, 'model')}`}</p>
            </div>
            <Button small aria-label={`Edit ${provider.name}`} onClick={() => setEditing(provider)}>
              Edit
            </Button>
            <Button small aria-label={`Remove ${provider.name}`} onClick={() => setRemoving(provider)}>
              Remove
            </Button>
          </li>
        ))}
      </ul>
      {editing && (
        <Dialog
          title={editing === 'new' ? 'Add a provider' : `Edit ${editing.name}`}
          onClose={() => setEditing(undefined)}
        >
          <ProviderForm
            presets={presets}
            saved={editing === 'new' ? undefined : editing}
            submit="Save"
            onSaved={onSaved}
          />
        </Dialog>
      )}
      {removing && (
        <Confirm
          title={`Remove ${removing.name}?`}
          confirm="Remove"
          onConfirm={() => api().Settings.RemoveProvider(removing.id)}
          onClose={() => setRemoving(undefined)}
        >
          Its key is deleted. Your chats are kept, and can go on with another model.
        </Confirm>
      )}
    </Section>
  )
}

const valueOf = ({ provider, model }: ModelRef) => JSON.stringify({ provider, model })

function Defaults({ settings: { providers = [], preferences, override } }: { settings: Settings }) {
  const set = useAction(prefer)
  const setSize = useAction(async (text: string) => {
    if (!/^\d{0,9}$/.test(text))
      throw new Error('Enter a whole number in digits alone, such as 32000, or leave it empty.')
    await prefer({ contextSize: Number(text) })
  })
  const listed = providers.some(
    ({ id, models }) => id === preferences.model.provider && models?.some((m) => m.id === preferences.model.model),
  )
  return (
    <>
      <Section title="Chats">
        {override && <Notice>The environment sets the model for this run: {override}</Notice>}
        <ErrorNotice error={set.error} />
        <div className="pair">
          <Field label="Default model">
            <Select
              value={valueOf(preferences.model)}
              onChange={(event) => set.run({ model: JSON.parse(event.target.value) as ModelRef })}
            >
              {!listed && <option value={valueOf(preferences.model)}>{preferences.model.model || 'Choose…'}</option>}
              {providers.map(({ id, name, models }) => (
                <optgroup key={id} label={name}>
                  {models?.map((model) => (
                    <option key={model.id} value={valueOf({ provider: id, model: model.id })}>
                      {model.id}
                    </option>
                  ))}
                </optgroup>
              ))}
            </Select>
          </Field>
          <Field label="Context size, in tokens" error={setSize.error}>
            <Input
              inputMode="numeric"
              placeholder="The model’s own"
              defaultValue={preferences.contextSize}
              onBlur={(event) => setSize.run(event.target.value.trim())}
            />
          </Field>
        </div>
        <Field label="System prompt" hint="Sent at the start of every chat that has none of its own.">
          <Textarea
            rows={3}
            defaultValue={preferences.systemPrompt}
            onChange={(event) => set.run({ systemPrompt: event.target.value })}
          />
        </Field>
      </Section>
      <Section title="Appearance">
        <div className="pair">
          <Field label="Theme">
            <Select value={preferences.theme ?? ''} onChange={(event) => set.run({ theme: event.target.value })}>
              <option value="">Same as the system</option>
              <option value="light">Light</option>
              <option value="dark">Dark</option>
            </Select>
          </Field>
        </div>
      </Section>
    </>
  )
}
