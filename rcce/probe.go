//go:build rcce_probe

package rcce

// No build has this tag. The import makes go mod vendor keep what -instrument needs.
import _ "github.com/gorcce/gorcce/rcce/_probe"
