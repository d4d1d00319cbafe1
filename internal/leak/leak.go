// Package leak finds keys, home folders, e-mail addresses and account data in text, and redacts them.
package leak

// The checks that a rule can belong to.
const (
	Secret  = "secret"
	Path    = "path"
	Email   = "email"
	Account = "account"
)

// Match is one leak in a text.
type Match struct {
	Check, Rule string
	// Kind says what was found, for a message: "GitHub token". It never holds the value.
	Kind string
	// Value is the leak itself, decoded: the key, the user name, the address or the amount.
	Value string
	// At is where the value starts in the text.
	At int
	// From and To bound what must go to remove it, such as the whole run of base64 that holds it.
	From, To int
}

// Options say what is known about a text.
type Options struct {
	// Key is the JSON key that the text is the value of, if it was taken out of a record.
	Key string
	// File is the path of the file that the text is from. Authors' addresses are left alone in some.
	File string
	// EveryAddress also finds the addresses that are harmless, such as those under example.org.
	EveryAddress bool
}
