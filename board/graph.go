package board

// A Graph is an undirected graph: for each node, the set of its neighbours.
type Graph []Set

// NewGraph returns a graph with no edges.
func NewGraph(nodes int) Graph {
	g := make(Graph, nodes)
	for node := range g {
		g[node] = NewSet(nodes)
	}
	return g
}

// Join adds an edge.
func (g Graph) Join(a, b int) {
	g[a].Add(b)
	g[b].Add(a)
}

// Clear removes every edge.
func (g Graph) Clear() {
	for node := range g {
		g[node].Clear()
	}
}

// Clone returns an independent copy.
func (g Graph) Clone() Graph {
	clone := make(Graph, len(g))
	for node := range g {
		clone[node] = g[node].Clone()
	}
	return clone
}

// Distances returns the number of edges from one node to each, or -1 for a node that it cannot reach.
func (g Graph) Distances(from int) []int {
	distances := make([]int, len(g))
	for node := range distances {
		distances[node] = -1
	}
	distances[from] = 0
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range g[queue[0]].AppendTo(nil) {
			if distances[next] < 0 {
				distances[next] = distances[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return distances
}
