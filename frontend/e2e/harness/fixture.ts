import { join } from 'node:path'
import { inject, onTestFinished } from 'vitest'
import { Daemon } from './process.ts'

interface Addresses {
  origin: string
  issuer: string
  trustedRoot: string
  npm: Record<string, string>
}

export type Fixture = Awaited<ReturnType<typeof startFixture>>

/** Starts build/fixture, which runs the Go tests' scriptable parts. */
export async function startFixture(options: object) {
  const program = new Daemon(join(inject('built'), 'fixture'), [JSON.stringify(options)], {})
  const stop = () => program.stop()
  onTestFinished(stop)
  return {
    ...(JSON.parse(await program.line()) as Addresses),
    stop,
    async send(order: object): Promise<unknown> {
      program.child.stdin.write(`${JSON.stringify(order)}\n`)
      return JSON.parse(await program.line())
    },
  }
}
