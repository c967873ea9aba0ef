package field

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // So a date is the same on a system without the zone database.
	"unicode"
)

var errZone = errors.New("the date names a time zone that is not known")

var (
	// zonePath is a name of the IANA database, like America/Los_Angeles.
	zonePath = regexp.MustCompile(`(?i)\b(Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Brazil|Canada|` +
		`Chile|Etc|Europe|Indian|Mexico|Pacific|US)(/[a-z][\w+-]*){1,2}`)
	// zoneWords is a zone in words, like "Pacific Standard Time", or in capitals, right after the time of day.
	zoneWords = regexp.MustCompile(`:\d\d(?:[.,]\d+)?\s*(?i:[ap]\.?m\.?)?[\s(\[]+` +
		`(?:(?i:([a-z. ]+?)(?: standard| daylight| summer)? time\b)|([A-Z]{2,4})\b)`)
	// zonesByWord has the zones that are not in zones, since few of them have one offset all year.
	zonesByWord = map[string]string{
		"pacific": "America/Los_Angeles", "pt": "America/Los_Angeles",
		"mountain": "America/Denver", "mt": "America/Denver",
		"central": "America/Chicago", "ct": "America/Chicago",
		"eastern": "America/New_York", "et": "America/New_York",
		"central european": "Europe/Paris", "central europe": "Europe/Paris", "w. europe": "Europe/Paris",
		"british": "Europe/London", "india": "Asia/Kolkata", "china": "Asia/Shanghai",
		"japan": "Asia/Tokyo", "tokyo": "Asia/Tokyo", "singapore": "Asia/Singapore",
		"australian eastern": "Australia/Sydney", "aus eastern": "Australia/Sydney",
		"acst": "Australia/Darwin", "acdt": "Australia/Adelaide", "sast": "Africa/Johannesburg",
		"wat": "Africa/Lagos", "eat": "Africa/Nairobi", "wib": "Asia/Jakarta", "ict": "Asia/Bangkok",
		"pkt": "Asia/Karachi", "pht": "Asia/Manila", "myt": "Asia/Kuala_Lumpur",
	}
	// loadedZones spares every row the reading of its zone's file.
	loadedZones sync.Map
)

// namedZone returns the zone that a date names, or nil if it names none.
func namedZone(date string) (*time.Location, error) {
	name := zonePath.FindString(date)
	if name == "" {
		if words := zoneWords.FindStringSubmatch(date); words != nil {
			name = zonesByWord[strings.ToLower(words[1]+words[2])]
		}
	}
	if name == "" {
		return nil, nil
	}
	key := strings.ToLower(name)
	if zone, ok := loadedZones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	for _, spelling := range []string{name, capitalised(key)} {
		if zone, err := time.LoadLocation(spelling); err == nil {
			if name == spelling || name == key || name == strings.ToUpper(name) { // Other cases have no bound.
				loadedZones.Store(strings.Clone(name), zone)
			}
			return zone, nil
		}
	}
	return nil, errZone
}

// capitalised turns america/los_angeles into America/Los_Angeles.
func capitalised(name string) string {
	previous := '/'
	return strings.Map(func(r rune) rune {
		starts := previous == '/' || previous == '_'
		if previous = r; starts {
			return unicode.ToUpper(r)
		}
		return r
	}, name)
}
