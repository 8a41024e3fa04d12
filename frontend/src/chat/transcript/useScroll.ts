import { useLayoutEffect, useRef, useState } from 'react'
import type { Feed } from '../feed'
import { Scroller } from './scroller'

/** How close to an end, in pixels, the next page is read. */
const readAhead = 800
/** How far from the end the way back is offered. */
const farAway = 200

/** Scrolls a feed: opens it at its end or at a message, and reads more as an end comes near. */
export function useScroll(feed: Feed, openAt: number | undefined) {
  const view = useRef<HTMLDivElement>(null)
  const list = useRef<HTMLDivElement>(null)
  const control = useRef<{ changed: () => void; toEnd: () => void }>(undefined)
  const [away, setAway] = useState(false)

  useLayoutEffect(() => {
    const [viewElement, listElement] = [view.current, list.current]
    if (!viewElement || !listElement) return
    const scroller = new Scroller(viewElement, listElement, !openAt)
    let opening = Boolean(openAt)
    let returning = false

    const look = () => {
      const { older, newer } = feed.state
      // The end of what is held is not the end of the chat.
      if (newer) scroller.following = false
      setAway(newer || (!scroller.following && scroller.below > farAway))
      if (older && scroller.above < readAhead) feed.go('older')
      else if (newer && scroller.below < readAhead) feed.go('newer')
    }
    const scrolled = () => {
      scroller.scrolled()
      look()
    }
    const changed = () => {
      const found = opening && listElement.querySelector<HTMLElement>('[data-found=true]')
      if (found) {
        opening = false
        scroller.show(found)
      } else if (returning && !feed.state.newer) {
        returning = false
        scroller.toEnd()
      } else scroller.changed()
      look()
    }
    const toEnd = () => {
      returning = true
      if (feed.state.newer) feed.go('latest')
      else changed()
    }
    // What the reader unfolds should open downwards, and not push itself out of view.
    const clicked = ({ target }: Event) => {
      if (target instanceof Element && target.closest('[aria-expanded=false]')) scroller.following = false
    }

    control.current = { changed, toEnd }
    const observer = new ResizeObserver(changed)
    observer.observe(viewElement)
    observer.observe(listElement)
    viewElement.addEventListener('scroll', scrolled)
    viewElement.addEventListener('click', clicked)
    return () => {
      observer.disconnect()
      viewElement.removeEventListener('scroll', scrolled)
      viewElement.removeEventListener('click', clicked)
    }
  }, [feed, openAt])

  const { messages } = feed.state
  useLayoutEffect(() => control.current?.changed(), [messages])

  const [toEnd] = useState(() => () => control.current?.toEnd())
  return { view, list, away, toEnd }
}
