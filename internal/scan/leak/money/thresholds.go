package money

// Each threshold has a sample on each side, under its name in samples.txt.
const (
	// The words that tie a field to a provider stand within so many bytes of it, and those of a sentence within so many.
	recordReach   = 300
	sentenceReach = 120
	// From this length a cell of a table is a text of its own, such as a question.
	shortestProseCell = 60
	// In prose an amount starts at most so far after its keyword, or so far before.
	amountAfter  = 40
	amountBefore = 20
	// A word of a price list within so many bytes makes the amount a price.
	offerReach = 16
	// A bare "balance" up to this value may be a share.
	largestShare = 1.0
	// A cost below this is that of one call.
	smallestTotalCost = 1.0
)
