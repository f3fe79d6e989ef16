package course

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/gorcce/gorcce/internal/course/mark"
)

// SheetHeader starts a CSV file of marks. Its byte order mark makes Excel read UTF-8.
const SheetHeader = "\uFEFFsubmission,exercise,points,result,reason,replay\r\n"

// maxReason is the most characters of a reason that are kept.
const maxReason = 4000

// CSV returns the row as a line of that file.
func (r *Row) CSV(replay string) string {
	points := "0"
	if r.Result == mark.Pass {
		points = "1"
	}
	return strings.Join([]string{cell(r.Submission.Name), cell(r.Exercise.Name), points, cell(string(r.Result)), cell(r.Why()), cell(replay)}, ",") + "\r\n"
}

// Why returns the reason, made fit to be shown.
func (o *Outcome) Why() string {
	letters := []rune(Printable(o.Reason))
	if len(letters) > maxReason {
		return string(letters[:maxReason]) + "..."
	}
	return string(letters)
}

// Printable replaces what a terminal would obey, and whatever is not UTF-8.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// notText matches what a spreadsheet would take for a formula, a number, a date or a truth value.
var notText = regexp.MustCompile(`(?i)^\s*[-=+@'#]|^[^\pL]+(e[^\pL]+|[ap]m)?$|^(true|false)$|` +
	`^[^\pL]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?[^\pL]*\d[^\pL]*$|` +
	`^\d[^\pL]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\pL*[^\pL]*$`)

// cell quotes a text, and puts an apostrophe before one that would not stay text.
func cell(text string) string {
	if text = Printable(text); notText.MatchString(text) {
		text = "'" + text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}
