import { useLayoutEffect, useRef, type ComponentProps } from 'react'

/** A text area as tall as its text, that starts with the focus at its end. */
export function GrowingText(props: Omit<ComponentProps<'textarea'>, 'ref'>) {
  const ref = useRef<HTMLTextAreaElement>(null)
  useLayoutEffect(() => {
    const area = ref.current
    area?.setSelectionRange(area.value.length, area.value.length)
  }, [])
  // The wrapper holds a hidden copy of the text, so the height needs no measuring.
  return (
    <div className="growing-text" data-text={String(props.value).slice(0, 4000)}>
      <textarea ref={ref} rows={1} dir="auto" autoFocus {...props} />
    </div>
  )
}
