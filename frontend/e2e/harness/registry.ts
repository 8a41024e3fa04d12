import { writeFileSync } from 'node:fs'
import type { Desktop } from './desktop.ts'
import { startFixture } from './fixture.ts'

/** An npm registry on loopback, which becomes the only one on that desktop. */
export async function startRegistry(desktop: Desktop) {
  const fixture = await startFixture({})
  // Servers inherit none of npm's variables, so the settings go in a file.
  const settings = Object.entries(fixture.npm).map(
    ([name, value]) => `${name.replace('npm_config_', '').replaceAll('_', '-')}=${value}\n`,
  )
  writeFileSync(desktop.npmrc, settings.join(''))
  return {
    /** Makes this the latest release: a server whose one tool, "version", states it. */
    publish: (name: string, version: string) => fixture.send({ package: { name, version } }),
  }
}
