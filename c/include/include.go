// Package include holds the headers that C programs include.
package include

import "embed"

// Headers is there for Go's build cache, which sees a change to a header in
// another folder only if an imported package embeds it.
//
//go:embed *.h
var Headers embed.FS
