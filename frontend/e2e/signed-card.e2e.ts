import type { Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { chatOn, said } from './chat.ts'
import { checkAccessibility, startFoyer, startModel, startServer } from './harness/index.ts'

const notesScript = {
  version: '1.0.0',
  tools: [{ name: 'find', description: 'Finds notes by a word.' }],
  results: { find: { blocks: [{ type: 'text' as const, text: 'Puffins nest in burrows.' }] } },
}

async function lookUp(page: Page, address: string) {
  await page.getByRole('complementary', { name: 'Servers' }).getByRole('button', { name: 'Add server' }).click()
  await page.getByLabel('Address, command or config').fill(address)
  await page.keyboard.press('Enter')
}

test('a typed address leads to a signed card and a chat, and a new signer is asked about', async () => {
  const model = await startModel()
  const notes = await startServer(notesScript)
  await notes.publishCard({}, 'some-org/notes')
  const foyer = await startFoyer({ model })
  foyer.writePolicy({ trustedRoot: notes.trustedRoot })
  const { page } = foyer
  const chat = chatOn(page)

  await lookUp(page, new URL(notes.origin).host)
  await chat.dialog.getByText('Signed by github.com/some-org/notes through GitHub Actions').waitFor()
  await chat.dialog.getByText('Keeps your notes.').waitFor()
  await checkAccessibility(page)
  await chat.button('Continue').click()
  await chat.button('Connect').waitFor()
  await checkAccessibility(page)
  expect((await notes.seen()).requests, 'requests to the endpoint before Connect').toBe(0)
  await chat.button('Connect').click()
  await chat.dialog.getByText('Finds notes by a word.').waitFor()
  await checkAccessibility(page)
  await chat.button('Allow').click()
  await page.getByRole('img', { name: 'Signed' }).waitFor()

  model.reply({ calls: [{ tool: 'find' }] }, { text: 'In burrows.' })
  await chat.send('Where do puffins nest?')
  await chat.button('Allow once').click()
  await chat.shows('In burrows.')
  expect(said(model.requests[1], 'tool')).toEqual([expect.stringContaining('Puffins nest in burrows.')])

  // The card's bytes stay the same: only the signature beside it changes.
  await notes.publishCard({}, 'other-org/notes')
  model.reply({ text: 'Sand eels.' })
  await chat.send('What do they eat?')
  const review = page.getByRole('group', { name: /has a new signer/ })
  await review.waitFor()
  expect(await review.innerText()).toMatch(/some-org[^]*other-org/)
  await checkAccessibility(page)
  expect(model.requests).toHaveLength(2)

  await review.getByRole('button', { name: 'Approve' }).click()
  await chat.shows('Sand eels.')
  expect(JSON.stringify(model.requests[2]?.tools)).toContain('Finds notes by a word.')
})

test('policy refuses a signer by a named rule, with no way to click through, also once approved', async () => {
  const model = await startModel()
  const notes = await startServer(notesScript)
  await notes.publishCard({}, 'some-org/notes')
  const foyer = await startFoyer({ model })
  const trust = (organisation: string) =>
    foyer.writePolicy({
      trustedRoot: notes.trustedRoot,
      trustedSigners: [
        { issuer: 'https://token.actions.githubusercontent.com', identity: `https://github.com/${organisation}/*` },
      ],
    })
  const { page } = foyer
  const chat = chatOn(page)

  trust('other-org')
  await lookUp(page, notes.origin)
  await chat.dialog.getByText('Refused by the rule trustedSigners').waitFor()
  expect(await chat.dialog.getByRole('button', { name: /Choose|Continue|Connect/ }).count()).toBe(0)
  await checkAccessibility(page)
  expect((await foyer.cli('add', '--yes', 'notes', notes.url)).code).toBe(4)
  expect((await notes.seen()).requests).toBe(0)

  trust('some-org')
  await foyer.addServer('notes', notes.url)
  trust('other-org')
  model.reply({ text: 'I have no tools.' })
  await chat.send('Where do puffins nest?')
  await chat.shows('I have no tools.')
  await chat.shows('Refused by the rule trustedSigners')
  expect(JSON.stringify(model.requests)).not.toContain('Finds notes')
  await checkAccessibility(page)
})
