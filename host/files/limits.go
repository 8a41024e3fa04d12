package files

const (
	maxReadSize  = 64 << 10 // bytes in one reply; read goes on from an offset
	maxWriteSize = 8 << 20
	maxListed    = 1000 // entries in one reply; list goes on from an offset

	maxMatches      = 200
	maxMatchLength  = 200     // bytes shown of a matching line
	maxSearched     = 100_000 // files and folders that one search looks at
	maxSearchedSize = 2 << 20 // larger files are matched by name alone
)
