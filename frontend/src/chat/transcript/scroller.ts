const nearEnd = 24

/** Keeps a list still under the reader while it changes, or at its end if that is where they are. */
export class Scroller {
  private anchor?: { element: HTMLElement; offset: number }
  private top = 0

  constructor(
    private view: HTMLElement,
    private list: HTMLElement,
    public following: boolean,
  ) {}

  get above() {
    return this.view.scrollTop
  }

  get below() {
    return this.view.scrollHeight - this.view.clientHeight - this.view.scrollTop
  }

  private get wentUp() {
    return this.above < this.top && this.below > 1
  }

  /** Takes note of where the reader has scrolled to. */
  scrolled() {
    if (this.wentUp) this.following = false
    if (this.above > this.top && this.below < nearEnd) this.following = true
    this.remember()
  }

  /** Makes up for a change in the list. WebKit has no scroll anchoring of its own. */
  changed() {
    const shift = this.anchor?.element.isConnected ? this.anchor.element.offsetTop - this.anchor.offset : 0
    // The reader may have scrolled in this same frame, before the event that says so.
    if (shift === 0) this.scrolled()
    else if (shift > 0 && this.wentUp) this.following = false
    if (this.following) return this.toEnd()
    // A list that lost its start may have been pulled back already.
    if (shift !== 0) this.view.scrollTop = (this.below < 1 ? this.top : this.above) + shift
    this.remember()
  }

  toEnd() {
    this.following = true
    this.view.scrollTop = this.view.scrollHeight
    this.remember()
  }

  /** Puts an element near the top. */
  show(element: HTMLElement) {
    this.following = false
    this.view.scrollTop = element.offsetTop - this.view.clientHeight / 4
    this.remember()
  }

  private remember() {
    this.top = this.above
    const rows = Array.from(this.list.children) as HTMLElement[]
    const element = rows.findLast((row) => row.offsetTop <= this.top) ?? rows[0]
    this.anchor = element && { element, offset: element.offsetTop }
  }
}
