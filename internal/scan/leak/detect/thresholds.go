package detect

// Each threshold has a sample on each side, under its name in samples.txt.
const (
	// LongestName bounds the name of a setting, a column or a user.
	LongestName = 64
	// A value starts within so many bytes of its name, after so many filler words at most.
	longestGap  = 160
	mostFillers = 4
	// A byte that is no text marks the data as binary for so far to each side.
	binaryReach = 48
	// Among so much other base64 a shape is there by chance.
	leastEncodedContext = 24
	// The name of a column has at most so many words.
	mostColumnWords = 4
)
