import { expect, test } from 'vitest'
import { chatOn } from './chat.ts'
import { published, startFoyer, startServer } from './harness/index.ts'
import { serversOn } from './servers.ts'

const script = { version: '1', tools: [{ name: 'find', description: 'Finds notes.' }] }

test('servers saved for later start only once agreed to from the panel, after their blanks are filled', async () => {
  const notes = await startServer(script)
  const { page } = await startFoyer()
  const chat = chatOn(page)
  const servers = serversOn(page)
  const [command, ...args] = published.memory
  const memory = { command, args, env: { MEMORY_FILE_PATH: '${env:GRAPH}' } }

  await servers.paste(JSON.stringify({ mcpServers: { notes: { url: notes.url }, memory } }))
  await chat.button('Connect 1 server').waitFor()
  await servers.answer('Connect to these servers?', 'Save for later')
  await servers.answer('Your servers', 'Done')

  await chat.button('Connect: notes').click()
  await servers.dialog('Connect to notes?').waitFor()
  expect((await notes.seen()).requests).toBe(0)
  await servers.answer('Connect to notes?', 'Connect')
  await servers.answer('Allow notes?', 'Allow')
  await servers.line('notes Connected ·').waitFor()

  await chat.button('Fill in: memory').click()
  await page.getByLabel('GRAPH', { exact: true }).fill('graph.jsonl')
  await servers.answer('Edit memory', 'Save')
  await servers.answer('Connect to memory?', 'Connect')
  await servers.answer('Allow memory?', 'Allow')
  await servers.line('memory Connected ·').waitFor()
})

test('one of several cards is chosen, and its variables and headers are a form', async () => {
  const notes = await startServer(script)
  const remote = {
    type: 'streamable-http',
    url: `${notes.origin}/{edition}`,
    variables: { edition: { description: 'Which edition.', isRequired: true, choices: ['old', 'mcp'] } },
    headers: [{ name: 'X-Key', description: 'From your account.', isRequired: true, isSecret: true }],
  }
  const mail = { name: 'com.example/mail', remotes: [{ type: 'streamable-http', url: `${notes.origin}/mail` }] }
  await notes.publishCard({ remotes: undefined, servers: [mail, { name: 'com.example/notes', remotes: [remote] }] })
  const { page } = await startFoyer()
  const chat = chatOn(page)
  const servers = serversOn(page)

  await servers.paste(notes.origin)
  await servers.answer('Choose a server', 'Choose mail')
  await servers.answer('Check the details', 'Back')
  await servers.answer('Choose a server', 'Choose notes')
  await page.getByLabel('edition', { exact: true }).selectOption('mcp')
  await servers.answer('Check the details', 'Continue')
  await chat.dialog.getByRole('alert').getByText('X_Key').waitFor()
  const key = page.getByLabel('X_Key', { exact: true })
  expect(await key.getAttribute('type')).toBe('password')
  await key.fill('open-sesame')
  await servers.answer('Check the details', 'Continue')

  const shown = await servers.dialog('Connect to notes?').innerText()
  expect(shown).toContain(notes.url)
  expect(shown).toContain('X-Key')
  expect(shown).not.toContain('open-sesame')
  await servers.answer('Connect to notes?', 'Connect')
  await servers.answer('Allow notes?', 'Allow')
  await servers.line('notes Connected ·').waitFor()
})

test('Sign out revokes the token, and signing in again needs no new review', async () => {
  const notes = await startServer(script, { auth: { scopes: ['notes:read'] } })
  const foyer = await startFoyer()
  const chat = chatOn(foyer.page)
  const servers = serversOn(foyer.page)
  await servers.paste(JSON.stringify({ mcpServers: { notes: { url: notes.url } } }))
  await servers.answer('Check the details', 'Continue')
  await servers.answer('Connect to notes?', 'Connect')
  await chat.button('Sign in with browser').click()
  await servers.answer('Allow notes?', 'Allow')

  await servers.line('notes Connected ·').click()
  await servers.answer('notes', 'Sign out')
  await expect.poll(async () => (await notes.seen()).auth.Revocations).toBeGreaterThan(0)
  await chat.button('Sign out').waitFor({ state: 'detached' })
  await servers.answer('notes', 'Done')
  await servers.line('notes Sign in').waitFor()
  expect(foyer.desktop.opened()).toHaveLength(1)

  await chat.button('Sign in: notes').click()
  await chat.button('Sign in with browser').click()
  await servers.line('notes Connected ·').waitFor()
  expect(foyer.desktop.opened()).toHaveLength(2)
})
