// Package layout places the boxes and lines of a directed graph in columns, from left to right.
// The same graph always gives the same picture.
//
// It stands in for Graphviz, whose Go port loads its WebAssembly in init and so would slow every command.
package layout

import (
	"cmp"
	"math"
	"slices"
)

const (
	columnGap = 72.0
	boxGap    = 22.0
	lineGap   = 9.0
	groupGap  = 40.0
	// LoopWidth is the room that a line from a box to itself may take on the box's right.
	LoopWidth = 30.0
	// aspect is the shape of a screen, which the picture aims for.
	aspect = 1.6
)

// Point is a place in the picture, measured from its top left.
type Point struct{ X, Y float64 }

// Box is a rectangle. Arrange sets its Point, the top left corner.
type Box struct {
	Point
	Width, Height float64
}

// Port is where a line meets a box, as a distance below the box's top.
type Port struct {
	Box    int
	Offset float64
}

// Line joins two ports. Arrange sets its Points, from From to To. They touch only the sides of boxes.
type Line struct {
	From, To Port
	Points   []Point
}

// Arrange places the boxes so that none overlap and most lines run rightwards, and gives the picture's size.
func Arrange(boxes []Box, lines []Line) (width, height float64) {
	groups := connectedGroups(boxes, lines)
	area, widest := 0.0, 0.0
	for _, g := range groups {
		g.arrange()
		area, widest = area+(g.width+groupGap)*(g.height+groupGap), max(widest, g.width)
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.height, a.height) })
	shelfWidth := max(widest, math.Sqrt(area*aspect))
	var corner Point
	for _, g := range groups {
		if corner.X > 0 && corner.X+g.width > shelfWidth {
			corner = Point{0, height + groupGap}
		}
		g.draw(corner)
		width, height = max(width, corner.X+g.width), max(height, corner.Y+g.height)
		corner.X += g.width + groupGap
	}
	return width, height
}

// node is a box, or a place where lines cross a column.
type node struct {
	box         *Box
	column      int
	top, height float64
	left, right []tie
}

// tie is a stretch of line to a node in the next column, with the offsets at which it meets each.
type tie struct {
	other          *node
	offset, theirs float64
}

// route is a line as it runs from left to right.
type route struct {
	line     *Line
	from, to *node
	backward bool
	via      []*node
}

func (r *route) offsets() (from, to float64) {
	if r.backward {
		return r.line.To.Offset, r.line.From.Offset
	}
	return r.line.From.Offset, r.line.To.Offset
}

// group is a set of boxes that lines connect.
type group struct {
	nodes         []*node
	routes, loops []*route
	columns       [][]*node
	lefts, widths []float64
	width, height float64
}

func connectedGroups(boxes []Box, lines []Line) []*group {
	neighbours := make([][]int, len(boxes))
	for _, line := range lines {
		from, to := line.From.Box, line.To.Box
		neighbours[from], neighbours[to] = append(neighbours[from], to), append(neighbours[to], from)
	}
	var groups []*group
	nodes, groupOf := make([]*node, len(boxes)), make([]*group, len(boxes))
	var gather func(int, *group)
	gather = func(i int, g *group) {
		if nodes[i] != nil {
			return
		}
		nodes[i], groupOf[i] = &node{box: &boxes[i], height: boxes[i].Height}, g
		g.nodes = append(g.nodes, nodes[i])
		for _, next := range neighbours[i] {
			gather(next, g)
		}
	}
	for i := range boxes {
		if nodes[i] == nil {
			groups = append(groups, &group{})
			gather(i, groups[len(groups)-1])
		}
	}
	for i, line := range lines {
		g, r := groupOf[line.From.Box], &route{line: &lines[i], from: nodes[line.From.Box], to: nodes[line.To.Box]}
		if r.from == r.to {
			g.loops = append(g.loops, r)
		} else {
			g.routes = append(g.routes, r)
		}
	}
	return groups
}

func (g *group) arrange() {
	g.assignColumns()
	g.tieColumns()
	g.untangle()
	g.align()
	for _, column := range g.columns {
		width := 0.0
		for _, n := range column {
			if g.height = max(g.height, n.top+n.height); n.box != nil {
				width = max(width, n.box.Width)
			}
		}
		g.lefts, g.widths = append(g.lefts, g.width), append(g.widths, width)
		g.width += width + columnGap
	}
	if g.width -= columnGap; len(g.loops) > 0 {
		g.width += LoopWidth
	}
}

// draw writes the group's places to its boxes and lines. The boxes of a column get the same width.
func (g *group) draw(corner Point) {
	left := func(n *node, offset float64) Point {
		return Point{corner.X + g.lefts[n.column], math.Round(corner.Y+n.top) + offset}
	}
	right := func(n *node, offset float64) Point {
		return Point{left(n, offset).X + g.widths[n.column], left(n, offset).Y}
	}
	for _, n := range g.nodes {
		n.box.Point, n.box.Width = left(n, 0), g.widths[n.column]
	}
	for _, r := range g.loops {
		r.line.Points = []Point{right(r.from, r.line.From.Offset), right(r.to, r.line.To.Offset)}
	}
	for _, r := range g.routes {
		from, to := r.offsets()
		points := []Point{right(r.from, from)}
		for _, n := range r.via {
			points = append(points, left(n, 0), right(n, 0))
		}
		points = append(points, left(r.to, to))
		if r.line.Points = points; r.backward {
			slices.Reverse(r.line.Points)
		}
	}
}
