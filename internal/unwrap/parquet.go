package unwrap

import "io"

func isParquet(head []byte) bool { return hasAt(head, 0, "PAR1") && !allPrintable(head) }

func decodeParquet(*input) (io.ReadCloser, error) { return nil, faultf("Parquet cannot be opened") }
