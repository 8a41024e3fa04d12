// Builds what the tests run, in a folder of this run's own.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { TestProject } from 'vitest/node'
import { root } from './paths.ts'

declare module 'vitest' {
  interface ProvidedContext {
    /** Holds the programs `foyer` and `fixture`, and the folder `site`. */
    built: string
  }
}

export default function build(project: TestProject) {
  const built = mkdtempSync(join(tmpdir(), 'foyer-built-'))
  const remove = () => {
    rmSync(built, { recursive: true })
  }
  const env = { ...process.env, NODE_ENV: 'production' }
  const run = (command: string, ...args: string[]) => execFileSync(command, args, { cwd: root, env, stdio: 'inherit' })
  try {
    // The native window always loads the site's root. With that page empty and the
    // real one under /app, there is no second frontend to answer or save anything.
    const site = join(built, 'site')
    run('frontend/node_modules/.bin/vite', 'build', 'frontend', '--logLevel=error', '--outDir', join(site, 'app'))
    symlinkSync('app/assets', join(site, 'assets'))
    writeFileSync(join(site, 'index.html'), '<!doctype html><title>Foyer</title>')

    run('go', 'build', '-tags=dev,webkit2_41', '-ldflags=-s -w', '-o', built, '.', './build/fixture')
  } catch (error) {
    remove()
    throw error
  }
  project.provide('built', built)
  return remove
}
