import { mkdirSync, mkdtempSync, readFileSync, rmSync, watch, writeFileSync, type FSWatcher } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { installed } from './paths.ts'
import { Daemon, run, until } from './process.ts'

// With no service folders, the bus starts nothing that could outlive it.
const busConfig = (folder: string) => `<busconfig>
  <type>session</type>
  <listen>unix:dir=${folder}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`

/** A user's desktop: an empty home, a display, a session bus, an unlocked keyring and a browser. */
export class Desktop {
  readonly home = mkdtempSync(join(tmpdir(), 'foyer-home-'))
  readonly dataDir = join(this.home, 'data')
  readonly npmrc = join(this.home, '.npmrc')
  readonly env: NodeJS.ProcessEnv = {
    HOME: this.home,
    FOYER_HOME: this.dataDir,
    XDG_RUNTIME_DIR: join(this.home, 'run'),
    PATH: [join(this.home, 'bin'), process.env.PATH].join(delimiter),
    BROWSER: join(this.home, 'bin/xdg-open'),
    LANG: 'C.UTF-8',
    NO_AT_BRIDGE: '1',
    GSETTINGS_BACKEND: 'memory',
  }
  /** Whether the browser visits the loopback addresses that it is given. It visits no others. */
  followLinks = true

  private readonly history = join(this.home, 'browser-history')
  private readonly daemons: Daemon[] = []
  private browser?: FSWatcher

  async start({ keyring = true } = {}) {
    mkdirSync(join(this.home, 'run'), { mode: 0o700 })
    writeFileSync(this.npmrc, 'offline=true\nupdate-notifier=false\n') // until a test starts a registry
    this.startBrowser()

    const display = this.launch(installed('Xvfb'), [
      '-displayfd',
      '1',
      '-screen',
      '0',
      '1440x900x24',
      '-nolisten',
      'tcp',
      '-noreset',
    ])
    this.env.DISPLAY = `:${await display.line()}`

    const config = join(this.home, 'bus.conf')
    writeFileSync(config, busConfig(join(this.home, 'run')))
    const bus = this.launch(installed('dbus-daemon'), ['--config-file', config, '--nofork', '--print-address'])
    this.env.DBUS_SESSION_BUS_ADDRESS = await bus.line()

    if (keyring) await this.startKeyring()
  }

  launch(command: string, args: string[], env: NodeJS.ProcessEnv = {}) {
    const daemon = new Daemon(command, args, { ...this.env, ...env })
    this.daemons.unshift(daemon)
    return daemon
  }

  /** The addresses that the browser has been given. */
  opened(): string[] {
    return readFileSync(this.history, 'utf8').split('\n').slice(0, -1)
  }

  async stop() {
    this.browser?.close()
    for (const daemon of this.daemons) await daemon.stop()
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 })
  }

  private async startKeyring() {
    const keyring = this.launch(installed('gnome-keyring-daemon'), ['--foreground', '--unlock', '--components=secrets'])
    keyring.child.stdin.end('password')
    const question = [
      '--print-reply',
      '--dest=org.freedesktop.secrets',
      '/org/freedesktop/secrets/aliases/default',
      'org.freedesktop.DBus.Properties.Get',
      'string:org.freedesktop.Secret.Collection',
      'string:Locked',
    ]
    await until('the keyring to unlock', async () => {
      keyring.assertRunning()
      return (await run(installed('dbus-send'), question, this.env)).stdout.includes('boolean false')
    })
  }

  private startBrowser() {
    mkdirSync(join(this.home, 'bin'))
    writeFileSync(join(this.home, 'bin/xdg-open'), `#!/bin/sh\nprintf '%s\\n' "$1" >>'${this.history}'\n`, {
      mode: 0o755,
    })
    writeFileSync(this.history, '')
    let seen = 0
    this.browser = watch(this.history, () => {
      for (const address of this.opened().slice(seen)) {
        seen++
        if (this.followLinks && address.startsWith('http://127.0.0.1:')) fetch(address).catch(console.error)
      }
    })
  }
}
