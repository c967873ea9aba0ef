package text

// This file has the abbreviations of the languages that have a grammar. They share one list, which suits a review in
// two of them, so it has nothing that is a whole word in any.

import (
	"strings"
	"unicode"
)

var (
	// leadingAbbreviations always have more of the sentence after them.
	leadingAbbreviations = setOf(`mr mrs dr dra prof vs incl excl ca bzw ggf evtl inkl exkl zzgl bzgl vgl sog lt wg
		nr hr fr st zb bspw insb mme mmes mlle env réf cf sr sra sres srta aprox ej av avda núm sig sigg dott dottssa avv
		ing bijv bv dhr mevr mw ivm mbt ong zgn exmo exma`)
	// trailingAbbreviations may also end a sentence.
	trailingAbbreviations = setOf(
		`etc usw uvm ecc enz min max mind std sek tel tél str mwst ud uds vd hab pág pag num art
		apto ref ltda rdv gg mio tsd jan janv feb févr okt oct nov dez déc dec dic sept aug`,
	)
	// spacedAbbreviations are also written with a space, as in "z. B.".
	spacedAbbreviations = setOf(`z.b d.h u.a z.t u.u o.ä v.a s.o i.o m.e o.a t.o p.p i.p i.v m.b m.u o.m z.s a.u
		p.ej p.ex p.es p.s`)
	// ordinalLeads come before a German ordinal, as in "am 3. Tag".
	ordinalLeads = setOf(`am im vom zum zur beim ab seit bis der die das den dem des ein eine einen mein meine meinen
		meiner unser unsere jeden jede jedes`)
	months = setOf(`januar februar märz april mai juni juli august september oktober november dezember`)
)

// abbreviatedAbroad is abbreviated for a full stop after a word of several letters.
func (p *passage) abbreviatedAbroad(stop int) bool {
	word, next := strings.ToLower(p.word(stop-1)), stop+1
	switch {
	case leadingAbbreviations[word]:
		return !p.opens(next)
	case !trailingAbbreviations[word]:
		return false
	case p.language == "de": // Every noun has a capital.
		return !p.opens(next)
	}
	return !p.capitalAfter(stop-1, next) && !p.opens(next)
}

// isSpacedAbbreviation reports whether a full stop is either of those in "z. B." or "p.ej.".
func (p *passage) isSpacedAbbreviation(stop int) bool {
	around := func(dot int) bool {
		return p.word(dot) == "." && spacedAbbreviations[strings.ToLower(p.word(dot-1)+"."+p.word(dot+1))]
	}
	return around(stop) || around(stop-2) && !p.opens(stop+1)
}

// isOrdinal reports whether the number at word i, which a full stop follows, is a German ordinal or a day.
func (p *passage) isOrdinal(i int) bool {
	next := i + 2
	if len(p.word(i)) > 2 || p.opens(next) {
		return false
	}
	day := p.word(i-1) == "." && p.glued(i-1) && unicode.IsLower(p.initial(next)) // "am 3.5. bestellt"
	return day || ordinalLeads[strings.ToLower(p.word(i-1))] || months[strings.ToLower(p.word(next))]
}
