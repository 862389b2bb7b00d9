package words

// schemaWords are the words that names of tables and columns are commonly made of, in the singular.
var schemaWords = Set(`
	id key no num nbr number code ref sk fk pk uuid guid type kind class category subcategory group segment status state flag name
	title label description desc comment note text line item detail header history level rank tier priority mode method reason
	first last middle full given family sur nick short long display home work main primary original new old current previous next
	to from by of via at on in per is has for each up min max avg average total sub subtotal grand net gross extended ext list unit
	base standard actual target quota budget forecast limit due paid unpaid open opening closed closing valid effective start end begin
	date time timestamp datetime day week month quarter year hour minute second period fiscal calendar birth hire join signup
	create created update updated modified deleted required requested shipped delivered delivery ordered sold received rejected
	returned cancelled approved posted expiry expiration commit receipt change snapshot version revision sequence seq alternate legacy external
	amount amt price cost value quantity qty count rate ratio percent pct fee charge tax vat tip discount coupon freight shipping
	revenue sale profit margin balance bal credit debit salary wage pay bonus commission weight height width length size volume score
	rating stock stocked inventory hand avail available reorder retail wholesale supply buy sell selling purchase refund return
	order invoice payment transaction booking reservation rental shipment ship bill billing ticket cart check contract subscription
	loan claim policy account acct ledger currency exchange card bank offer promotion promo campaign channel plan
	customer cust client user member person people contact employee emp staff manager mgr supervisor boss rep representative agent
	owner author publisher supplier supp vendor shipper carrier seller buyer partner company business entity organization
	support report parent child student teacher instructor advisor patient doctor player team driver guest host
	product prod part brand model sku component assembly material service media track album artist genre playlist film movie book
	course section project task job role department dept division office branch store shop warehouse location site room
	address street city town county district province region territory country nation zip postal post phone fax email mail web url
	market mkt origin destination source language measure review event session visit
	candidate mandate validate username filename surname nickname holiday weekday birthday format within into today income
	outstanding percentage payroll checkout overdue prototype stereotype consolidate accommodate reagent forename lifetime`)

// endings say what a column holds even after a word that is not known, as in "dockdate" and "fleetmanagerid".
var endings = Set("name date amount price cost quantity qty total number type status rep manager owner supervisor agent user")

// Apart is OfName, but it also splits words that are run together, as they are where a database folds names to one case:
// "supportrepid" is support, rep, id.
func Apart(name string) []string {
	var parts []string
	for _, word := range OfName(name) {
		parts = append(parts, unglue(word)...)
	}
	return parts
}

const (
	shortestHead  = 3
	shortestGlued = 4
	longestGlued  = 64
)

func unglue(word string) []string {
	if len(word) < shortestGlued || len(word) > longestGlued || isSchemaWord(word) {
		return []string{word}
	}
	// fewest[i] is the shortest way to spell word[i:] in known words.
	fewest := make([][]string, len(word)+1)
	fewest[len(word)] = []string{}
	for start := len(word) - 2; start >= 0; start-- {
		for end := start + 2; end <= len(word); end++ {
			shorter := fewest[end] != nil && (fewest[start] == nil || len(fewest[end])+1 < len(fewest[start]))
			if shorter && isSchemaWord(word[start:end]) {
				fewest[start] = append([]string{word[start:end]}, fewest[end]...)
			}
		}
	}
	if fewest[0] != nil {
		return fewest[0]
	}
	for start := shortestHead; start < len(word); start++ {
		if len(fewest[start]) > 0 && endings[fewest[start][0]] {
			return append([]string{word[:start]}, fewest[start]...)
		}
	}
	return []string{word}
}

func isSchemaWord(word string) bool { return schemaWords[word] || schemaWords[Singular(word)] }
