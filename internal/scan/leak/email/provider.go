package email

import (
	_ "embed" // for the list
	"strings"
	"sync"
)

//go:embed publicmail.txt
var publicMail string

// IsPublicProvider reports whether anyone can have an address at a domain, or at one that it belongs to.
func IsPublicProvider(domain string) bool {
	for ; strings.Contains(domain, "."); domain = domain[strings.Index(domain, ".")+1:] {
		name, _, _ := strings.Cut(domain, ".")
		if publicProviders()[domain] || publicProviders()[name+".*"] {
			return true
		}
	}
	return false
}

var publicProviders = sync.OnceValue(func() map[string]bool {
	domains := map[string]bool{}
	_, list, _ := strings.Cut(publicMail, "\n") // after the comment
	for domain := range strings.FieldsSeq(list) {
		domains[domain] = true
	}
	return domains
})
