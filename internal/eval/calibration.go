package eval

import "math"

// Calibration says how well confidence predicts that a finding is right.
type Calibration struct {
	// Error is the gap between confidence and the share right, in points, averaged over findings.
	Error float64 `json:"error"`
	// Bins are the tenths of confidence that hold a finding.
	Bins []Bin `json:"bins"`

	tenths [10]struct {
		found, right int
		confidence   float64
	}
}

// Bin is the findings of a tenth of confidence, with their mean confidence and the share right.
type Bin struct {
	Found      int     `json:"found"`
	Confidence float64 `json:"confidence"`
	Right      float64 `json:"right"`
}

func (c *Calibration) add(confidence float64, right bool) {
	tenth := &c.tenths[min(int(confidence*10), 9)]
	tenth.found++
	tenth.confidence += confidence
	if right {
		tenth.right++
	}
}

func (c *Calibration) finish() {
	c.Bins = []Bin{}
	found, gap := 0, 0.0
	for _, tenth := range c.tenths {
		if tenth.found > 0 {
			c.Bins = append(c.Bins, Bin{
				tenth.found, tenth.confidence / float64(tenth.found), percent(tenth.right, tenth.found),
			})
			found += tenth.found
			gap += math.Abs(tenth.confidence - float64(tenth.right))
		}
	}
	c.Error = 100 * gap / float64(max(found, 1))
}
