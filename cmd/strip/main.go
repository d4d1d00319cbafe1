// Command strip turns a private harvest into a publishable one.
package main

import "pubcheck/internal/cli"

func main() { cli.Main("strip") }
