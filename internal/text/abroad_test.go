package text

import (
	"slices"
	"strings"
	"testing"
)

func TestSentencesEndByTheRulesOfTheirLanguage(t *testing.T) {
	// Each | stands for a boundary and is otherwise not part of the text.
	for _, marked := range []string{
		"Es fehlt vieles, z. B. Handtücher bzw. Seife.| Das ist u.a. Ihre Schuld.",
		"Ich habe am 3. Mai bestellt, es kam nach ca. 4 Wochen inkl. Rechnung.| Note 5.| Nie wieder.",
		"Am 12.3. bestellt, im 2. Versuch geliefert.| Kabel, Stecker usw.| Alles fehlte.",
		"Er sagte „Das geht nicht.“| Wir sind dann gegangen.",
		"Schnelle Lieferung| Die Ware ist leider kaputt",
		"L'hôtel est sale !| M. Martin et Mme. Petit ont dit « C'est normal. »| Quelle honte ?| Jamais plus.",
		"Il manque des pièces, p. ex. les vis, etc. et la notice.| J'attends env. 3 semaines.",
		"¿Dónde está mi pedido?| ¡Qué vergüenza!|¿Nadie responde?",
		"El Sr. García no vino.|¿Por qué?| Faltan cosas, p. ej. las toallas.| Tiene vistas al mar.| nada que ver.| fin",
		"Il sig. Rossi è gentile.| Mancano sapone, carta ecc. e l'acqua è fredda.| Mai più.",
		"Er ontbreekt veel, bijv. de kabel en o.a. de doos.| Dhr. Jansen belde i.v.m. de retour.| Nooit meer.",
		"A Sra. Silva não ajudou.| Fica na Av. Paulista, perto do mar.| não volto mais",
	} {
		var want []string
		for part := range strings.SplitSeq(marked, "|") {
			want = append(want, strings.TrimSpace(part))
		}
		r := Read("", strings.ReplaceAll(marked, "|", ""), allSeven(t))
		if got := slice(r.Text, r.Sentences); !slices.Equal(got, want) {
			t.Errorf("in %q, got %q, want %q", r.Language, got, want)
		}
	}
}

// A theme's member has no language, so each spelling must give the name without one too.
func TestAnAspectIsNamedInItsLanguageAndSoIsAThemesMember(t *testing.T) {
	for language, names := range map[string]string{
		"de": `bett: Betten, die Betten; handtuch: Handtücher; preis: Preise, Preises; zimmer: Zimmern;
			buchung: Buchungen; größe: Größen; lieferzeit: Lieferzeiten; kaufpreis: Kaufpreise; versandkosten;
			preis-leistungs-verhältnis; hotel: Hotels; qualität der produkte; essen`,
		"es": `habitación: Habitaciones, las habitaciones; hotel: hoteles; luz: luces; cama: camas; autobús;
			toalla de baño: toallas de baño; habitación doble: habitaciones dobles; calidad de los productos`,
		"fr": `colis: le colis; hôtel: l'hôtel, L’hôtel, les hôtels; chambre: Chambres; frais de port; repas; temps;
			bijou: bijoux; délai de livraison: délais de livraison; petit-déjeuner: petits-déjeuners; service client;
			choix des produits; boucle d'oreille: boucles d'oreille`,
		"it": `camera: le camere; prezzo: prezzi; pacco: pacchi; materasso: materassi; albergo: l'albergo, gli alberghi;
			tempo di attesa: tempi di attesa; deposito bagagli; colazione`,
		"nl": `bed: bedden; prijs: de prijzen; kamer: kamers; foto: foto's; verzendkosten; vlees; gerecht: gerechten;
			levertijd: levertijden; kleine kamer: kleine kamers; keuken`,
		"pt": `informação: informações; hotel: hotéis; lençol: os lençóis; viagem: viagens; quarto: quartos; ônibus;
			café da manhã`,
		"en": `battery: batteries; date; note; case; panini; las vegas; o ring; die cast; oven; pico de gallo`,
	} {
		for line := range strings.SplitSeq(names, ";") {
			want, spellings, _ := strings.Cut(strings.TrimSpace(line), ": ")
			for aspect := range strings.SplitSeq(strings.TrimSuffix(want+", "+spellings, ", "), ", ") {
				if got, member := AspectName(aspect, language), AspectName(aspect, ""); got != want || member != want {
					t.Errorf("%q is named %q in %s, and %q as a member, want %q", aspect, got, language, member, want)
				}
			}
		}
	}
}

func TestAnElidedArticleIsNoPartOfAnAspectUnlessTheReviewIsEnglish(t *testing.T) {
	for marked, want := range map[string]string{
		"|L'hôtel| est sale.":                       "hôtel",
		"Une chambre |d’hôtel| très sale.":          "hôtel",
		"J'adore |l'application|.":                  "application",
		"|L'app| super":                             "app", // Its language cannot be told.
		"|L'hotel| ok":                              "hotel",
		"La posizione |dell'albergo| è ottima.":     "albergo",
		"Siamo stati bene |nell’appartamento|.":     "appartamento",
		"Non tornerò mai più in |quest'albergo|.":   "albergo",
		"|L'Oreal| is great, and I would buy more.": "l'oreal",
		"We were served by |D'Angelo| all night.":   "d'angelo",
	} {
		aspect := strings.Split(marked, "|")[1]
		language := Read("", strings.ReplaceAll(marked, "|", ""), allSeven(t)).Languages[0]
		if got, member := AspectName(aspect, language), AspectName(aspect, ""); got != want || member != want {
			t.Errorf("%q is named %q in %q, and %q as a member, want %q", marked, got, language, member, want)
		}
	}
}
