package leaks

import (
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak/detect"
)

const revoke = "Revoke it, since deleting it does not undo a push, then remove it or read it from the environment."

// rules describes each of the detectors' rules.
var rules = named([]output.Rule{
	detect.KnownSecret: {
		Remedy: revoke,
		About:  "A value from a git-ignored .env file or from --known-secrets appears in the release.",
	},
	detect.PrivateKey: {
		Remedy: "Replace the key wherever it is trusted, then remove it.",
		About:  "A private key in the PEM, OpenSSH, PGP or PuTTY format, whole or cut short.",
	},
	detect.Webhook: {
		Remedy: "Delete the webhook at the service, then remove its address.",
		About:  "The address of a webhook, with which anyone can post.",
	},
	detect.EditLink: {
		Remedy: "Turn off link sharing in the project, then remove the link.",
		About:  "An Overleaf link with which anyone can edit the project.",
	},
	detect.ProviderKey: {
		Remedy: revoke,
		About:  "A key or token in the format of a known provider.",
	},
	detect.JWT: {
		Remedy: revoke,
		About:  "A signed JSON Web Token, expired or not.",
	},
	detect.AuthHeader: {
		Remedy: revoke,
		About:  "A Bearer token, Basic credentials, a session cookie or a password given to curl.",
	},
	detect.URLPassword: {
		Remedy: "Change the password, then remove it from the URL.",
		About:  "A password or token before the host of a URL.",
	},
	detect.SignedURL: {
		Remedy: "Remove the URL's query, and rotate the signing key if the link has not expired.",
		About:  "The signature of a link that opens a private object to whoever has it.",
	},
	detect.NamedSecret: {
		Remedy: revoke,
		About:  "A random value or a password under a name that means a credential, or given to a client or a command.",
	},
	detect.Login: {
		Remedy: "Replace the name with a stand-in such as user, or shorten the prompt to $.",
		About:  "A person's login in a shell prompt or in the output of ls -l.",
	},
	detect.Address: {
		Remedy: "Replace it with [email], or add an allow entry if it is meant to be public.",
		About:  "A person's e-mail address. One with which an author signs, or that of a role such as info, is a warning.",
	},
	detect.HomeFolder: {
		Remedy: "Make the path relative, or replace its start with ~.",
		About:  "A path that names a person: a home, a folder on a shared disk, or any folder with a known login.",
	},
	detect.Position: {
		Remedy: "Remove the position, for example with exiftool -gps:all= -xmp:all= FILE.",
		About:  "The GPS position at which a photograph was taken, in its Exif or XMP data.",
	},
	detect.Money: {
		Remedy: "Remove the amount; publish counts of requests and tokens instead.",
		About:  "A balance or spend with an API provider. In a study's search results it is only a warning.",
	},
})

func named(rules []output.Rule) []output.Rule {
	for i := range rules {
		rules[i].Check, rules[i].Name = detect.Rule(i).Check(), detect.Rule(i).String()
	}
	return rules
}

var archiveOwner = output.Rule{
	Check: detect.Path, Name: "archive-owner",
	About:  "The header of an archive names the person who made it.",
	Remedy: "Pack it again without owners: tar --owner=0 --group=0 --numeric-owner.",
}
