//go:build unix

package child

import (
	"regexp"
	"strings"
)

func quote(word string) string {
	if regexp.MustCompile(`^[\w./,:=+@%-]+$`).MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
