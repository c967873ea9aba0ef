package eval

import (
	"math"
	"slices"

	"opine/schemas"
)

// Calibration says how well confidence predicts that a triplet is exactly right.
type Calibration struct {
	// Error is the gap between confidence and the share right, in points, averaged over triplets.
	Error float64 `json:"error"`
	// Bins are the tenths of confidence that hold a triplet.
	Bins []Bin `json:"bins"`

	tenths [10]struct {
		found, right int
		confidence   float64
	}
}

// Bin is the triplets of a tenth of confidence, with their mean confidence and the share right.
type Bin struct {
	Found      int     `json:"found"`
	Confidence float64 `json:"confidence"`
	Right      float64 `json:"right"`
}

func (c *Calibration) add(want []triplet, result schemas.Result) {
	for _, sentence := range result.Sentences {
		for _, t := range sentence.Triplets {
			tenth := &c.tenths[min(int(t.Confidence*10), 9)]
			tenth.found++
			tenth.confidence += t.Confidence
			if slices.Contains(want, key(t)) {
				tenth.right++
			}
		}
	}
}

func (c *Calibration) finish() {
	c.Bins = []Bin{}
	found, gap := 0, 0.0
	for _, tenth := range c.tenths {
		if tenth.found > 0 {
			c.Bins = append(c.Bins, Bin{tenth.found, tenth.confidence / float64(tenth.found), percent(tenth.right, tenth.found)})
			found += tenth.found
			gap += math.Abs(tenth.confidence - float64(tenth.right))
		}
	}
	c.Error = 100 * gap / float64(max(found, 1))
}
