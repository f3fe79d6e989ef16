package child

import (
	"regexp"
	"strings"
)

// quote writes what cmd.exe and PowerShell both take, if there is such a way, and else what PowerShell does.
func quote(word string) string {
	switch {
	case regexp.MustCompile(`^[\w./\\:+-]+$`).MatchString(word):
		return word
	case !strings.ContainsAny(word, "\"“”„$`%") && !strings.HasSuffix(word, `\`):
		return `"` + word + `"`
	}
	return "'" + regexp.MustCompile("['‘’‚‛]").ReplaceAllString(word, "$0$0") + "'"
}
