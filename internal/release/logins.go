package release

import (
	"os"
	"os/user"
	"strings"

	"pubcheck/internal/scan/leak/home"
)

// knownLogins gives the current user's login, and those that git's authors may have.
func knownLogins(subject *Subject) []string {
	logins := []string{os.Getenv("USER"), os.Getenv("LOGNAME"), os.Getenv("USERNAME")}
	if current, err := user.Current(); err == nil { // a container may run as a number without a name
		logins = append(logins, current.Username[strings.LastIndexByte(current.Username, '\\')+1:]) // after Windows' domain
	}
	for _, author := range subject.Authors() {
		logins = append(logins, home.Logins(author.Name, author.Address)...)
	}
	return logins
}
