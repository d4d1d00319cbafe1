package leaks

import (
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak"
)

const revoke = "Revoke it, since deleting it does not undo a push, then remove it or read it from the environment."

// rules describes each of the detectors' rules.
var rules = [...]output.Rule{
	leak.KnownSecret: {
		Check: leak.Secret, Name: "known-secret", Remedy: revoke,
		About: "A value from a git-ignored .env file or from --known-secrets stands in the release.",
	},
	leak.PrivateKey: {
		Check: leak.Secret, Name: "private-key", Remedy: "Replace the key wherever it is trusted, then remove it.",
		About: "A private key in the PEM, OpenSSH, PGP or PuTTY format, whole or cut short.",
	},
	leak.Webhook: {
		Check: leak.Secret, Name: "webhook", Remedy: "Delete the webhook at the service, then remove its address.",
		About: "The address of a webhook, with which anyone can post.",
	},
	leak.ProviderKey: {
		Check: leak.Secret, Name: "provider-key", Remedy: revoke,
		About: "A key or token in the format of a known provider.",
	},
	leak.JWT: {
		Check: leak.Secret, Name: "jwt", Remedy: revoke,
		About: "A signed JSON Web Token, expired or not.",
	},
	leak.AuthHeader: {
		Check: leak.Secret, Name: "auth-header", Remedy: revoke,
		About: "A Bearer token, Basic credentials, a session cookie or a password given to curl.",
	},
	leak.URLPassword: {
		Check: leak.Secret, Name: "url-password", Remedy: "Change the password, then remove it from the URL.",
		About: "A password or token before the host of a URL.",
	},
	leak.SignedURL: {
		Check: leak.Secret, Name: "signed-url", Remedy: "Remove the URL's query, and rotate the signing key if the link has not expired.",
		About: "The signature of a link that opens a private object to whoever has it.",
	},
	leak.NamedSecret: {
		Check: leak.Secret, Name: "named-secret", Remedy: revoke,
		About: "An opaque value under a name that means a credential: in a setting, an option, a column or a .netrc file.",
	},
	leak.Address: {
		Check: leak.Email, Name: "address", Remedy: "Replace it with [email], or add an allow entry if it is meant to be public.",
		About: "An e-mail address that could reach a person, outside the places where authors sign their work.",
	},
	leak.HomeFolder: {
		Check: leak.Path, Name: "home-folder", Remedy: "Make the path relative, or replace its start with ~.",
		About: "A home or scratch folder that names a person. In a search result it is a stranger's, and only a warning.",
	},
	leak.Money: {
		Check: leak.Account, Name: "balance", Remedy: "Remove the amount; publish counts of requests and tokens instead.",
		About: "A balance or spend with an API provider. In a search result it is a stranger's, and only a warning.",
	},
}

var archiveOwner = output.Rule{
	Check: leak.Path, Name: "archive-owner",
	About:  "The header of an archive names the person who made it.",
	Remedy: "Pack it again without owners: tar --owner=0 --group=0 --numeric-owner.",
}
