// Command pubcheck says whether a release may go public.
package main

import "pubcheck/internal/cli"

func main() { cli.Main("pubcheck") }
