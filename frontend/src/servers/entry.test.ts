import { expect, test } from 'vitest'
import type { Draft } from '../api/types/draft'
import { toDraft, toEntry } from './entry'

const draft: Draft = {
  name: 'notes',
  launch: {
    command: 'notes',
    args: ['', 'two\nlines', ' spaced '],
    dir: '/notes',
    env: { MODE: 'a' },
    secrets: ['TOKEN'],
  },
  offTools: ['delete'],
}

test('an untouched form changes nothing, so saving it raises no review', () => {
  expect(toDraft(toEntry(draft))).toEqual({ ...draft, secrets: {}, blanks: [] })
})

test('a stored secret is sent only when it is typed again', () => {
  const entry = toEntry(draft)
  entry.settings = entry.settings.map((s) => (s.secret ? { ...s, value: 'new' } : s))
  expect(toDraft(entry).secrets).toEqual({ TOKEN: 'new' })
})

test('a value marked secret leaves the launch', () => {
  const entry = toEntry(draft)
  entry.settings = entry.settings.map((s) => ({ ...s, secret: true }))
  const { launch, secrets } = toDraft(entry)
  expect([launch.env, launch.secrets, secrets]).toEqual([{}, ['MODE', 'TOKEN'], { MODE: 'a' }])
})

test('typed arguments are one to a line, spaces included', () => {
  expect(toDraft({ ...toEntry(draft), args: '--root\n/My Notes\n' }).launch.args).toEqual(['--root', '/My Notes'])
})

test.each([
  ['MODE ', 'set twice'],
  ['', 'no name'],
])('a value named %j is refused rather than dropped', (name, problem) => {
  const entry = toEntry(draft)
  entry.settings.push({ name, value: 'b', secret: false })
  expect(() => toDraft(entry)).toThrow(problem)
})
