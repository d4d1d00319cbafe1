// Package leak finds keys, home folders, e-mail addresses and account data in text, and redacts them.
//
// A text is decoded, then searched once for the keywords of all detectors. A detector runs only at
// its keyword and looks a bounded way around it, so time grows with the text and nothing else.
package leak

import "sync/atomic"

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
	ProviderKey
	JWT
	AuthHeader
	URLPassword
	SignedURL
	NamedSecret
	Address
	HomeFolder
	Money
	// Unopened is no leak: it marks a packed file in base64 that could not be read in full.
	Unopened
)

// Check names the check that the rule belongs to.
func (r Rule) Check() string {
	switch r {
	case Address:
		return Email
	case HomeFolder:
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
}

// Options say what is known about a text.
type Options struct {
	// Key is the JSON key that the text is the value of, if it was taken out of a record.
	Key string
	// File is the path of the file that the text is from. Authors' addresses are left alone in some.
	File string
	// EveryAddress also finds the addresses that are harmless, such as those under example.org.
	EveryAddress bool
	// EveryAmount takes each balance or spend for one with a provider, without a word that says so.
	EveryAmount bool
	// Head is the start of the file, if the text is a later piece of it: a table has its header there.
	Head []byte
	// Commit marks a commit message, whose trailers name people on purpose.
	Commit bool

	inGBK    bool          // the text was GBK, and is not decoded again
	unpacked *atomic.Int64 // bytes that came out of base64 so far
}

// Hint shows enough of a value to recognise it, and too little to use it.
func (m Match) Hint() string {
	value := []rune(m.Value)
	shown := 0
	switch m.Rule {
	case ProviderKey, JWT:
		shown = min(6, len(value)/6)
	case NamedSecret, AuthHeader:
		shown = min(3, len(value)/10)
	case Address, HomeFolder:
		shown = min(1, len(value)/3)
	}
	return string(value[:shown]) + "***"
}
