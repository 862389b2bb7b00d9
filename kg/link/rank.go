package link

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

const (
	// Neighbourhoods are grown from this many of the best tables, to this many joins.
	seedCount = 12
	reach     = 3.6
	// What a table's evidence is worth after each join.
	decay = 0.8
	// Tables that score below this share of the best are not offered.
	weakest = 0.3
)

// evidence holds, for each word or value of a question, how much it says about each table.
type evidence []map[string]float64

// rankTables orders tables by how well they and their neighbours cover the question together.
func (l *Linker) rankTables(q *Question) {
	clues := l.clues(q)
	own := map[string]float64{}
	for _, clue := range clues {
		for table, weight := range clue {
			own[table] += weight
		}
	}
	scores := map[string]float64{}
	var core []string
	bestCover := 0.0
	seeds := bestFirst(own)
	for _, seed := range seeds[:min(len(seeds), seedCount)] {
		distances := l.graph.Distances([]string{seed}, reach)
		cover, covering := clues.cover(distances)
		if cover > bestCover {
			bestCover, core = cover, append([]string{seed}, covering...)
		}
		for table, distance := range distances {
			scores[table] = max(scores[table], cover*math.Pow(decay, distance))
		}
	}
	for table, score := range own {
		scores[table] += score
	}
	if len(core) > 0 {
		plan, _ := l.graph.Connect(core[:1], core, q.Prefers)
		q.add(core[0])
		for _, step := range plan.Steps {
			q.add(step.To)
		}
	}
	q.Core = len(q.Tables)
	ranked := bestFirst(scores)
	for _, table := range ranked {
		if scores[table] >= weakest*scores[ranked[0]] {
			q.add(table)
		}
	}
}

func (q *Question) add(name string) {
	if table := q.graph.Table(name); !slices.Contains(q.Tables, table) {
		q.Tables = append(q.Tables, table)
	}
}

func (l *Linker) clues(q *Question) evidence {
	var clues evidence
	for _, stem := range slices.Sorted(maps.Keys(q.Stems)) {
		clue := map[string]float64{}
		for _, n := range l.names[stem] {
			said := 0.3 + 0.7*share(n.stems, q.Stems)
			for _, u := range n.uses {
				if u.weight > descriptionWeight {
					u.weight *= said
				}
				clue[u.table.Name] = max(clue[u.table.Name], u.weight)
			}
		}
		clues = append(clues, clue)
	}
	for _, mention := range q.Values {
		clue := map[string]float64{}
		for _, value := range mention.Values {
			clue[value.Table] = valueWeight
			if !mention.Sure {
				clue[value.Table] /= 3
			}
		}
		clues = append(clues, clue)
	}
	for _, clue := range clues {
		rarity := math.Log(1 + float64(len(l.graph.Tables))/float64(max(len(clue), 1)))
		for table := range clue {
			clue[table] *= rarity
		}
	}
	return clues
}

// cover adds up, clue by clue, the best evidence within a neighbourhood, and names the tables that give it.
func (e evidence) cover(distances map[string]float64) (total float64, tables []string) {
	for _, clue := range e {
		best, bestTable := 0.0, ""
		for table, weight := range clue {
			distance, near := distances[table]
			if weight *= math.Pow(decay, distance); near && (weight > best || weight == best && table < bestTable) {
				best, bestTable = weight, table
			}
		}
		if total += best; best > 0 {
			tables = append(tables, bestTable)
		}
	}
	return total, tables
}

func bestFirst(scores map[string]float64) []string {
	return slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
}

// orderValues puts first, among the places that hold a value, those that the question's other words point at.
func (q *Question) orderValues() {
	folded := " " + words.Fold(q.Text) + " "
	// "Revenue in Germany" is about the sales and who bought, though a smaller table further off has that country too.
	var fromMetric map[string]float64
	if at := slices.IndexFunc(q.graph.Terms, func(term kg.Term) bool { return term.Table != "" && saysTerm(term, q.Stems) }); at >= 0 {
		fromMetric = q.graph.Distances([]string{q.graph.Terms[at].Table}, reach)
	}
	fit := func(value kg.Value, phrase string) float64 {
		table := q.graph.Table(value.Table)
		column := table.Column(value.Column)
		score := 2*q.Says(column.Name, column.Synonyms...) + q.SaysTable(table) - float64(value.Kind)
		name := words.Phrase(column.Name)
		if strings.Contains(folded, " "+name+" "+phrase+" ") || strings.Contains(folded, " "+phrase+" "+name+" ") {
			score += 3
		}
		if distance, near := fromMetric[table.Name]; near {
			score += 2 - distance/4 + math.Log10(float64(table.Rows+1))/10
		} else if at := slices.Index(q.Tables, table); at >= 0 {
			score += 1 / float64(at+2)
			if at < q.Core {
				score++
			}
		}
		if column == q.graph.Label(table) {
			score += 0.5
		}
		return score
	}
	for _, mention := range q.Values {
		phrase := words.Fold(mention.Phrase)
		slices.SortStableFunc(mention.Values, func(a, b kg.Value) int { return cmp.Compare(fit(b, phrase), fit(a, phrase)) })
	}
}
