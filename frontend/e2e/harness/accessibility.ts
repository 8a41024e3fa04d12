import axe from 'axe-core'
import type { Page } from 'playwright-core'
import { expect } from 'vitest'

/** Fails on axe's serious and critical findings in the page as it is now. */
export async function checkAccessibility(page: Page) {
  await page.evaluate(axe.source)
  const { violations } = await page.evaluate(async () => {
    // Halfway through a fade, any text has too little contrast.
    const ending = document.getAnimations().filter((animation) => animation.effect?.getTiming().iterations !== Infinity)
    await Promise.allSettled(ending.map((animation) => animation.finished))
    return (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ['violations'] })
  })
  const findings = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary ?? ''}`))
  expect(findings).toEqual([])
}
