// Command verify recomputes published numbers, and checks pages for drift.
package main

import "pubcheck/internal/cli"

func main() { cli.Main("verify") }
