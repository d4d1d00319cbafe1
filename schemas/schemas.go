// Package schemas holds the JSON Schemas of a study: the one definition of what may be published.
//
// A schema marked "x-advisory" describes a shape that other tools may write differently. A
// departure from it, or from anything below it, is only a warning.
package schemas

import "embed"

// FS holds NAME.schema.json for each format.
//
//go:embed *.schema.json
var FS embed.FS
