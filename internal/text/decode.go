package text

import (
	"io"
	"unicode/utf8"

	"github.com/andybalholm/crlf"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader reads a text file as UTF-8 with a newline after each line, whichever system saved it. A byte order mark
// names its encoding. Without one, decoder reads it, which is transform.Nop for UTF-8.
func NewReader(file io.Reader, decoder transform.Transformer) io.Reader {
	return crlf.NewReader(transform.NewReader(file, unicode.BOMOverride(decoder)))
}

// Decode returns a short text as UTF-8. It is that already, unless a byte order mark names another encoding.
func Decode(content []byte) []byte {
	if len(content) > 0 && content[0] < utf8.RuneSelf { // No mark starts so.
		return content
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // What is wrong becomes U+FFFD.
	return decoded
}
