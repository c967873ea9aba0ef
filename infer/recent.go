package infer

import (
	"crypto/sha256"

	lru "github.com/hashicorp/golang-lru/v2"
)

// longestRemembered is in bytes. Longer sentences seldom come twice, and their many findings would take much memory.
const longestRemembered = 1000

// sentenceKey stands for a sentence, so that no customer's words stay in memory.
type sentenceKey [sha256.Size]byte

// recent has the findings of the sentences that were scored last. A stock phrase, or the part of an edited review
// that did not change, then needs no run of the model. A nil one remembers nothing.
type recent struct {
	findings *lru.Cache[sentenceKey, []candidate]
}

func newRecent(size int) *recent {
	if size <= 0 {
		return nil
	}
	findings, _ := lru.New[sentenceKey, []candidate](size) // It fails only on a size below 1.
	return &recent{findings: findings}
}

// recall returns a sentence's findings, which must not be changed, and whether it is remembered.
func (r *recent) recall(sentence string) ([]candidate, bool) {
	if r == nil || len(sentence) > longestRemembered {
		return nil, false
	}
	return r.findings.Get(sha256.Sum256([]byte(sentence)))
}

func (r *recent) keep(sentence string, findings []candidate) {
	if r != nil && len(sentence) <= longestRemembered {
		r.findings.Add(sha256.Sum256([]byte(sentence)), findings)
	}
}
