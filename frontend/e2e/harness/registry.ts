import { startFixture } from './fixture.ts'

/** An npm registry on loopback. Give its `env` to startFoyer. */
export async function startRegistry() {
  const fixture = await startFixture({})
  return {
    env: fixture.npm,
    /** Makes this the latest release: a server whose one tool, "version", states it. */
    publish: (name: string, version: string) => fixture.send({ package: { name, version } }),
  }
}
