package settings

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"opine/internal/text"
)

// ReadSecret returns what a file holds, less the line end that an editor or echo leaves.
// An empty path gives an empty secret. The flag is for naming in an error.
func ReadSecret(flag, path string) (string, error) {
	if path == "" {
		return "", nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("%s: %w", flag, err)
	}
	secret := strings.TrimRight(string(text.Decode(content)), "\r\n")
	if secret == "" {
		return "", fmt.Errorf("%s: %s is empty", flag, path)
	}
	return secret, nil
}

const hidden = "***"

var (
	passwordInLogin = regexp.MustCompile(`(://[^\s:/@]*:)\S*@`)
	passwordInQuery = regexp.MustCompile(`(?i)([?&]\w*(?:password|secret|token)=)[^&\s"]*`)
)

// HidePasswords replaces the password, secret or token of any URL in a text.
func HidePasswords(text string) string {
	return passwordInQuery.ReplaceAllString(passwordInLogin.ReplaceAllString(text, "${1}"+hidden+"@"), "${1}"+hidden)
}
