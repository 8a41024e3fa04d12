import { FileText, X } from 'lucide-react'
import { useState } from 'react'
import type { Block } from '../api/types/content'
import { Blocks, dataURL, Dialog, IconButton } from '../ui'
import './attachments.css'

const nameOf = (block: Block) => block.name ?? block.uri ?? (block.type === 'image' ? 'Image' : 'Attachment')

/** A message's attachments as chips, each of which opens to show what it holds. */
export function Attachments({ blocks, onRemove }: { blocks: Block[]; onRemove?: (block: Block) => void }) {
  const [viewing, setViewing] = useState<Block>()
  if (blocks.length === 0) return null
  return (
    <>
      <ul className="attachments" aria-label="Attachments">
        {blocks.map((block, index) => (
          <li key={index}>
            <button className="row" onClick={() => setViewing(block)}>
              {block.data && block.mimeType?.startsWith('image/') ? <img src={dataURL(block)} alt="" /> : <FileText />}
              <span className="truncate">{nameOf(block)}</span>
            </button>
            {onRemove && (
              <IconButton small icon={X} label={`Remove ${nameOf(block)}`} onClick={() => onRemove(block)} />
            )}
          </li>
        ))}
      </ul>
      {viewing && (
        <Dialog title="Attachment" size="large" onClose={() => setViewing(undefined)}>
          <Blocks blocks={[viewing]} />
        </Dialog>
      )}
    </>
  )
}
