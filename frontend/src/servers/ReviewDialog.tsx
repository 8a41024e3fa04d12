import { useEffect, useEffectEvent, useId, useState } from 'react'
import { api } from '../api'
import { useRead } from '../api/query'
import type { Choice, Review } from '../api/types/ask'
import { Choices, reviewOptions } from '../consent/Choices'
import { AcceptUnencrypted, isUnencrypted, LocalWarning, ReviewBody } from '../consent/ReviewBody'
import { Button, Dialog, ErrorNotice, Notice, useAction, Visible } from '../ui'
import { Failure, Progress, SignIn, usePage } from './Trouble'

interface Props {
  id: number
  name: string
  /** For a server being added, which is forgotten on the way back or out. */
  onBack?: () => void
  onClose: () => void
}

export function Moved() {
  return (
    <Notice tone="warning" title="It changed while you were reading">
      Nothing was approved. This is what it offers now.
    </Notice>
  )
}

/** Takes a stored server through whatever it still needs: the launch, starting, a sign-in, the offer. */
export function ReviewDialog({ id, name, onBack, onClose }: Props) {
  const [round, setRound] = useState(0)
  const [moved, setMoved] = useState(false)
  const [accepted, setAccepted] = useState(false)
  const page = usePage(id).data
  const { data: review, error } = useRead(['review', useId(), round], () => api().Servers.Review(id))
  const look = () => setRound(round + 1)

  const decide = useAction(async ({ fingerprint, stage }: Review, choice: Choice) => {
    const held = await api().Servers.Decide(id, fingerprint, choice)
    setMoved(!held)
    // Agreeing to a launch or keeping a wording may leave more to decide.
    if (held && (choice === 'block' || (choice === 'approve' && stage !== 'connect'))) onClose()
    else look()
  })
  const leave = useAction(async (then: () => void) => {
    if (onBack) await api().Servers.Forget(id)
    then()
  })
  const retry = useAction(() => api().Servers.Reconnect(id).finally(look))
  const rollBack = useAction(() => api().Servers.Rollback(id).then(onClose))

  const settled = review?.pending === false && round > 0
  const close = useEffectEvent(onClose)
  useEffect(() => void (settled && close()), [settled])

  const problem = <ErrorNotice error={decide.error ?? leave.error ?? rollBack.error} />
  const goBack = page?.previous && page.view.state !== 'ready' && (
    <Button className="footer-start" pending={rollBack.pending} onClick={() => rollBack.run()}>
      Go back to {page.previous}
    </Button>
  )

  if (review?.pending) {
    const titles = { connect: `Connect to ${name}?`, allow: `Allow ${name}?`, change: review.summary }
    const skip = onBack ? 'Don’t add it' : review.stage === 'change' ? undefined : 'Not now'
    const options = reviewOptions(review, { skip, canBlock: !skip, canAgree: accepted || !isUnencrypted(review) })
    const lead = review.stage === 'change' ? '' : `${review.summary} `
    const promise =
      review.stage === 'connect' ? 'Nothing starts until you agree.' : 'The model sees none of this until you agree.'
    return (
      <Dialog
        key={`review ${round}`}
        title={<Visible text={titles[review.stage]} />}
        description={<Visible text={lead + promise} />}
        size={review.stage === 'connect' ? 'medium' : 'large'}
        onClose={onClose}
        footer={
          <>
            {goBack}
            <Choices
              options={options}
              busy={decide.pending || leave.pending}
              onChoose={(choice) => (choice === 'skip' ? leave.run(onClose) : decide.run(review, choice))}
            />
          </>
        }
      >
        {moved && <Moved />}
        {problem}
        <div className="stack review" role="group" aria-label="Details" tabIndex={0}>
          <ReviewBody review={review} />
          <LocalWarning review={review} />
        </div>
        {isUnencrypted(review) && <AcceptUnencrypted checked={accepted} onChange={setAccepted} />}
      </Dialog>
    )
  }

  const signingIn = error !== undefined && page?.view.state === 'sign-in-needed'
  const failed = error !== undefined && !signingIn
  return (
    <Dialog
      title={
        review?.summary ??
        (signingIn ? `${name} needs a sign-in` : failed ? `Could not connect to ${name}` : `Connecting to ${name}`)
      }
      onClose={onClose}
      footer={
        <>
          {error && goBack}
          {error && onBack && (
            <Button className="footer-start" onClick={() => leave.run(onBack)}>
              Back
            </Button>
          )}
          <Button autoFocus pending={leave.pending} onClick={() => leave.run(onClose)}>
            {onBack ? 'Cancel' : 'Done'}
          </Button>
          {failed && (
            <Button variant="primary" pending={retry.pending} onClick={() => retry.run()}>
              Try again
            </Button>
          )}
        </>
      }
    >
      {problem}
      {signingIn && <SignIn id={id} atOnce onDone={look} />}
      {failed && <Failure cause={error} page={page} />}
      {!error && !review && (
        <Progress
          label="Asking what it offers. A first start may download for a while."
          detail={page?.view.state === 'starting' ? page.view.detail : undefined}
        />
      )}
    </Dialog>
  )
}
