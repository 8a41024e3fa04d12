import { useLayoutEffect } from 'react'

/** Draws the window light or dark. With no choice, it follows the system. */
export function useTheme(chosen: string | undefined) {
  useLayoutEffect(() => {
    const dark = matchMedia('(prefers-color-scheme: dark)')
    const apply = () => {
      document.documentElement.dataset.theme = chosen || (dark.matches ? 'dark' : 'light')
    }
    apply()
    dark.addEventListener('change', apply)
    return () => dark.removeEventListener('change', apply)
  }, [chosen])
}
