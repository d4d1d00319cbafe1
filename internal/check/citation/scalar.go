package citation

import (
	_ "embed"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/language"

	"pubcheck/internal/data/yaml"
)

// is reports the value unless it is text that passes the test.
func (v value) is(wanted string, test func(string) bool) bool {
	switch {
	case v.Kind == yaml.String && v.Text != "" && test(v.Text):
		return true
	case (v.Kind == yaml.Number || v.Kind == yaml.Bool) && test(v.Text):
		v.invalid("%s must be text, but YAML does not read it as text; put it in quotes", v.name)
	default:
		v.wants(wanted)
	}
	return false
}

func (v value) integer() (float64, bool) {
	if v.Kind != yaml.Number {
		return 0, false
	}
	number, err := strconv.ParseFloat(string(v.JSON()), 64)
	return number, err == nil && number == math.Trunc(number)
}

func text(v value) { v.is("text", func(string) bool { return true }) }

func textOrNumber(v value) {
	if v.Kind != yaml.Number {
		text(v)
	}
}

func textOrInteger(v value) {
	if _, ok := v.integer(); !ok {
		text(v)
	}
}

func version(v value) {
	textOrNumber(v)
	_, decimals, _ := strings.Cut(v.Text, ".")
	if v.Kind == yaml.Number && len(decimals) > 1 && strings.HasSuffix(decimals, "0") {
		v.report(versionRule, "version %.20s is read as a number, which drops its last zero", v.Text)
	}
}

func matching(pattern, wanted string) shape {
	test := regexp.MustCompile(pattern).MatchString
	return func(v value) { v.is(wanted, test) }
}

func oneOf(list string) shape {
	choices := strings.Fields(list)
	return func(v value) {
		wanted := "one of " + strings.Join(choices, ", ")
		if len(choices) > 6 {
			wanted = "a kind such as " + strings.Join(choices[:3], ", ") + v.hint(v.Text, choices)
		}
		v.is(wanted, func(s string) bool { return slices.Contains(choices, s) })
	}
}

func date(v value) {
	v.is("a day of the calendar written as YYYY-MM-DD, with no time", func(s string) bool {
		_, err := time.Parse(time.DateOnly, s)
		return err == nil
	})
}

func month(v value) {
	number, ok := v.integer()
	if n, _ := strconv.Atoi(v.Text); v.Kind == yaml.String {
		number, ok = float64(n), strconv.Itoa(n) == v.Text
	}
	if !ok || number < 1 || number > 12 {
		v.wants("a number from 1 to 12")
	}
}

func isURI(s string) bool {
	address, err := url.Parse(s)
	return err == nil && address.IsAbs() && !strings.ContainsFunc(s, unicode.IsSpace)
}

func webAddress(v value) {
	v.is("an address that starts with https://, http://, ftp:// or sftp:// and has no spaces", func(s string) bool {
		scheme, rest, _ := strings.Cut(s, "://")
		return slices.Contains([]string{"https", "http", "ftp", "sftp"}, scheme) && rest != "" && isURI(s)
	})
}

// orcidShape asks, like the format, only that the address holds an iD. Zenodo wants nothing but the iD.
func orcidShape() shape {
	const site = "https://orcid.org/"
	pattern := regexp.MustCompile(regexp.QuoteMeta(site) + `([0-9]{4}-){3}[0-9]{3}[0-9X]`)
	return func(v value) {
		switch {
		case !v.is("a full address such as "+site+"0000-0000-0000-0001", func(s string) bool { return pattern.MatchString(s) && isURI(s) }):
		case pattern.FindString(v.Text) != v.Text:
			v.report(orcidRule, "the ORCID iD has other characters around it")
		case !checkDigitHolds(strings.ReplaceAll(v.Text[len(site):], "-", "")):
			v.report(orcidRule, "the ORCID iD has a wrong check digit, so one of its digits is mistyped")
		}
	}
}

// checkDigitHolds applies ISO 7064 MOD 11-2.
func checkDigitHolds(digits string) bool {
	last, sum := len(digits)-1, 0
	for _, digit := range digits[:last] {
		sum = (sum + int(digit-'0')) * 2
	}
	return digits[last] == "0123456789X"[(12-sum%11)%11]
}

// notAssigned are codes that the language package takes for countries, but that ISO 3166-1 only reserves or has withdrawn.
const notAssigned = "AC AN CP CQ CS DG EA EZ FQ IC NT PC SU TA UN XK YU"

func country(v value) {
	v.is("a two-letter ISO 3166-1 country code in capitals, such as DE, GB or US", func(s string) bool {
		region, err := language.ParseRegion(s)
		return err == nil && region.IsCountry() && region.Canonicalize().String() == s && !strings.Contains(notAssigned, s)
	})
}

// licenseIDs is the SPDX License List (CC0) as it stood on 14 May 2021. The format fixes that day's
// list, so a library of today's would pass ids that other validators refuse.
//
//go:embed licenses.txt
var licenseIDs string

func licensesShape() shape {
	ids := strings.Fields(licenseIDs)
	license := func(v value) {
		if v.Kind != yaml.String || v.Text == "" {
			v.wants("an SPDX licence id such as MIT or CC-BY-4.0")
		} else if !slices.Contains(ids, v.Text) {
			v.invalid("%.40q is not an SPDX id that the format knows (a licence of your own, or one listed after May 2021, goes in license-url)%s", v.Text, v.hint(v.Text, ids))
		}
	}
	return func(v value) {
		if v.Kind == yaml.List {
			listOf(license)(v)
		} else {
			license(v)
		}
	}
}
