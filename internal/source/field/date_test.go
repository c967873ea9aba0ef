package field

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"opine/schemas"
)

var exported = time.Date(2025, 3, 31, 12, 0, 0, 0, time.UTC)

// spellings lists, for each time, ways to write it that need no order.
var spellings = map[string][]string{
	"2025-03-04T10:00:00Z": {
		"2025-03-04T10:00:00Z", "2025-03-04 10:00:00 UTC", "2025-03-04t10:00", "2025-03-04T11:00:00+01:00",
		"2025-03-04 05:00:00 -0500",
		"2025-03-04 02:00:00-08", "2025-03-04T15:30:00.000+0530", "2025-03-04 11:00:00 +0100 CET", "20250304T100000Z",
		"20250304100000",
		"2025/03/04 11:00:00 AM GMT+1", "2025/03/04 5:00:00 a.m. EST", "Tue, 04 Mar 2025 10:00:00 GMT",
		"Tue Mar 04 05:00:00 -0500 2025",
		"Tue Mar 04 2025 11:00:00 GMT+0100 (Central European Standard Time)", "March 4, 2025 at 10:00\u202fAM",
		"March 4th 2025, 10am",
		"04.03.2025 10:00", "4.3.2025 10.00.00", "4 mars 2025 à 10h00", "4. März 2025 um 10:00 Uhr",
		"10:00 4 March 2025", "2025-03-04T11:00+01:00[Europe/Paris]",
		"1741082400", "1741082400.0", "1741082400000", "1741082400000000", "1741082400000000000", "1.7410824E9",
		"/Date(1741082400000+0100)/",
		"45720.4166666667", "45720,41666667",
	},
	"2025-03-04T00:30:00.25Z": {"2025-03-04T00:30:00.25Z", "Mar 4, 2025 12:30:00.250 AM", "1741048200.25"},
	"2025-03-21T22:05:00Z":    {"3/21/25 10:05 PM", "21/03/2025 22:05", "21-03-2025, 10:05 p. m."},
	"2000-12-10T04:31:50Z":    {"976422710000"},
	"2025-03-04": {
		" 2025-03-04 ", "2025/3/4", "２０２５／３／４", "2025.03.04", "20250304", "45720", "04.03.25", "4. 3. 2025",
		"03 4, 2025", "4-Mar-25", "04MAR2025", "Mar. 4, 2025",
		"2025-Mar-04", "Tuesday, March 4, 2025", "the 4th of March 2025",
		"Reviewed in the United States on March 4, 2025", "Reviewed: 4 March 2025",
		"Rezension aus Deutschland vom 4. März 2025", "Commenté en France le 4 mars 2025", "mar, 4 de marzo de 2025",
		"4 maart 2025", "4 marca 2025",
		"2025年3月4日に日本でレビュー済み", "user123 wrote a review 4 Mar 2025", "Updated Mar 4, 2025", "Mar 4", "27 days ago",
	},
	"2024-08-04": {"4 ago 2024", "Aug 4"},
	"2025-03": {
		"2025-03", "March 2025", "Date of stay: March 2025", "03/2025", "3.2025", "Mar-25", "Mar '25", "202503",
		"marzo de 2025", "2025年3月",
	},
	"2025-03-10": {
		"3 weeks ago", "Edited three weeks ago", "vor 3 Wochen", "il y a 3 semaines", "hace 3 semanas",
		"3 settimane fa", "3w",
	},
	"2025-03-30":           {"Yesterday", "a day ago", "gestern"},
	"2025-03-31T11:00:00Z": {"an hour ago", "60 mins ago", "1h ago"},
	"2025-02":              {"a month ago", "last month", "vor einem Monat"},
	"2024-03":              {"a year ago", "il y a un an", "1y"},
	"null":                 {"", " ", "N/A", "NaT", "null", "0", "0000-00-00 00:00:00"},
}

func spelt(date Date) string {
	text, _ := json.Marshal(date.Time)
	return strings.Trim(string(text), `"`)
}

func TestDatesAreReadAsPeopleWriteThem(t *testing.T) {
	for want, values := range spellings {
		for _, value := range values {
			if date, err := (Dates{Now: exported}).Parse(value); err != nil || spelt(date) != want {
				t.Errorf("%q gave %s, %v; want %s", value, spelt(date), err, want)
			}
		}
	}
}

