package citation

import (
	"strings"
	"sync"

	"pubcheck/internal/data/yaml"
)

// validate returns what is wrong with a citation.
func validate(root *yaml.Node) []problem {
	var problems []problem
	top := value{Node: root, start: root, name: "the citation", problems: &problems}
	if root.Kind == yaml.Null {
		top.invalid("the file is empty; it needs cff-version, message, title and authors")
		return problems
	}
	format()(top)
	return problems
}

// format is the Citation File Format 1.2.0. Each entry lists keys that take one kind of value.
var format = sync.OnceValue(func() shape {
	doi := matching(`^10\.[0-9]{4,9}(\.[0-9]+)?/[][A-Za-z0-9:/_;.()\\-]+$`, "a bare DOI such as 10.5281/zenodo.1234, with no address or doi: before it")
	email := matching(`^\S+@\S+\.\S\S+$`, "one e-mail address")
	contact := keys{
		"address alias city fax region tel": text,
		"post-code":                         textOrNumber,
		"country":                           country,
		"email":                             email,
		"orcid":                             orcidShape(),
		"website":                           webAddress,
	}
	person := mapping("a person", "", contact, keys{"family-names given-names name-particle name-suffix affiliation": text})
	entity := mapping("an organisation", "name", contact, keys{"name location": text, "date-start date-end": date})
	people := listOf(personOrEntity(person, entity))

	work := keys{
		"title abstract commit": text,
		"authors contact":       people,
		"version":               version,
		"date-released":         date,
		"doi":                   doi,
		"keywords":              listOf(text),
		"license":               licensesShape(),
		"identifiers": listOf(identifier(map[string]shape{
			"doi": doi, "url": webAddress, "other": text,
			"swh": matching(`^swh:1:(cnt|dir|rel|rev|snp):[[:xdigit:]]{40}$`, "a Software Heritage identifier: swh:1:, a kind such as rev, a colon and 40 hex digits"),
		})),
		"url license-url repository repository-code repository-artifact": webAddress,
	}
	reference := mapping("a reference", "type title authors", work, keys{
		"type":   oneOf(referenceTypes),
		"status": oneOf("in-preparation submitted preprint in-press advance-online abstract"),

		"journal issue-title issue-date volume-title collection-title collection-type edition": text,
		"abbreviation copyright notes scope entry term department thesis-type nihmsid":         text,
		"database data-type filename format medium":                                            text,

		"year year-original volume number-volumes pages start end loc-start loc-end": textOrInteger,
		"issue number section": textOrNumber,
		"month":                month,
		"date-published date-accessed date-downloaded": date,

		"editors editors-series translators senders recipients":       people,
		"publisher institution conference location database-provider": entity,

		"patent-states":  listOf(text),
		"languages":      listOf(matching(`^[a-z]{2,3}$`, "an ISO 639 language code in lower case, such as en")),
		"collection-doi": doi,
		"isbn":           matching(`^[0-9 -]{10,17}X?$`, "an ISBN of digits, hyphens and spaces"),
		"issn":           matching(`^[0-9]{4}-[0-9]{3}[0-9xX]$`, "an ISSN such as 1234-5679"),
		"pmcid":          matching(`^PMC[0-9]{7}$`, "PMC and seven digits"),
	})
	return mapping("a citation", "cff-version message title authors", work, keys{
		"cff-version":        matching(`^1\.2\.0$`, "1.2.0"),
		"message":            text,
		"type":               oneOf("software dataset"),
		"preferred-citation": reference,
		"references":         listOf(reference),
	})
})

const referenceTypes = `article conference-paper book edited-work proceedings conference thesis report manual standard patent grant
	magazine-article newspaper-article serial pamphlet catalogue dictionary encyclopedia blog website slides
	software software-code software-container software-executable software-virtual-machine data database
	art audiovisual film-broadcast video multimedia music sound-recording map historical-work
	bill statute hearing legal-case legal-rule government-document personal-communication unpublished generic`

// personOrEntity tells the two apart by the key name, which only an organisation has.
func personOrEntity(person, entity shape) shape {
	return func(v value) {
		name, named := v.get("name")
		switch {
		case v.Kind != yaml.Mapping:
			v.wants("a person with family-names: and given-names:, or an organisation with name:")
		case !named:
			person(v)
		case v.Get("family-names") != nil || v.Get("given-names") != nil || v.Get("affiliation") != nil:
			name.invalid("name is for organisations; a person, who may have an affiliation, takes family-names and given-names")
		default:
			entity(v)
		}
	}
}

// identifier checks an identifier's value as its type demands.
func identifier(types map[string]shape) shape {
	frame := mapping("an identifier", "type value", keys{
		"type": oneOf(strings.Join(sortedKeys(types), " ")), "description": text, "value": func(value) {},
	})
	return func(v value) {
		frame(v)
		kind, typed := v.get("type")
		if given, ok := v.get("value"); ok && typed && types[kind.Text] != nil {
			types[kind.Text](given)
		}
	}
}
