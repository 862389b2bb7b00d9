package infer

import (
	"slices"
	"strings"
	"unicode"

	"joinery/kg"
	"joinery/kg/words"
)

// Text with more values than this is looked up, not grouped by.
const maxGroups = 1000

var (
	calendarParts = words.Set("year yr quarter qtr month week weekday day dow dom moy qoy hour")
	// classWords name a number that sorts rows into classes, and lookupWords one that is only looked up.
	classWords  = words.Set("status type kind class category group tier level priority grade gender sex flag floor version revision")
	lookupWords = words.Set("zip zipcode postcode phone telephone fax mobile isbn ean upc barcode ssn sku line sequence seq index extension")
	placeWords  = words.Set("lat latitude lon lng longitude")

	nameWords        = words.Set("name title label nom nombre")
	ownQualifiers    = words.Set("full display company business official english")
	givenNames       = words.Set("firstname givenname forename fname first vorname prenom")
	familyNames      = words.Set("lastname familyname surname lname last nachname")
	descriptionWords = words.Set("description desc")
	regionWords      = words.Set("city town county district state province region country")
	contactingWords  = words.Set("email mail phone fax url password path address comment note")
)

// role says what a column is good for, unless it turns out to be its table's label.
func role(f *field) kg.Role {
	switch {
	case holdsTime(f.Column):
		return kg.Time
	case !f.Kind.IsScalar() || f.Form == kg.Prose:
		return ""
	case f.refers != nil || f.Kind == kg.UUID || f.inKey() && len(f.of.PrimaryKey) == 1:
		return kg.Identifier
	case f.Kind == kg.Boolean || f.Form == kg.Flag && !f.measure:
		return kg.Group
	case f.Kind.IsNumber():
		return numberRole(f)
	}
	return textRole(f)
}

func numberRole(f *field) kg.Role {
	last := f.said.last()
	switch {
	case isCalendarPart(f) || f.Kind == kg.Integer && classWords[last] && len(f.Values) > 0:
		return kg.Group
	case f.keyLike || lookupWords[last] && !f.measure || f.inKey() && !f.measure:
		return kg.Identifier
	case f.said.says(placeWords):
		return ""
	}
	return kg.Measure
}

// isCalendarPart tells "order_year" from "years_employed", "vacation_hours" and "sales_last_year".
func isCalendarPart(f *field) bool {
	_, high := f.bounds()
	if f.Kind == kg.Decimal || high > 9999 || f.said.has("per") || !f.said.says(calendarParts) {
		return false
	}
	return phrase(words.Apart(f.Name)).says(calendarParts) // as written, so not in the plural
}

func textRole(f *field) kg.Role {
	repeats := f.Distinct > 0 && f.Distinct <= maxGroups && f.variety() <= 0.5
	switch {
	case f.keyLike && (!f.loose || len(f.Values) == 0 || f.Unique), lookupWords[f.said.last()] && !repeats:
		return kg.Identifier
	case f.said.says(contactingWords) && (!repeats || f.Nulls*2 > f.of.Rows):
		return ""
	case len(f.Values) > 0 || repeats || regionWords[f.said.last()]:
		return kg.Group
	}
	return ""
}

// findLabel picks the columns by which people know a row. A name that many rows share, as a customer's in a list of sales, is none.
func findLabel(e *entity) []*field {
	texts := e.all(func(f *field) bool {
		partOfKey := f.inKey() && len(e.PrimaryKey) > 1
		return f.Kind == kg.Text && f.Form == "" && f.refers == nil && !partOfKey && thingOf(f) == nil
	})
	label := best(texts, labelScore)
	if label != nil && namesOwnRow(label) && !label.said.has("title") {
		return []*field{label}
	}
	if person := personName(texts, e.noun); person != nil && listsPeople(e, person) {
		return person
	}
	if label == nil {
		return nil
	}
	return []*field{label}
}

func labelScore(f *field) float64 {
	enough := 0.9
	if f.of.referenced || f.of.History != nil {
		enough = 0.3 // the rows are things of their own, so two may share a name
	}
	switch {
	case namesOwnRow(f) && (f.variety() >= enough || f.of.referenced && f.Distinct > maxGroups):
		return 3 + f.variety()
	case f.said.says(descriptionWords) && f.of.referenced && f.variety() >= 0.9:
		return 1.5
	case f.keyLike || !f.Unique || f.variety() < 0.8:
		return 0
	case nameWords[f.said.last()]:
		return 2 + f.variety()
	case f.said.says(contactingWords) || !holdsWords(f):
		return 0
	}
	return f.variety()
}

// holdsWords tells names from codes such as 5AC0 and /1/3/, in which letters are fewer than two in three.
func holdsWords(f *field) bool {
	letters, others := 0, 0
	for _, r := range strings.Join(slices.Concat(f.Values, f.Examples), "") {
		if unicode.IsLetter(r) || unicode.IsMark(r) {
			letters++
		} else if !unicode.IsSpace(r) {
			others++
		}
	}
	return letters >= 2*others
}

// namesOwnRow recognises "name", "title", "product_name" in products, and "city" in cities.
func namesOwnRow(f *field) bool { return isNameOf(f, f.of.noun) }

func isNameOf(f *field, noun phrase) bool {
	if !nameWords[f.said.last()] {
		return f.said.glued() == noun.glued()
	}
	return isAbout(f.said[:len(f.said)-1], noun)
}

// isAbout reports whether the words before "name" leave it the name of the noun itself.
func isAbout(qualifier, noun phrase) bool {
	qualifier = slices.DeleteFunc(slices.Clone(qualifier), func(word string) bool { return ownQualifiers[word] })
	short, long := qualifier.glued(), noun.glued()
	isStart := len(noun) == 1 && len(short) > 1 && strings.HasPrefix(long, short)
	return strings.HasSuffix(long, short) || isStart || words.Abbreviates(short, long)
}

// personName finds a first and a last name that are the noun's own.
func personName(texts []*field, noun phrase) []*field {
	part := func(names map[string]bool) *field {
		return best(texts, func(f *field) float64 {
			for i := range f.said {
				if names[f.said[i:].glued()] && isAbout(f.said[:i], noun) {
					return 1
				}
			}
			return 0
		})
	}
	given, family := part(givenNames), part(familyNames)
	if given == nil || family == nil {
		return nil
	}
	return []*field{given, family}
}

func listsPeople(e *entity, name []*field) bool {
	namedSo := partyWords[e.noun.last()] || peopleWords[e.noun.last()]
	return !e.noun.says(documentWords) && (e.referenced || namedSo || max(name[0].variety(), name[1].variety()) >= 0.8)
}
