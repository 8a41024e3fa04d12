import { diffWordsWithSpace } from 'diff'

export interface Run {
  kind: 'same' | 'removed' | 'added'
  text: string
}

// The cost of a diff grows with length times edits, so both are bounded.
const maxLength = 200_000
const maxEdits = 400
const smallGap = /^ ?\p{L}{0,3} ?$/u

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

  const edits: Edit[] = []
  let edit: Edit = { gap: '', removed: '', added: '' }
  for (const { value, added, removed } of parts) {
    if (removed) edit.removed += value
    else if (added) edit.added += value
    else {
      append(edits, edit)
      edit = { gap: value, removed: '', added: '' }
    }
  }
  append(edits, edit)
  return edits.flatMap(({ gap, removed, added }) => [{ kind: 'same', text: gap }, ...replacement(removed, added)])
}

/** An edit, and the unchanged text before it. */
interface Edit {
  gap: string
  removed: string
  added: string
}

/** A space or a small word that a rewritten phrase happens to keep would break it into pieces, so it joins them. */
function append(edits: Edit[], next: Edit) {
  const last = edits.at(-1)
  const isEmpty = (edit: Edit) => !edit.removed && !edit.added
  const rewrites = (edit: Edit) => edit.removed !== '' && edit.added !== ''
  if (last && !isEmpty(last) && !isEmpty(next) && (rewrites(last) || rewrites(next)) && smallGap.test(next.gap)) {
    last.removed += next.gap + next.removed
    last.added += next.gap + next.added
  } else edits.push(next)
}

const replacement = (removed: string, added: string): Run[] => [
  { kind: 'removed', text: removed },
  { kind: 'added', text: added },
]
