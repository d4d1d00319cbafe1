package wtf8

// AppendExact is AppendUnquoted, but keeps lone surrogates.
func AppendExact(dst, quoted []byte) []byte { return appendUnquoted(dst, quoted, true) }
