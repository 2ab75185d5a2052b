package sat

// An order is a heap of variables by activity: how often and how lately each took part in a conflict.
type order struct {
	heap     []int32
	places   []int32 // by variable: its index in heap, or absent
	activity []float64
	bonus    float64 // what a bump adds; it grows, in place of every activity shrinking
}

const (
	absent        = -1
	activityDecay = 0.98
	activityLimit = 1e100
)

func (o *order) grow() {
	if o.bonus == 0 {
		o.bonus = 1
	}
	o.places, o.activity = append(o.places, absent), append(o.activity, 0)
	o.push(len(o.places) - 1)
}

func (o *order) push(variable int) {
	if o.places[variable] == absent {
		o.heap = append(o.heap, 0)
		o.raise(int32(variable), len(o.heap)-1)
	}
}

// pop removes the most active variable.
func (o *order) pop() int {
	top, last := o.heap[0], o.heap[len(o.heap)-1]
	o.heap = o.heap[:len(o.heap)-1]
	o.places[top] = absent
	if top == last {
		return int(top)
	}
	at := 0
	for child := 1; child < len(o.heap); child = 2*at + 1 {
		if child+1 < len(o.heap) && o.activity[o.heap[child+1]] > o.activity[o.heap[child]] {
			child++
		}
		if o.activity[o.heap[child]] <= o.activity[last] {
			break
		}
		o.put(o.heap[child], at)
		at = child
	}
	o.put(last, at)
	return int(top)
}

func (o *order) bump(variable int) {
	o.activity[variable] += o.bonus
	if at := o.places[variable]; at != absent {
		o.raise(int32(variable), int(at))
	}
}

func (o *order) decay() {
	if o.bonus /= activityDecay; o.bonus > activityLimit {
		for v := range o.activity {
			o.activity[v] /= activityLimit
		}
		o.bonus /= activityLimit
	}
}

// raise puts a variable at an index, or as far above it as its activity earns.
func (o *order) raise(variable int32, at int) {
	for at > 0 && o.activity[o.heap[(at-1)/2]] < o.activity[variable] {
		o.put(o.heap[(at-1)/2], at)
		at = (at - 1) / 2
	}
	o.put(variable, at)
}

func (o *order) put(variable int32, at int) { o.heap[at], o.places[variable] = variable, int32(at) }
