// Package problems is the step of the upkeep that puts each complaint and each request into a problem.
//
// Package grouping below it does the reasoning, and this one reads the findings and stores the result.
// internal/insight/catalogue reads the problems back, and keeps users' edits to them.
package problems
