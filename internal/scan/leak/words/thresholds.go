package words

// Each threshold has a sample on each side, under its name in samples.txt.
const (
	// A word may have one unusual pair of letters in so many.
	lettersPerOddPair = 7
	// A piece of a name up to this length, such as "cfg" or "2026", is evidence neither of words nor of chance.
	longestNeutralPiece = 4

	// A random value has at least so many characters,
	shortestOpaque = 16
	// so many letters and digits in a row,
	shortestOpaquePiece = 8
	// and so many bits for each character.
	leastOpaqueEntropy = 2.5
	// Without a digit it needs both cases and this length,
	shortestMixedCase = 20
	// or else this length in one piece, and this entropy.
	shortestOneCase     = 32
	leastOneCaseEntropy = 3.7
	// Less than this share of it lies in words. Unbroken letters and digits hold more words by chance.
	mostWordShare         = 0.6
	mostWordShareUnbroken = 0.7

	// Encoded data has less than this share in words.
	mostJumbledWordShare = 0.45

	// A placeholder of this length or more repeats or counts up in this share of its characters.
	shortestPatterned   = 12
	leastPatternedShare = 0.66

	// A typed value has one run of so many neighbouring keys,
	tellingKeyRun = 7
	// or this share of it lies in shorter runs.
	leastKeyRunShare = 0.45
)
