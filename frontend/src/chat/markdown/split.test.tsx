import { renderToStaticMarkup } from 'react-dom/server'
import ReactMarkdown from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { expect, test } from 'vitest'
import { maxPiece, splitter, type Piece } from './split'

const blocks = [
  'A paragraph\nof two lines.',
  '# Title',
  'Underlined\n---',
  '1. one\n\n1. two\n\n   more\n1. three',
  '- a\n  - b\n\n    ```sh\n    ls\n\n    pwd\n    ```\n- c',
  '- ```js\n  let a\n  ```',
  '> quoted\n>\n> twice',
  '| a | b |\n|---|--:|\n| 1 | 2 |',
  '```go\nfunc main() {\n\n}\n```',
  'Then:\n````md\n```\ninner\n\n```\n````',
  '~~~\n\n# not a title\n~~~',
  ' ```\nindented fence\n\ntext\n ```',
  '```inline``` code',
  'Windows\r\n\r\n```c\r\nint a;\r\n```\r',
]

function* documents(count: number) {
  let seed = 1
  const pick = () => blocks[(seed = (seed * 48271) % 2147483647) % blocks.length]
  for (let i = 0; i < count; i++) yield Array.from({ length: 5 }, pick).join('\n\n') + '\n'
}

const html = (source: string) =>
  renderToStaticMarkup(<ReactMarkdown remarkPlugins={[remarkGfm]}>{source}</ReactMarkdown>)
const markdown = ({ source, language }: Piece) =>
  language === undefined ? source : `~~~~~~${language}\n${source}~~~~~~`

test('the pieces draw what the whole text would', () => {
  for (const text of documents(80)) {
    expect(splitter()(text).map(markdown).map(html).filter(Boolean).join('\n'), text).toBe(html(text))
  }
})

test('a text that arrives a character at a time is split as if it had come whole', () => {
  for (const text of documents(40)) {
    const split = splitter()
    for (let length = 1; length <= text.length; length++) {
      const part = text.slice(0, length)
      expect(split(part), part).toEqual(splitter()(part))
    }
  }
})

test('a text that is replaced is split anew', () => {
  const split = splitter()
  split('one\n\ntwo\n\nthree')
  expect(split('other').map((piece) => piece.source)).toEqual(['other'])
})

test.each([
  ['paragraph', 'word '.repeat(20_000)],
  ['list', '- an item\n'.repeat(10_000)],
])('one endless %s is cut into bounded pieces, and none of it is lost', (_, text) => {
  const sources = splitter()(text).map((piece) => piece.source)
  expect(Math.max(...sources.map((source) => source.length))).toBeLessThanOrEqual(2 * maxPiece)
  expect(sources.join('')).toBe(text)
})

test('each piece of a long table is a table with the same header', () => {
  const header = '| a | b |\n|---|---|\n'
  const pieces = splitter()(`${header}${'| 1 | 2 |\n'.repeat(1000)}\nAfter.`).map((piece) => piece.source)
  expect(pieces.pop()).toBe('After.')
  expect(pieces.map((source) => source.startsWith(header))).toEqual([true, true, true])
})
