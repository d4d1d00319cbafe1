// Package detect is what the leak detectors share: the rules and their matches, the text that is
// searched, and the ways in which a text gives a name a value.
package detect

// The checks that a rule can belong to.
const (
	Secret  = "secret"
	Path    = "path"
	Email   = "email"
	Account = "account"
)

// Rule is a kind of leak. Where two overlap, the one listed first is reported.
type Rule int

// The rules.
const (
	KnownSecret Rule = iota
	PrivateKey
	Webhook
	EditLink
	ProviderKey
	JWT
	AuthHeader
	URLPassword
	SignedURL
	NamedSecret
	// Login is a user name alone, as in a shell prompt. HomeFolder is a path up to and including one.
	Login
	Address
	HomeFolder
	Position
	Money
	// Unopened is no leak: it marks a packed file in base64 that could not be read in full.
	Unopened
)

var ruleNames = [...]string{
	KnownSecret: "known-secret", PrivateKey: "private-key", Webhook: "webhook", EditLink: "edit-link",
	ProviderKey: "provider-key", JWT: "jwt", AuthHeader: "auth-header", URLPassword: "url-password",
	SignedURL: "signed-url", NamedSecret: "named-secret", Login: "login", Address: "address",
	HomeFolder: "home-folder", Position: "gps-position", Money: "balance", Unopened: "unopened",
}

// String is the rule's name in reports and fingerprints.
func (r Rule) String() string { return ruleNames[r] }

// Check names the check that the rule belongs to.
func (r Rule) Check() string {
	switch r {
	case Address:
		return Email
	case HomeFolder, Login, Position:
		return Path
	case Money:
		return Account
	}
	return Secret
}

// Match is one leak in a text.
type Match struct {
	Rule Rule
	// Kind says what was found, for a message. It never holds the value.
	Kind string
	// Value is the leak itself, decoded: the key, the user name, the address or the amount.
	Value string
	// At is where the leak starts in the text. From and To bound what must go to remove it,
	// which is the whole run if it lies in base64.
	At, From, To int
	// Base64 is set if it lies in base64.
	Base64 bool
	// Excuse says why the leak deserves only a warning, if it does.
	Excuse Excuse
	// Guessed marks a folder that is taken for a login by the look of its name alone.
	Guessed bool
}

// Excuse is a reason to think that a value is public on purpose. It ends the finding's message.
type Excuse string

// The excuses.
const (
	Signature Excuse = "with which an author signs"
	Packaged  Excuse = "in a software package or its credits"
	MadeUp    Excuse = "that looks made up"
	Project   Excuse = "which is the name of the project"
	Image     Excuse = "which is the account of a container"
	Public    Excuse = "of a kind that web pages carry on purpose"
	Role      Excuse = "of a role or a group"
)

// Hint shows enough of a value to recognise it, and too little to use it.
func (m Match) Hint() string {
	value := []rune(m.Value)
	shown := 0
	switch m.Rule {
	case ProviderKey, JWT:
		shown = min(6, len(value)/6)
	case NamedSecret, AuthHeader:
		shown = min(3, len(value)/10)
	case Address, HomeFolder, Login:
		shown = min(1, len(value)/3)
	}
	return string(value[:shown]) + "***"
}

// Detector finds the leaks of some rules. Any of its fields may be nil.
type Detector struct {
	Triggers []Trigger
	// Sweep runs once on each text, for what no keyword announces.
	Sweep func(*Text)
	// Column is asked about each name in the header of a table.
	Column ColumnReader
}

// Trigger calls Detect wherever its keyword appears, in either case. A keyword is lower-case, and has
// three bytes or more.
type Trigger struct {
	Keyword string
	Detect  func(t *Text, from, to int)
}

// On returns a trigger for each keyword.
func On(detect func(t *Text, from, to int), keywords ...string) []Trigger {
	list := make([]Trigger, len(keywords))
	for i, keyword := range keywords {
		list[i] = Trigger{keyword, detect}
	}
	return list
}
