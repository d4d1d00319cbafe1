package email

// Each threshold has a sample on each side, under its name in samples.txt.
const (
	// In binary data an address needs so long a local part, and outside com, org and their like so long a domain name.
	shortestBinaryLocal  = 3
	shortestBinaryDomain = 4
	// There the two together need this length.
	shortestBinaryAddress = 10
	// Under a rare top-level domain, a shorter name is more likely a variable with an attribute.
	shortestRareDomain = 5
	// A local part is a message id if it starts with so many digits of a time, or is random and this long.
	timestampDigits   = 12
	shortestMessageID = 25
	// A local part in Chinese has at most so many characters. More are a sentence.
	longestUnspacedLocal = 4

	// The header of a source file or a document has at most so many bytes.
	longestHeader = 3000
	// An abstract starts at most so far after its authors' addresses.
	abstractReach = 1200
	// Addresses belong together if they are at most so far apart, and the words that introduce them so far before.
	passageGap = 400
	// So many addresses together are a list.
	shortestList = 3
	// A document with more addresses than this is data.
	mostSigners = 200
	// In a package manifest, the word "author" stands at most so far before it.
	authorListReach = 2048
)
