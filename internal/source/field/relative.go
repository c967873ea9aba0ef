package field

import (
	"slices"
	"time"
)

// The units of a relative date, as they are numbered in units.
const (
	inSeconds = iota + 1
	inMinutes
	inHours
	inDays
	inWeeks
	inMonths
	inYears
)

var (
	units = numbered(
		"s sec secs second seconds moment moments sekunde sekunden seconde secondes segundo segundos secondo "+
			"secondi seconden",
		"min mins minute minutes minuten minuto minutos minuti minuut",
		"h hr hrs hour hours stunde stunden heure heures hora horas ora ore uur",
		"d day days tag tagen jour jours día días dia dias giorno giorni dag dagen",
		"w wk wks week weeks woche wochen semaine semaines semana semanas settimana settimane weken",
		"mo mos month months monat monaten mois mes meses mês mese mesi maand maanden",
		"y yr yrs year years jahr jahren an ans año años ano anos anno anni jaar",
	)
	// pastMarkers tell "3 weeks ago" from "3 weeks". The "il" is that of "il y a".
	pastMarkers = numbered("ago last vor il hace fa há atrás geleden")
	// namedDays are numbered from today back.
	namedDays = numbered("today now heute aujourd hoy oggi hoje vandaag",
		"yesterday gestern hier ayer ieri ontem gisteren")
	smallWords = numbered("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
		"twelve")
)

// fromRelative reads "3 weeks ago" and its like, no more precisely than they are meant.
func (d Dates) fromRelative(tokens []token) (Date, error) {
	const mostWords = 8
	count, unit, past := 1, 0, false
	for i, t := range tokens {
		switch {
		case t.numeric:
			count = t.value
		case smallWords[t.text] != 0:
			count = smallWords[t.text]
		case namedDays[t.text] != 0 && !slices.ContainsFunc(tokens[:i], func(t token) bool { return t.numeric }):
			return d.ago(namedDays[t.text]-1, inDays, len(tokens) <= mostWords)
		case units[t.text] != 0 && (t.text != "y" || i > 0 && tokens[i-1].numeric) &&
			(t.text != "an" || i == len(tokens)-1):
			unit = units[t.text]
		}
		past = past || pastMarkers[t.text] != 0
		if past && unit != 0 {
			break
		}
	}
	terse := len(tokens) == 2 && tokens[0].numeric && tokens[1].gap == "" // "3w"
	return d.ago(count, unit, unit != 0 && (past || terse) && count < 1000 && len(tokens) <= mostWords)
}

func (d Dates) ago(count, unit int, understood bool) (date Date, err error) {
	if !understood {
		return undated, ErrNoDate
	}
	if d.Now.IsZero() {
		return undated, ErrRelative
	}
	switch unit {
	case inSeconds:
		date = instant(d.Now.Add(-time.Duration(count) * time.Second))
	case inMinutes:
		date = instant(d.Now.Add(-time.Duration(count) * time.Minute))
	case inHours:
		date = instant(d.Now.Add(-time.Duration(count) * time.Hour))
	case inDays, inWeeks:
		if unit == inWeeks {
			count *= 7
		}
		at := d.Now.AddDate(0, 0, -count)
		date, err = d.day(at.Year(), int(at.Month()), at.Day(), parts{})
	default:
		if unit == inYears {
			count *= 12
		}
		at := time.Date(d.Now.Year(), d.Now.Month()-time.Month(count), 1, 0, 0, 0, 0, time.UTC)
		date, err = month(at.Year(), int(at.Month()))
	}
	date.Relative = true
	return date, err
}
