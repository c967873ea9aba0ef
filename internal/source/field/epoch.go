package field

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// fromNumber reads a date that is one number: a Unix time in any unit, a spreadsheet's count of
// days, or digits run together. Their ranges do not overlap in the years that reviews have.
func (d Dates) fromNumber(s string) (Date, bool) {
	if inner, ok := strings.CutPrefix(s, "/Date("); ok { // As .NET writes it.
		s = inner[:max(0, strings.IndexAny(inner, "+-)"))]
	}
	whole, fraction, ok := splitNumber(s)
	if !ok {
		return undated, false
	}
	n, err := strconv.ParseInt(whole, 10, 64)
	if err != nil {
		return undated, false
	}
	part, _ := strconv.ParseFloat("0."+fraction, 64)
	digits := len(whole)
	switch {
	case digits == 5 && n >= 30000 && n < 70000:
		day := time.Date(1899, 12, 30+int(n), 0, 0, 0, 0, time.UTC)
		var p parts
		if seconds := min(int(math.Round(part*86400)), 86399); part > 0 {
			p.clock, p.clockCount = [3]int{seconds / 3600, seconds / 60 % 60, seconds % 60}, 3
		}
		date, err := d.day(day.Year(), int(day.Month()), day.Day(), p)
		return date, err == nil
	case (digits == 6 || digits == 8 || digits == 12 || digits == 14) && (whole[:2] == "19" || whole[:2] == "20"):
		return d.fromRun(whole)
	case digits == 9 || digits == 10:
		return instant(time.Unix(n, int64(math.Round(part*1e6))*1000)), true
	case digits == 12 || digits == 13:
		return instant(time.UnixMilli(n)), true
	case digits == 15 || digits == 16:
		return instant(time.UnixMicro(n)), true
	case digits == 18 || digits == 19:
		return instant(time.Unix(0, n)), true
	}
	return undated, false
}

// splitNumber returns the digits before and after the decimal mark.
func splitNumber(s string) (whole, fraction string, ok bool) {
	whole, fraction, ok = cutDigits(s)
	if mark := strings.IndexAny(s, "eE"); !ok && mark > 0 && mark+4 >= len(s) {
		// A spreadsheet shortens 1741082400000 to 1.74108E+12, and the date is then lost.
		const enoughDigits = 8
		if n, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64); err == nil && mark > enoughDigits {
			return cutDigits(strconv.FormatFloat(n, 'f', -1, 64))
		}
	}
	return whole, fraction, ok
}

func cutDigits(s string) (whole, fraction string, ok bool) {
	whole = s
	for i := range len(s) {
		switch {
		case isDigit(s[i]):
		case (s[i] == '.' || s[i] == ',') && len(whole) == len(s):
			whole, fraction = s[:i], s[i+1:]
		default:
			return "", "", false
		}
	}
	return whole, fraction, whole != ""
}

// fromRun reads 202503, 20250304, or either with the hour, minute and second after it.
func (d Dates) fromRun(digits string) (Date, bool) {
	number := func(from, to int) int {
		n, _ := strconv.Atoi(digits[min(from, len(digits)):min(to, len(digits))]) // What is left out is 0.
		return n
	}
	date, err := month(number(0, 4), number(4, 6))
	if len(digits) > 6 {
		p := parts{clock: [3]int{number(8, 10), number(10, 12), number(12, 14)}, clockCount: (len(digits) - 8) / 2}
		date, err = d.day(number(0, 4), number(4, 6), number(6, 8), p)
	}
	return date, err == nil
}
