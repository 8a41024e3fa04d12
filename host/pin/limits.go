package pin

import "time"

const lookupTimeout = 90 * time.Second