func TestWhatIsNoDateIsUndatedWithItsCause(t *testing.T) {
	for want, values := range map[error][]string{
		ErrNoDate: {
			"soon", "2025", "4", "4.5", "31/02/2025", "13/13/2025", "2025-03-04 25:61", "4 Reviews , 1 Follower",
			"3 weeks", "1.74108E+12", "2.1.5",
			"I may order 2 more in 2025", "10:00", "12345678", "2025-13", "March", "Q3 2025", "Week 12 2025", "5m ago",
		},
		ErrAmbiguous: {"03/04/2025", "3-4-25 10:00"},
		ErrRelative:  {"3 weeks ago", "today", "Mar 4"},
		errYear:      {"0001-01-01T00:00:00Z", "9999-12-31", "1899-12-30"},
	} {
		for _, value := range values {
			if date, err := (Dates{}).Parse(value); !errors.Is(err, want) || date != undated {
				t.Errorf("%q gave %s, %v; want %v", value, spelt(date), err, want)
			}
		}
	}
}

func TestOrderAndZoneSettleWhatADateLeavesOpen(t *testing.T) {
	east := time.FixedZone("", 3600)
	for _, c := range []struct {
		dates       Dates
		value, want string
	}{
		{Dates{Order: DayFirst}, "03/04/25", "2025-04-03"},
		{Dates{Order: MonthFirst}, "03.04.25", "2025-03-04"},
		{Dates{Order: YearFirst}, "03/04/25", "2003-04-25"},
		{Dates{Order: DayFirst}, "2025-03-04", "2025-03-04"},
		{Dates{Order: DayFirst}, "03/21/2025", "null"},
		{Dates{Zone: east}, "2025-03-04 00:30", "2025-03-03T23:30:00Z"},
		{Dates{Zone: east}, "2025-03-04 00:30Z", "2025-03-04T00:30:00Z"},
		{Dates{Zone: east}, "2025-03-04", "2025-03-04"},
	} {
		if date, _ := c.dates.Parse(c.value); spelt(date) != c.want {
			t.Errorf("%q with %v gave %s, want %s", c.value, c.dates, spelt(date), c.want)
		}
	}
}

func TestAColumnDecidesItsOrderOnceOrSaysWhyNot(t *testing.T) {
	for values, want := range map[string]string{
		"03/04/2025|21/03/2025":                        "dmy",
		"3/4/25|soon|3/21/25":                          "mdy",
		"03.04.2025":                                   "dmy",
		"03.04.2025|03.21.2025":                        "mdy",
		"2025-03-04|04/04/2025":                        "",
		strings.Repeat("3/21/2025|", 50) + "21/3/2025": "mdy",
		"2025-03-04|03/04/2025|04/05/2025": `"03/04/2025" on line 2 could have its day or its month ` +
			`first, and no other date decides`,
		"21/03/2025|03/21/2025": `"21/03/2025" on line 1 has its day first, ` +
			`and "03/21/2025" on line 2 its month`,
		"25/03/04|25/03/21|25/04/01|24/12/30|25/01/15|-": `"25/03/04" on line 1 could have its day or its year first`,
	} {
		var column DateColumn
		for i, value := range strings.Split(values, "|") {
			column.Observe(value, i+1)
		}
		order, err := column.Order()
		if err != nil {
			order = Order(err.Error())
		}
		if string(order) != want {
			t.Errorf("%s gave %q", values, order)
		}
	}
}

// Whatever is read must fit the database, and read the same from the message that carries it.
func FuzzDates(f *testing.F) {
	for _, values := range spellings {
		for _, value := range values {
			f.Add(value, uint8(len(value)))
		}
	}
	f.Fuzz(func(t *testing.T, value string, order uint8) {
		date, err := Dates{Now: exported, Order: []Order{"", DayFirst, MonthFirst, YearFirst}[order%4]}.Parse(value)
		if err != nil && date != undated {
			t.Fatalf("%q gave both %v and %v", value, date, err)
		}
		text, _ := json.Marshal(date.Time)
		var again schemas.Time
		if err := json.Unmarshal(text, &again); err != nil || !again.At.Equal(date.At) ||
			again.Precision != date.Precision {
			t.Fatalf("%q gave %v, which is read back as %v, %v", value, date, again, err)
		}
		new(DateColumn).Observe(value, 1)
	})
}
