import { memo, useState } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { Link } from '../../ui'
import { CodeBlock } from './CodeBlock'
import { RemoteImage } from './RemoteImage'
import { splitter } from './split'
import './markdown.css'

const definition = /^ {0,3}\[[^\]\n]+\]:/m

/** A model's text. HTML in it stays text, and nothing is fetched or opened without a click. */
export const Markdown = memo(function Markdown({ text, streaming }: { text: string; streaming: boolean }) {
  const [split] = useState(splitter)
  const pieces = split(text)
  // Footnotes and reference links reach across pieces, so such a text is parsed whole once it is complete.
  const whole = !streaming && pieces.some((piece) => piece.language === undefined && definition.test(piece.source))
  return (
    <div className="markdown">
      {whole ? (
        <Prose source={text} />
      ) : (
        pieces.map(({ start, source, language }) =>
          language === undefined ? (
            <Prose key={start} source={source} />
          ) : (
            <CodeBlock key={start} code={source} language={language} />
          ),
        )
      )}
    </div>
  )
})

const plugins = [remarkGfm]

const components: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  img: ({ src, alt }) => <RemoteImage key={src} url={src ?? ''} alt={alt ?? ''} />,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? 'Done' : 'To do'} />,
  p: ({ children }) => <p dir="auto">{children}</p>,
  pre: ({ node }) => {
    const code = node?.children[0]
    if (code?.type !== 'element') return null
    const text = code.children[0]
    const language = String(code.properties.className ?? '').replace('language-', '')
    return <CodeBlock code={text?.type === 'text' ? text.value : ''} language={language} />
  },
  table: ({ children }) => (
    <div className="markdown-table" role="group" aria-label="Table" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
}

// The parser recurses once for each level of quote or list, and thousands would overflow the stack.
const tooDeep = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){50}/m

const Prose = memo(function Prose({ source }: { source: string }) {
  if (tooDeep.test(source)) return <p>{source}</p>
  return (
    <ReactMarkdown remarkPlugins={plugins} components={components}>
      {source}
    </ReactMarkdown>
  )
})
