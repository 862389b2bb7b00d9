package short

import (
	"regexp"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// step crosses a relationship, up from child to parent or down.
type step struct {
	over     *kg.Relationship
	up       bool
	from, to *kg.Table
	// parallel says that the tables alone do not tell which relationship is meant.
	parallel bool
	// complete says that every row of the child is known to have a parent now.
	complete bool
}

func stepOver(g *kg.Graph, r *kg.Relationship) step {
	parallel := r.Table == r.RefTable || len(g.Between(r.Table, r.RefTable)) > 1
	child := g.Table(r.Table)
	return step{over: r, up: true, from: child, to: g.Table(r.RefTable), parallel: parallel, complete: r.Complete && g.IsExact(child)}
}

func (s step) reversed() step {
	s.up, s.from, s.to = !s.up, s.to, s.from
	return s
}

func (s step) columns() (from, to []string) {
	if s.up {
		return s.over.Columns, s.over.RefColumns
	}
	return s.over.RefColumns, s.over.Columns
}

// isVersioned reports whether the step goes up to a table that holds several versions of the parent.
func (s step) isVersioned() bool {
	return s.up && s.to.History != nil && slices.Equal(s.to.History.Key, s.over.RefColumns)
}

// fansOut reports whether one row may meet several across the step.
func (s step) fansOut() bool {
	if _, columns := s.columns(); !s.up {
		return !s.to.IsProvedUnique(columns)
	}
	return !s.isVersioned() && s.over.Origin != kg.Declared && !s.to.IsUnique(s.over.RefColumns)
}

// descends reports whether the step goes from a row to its children.
func (s step) descends() bool { return !s.up && s.fansOut() }

// findsOneParent reports whether every row meets exactly one across the step.
func (s step) findsOneParent() bool { return s.up && s.complete && !s.isVersioned() && !s.fansOut() }

var keySuffix = regexp.MustCompile(`(?i)[_ ]?(id|key|code|fk|sk|no|number)$`)

// role is what the child calls its parent: "manager" for manager_id.
func (s step) role() string {
	column := s.over.Columns[len(s.over.Columns)-1]
	if role := keySuffix.ReplaceAllString(column, ""); role != "" {
		return role
	}
	return column
}

// isCalled reports whether a name is the step's role, with or without the parent's noun: billing, for billing_address_id.
func (s step) isCalled(name string) bool {
	role, name := words.Glued(s.role()), words.Glued(name)
	return name == role || name+words.Glued(s.to.Noun()) == role || name == words.Glued(s.over.Columns[0]) && len(s.over.Columns) == 1 ||
		name == "manager" && s.from == s.to && strings.HasPrefix(role, "report")
}

// name is how a short query takes the step.
func (s step) name() string {
	if s.up && s.parallel {
		return s.role()
	}
	return s.to.Name
}

type path []step

func (p path) key() string {
	return strings.Join(mapped(p, func(s step) string { return when(s.up, "^") + "/" + s.over.String() }), "")
}

func (p path) fansOut() bool { return slices.ContainsFunc(p, step.fansOut) }

func (p path) visits(table *kg.Table) bool {
	return slices.ContainsFunc(p, func(s step) bool { return s.to == table })
}

// then is the path followed by more steps, less any step that is at once taken back.
func (p path) then(steps ...step) path {
	p = slices.Clone(p)
	for _, s := range steps {
		if last := len(p) - 1; last >= 0 && p[last] == s.reversed() {
			p = p[:last]
		} else {
			p = append(p, s)
		}
	}
	return p
}

func (p path) reversed() path {
	back := mapped(p, step.reversed)
	slices.Reverse(back)
	return back
}

// narrowsAt reports whether a step goes down to children. An only child counts too if many rows have none and the path
// goes on to another of its parents: few orders have a return, so returns do not say what an order's product is.
func (p path) narrowsAt(i int) bool {
	s := p[i]
	isOptional := !s.up && 10*s.to.Rows < 9*s.from.Rows
	return s.descends() || isOptional && i+1 < len(p) && p[i+1].up
}

// detour rates how loosely a path ties its ends: 0 if it never descends, 1 if it descends before it climbs,
// and one more for each time that it climbs to a parent only to descend to another child.
func (p path) detour() int {
	detour, climbed := 0, false
	for i, s := range p {
		switch {
		case p.narrowsAt(i) && climbed:
			detour, climbed = max(detour, 1)+1, false
		case p.narrowsAt(i):
			detour = max(detour, 1)
		case s.up && s.reversed().fansOut():
			climbed = true
		}
	}
	return detour
}

// length counts a step down to an only child as a little more than one up.
func (p path) length() int { return 10*len(p) + len(those(p, func(s step) bool { return !s.up })) }

// cost orders paths by their detour, and then by their length.
func (p path) cost() int { return 1000*p.detour() + p.length() }

// bridge is the finest table on a path that descends and then climbs.
func (p path) bridge() (table *kg.Table) {
	for i, s := range p {
		if p.narrowsAt(i) {
			table = s.to
		}
	}
	return table
}

const (
	maxDetour = 3
	// maxRoutes is how many ways to one table are followed further.
	maxRoutes   = 8
	unreachable = 1 << 20
)

// router finds the routes of one query.
type router struct {
	graph *kg.Graph
	// named are the tables that the query names. Among equal routes, one through them is meant.
	named []*kg.Table
	// grouping are those of them that it groups or restricts by.
	grouping []*kg.Table
	searches map[search]map[*kg.Table][]path
	steps    map[*kg.Table][]step
}

type search struct {
	from   *kg.Table
	detour int
}

func newRouter(g *kg.Graph) *router {
	return &router{graph: g, searches: map[search]map[*kg.Table][]path{}, steps: map[*kg.Table][]step{}}
}

func (r *router) stepsFrom(table *kg.Table) []step {
	if _, known := r.steps[table]; !known {
		r.steps[table] = mapped(r.graph.Touching(table.Name), func(over *kg.Relationship) step {
			if s := stepOver(r.graph, over); s.from != table {
				return s.reversed()
			}
			return stepOver(r.graph, over)
		})
	}
	return r.steps[table]
}

// reach gives the paths to each table that make no more than a detour, shortest first.
func (r *router) reach(from *kg.Table, detour int) map[*kg.Table][]path {
	if found, known := r.searches[search{from, detour}]; known {
		return found
	}
	found := map[*kg.Table][]path{from: {nil}}
	for open := []path{nil}; len(open) > 0; open = open[1:] {
		for _, s := range r.stepsFrom(place{from, open[0]}.table()) {
			if s.to == from || open[0].visits(s.to) || len(found[s.to]) == maxRoutes {
				continue
			}
			if longer := append(slices.Clip(open[0]), s); longer.detour() <= detour {
				found[s.to], open = append(found[s.to], longer), append(open, longer)
			}
		}
	}
	r.searches[search{from, detour}] = found
	return found
}

// tightest lists the paths between two tables that make the least detour.
func (r *router) tightest(from, to *kg.Table) []path {
	for detour := range maxDetour + 1 {
		if paths := r.reach(from, detour)[to]; len(paths) > 0 {
			return paths
		}
	}
	return nil
}

// best lists the routes between two tables than which none is better.
func (r *router) best(from, to *kg.Table) []path {
	paths := r.tightest(from, to)
	if len(paths) < 2 {
		return paths
	}
	paths = preferring(paths, func(p path) bool { return p.bridge() == to && p.detour() == 1 })
	if paths[0].detour() == 1 {
		paths = r.likeliestBridges(paths, from, to)
		// Reviews and order lines both tie customers to products, and the shorter tie is no likelier to be meant.
		if bridges := distinct(paths, path.bridge); len(bridges) > 1 {
			return bridges
		}
	}
	return cheapest(cheapest(paths, path.length), func(p path) int { return -r.namedOn(p) })
}

// likeliestBridges chooses among paths that each go through a child of both ends.
func (r *router) likeliestBridges(paths []path, from, to *kg.Table) []path {
	paths = those(paths, func(p path) bool { return !slices.ContainsFunc(paths, p.isRoundabout) })
	paths = preferring(paths, func(p path) bool { return slices.Contains(r.grouping, p.bridge()) })
	// An order's products are those on its lines, though its returns name products too.
	paths = preferring(paths, func(p path) bool { return p.bridge().Header == from.Name || p.bridge().Header == to.Name })
	paths = preferring(paths, func(p path) bool {
		return !slices.ContainsFunc(paths, func(other path) bool { return r.isUnder(p.bridge(), other.bridge()) })
	})
	return preferring(paths, func(p path) bool { return slices.Contains(r.named, p.bridge()) })
}

// isUnder reports whether each row of one table belongs to a row of another.
func (r *router) isUnder(child, parent *kg.Table) bool {
	climbs := func(p path) bool { return len(p) > 0 && every(p, func(s step) bool { return s.up }) }
	return slices.ContainsFunc(r.reach(child, 0)[parent], climbs)
}

// isRoundabout reports whether p visits all that another path does, and more.
func (p path) isRoundabout(other path) bool {
	return len(other) < len(p) && every(other, func(s step) bool { return p.visits(s.to) })
}

func (r *router) namedOn(p path) int { return len(those(r.named, p.visits)) }

// between lists the best routes between two places.
func (r *router) between(from, to place) []path {
	return mapped(r.best(from.anchor, to.anchor), func(p path) path { return from.roles.reversed().then(p...).then(to.roles...) })
}

// distance orders places by how directly they are reached.
func (r *router) distance(from, to place) int {
	paths := r.between(from, to)
	if len(paths) == 0 {
		return unreachable
	}
	return paths[0].cost()
}

// isAbove reports whether each row at one place belongs to a single row at another.
func (r *router) isAbove(from, to place) bool {
	if len(from.roles) == 0 && len(r.reach(from.anchor, 1)[to.anchor]) == 0 {
		return false
	}
	paths := r.between(from, to)
	return len(paths) > 0 && !slices.ContainsFunc(paths[0], step.descends)
}

// finest is the place from which all the others are reached without descending.
func (r *router) finest(places []place) (place, bool) {
	candidates := those(places, func(p place) bool { return every(places, func(other place) bool { return r.isAbove(p, other) }) })
	if len(candidates) == 0 {
		return place{}, false
	}
	return cheapest(candidates, func(p place) int { return r.totalDistance([]place{p}, places) })[0], true
}

func (r *router) totalDistance(from, to []place) (total int) {
	for _, a := range from {
		for _, b := range to {
			total += r.distance(a, b)
		}
	}
	return total
}

// spellings tell routes apart, each as the names that a short query puts before a column to take it.
func (r *router) spellings(paths []path) [][]string {
	fork := 0
	for every(paths, func(p path) bool { return fork < len(p)-1 && p[fork] == paths[0][fork] }) {
		fork++
	}
	return mapped(paths, func(p path) (names []string) {
		if p[fork].up && p[fork].parallel && r.graph.Table(p[fork].role()) != nil {
			names = append(names, p[fork].from.Name)
		}
		for i, s := range p[fork:] {
			if i == 0 || s.parallel || fork+i == len(p)-1 {
				names = append(names, s.name())
			}
		}
		return names
	})
}
