import type { PromptMessage } from '../../api/types/content'
import type { Unsent } from '../../api/types/host'

/** A prompt becomes one message from the user. If it has other speakers, each part is named, so none passes for the model's own. */
export function promptMessage(parts: PromptMessage[]): Unsent {
  const dialogue = parts.some((part) => part.role !== 'user')
  return {
    text: parts
      .filter(({ block }) => block.type === 'text')
      .map(({ role, block }) => (dialogue ? `${role}: ` : '') + (block.text ?? ''))
      .join('\n\n'),
    attachments: parts.map(({ block }) => block).filter((block) => block.type !== 'text'),
  }
}
