package secret

// Each threshold has a sample on each side, under its name in samples.txt.

// Provider formats.
const (
	// A key is looked for within about so many bytes of a keyword that is not part of it.
	contextReach = 512
	// A prefix of this length makes a key, whatever touches it.
	tellingPrefix = 7
	// A key of this length may have letters before it, or binary data around it.
	shortestTouchedKey = 30
	// A key of this length may have letters after it.
	shortestFollowedKey = 36
	// Capitals alone are a sequence of amino acids or bases from this length on.
	shortestProtein = 36
	// What follows a prefix is a name if this share of it lies in words,
	mostKeyWordShare = 0.8
	// or this share, and all its pieces are shorter than shortestRandomPiece.
	mostBrokenKeyWordShare = 0.55
	shortestRandomPiece    = 16
)

// Private keys and signed links.
const (
	// Key material comes in lines of this length or more, with this entropy or more.
	shortestKeyLine      = 40
	leastMaterialEntropy = 3.5
	// The headers of a key take at most so many bytes, and the quoting between two lines so many.
	longestKeyHeaders = 160
	longestLineGap    = 48
	// A private member of a JSON Web Key has 128 bits or more.
	shortestKeyMember = 22
	shortestSignature = 20
)

// Values under a name.
const (
	// A value of letters alone is a word of prose below this length.
	shortestLetterValue = 12
	// An unquoted value is a variable from this share in words, if it has no digit, or has a dot or an underscore.
	leastVariableWordShare = 0.45
	// Where nothing assigns it, a value below this length is a word from this share on.
	shortestUnassigned       = 24
	leastUnassignedWordShare = 0.5
	// In {"name": …, "value": …} the two lie within so many bytes of each other.
	memberReach = 256
	// A key given to a client has so many letters and digits in a row, which the name of a model has not.
	shortestArgumentPiece = 12
)

// Passwords.
const (
	shortestPassword = 8
	longestPassword  = 64
	// A password that repeats few characters is a mask.
	leastPasswordEntropy = 2.5
	// Without a digit a password needs this length, if it has a sign.
	shortestSignedPassword = 10
	// With dots or dashes it is a name or a version, unless it has a piece of this length and less than this share in words.
	shortestDottedPiece = 6
	mostDottedWordShare = 0.5
	// Where only credentials stand, a password of plain words counts from this length,
	shortestPlainPassword = 10
	// and a key in the place of the user's name from this.
	shortestKeyAsUser = 20
)
