import { defineConfig } from 'vitest/config'

// Time-outs only end a test that is stuck, so they allow for a very busy machine.
export default defineConfig({
  test: {
    root: import.meta.dirname,
    include: ['**/*.e2e.ts'],
    globalSetup: 'harness/build.ts',
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
})
