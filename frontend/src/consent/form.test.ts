import { expect, test } from 'vitest'
import type { Field } from '../api/types/ask'
import { initialEntry, read, type Entry } from './form'

const field = (rest: Partial<Field>): Field => ({ name: 'x', type: 'string', ...rest })

test.each<[Partial<Field>, Entry, unknown]>([
  [{}, '', undefined],
  [{ type: 'number', min: 0, required: true }, ' 0 ', 0],
  [{ type: 'integer' }, '1e3', 1000],
  [{ type: 'boolean', required: true }, false, false],
  [{ max: 1 }, '😀', '😀'],
  [{ format: 'date' }, '2024-02-29', '2024-02-29'],
  [{ format: 'date-time' }, '2026-01-31T09:30:00+01:00', '2026-01-31T09:30:00+01:00'],
  [{ format: 'constructor' }, 'anything', 'anything'],
  [{ type: 'array', min: 1 }, [], undefined],
])('%j takes %j', (rest, entry, value) => {
  expect(read(field(rest), entry)).toEqual({ value })
})

test.each<[Partial<Field>, Entry, string]>([
  [{ required: true }, '', 'required'],
  [{ type: 'number' }, '1,5', 'Enter a number'],
  [{ type: 'number' }, '0x10', 'Enter a number'],
  [{ type: 'number' }, '1e999', 'Enter a number'],
  [{ type: 'number', max: 0 }, '1', 'at most 0'],
  [{ type: 'integer' }, '2.5', 'whole'],
  [{ type: 'integer' }, '9007199254740993', 'too large'],
  [{ min: 3 }, 'ab', 'at least 3 characters'],
  [{ format: 'email' }, 'name', 'email'],
  [{ format: 'date' }, '2026-02-30', 'a date'],
  [{ format: 'date' }, '2026-13-01', 'a date'],
  [{ type: 'array', required: true, min: 1 }, [], 'at least 1'],
])('%j refuses %j', (rest, entry, problem) => {
  expect(read(field(rest), entry).problem).toContain(problem)
})

test.each<Partial<Field>>([
  { default: 'text' },
  { type: 'number', default: 0 },
  { type: 'boolean', default: true },
  { type: 'array', default: ['a'] },
])('an untouched field answers with its default: %j', (rest) => {
  expect(read(field(rest), initialEntry(field(rest))).value).toEqual(rest.default)
})
