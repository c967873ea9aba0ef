package field

import (
	"regexp"
	"strings"
	"unicode"
)

// What columns and fields call the time of writing and that of the last edit: best first, in lower case and
// without accents, spaces or punctuation. A name that ends in ? has other meanings too.
const (
	TimeNames = `unixreviewtime reviewtimestamp submitdateandtime submitmillissinceepoch dategmt isodate date datetime
		dateofreview datereviewed reviewedat reviewedon reviewed? datex publishedatdate publisheddate
		publishedat publishedon datepublished publicationdate publishdate publishtime publishat published?
		posteddate postedat postedon dateposted postdate posted? written? writtenon datewritten datecreatedgmt
		createdat createddate createdon createdtime createtime created datecreated creationdate creationtime
		timecreated timestampcreated submittedat submitted? submitdate submissiondate submissiontime
		datesubmitted recordeddate completiontime timestamp time unixtime at? datum bewertungsdatum erstelltam
		zeitstempel datedelavis datedepublication horodateur horodatage fecha marcatemporal carimbodedatahora
		tijdstempel tarih дата 日期 日付 data? enddate? startdate? starttime? day? when? relativedate?
		dateofexperience? experiencedate? dateofstay? staydate? stayedin? traveldate? datestayed? yearmonth?
		month?`
	UpdateNames = `lastupdatedateandtime lastupdatemillissinceepoch updatedat updateddate updatedon updatetime
		updated dateupdated timestampupdated lastupdated lastupdatedat lastupdate lastmodified lastmodifiedat
		lastmodifieddate lastmodificationtime modifiedat modifieddate datemodified modified editedat editeddate
		lastedited edited? isodateoflastedit geandertam`
)

// NamesNPS matches, in lower case, the name of a survey's question from 0 to 10, where 0 is an answer.
var NamesNPS = regexp.MustCompile(`recommend|empfehl|\bnps|0\s*(-|–|to)\s*10\b`)

// TimeName is a name that can only mean a review's time.
type TimeName struct {
	// Rank is lowest for the best name.
	Rank int
	// OfEdit is set for the time of the last edit, which ranks after every time of writing.
	OfEdit bool
}

var timeNames = func() map[string]TimeName {
	all := map[string]TimeName{}
	for i, names := range []string{TimeNames, UpdateNames} {
		// The review's own time beats a bare one, which may be that of its event.
		for _, prefix := range []string{"review", ""} {
			for name := range strings.FieldsSeq(names) {
				if _, listed := all[prefix+name]; !listed && !strings.HasSuffix(name, "?") {
					all[prefix+name] = TimeName{Rank: len(all), OfEdit: i > 0}
				}
			}
		}
	}
	return all
}()

// LookUpTimeName knows a name in any spelling, such as created_at, createdAt or REVIEW_DATE_UTC.
func LookUpTimeName(name string) (_ TimeName, known bool) {
	const longest = 40
	if len(name) > longest {
		return TimeName{}, false
	}
	plain := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	found, known := timeNames[strings.TrimSuffix(plain, "utc")]
	return found, known
}
