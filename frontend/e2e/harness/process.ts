import { execFile, spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

/** How long to wait for what should happen at once. */
export const patience = 60_000

export interface Outcome {
  code: number
  stdout: string
  stderr: string
}

/** Runs a program to its end, with nothing on its standard input. */
export function run(command: string, args: string[], env: NodeJS.ProcessEnv): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const child = execFile(command, args, { env, cwd: env.HOME, timeout: patience }, (error, stdout, stderr) => {
      const code = error ? error.code : 0
      if (typeof code === 'number') resolve({ code, stdout, stderr })
      else reject(new Error(`${command} did not finish: ${stderr}`, { cause: error }))
    })
    child.stdin?.end()
  })
}

/** Asks until the answer is truthy. */
export async function until<T>(what: string, ask: () => Promise<T | false | undefined>): Promise<T> {
  for (const deadline = Date.now() + patience; Date.now() < deadline; await sleep(100)) {
    const answer = await ask()
    if (answer) return answer
  }
  throw new Error(`Gave up waiting for ${what}`)
}

/** A program that runs until it is stopped, or until this process dies. */
export class Daemon {
  readonly child: ChildProcessWithoutNullStreams
  log = ''
  private readonly lines: AsyncIterator<string, undefined>
  private readonly exited: Promise<unknown>

  constructor(command: string, args: string[], env: NodeJS.ProcessEnv) {
    this.child = spawn('setpriv', ['--pdeathsig', 'TERM', command, ...args], { env, cwd: env.HOME })
    this.exited = once(this.child, 'exit')
    this.lines = createInterface(this.child.stdout)[Symbol.asyncIterator]()
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.on('data', (data: Buffer) => (this.log += data.toString()))
    }
  }

  /** The next line of its standard output. */
  async line(): Promise<string> {
    const { value } = await this.lines.next()
    if (value === undefined) throw this.ended()
    return value
  }

  assertRunning() {
    if (this.child.exitCode !== null || this.child.signalCode !== null) throw this.ended()
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM') {
    this.child.kill(signal)
    const force = setTimeout(() => this.child.kill('SIGKILL'), patience / 2)
    await this.exited
    clearTimeout(force)
  }

  private ended() {
    return new Error(`${this.child.spawnargs.slice(3).join(' ')} has ended:\n${this.log}`)
  }
}
