package checkup

import "time"

const (
	timeout = 5 * time.Second
	// maxAnswerBytes is enough to see whether an answer is a result.
	maxAnswerBytes = 64 << 10
)
