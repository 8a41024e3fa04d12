package draft

const (
	maxNameLength = 64       // characters
	maxSettings   = 1000     // arguments, variables, secrets and blanks together
	maxValueSize  = 64 << 10 // bytes in any one of them
)
