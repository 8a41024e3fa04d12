import { render } from '@testing-library/react'
import { expect, test } from 'vitest'
import { Code, indentJSON, Visible } from '.'

test.each([
  ['plain\ttext\r\nin 中文 and عربي\n', 'plain\ttext\r\nin 中文 and عربي\n'],
  ['a\u200bb', 'aU+200Bb'],
  ['\u202egnp.exe', 'U+202Egnp.exe'],
  ['over\rwrite\u001b[2J', 'overU+000DwriteU+001B[2J'],
  ['ok\u{e0068}\u{e0069}', 'okhidden text: hi'],
  ['\u3164\ufe0f', 'U+3164 U+FE0F'],
])('%j is drawn as %j', (text, drawn) => {
  expect(render(<Visible text={text} />).container.textContent).toBe(drawn)
})

test('a huge text is drawn in part, and says how much is left', () => {
  const drawn = render(<Code text={'x'.repeat(5_000_000)} />).container.textContent
  expect(drawn.length).toBeLessThan(21_000)
  expect(drawn).toContain('4,980,000 characters left')
})

test('indenting JSON keeps large numbers, repeated keys and strings as they were', () => {
  expect(indentJSON('{"id":12345678901234567890, "id":[ ],"s":"a\\", {b}: c"}')).toBe(
    '{\n  "id": 12345678901234567890,\n  "id": [ ],\n  "s": "a\\", {b}: c"\n}',
  )
  expect(indentJSON('{not json, at all')).toBe('{not json, at all')
})
