// Shows the production build in its real WebKit window, with no display needed:
//
//   make look STEPS="--dark click:600,400 'type:some words' key:Return wait:2 shot:/tmp/foyer.png"
//
// It starts with no data. `run:COMMAND` runs a shell command on the same desktop, such as
// `foyer add`. With scripted servers, use foyer.openRealWindow() in a test instead.
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { Desktop } from './harness/desktop.ts'
import { productionBinary } from './harness/paths.ts'
import { run } from './harness/process.ts'
import { RealWindow } from './harness/window.ts'

const { values, positionals } = parseArgs({
  options: { dark: { type: 'boolean' }, binary: { type: 'string', default: productionBinary } },
  allowPositionals: true,
})

const desktop = new Desktop()
try {
  await desktop.start()
  const real = new RealWindow(desktop, values)
  await real.drawn()
  const steps: Partial<Record<string, (value: string) => Promise<void>>> = {
    click: (place) => real.click(...(place.split(',').map(Number) as [number, number])),
    type: (text) => real.type(text),
    key: (key) => real.press(key),
    wait: (seconds) => sleep(Number(seconds) * 1000),
    shot: (path) => real.screenshot(path),
    run: async (command) => {
      console.log(
        await run('sh', ['-c', command], {
          ...desktop.env,
          PATH: [dirname(values.binary), desktop.env.PATH].join(':'),
        }),
      )
    },
  }
  for (const argument of positionals) {
    const [name = '', ...rest] = argument.split(':')
    const step = steps[name]
    if (!step) throw new Error(`${argument} is no step. The steps are: ${Object.keys(steps).join(', ')}`)
    await step(rest.join(':'))
    await sleep(500) // lets the page draw what the step did
  }
} finally {
  await desktop.stop()
}
