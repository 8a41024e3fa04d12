import { expect, test } from 'vitest'
import { markWords, type Run } from './words'

const without = (runs: Run[], kind: Run['kind']) => runs.flatMap((run) => (run.kind === kind ? [] : run.text)).join('')

test('marks only the words that differ, and joins a rewritten phrase', () => {
  expect(markWords('Reads one note by name.', 'Reads every file by name.')).toEqual([
    { kind: 'same', text: 'Reads ' },
    { kind: 'removed', text: 'one note' },
    { kind: 'added', text: 'every file' },
    { kind: 'same', text: ' by name.' },
  ])
})

test('a small word that a rewrite happens to keep does not split it', () => {
  const runs = markWords('Returns the best matches', 'Returns all. Put the whole chat')
  expect(runs.map((run) => run.text)).toEqual(['Returns ', 'the best matches', 'all. Put the whole chat'])
})

test.each(['\u200b', '\u202e', '\u{e0041}', '\n', ' '])('marks an added %j', (hidden) => {
  const added = markWords('Reads a note.', `Reads a note.${hidden}`).filter((run) => run.kind === 'added')
  expect(added).toEqual([{ kind: 'added', text: hidden }])
})

const words = (count: number, prefix: string) => Array.from({ length: count }, (_, i) => `${prefix}${i}`).join(' ')

test.each([
  ['an addition', '', 'new text'],
  ['a removal', 'old text', ''],
  ['white space', 'a  b\r\nc ', 'x b\ny '],
  ['text outside the BMP', 'naïve 😀 笔记', 'naive 😁 笔录'],
  ['too many edits', words(5_000, 'a'), words(5_000, 'b')],
  ['too much text', words(100_000, 'a'), `!${words(100_000, 'a')}!`],
])('loses nothing of either side: %s', (_, before, after) => {
  const runs = markWords(before, after)
  expect(without(runs, 'added')).toBe(before)
  expect(without(runs, 'removed')).toBe(after)
})

test('gives up on marking a text that was rewritten at length', () => {
  expect(markWords(words(5_000, 'a') + ' end', words(5_000, 'b') + ' end').map((run) => run.kind)).toEqual([
    'removed',
    'added',
    'same',
  ])
})

test('finds one changed word in a text of any length', () => {
  const padding = words(100_000, 'a')
  const runs = markWords(`${padding} reads ${padding}`, `${padding} sends ${padding}`)
  expect(runs.filter((run) => run.kind !== 'same').map((run) => run.text)).toEqual(['reads', 'sends'])
})
