/** "1 tool", "1,200 tools". */
export const count = (n: number, noun: string) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`

/** "950", "12K". */
export const compact = (n: number) => n.toLocaleString('en', { notation: 'compact' })

export function bytes(n: number) {
  if (n < 1000) return count(Math.round(n), 'byte')
  return n < 1e6 ? `${Math.round(n / 1e3)} KB` : `${(n / 1e6).toFixed(1)} MB`
}

export const dateTime = (at: number | string) =>
  new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })

const jsonToken = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g
const maxIndent = 20

/** Indents JSON and changes nothing else: parsing it would round large numbers and drop repeated keys. */
export function indentJSON(json: string) {
  try {
    JSON.parse(json)
  } catch {
    return json
  }
  let depth = 0
  const newLine = () => '\n' + '  '.repeat(Math.min(depth, maxIndent))
  return json.replace(jsonToken, (token) => {
    if (token === '{' || token === '[') depth++
    if (token === '}' || token === ']') depth--
    if (token === '{' || token === '[' || token === ',') return token + newLine()
    if (token === '}' || token === ']') return newLine() + token
    return token === ':' ? ': ' : token.trim()
  })
}
