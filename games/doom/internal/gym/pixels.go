package gym

// Frames are flat-shaded, so most runs of pixels are the same as those above them. Converting only the others is several times faster.
const run = 8

// sameRun compares the first run of pixels of two rows of RGB.
func sameRun(a, b []byte) bool {
	a, b = a[:3*run], b[:3*run]
	return order.Uint64(a)^order.Uint64(b)|(order.Uint64(a[8:])^order.Uint64(b[8:]))|(order.Uint64(a[16:])^order.Uint64(b[16:])) == 0
}

// changedRuns calls convert for the pixels of a row that may differ from those above, or for all if there are none above.
func changedRuns(row, above []byte, convert func(from, to int)) {
	x, width := 0, len(row)/3
	for ; above != nil && x+run <= width; x += run {
		if !sameRun(row[3*x:], above[3*x:]) {
			convert(x, x+run)
		}
	}
	convert(x, width)
}

// toGray weighs the colours as ViZDoom does.
func toGray(gray, rgb []byte, width int) {
	var above, grayAbove []byte
	for ; len(gray) > 0; gray, rgb = gray[width:], rgb[3*width:] {
		row, out := rgb[:3*width], gray[:width]
		copy(out, grayAbove)
		changedRuns(row, above, func(from, to int) {
			for x := from; x < to; x++ {
				pixel := row[3*x : 3*x+3]
				out[x] = byte((21*uint32(pixel[0]) + 72*uint32(pixel[1]) + 7*uint32(pixel[2])) / 100)
			}
		})
		above, grayAbove = row, out
	}
}

// separate puts all the red first, then the green, then the blue.
func separate(planar, rgb []byte, width int) {
	var above []byte
	pixels := len(planar) / 3
	for start := 0; start < pixels; start += width {
		row := rgb[3*start:][:3*width]
		for at := start; at < len(planar) && above != nil; at += pixels {
			copy(planar[at:], planar[at-width:at])
		}
		changedRuns(row, above, func(from, to int) {
			for x := from; x < to; x++ {
				planar[start+x], planar[pixels+start+x], planar[2*pixels+start+x] = row[3*x], row[3*x+1], row[3*x+2]
			}
		})
		above = row
	}
}

// interleave gives each pixel the channels of one frame after another.
func interleave(out []byte, frames [][]byte, channels int) {
	done, stride := 0, channels*len(frames)
	if channels == 1 && len(frames) == 4 {
		done = interleaveFour(out, frames[0], frames[1], frames[2], frames[3])
	}
	for i, frame := range frames {
		at := done*stride + i*channels
		if channels == 1 {
			for _, value := range frame[done:] {
				out[at], at = value, at+stride
			}
			continue
		}
		for ; len(frame) >= 3; frame, at = frame[3:], at+stride {
			*(*[3]byte)(out[at:]) = [3]byte(frame)
		}
	}
}

// interleaveFour is the usual stack, eight pixels at a time. It returns how many it did.
//
//  1. It pairs the bytes of a with b's and of c with d's, for the even pixels and for the odd.
//  2. It pairs those pairs, which leaves pixels i and i+4 in word i.
func interleaveFour(out, a, b, c, d []byte) (done int) {
	const bytes, pairs, low = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0xffffffff
	b, c, d = b[:len(a)], c[:len(a)], d[:len(a)]
	for ; done+run <= len(a); done += run {
		wa, wb, wc, wd := order.Uint64(a[done:done+run]), order.Uint64(b[done:done+run]), order.Uint64(c[done:done+run]), order.Uint64(d[done:done+run])
		evenAB, oddAB, evenCD, oddCD := wa&bytes|wb&bytes<<8, wa>>8&bytes|wb&^bytes, wc&bytes|wd&bytes<<8, wc>>8&bytes|wd&^bytes
		w0, w1 := evenAB&pairs|evenCD&pairs<<16, oddAB&pairs|oddCD&pairs<<16
		w2, w3 := evenAB>>16&pairs|evenCD&^pairs, oddAB>>16&pairs|oddCD&^pairs
		to := out[4*done : 4*done+32]
		order.PutUint64(to, w0&low|w1<<32)
		order.PutUint64(to[8:], w2&low|w3<<32)
		order.PutUint64(to[16:], w0>>32|w1&^low)
		order.PutUint64(to[24:], w2>>32|w3&^low)
	}
	return done
}
