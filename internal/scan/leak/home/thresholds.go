package home

// Each threshold has a sample on each side, under its name in samples.txt.
const (
	// A home lies below at most so many folders that are not known as mounts.
	mostUnknownFolders = 2
	// Between an area and its people lie at most so many levels, as in /pscratch/sd/q/NAME.
	mostLevels = 3
	// Outside a home area, a login is guessed among so many first folders of a path.
	mostGuessedDepth = 5
	// In a PDF, so many folders of one letter are the names of glyphs.
	leastGlyphLetters = 3
	// In binary data, a path below an area with a short name needs this length.
	shortestBinaryPath = 12

	shortestName = 2
	// A name of hexadecimal digits is an id from this length on.
	shortestID = 12
	// One letter and a number are a login from this length on, as at many universities.
	shortestNumberedLogin = 6
	// So are two letters and a number from this.
	shortestInitialsLogin = 5
	// A known login is searched for in all paths from this length on, and as a part of a name from that.
	shortestKnownLogin = 4
	shortestKnownPart  = 5
	// Initials that spell no word are searched for from this length on.
	shortestKnownInitials = 3

	// A guessed login has a length between these.
	shortestGuess = 4
	longestGuess  = 20
	// A pronounceable name up to this length is as likely a project's.
	longestProjectWord = 6
	// An initial and a surname have this length or more, and so has a name in pinyin.
	shortestFullName = 7
	// Each half of given.family has this length or more
	shortestNamePart = 4
)
