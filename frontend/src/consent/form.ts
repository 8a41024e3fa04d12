import type { Field } from '../api/types/ask'

/** What an input holds: text for strings and numbers alike. */
export type Entry = string | boolean | string[]

export function initialEntry({ type, default: given }: Field): Entry {
  if (type === 'boolean') return given === true
  if (type === 'array') return Array.isArray(given) ? given.map(String) : []
  return typeof given === 'string' || typeof given === 'number' ? String(given) : ''
}

/** An optional field left empty has neither a value nor a problem. */
export interface Reading {
  value?: unknown
  problem?: string
}

/** Go checks the answer against the server's schema; this only saves a round trip. */
export function read(field: Field, entry: Entry): Reading {
  if (typeof entry === 'boolean') return { value: entry }
  if (Array.isArray(entry)) {
    if (entry.length === 0 && !field.required) return {}
    return bounded(field, entry, entry.length, (bound) => `Choose ${bound}.`)
  }
  const text = field.type === 'string' ? entry : entry.trim()
  if (text === '') return field.required ? { problem: 'This is required.' } : {}
  return field.type === 'string' ? readString(field, text) : readNumber(field, text)
}

function readNumber(field: Field, text: string): Reading {
  const value = Number(text)
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) || !Number.isFinite(value)) {
    return { problem: 'Enter a number, such as 1200 or 2.5.' }
  }
  if (field.type === 'integer' && !Number.isSafeInteger(value)) {
    return { problem: Number.isInteger(value) ? 'This number is too large.' : 'Enter a whole number.' }
  }
  return bounded(field, value, value, (bound) => `Enter ${bound}.`)
}

const isDate = (text: string) =>
  /^\d{4}-\d\d-\d\d$/.test(text) && !isNaN(Date.parse(text)) && new Date(text).toISOString().startsWith(text)

interface Format {
  example: string
  noun: string
  test: (text: string) => boolean
}

const knownFormats: Record<string, Format> = {
  email: { example: 'name@example.com', noun: 'an email address', test: (text) => /^[^\s@]+@[^\s@]+$/.test(text) },
  uri: { example: 'https://example.com', noun: 'a full address', test: (text) => /^[a-z][a-z\d+.-]*:\S+$/i.test(text) },
  date: { example: '2026-01-31', noun: 'a date', test: isDate },
  'date-time': {
    example: '2026-01-31T09:30:00Z',
    noun: 'a date and time',
    test: (text) => isDate(text.slice(0, 10)) && /^T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i.test(text.slice(10)),
  },
}

export const formats = new Map(Object.entries(knownFormats))

function readString(field: Field, text: string): Reading {
  const format = formats.get(field.format ?? '')
  if (format && !format.test(text)) return { problem: `Enter ${format.noun}, such as ${format.example}.` }
  // JSON Schema counts code points.
  return bounded(field, text, Array.from(text).length, (bound) => `Use ${bound} characters.`)
}

function bounded({ min, max }: Field, value: unknown, size: number, say: (bound: string) => string): Reading {
  if (min !== undefined && size < min) return { problem: say(`at least ${min}`) }
  if (max !== undefined && size > max) return { problem: say(`at most ${max}`) }
  return { value }
}
