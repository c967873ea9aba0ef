package bench

import (
	"context"
	"fmt"
	"math"
	"slices"

	"opine/infer"
	"opine/internal/eval"
	"opine/internal/probe"
	"opine/schemas"
)

// What a device must reach, in percent and in points of F1.
const (
	leastAgreement = 96
	mostF1Gap      = 0.5
)

// borderline is how far above the threshold a finding may be that only one of the two gives.
// Rounding moves a confidence by about this much.
const borderline = 0.1

// toHost is the operator that ONNX Runtime puts before a node that has no kernel on the device.
const toHost = "MemcpyToHost"

// DeviceReport compares the GPU's graph, on some device, with int8 on the CPU.
type DeviceReport struct {
	Machine   Machine `json:"machine"`
	Sentences int     `json:"sentences"`
	// Agreement is the percentage of those that got the same findings on both.
	Agreement float64 `json:"agreement"`
	// F1 and CPUF1 are nil without labels.
	F1    *float64 `json:"f1,omitzero"`
	CPUF1 *float64 `json:"cpu_f1,omitzero"`
	// Nodes counts the graph's nodes by provider and operator. On a GPU, the host keeps those that compute shapes.
	Nodes    map[string]map[string]int `json:"nodes"`
	Problems []string                  `json:"problems"`
}

// CheckDevice takes two scorers of a bundle. If device is on the CPU too, it is given the GPU's graph.
func CheckDevice(
	ctx context.Context,
	device, cpu *infer.Scorer,
	bundle *infer.Bundle,
	reviews []schemas.Review,
	labelled []schemas.Result,
) (r DeviceReport, err error) {
	inside := infer.Probe(probe.Key{}, device, bundle)
	r = DeviceReport{Machine: describeMachine(device, inside, bundle), Problems: []string{}}
	if device.Device() == cpu.Device() {
		if err := inside.UseGPUGraph(); err != nil {
			return r, err
		}
	}
	if r.Nodes, err = inside.Placement(); err != nil {
		return r, err
	}
	var results [2][]schemas.Result
	var f1 [2]float64
	for i, scorer := range []*infer.Scorer{device, cpu} {
		if results[i], err = scorer.Score(ctx, reviews...); err != nil {
			return r, err
		}
		answers, err := eval.Score(ctx, scorer, labelled)
		if err != nil {
			return r, err
		}
		scores := eval.Compare(labelled, answers)
		measure, _ := scores.Headline()
		f1[i] = measure.F1
	}
	if len(labelled) > 0 {
		r.F1, r.CPUF1 = &f1[0], &f1[1]
	}
	r.compare(results[0], results[1], bundle.Threshold())
	r.judge()
	return r, nil
}

// compare takes two findings for the same if they have one sentiment and their phrases overlap, as eval does.
// The sentences of a review that failed on the device count as different.
func (r *DeviceReport) compare(device, cpu []schemas.Result, threshold float64) {
	sure := func(f schemas.Finding) bool { return f.Confidence > threshold+borderline }
	same := 0
	for i, want := range cpu {
		if want.Status != schemas.Scored {
			continue
		}
		r.Sentences += len(want.Sentences)
		for j, got := range device[i].Sentences {
			if !slices.ContainsFunc(eval.Unpaired(got.Findings(), want.Sentences[j].Findings()), sure) {
				same++
			}
		}
	}
	r.Agreement = round(100 * float64(same) / float64(max(1, r.Sentences)))
}

func (r *DeviceReport) judge() {
	if r.Sentences == 0 {
		r.Problems = append(r.Problems, "the reviews hold no sentence that the model reads")
	} else if r.Agreement < leastAgreement {
		r.Problems = append(r.Problems,
			fmt.Sprintf("%.1f%% of sentences agree with the CPU, and %d%% must", r.Agreement, leastAgreement))
	}
	if r.F1 != nil && math.Abs(*r.F1-*r.CPUF1) > mostF1Gap {
		r.Problems = append(r.Problems,
			fmt.Sprintf("F1 is %.2f, which is over %.1f from the CPU's %.2f", *r.F1, mostF1Gap, *r.CPUF1))
	}
	for _, operators := range r.Nodes {
		if n := operators[toHost]; n > 0 {
			r.Problems = append(r.Problems,
				fmt.Sprintf("operators fall back to the host: %d tensors are copied there in every batch", n))
		}
	}
}
