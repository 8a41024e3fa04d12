import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { chatOn, said } from './chat.ts'
import { checkAccessibility, published, startFoyer, startModel } from './harness/index.ts'

test('a server’s link is shown whole and opens only on a click, and questions outlast a reload', async () => {
  const model = await startModel()
  const foyer = await startFoyer({ model })
  await foyer.addServer('everything', '--', ...published.everything)
  const { page, desktop } = foyer
  const chat = chatOn(page)
  const url = `${model.url}/pay?order=${'0123456789'.repeat(30)}&end=here`
  const call = { calls: [{ tool: 'trigger-url-elicitation', arguments: { url } }] }
  model.reply(call, call, { text: 'Paid.' })
  const question = page.getByRole('group', { name: 'everything asks you to open a page on 127.0.0.1' })

  await chat.send('Pay')
  await chat.button('Always allow').click()
  await question.waitFor()
  await page.reload()
  await chat.button('Pay Needs you').click()
  const address = question.locator('pre')
  expect(await address.innerText()).toBe(url)
  expect(await address.evaluate((box) => box.scrollWidth - box.clientWidth), 'hidden width').toBe(0)
  await checkAccessibility(page)
  await chat.button('Decline').click()
  await expect.poll(() => said(model.requests[1], 'tool')).toEqual([expect.stringContaining('declined')])

  await question.waitFor()
  expect(desktop.opened()).toEqual([])
  await chat.button('Open in browser').click()
  await chat.shows('Paid.')
  await expect.poll(() => desktop.opened()).toEqual([url])
})

test('a turn goes on without a server that is still starting, or waits until it is up', async () => {
  const model = await startModel()
  const foyer = await startFoyer({ model })
  const { page } = foyer
  const chat = chatOn(page)
  const [node = '', memory] = published.memory
  const [script, hold] = [join(foyer.files, 'slow.mjs'), join(foyer.files, 'hold')]
  writeFileSync(
    script,
    `import { existsSync } from 'node:fs'
     import { setTimeout } from 'node:timers/promises'
     while (existsSync(${JSON.stringify(hold)})) await setTimeout(100)
     await import(${JSON.stringify(memory)})`,
  )
  await foyer.addServer('slow', '--', node, script)
  writeFileSync(hold, '')
  await foyer.restart()
  const question = page.getByRole('group', { name: 'slow is still starting.' })

  model.reply({ text: 'Alone.' }, { text: 'Together.' })
  await chat.send('First')
  await question.waitFor()
  await checkAccessibility(page)
  expect(model.requests).toEqual([])
  await chat.button('Go on without it').click()
  await chat.shows('Alone.')
  await chat.shows('slow is still starting.')
  expect(model.requests[0]?.tools).toBeUndefined()

  await chat.send('Second')
  await question.waitFor()
  rmSync(hold)
  await chat.shows('Together.')
  await question.waitFor({ state: 'detached' })
  expect(JSON.stringify(model.requests[1]?.tools)).toContain('slow__read_graph')
})
