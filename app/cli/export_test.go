package cli

import "time"

// On a busy machine, a turn would leave servers out for being slow.
func init() { readPatience = time.Minute }
