// The Servers panel and its dialogs, for their tests.
import type { Page } from 'playwright-core'
import { checkAccessibility } from './harness/index.ts'

export function serversOn(page: Page) {
  const panel = page.getByRole('complementary', { name: 'Servers' })
  const dialog = (name: string | RegExp) => page.getByRole('dialog', { name })
  return {
    panel,
    dialog,
    line: (name: string) => panel.getByRole('button', { name: new RegExp(`^${name} `) }),
    async paste(text: string) {
      await panel.getByRole('button', { name: 'Add server' }).click()
      await page.getByLabel('Address, command or config').fill(text)
      await this.answer('Add a server', 'Continue')
    },
    /** Waits for a dialog, checks it with axe, and presses one of its buttons. */
    async answer(title: string | RegExp, name: string) {
      const button = dialog(title).getByRole('button', { name, exact: true })
      await button.click({ trial: true })
      await checkAccessibility(page)
      await button.click()
    },
  }
}

export const focused = (page: Page) => page.evaluate(() => document.activeElement?.textContent)
export const commandLine = (words: string[]) => words.map((word) => `"${word}"`).join(' ')
