//go:build !unix

package main

import "os"

// The harness needs Unix. This file keeps go install ./... working elsewhere.
func peakBytes(*os.ProcessState) int64 { return 0 }

func flushDisk() {}
