import { useState } from 'react'
import { useSettings } from '../api/query'
import { Button, Dialog, ErrorNotice, Field, Input, Textarea, useAction } from '../ui'
import type { Draft } from './draft'

export function OptionsDialog({ draft, onClose }: { draft: Draft; onClose: () => void }) {
  const usual = useSettings().data?.preferences
  const [systemPrompt, setSystemPrompt] = useState(draft.state.options.systemPrompt ?? '')
  const [size, setSize] = useState(String(draft.state.options.contextSize ?? ''))
  const sizeError = /^\d{0,9}$/.test(size.trim()) ? undefined : 'Give a whole number in digits, such as 32000.'
  const save = useAction(async () => {
    await draft.setOptions({ systemPrompt, contextSize: Number(size) || undefined })
    onClose()
  })
  return (
    <Dialog
      title="Chat options"
      description="For this chat only. An empty field follows Settings."
      onClose={onClose}
      onSubmit={() => sizeError ?? save.run()}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" pending={save.pending}>
            Save
          </Button>
        </>
      }
    >
      <Field label="System prompt">
        <Textarea
          rows={6}
          value={systemPrompt}
          placeholder={usual?.systemPrompt}
          onChange={(event) => setSystemPrompt(event.target.value)}
        />
      </Field>
      <Field label="Context size" hint="In tokens. Past it, the oldest messages are left out." error={sizeError}>
        <Input
          inputMode="numeric"
          value={size}
          placeholder={String(usual?.contextSize ?? 'The model’s own')}
          onChange={(event) => setSize(event.target.value)}
        />
      </Field>
      <ErrorNotice error={save.error} />
    </Dialog>
  )
}
