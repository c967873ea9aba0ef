package field

import "strings"

// months has the names and abbreviations of the languages that review sites are most often set to.
var months = numbered(
	"jan january januar jänner jän janvier janv enero ene gennaio gen januari janeiro stycznia styczeń sty ocak "+
		"января январь",
	"feb february februar février fevrier févr fevr fév febrero febbraio februari fevereiro fev lutego luty lut "+
		"şubat февраля февраль",
	"mar march märz maerz mär mrz mars marzo maart mrt março marco marts marca marzec mart марта март",
	"apr april avril avr abril abr aprile kwietnia kwiecień kwi nisan апреля апрель",
	"may mai mayo maggio mag mei maio maj maja mayıs мая май",
	"jun june juni juin junio giugno giu junho czerwca czerwiec cze haziran июня июнь",
	"jul july juli juillet juil julio luglio lug julho lipca lipiec lip temmuz июля июль",
	"aug august août aout agosto ago augustus augusti sierpnia sierpień sie ağustos августа август",
	"sep sept september septembre septiembre setiembre settembre set setembro września wrzesień wrz eylül сентября "+
		"сентябрь",
	"oct october oktober okt octobre octubre ottobre ott outubro out października październik paź ekim октября октябрь",
	"nov november novembre noviembre novembro listopada listopad lis kasım ноября ноябрь",
	"dec december dezember dez décembre decembre déc diciembre dic dicembre dezembro desember des grudnia grudzień "+
		"gru aralık декабря декабрь",
)

// numberedPeriods are not months, though "Q3 2025" and "Week 12 2025" end as a month does.
var numberedPeriods = numbered("q t h w wk cw kw week quarter wave")

// fillers may stand between the parts of a date.
var fillers = numbered("t st nd rd th er º of the at de del um à às a la las alle ore om kl h m г в 年 月 日 년 월 일")

// zones gives minutes east of UTC.
var zones = map[string]int{
	"z":    0,
	"utc":  0,
	"gmt":  0,
	"wet":  0,
	"west": 60,
	"bst":  60,
	"cet":  60,
	"mez":  60,
	"cest": 120,
	"mesz": 120,
	"eet":  120,
	"eest": 180,
	"msk":  180,
	"ist":  330,
	"sgt":  480,
	"hkt":  480,
	"awst": 480,
	"jst":  540,
	"kst":  540,
	"aest": 600,
	"aedt": 660,
	"nzst": 720,
	"nzdt": 780,
	"brt":  -180,
	"edt":  -240,
	"est":  -300,
	"cdt":  -300,
	"cst":  -360,
	"mdt":  -360,
	"mst":  -420,
	"pdt":  -420,
	"pst":  -480,
	"akdt": -480,
	"akst": -540,
	"hst":  -600,
}

// parts are the pieces of a date, before any is known to be the day or the year.
type parts struct {
	numbers [3]token
	count   int
	// month is set where it is named.
	month int
	// shortYear is set for "Mar-25" and "Mar '25", which are months, as "Mar 25" is not.
	shortYear bool

	clock      [3]int
	clockCount int
	nanos      int
	half       string // "am" or "pm".
	zoned      bool
	offset     int // In minutes.
	broken     bool
	// stopped is set where a word that has no place in a date ended it.
	stopped bool
}

// read takes tokens up to a word that has no place in a date, and returns those after it.
// So "Reviewed in Canada on" falls away, and numbers scattered through a sentence make no date.
func (p *parts) read(tokens []token) []token {
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		var next token
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		// "ago" is also Spanish for August, and "h" and "m" may stand in a time.
		isAge := t.text == "ago" && i > 0 && (tokens[i-1].text == "h" || tokens[i-1].text == "m")
		if t.numeric {
			i += p.readNumber(t, next)
		} else if isAge || !p.readWord(t, next) {
			p.stopped = true
			return tokens[i+1:]
		}
	}
	return nil
}

