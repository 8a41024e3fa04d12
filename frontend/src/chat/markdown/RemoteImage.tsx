import { ImageIcon } from 'lucide-react'
import { useState } from 'react'
import { api } from '../../api'
import { Button, useAction } from '../../ui'

/** An image's address can carry the chat to whoever owns it, so it is shown first and fetched only on a click. */
export function RemoteImage({ url, alt }: { url: string; alt: string }) {
  const [data, setData] = useState<string>()
  const load = useAction(async () => setData(await api().Desktop.LoadImage(url)))
  if (data) return <img src={data} alt={alt} />
  if (!/^https?:\/\//i.test(url)) return <span>{alt}</span>
  return (
    <span className="remote-image">
      <Button
        small
        icon={ImageIcon}
        pending={load.pending}
        onClick={(event) => {
          // The image may sit inside a link.
          event.preventDefault()
          event.stopPropagation()
          load.run()
        }}
      >
        Load image
      </Button>
      <span className="small">
        {alt} <span className="muted">{url}</span> {load.error && <span className="field-error">{load.error}</span>}
      </span>
    </span>
  )
}
