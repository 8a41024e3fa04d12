import { diffWordsWithSpace } from 'diff'

export interface Run {
  kind: 'same' | 'removed' | 'added'
  text: string
}

// The cost of a diff grows with length times edits, so both are bounded.
const maxLength = 200_000
const maxEdits = 400

/** Marks the words that differ. Past the bounds, all from the first difference to the last is marked. */
export function markWords(before: string, after: string): Run[] {
  const [head, tail] = sharedEnds(before, after)
  const runs: Run[] = [
    { kind: 'same', text: after.slice(0, head) },
    ...markMiddle(before.slice(head, before.length - tail), after.slice(head, after.length - tail)),
    { kind: 'same', text: after.slice(after.length - tail) },
  ]
  return runs.filter((run) => run.text !== '')
}

/** The lengths of the whole words that both texts start and end with, so that padding cannot bury an edit. */
function sharedEnds(a: string, b: string): [head: number, tail: number] {
  const isGap = (character?: string) => character === ' ' || character === '\n'
  const shorter = Math.min(a.length, b.length)
  let head = 0
  let tail = 0
  for (let n = 1; n <= shorter && a[n - 1] === b[n - 1]; n++) if (isGap(a[n - 1])) head = n
  for (let n = 1; n <= shorter - head && a.at(-n) === b.at(-n); n++) if (isGap(a.at(-n))) tail = n
  return [head, tail]
}

function markMiddle(before: string, after: string): Run[] {
  const parts =
    before.length + after.length <= maxLength
      ? diffWordsWithSpace(before, after, { maxEditLength: maxEdits })
      : undefined
  if (!parts) return replacement(before, after)

  // Edits with only a space between them are joined, so a rewritten phrase reads as one.
  const runs: Run[] = []
  let removed = ''
  let added = ''
  parts.forEach((part, index) => {
    if (part.removed) removed += part.value
    else if (part.added) added += part.value
    else if (part.value === ' ' && removed && added && index < parts.length - 1) {
      removed += ' '
      added += ' '
    } else {
      runs.push(...replacement(removed, added), { kind: 'same', text: part.value })
      removed = added = ''
    }
  })
  return [...runs, ...replacement(removed, added)]
}

const replacement = (removed: string, added: string): Run[] => [
  { kind: 'removed', text: removed },
  { kind: 'added', text: added },
]