// readNumber returns 1 if it took the next token too.
func (p *parts) readNumber(t, next token) int {
	dated := p.count == 3 || p.count == 2 && p.month != 0
	sign := strings.TrimSpace(t.gap)
	switch {
	case dated && p.clockCount >= 2 && (sign == "+" || sign == "-"),
		p.clockCount >= 2 && len(t.text) == 4 && (sign == "+" || t.gap == " -"):
		return p.readOffset(t, next, sign)
	case p.clockCount == 3 && (t.gap == "." || t.gap == ","):
		p.nanos = t.value
		for range 9 - min(9, len(t.text)) {
			p.nanos *= 10
		}
	case dated && p.clockCount == 0 && len(t.text) == 6:
		p.clock, p.clockCount = [3]int{t.value / 10000, t.value / 100 % 100, t.value % 100}, 3
	case p.clockCount < 3 && len(t.text) <= 2 &&
		(dated || next.numeric && next.gap == ":" || p.clockCount > 0 && t.gap == ":"):
		p.clock[p.clockCount] = t.value
		p.clockCount++
	case p.count == 0 && len(t.text) == 8:
		p.numbers = [3]token{
			{text: t.text[:4], value: t.value / 10000}, {text: t.text[4:6], value: t.value / 100 % 100},
			{text: t.text[6:], value: t.value % 100},
		}
		p.count = 3
	case dated || len(t.text) == 3 || len(t.text) > 4:
		p.broken = true
	default:
		p.shortYear = p.month != 0 && p.count == 0 && len(t.text) == 2 && (sign == "-" || sign == "'" || sign == "’")
		p.numbers[p.count] = t
		p.count++
	}
	return 0
}

func (p *parts) readOffset(t, next token, sign string) (taken int) {
	hours, minutes := t.value, 0
	if len(t.text) > 2 {
		hours, minutes = t.value/100, t.value%100
	} else if next.numeric && next.gap == ":" {
		minutes, taken = next.value, 1
	}
	p.broken = p.broken || hours > 14 || minutes > 59
	p.zoned, p.offset = true, hours*60+minutes
	if sign == "-" {
		p.offset = -p.offset
	}
	return taken
}

// readWord reports whether the word belongs in a date.
func (p *parts) readWord(t, next token) bool {
	offset, isZone := zones[t.text]
	switch {
	case p.clockCount > 0 && (t.text == "am" || t.text == "pm"):
		p.half = t.text
	case p.clockCount > 0 && (t.text == "a" || t.text == "p") && next.text == "m":
		p.half = t.text + "m"
	case isZone:
		if !p.zoned {
			p.zoned, p.offset = true, offset
		}
	case months[t.text] != 0 && p.count < 2:
		p.month = months[t.text] // The last one holds, since "mar." is also a Tuesday.
	default:
		return fillers[t.text] != 0
	}
	return true
}

func (p *parts) complete() bool {
	switch {
	case p.broken:
		return false
	case p.month != 0:
		return p.count > 0
	}
	return p.count == 3 || p.count == 2 && len(p.numbers[0].text)+len(p.numbers[1].text) > 4
}

// ordered reports whether the date is three numbers that do not start with a full year.
func (p *parts) ordered() bool {
	return p.month == 0 && p.count == 3 && len(p.numbers[0].text) < 4 && year(p.numbers[2]) != 0
}

// ambiguous reports whether the order of day and month changes the date.
func (p *parts) ambiguous() bool {
	a, b := p.numbers[0].value, p.numbers[1].value
	return p.ordered() && a != b && min(a, b) >= 1 && max(a, b) <= 12
}

// provenOrder returns the only order in which the date exists, if there is one.
func (p *parts) provenOrder() Order {
	a, b := p.numbers[0].value, p.numbers[1].value
	switch {
	case !p.ordered() || min(a, b) < 1 || min(a, b) > 12 || max(a, b) <= 12 || max(a, b) > 31:
		return ""
	case a > b:
		return DayFirst
	}
	return MonthFirst
}

// usualOrder returns the order that the punctuation stands for: every locale that writes
// 04.03.2025 has the day first, and "03 4, 2025" is American. Slashes and dashes tell nothing.
func (p *parts) usualOrder() Order {
	first, second := p.numbers[1].gap, p.numbers[2].gap
	switch {
	case strings.HasPrefix(first, ".") && strings.HasPrefix(second, "."):
		return DayFirst
	case first == " " && second == ", ":
		return MonthFirst
	}
	return ""
}
