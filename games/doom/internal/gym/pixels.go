package gym

import "bytes"

// Frames are flat-shaded, so most rows and runs of pixels are the same as those above them. Copying those is several
// times faster than converting them.
const run = 8

// sameRun compares the first run of pixels of two rows of RGB.
func sameRun(a, b []byte) bool {
	a, b = a[:3*run], b[:3*run]
	return order.Uint64(a)^order.Uint64(b)|(order.Uint64(a[8:])^order.Uint64(b[8:]))|(order.Uint64(a[16:])^order.Uint64(b[16:])) == 0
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
		if bytes.Equal(row, above) {
			continue
		}
		for from := 0; from < width; from += run {
			if above != nil && from+run <= width && sameRun(row[3*from:], above[3*from:]) {
				continue
			}
			for x := from; x < min(from+run, width); x++ {
				planar[start+x], planar[pixels+start+x], planar[2*pixels+start+x] = row[3*x], row[3*x+1], row[3*x+2]
			}
		}
		above = row
	}
}

// interleave gives each pixel the channels of one frame after another.
func interleave(out []byte, frames [][]byte, channels, width int) {
	stride, size := channels*len(frames), channels*width
	for start := 0; start < len(frames[0]); start += size {
		row, changed := out[start*len(frames):][:stride*width], 0 // a bit for each frame
		for i, frame := range frames {
			if start == 0 || !bytes.Equal(frame[start:start+size], frame[start-size:start]) {
				changed |= 1 << i
			}
		}
		if stride == 4 && channels == 1 && width%run == 0 && changed != 0 {
			interleaveFour(row, frames[0][start:start+size], frames[1][start:], frames[2][start:], frames[3][start:])
			continue
		}
		if start > 0 {
			copy(row, out[(start-size)*len(frames):])
		}
		for i, frame := range frames {
			if changed>>i&1 != 0 {
				spread(row[i*channels:], frame[start:start+size], channels, stride)
			}
		}
	}
}

// spread writes pixels a stride apart.
func spread(out, pixels []byte, channels, stride int) {
	if channels == 1 {
		for x, value := range pixels {
			out[x*stride] = value
		}
		return
	}
	for at := 0; len(pixels) >= 3; pixels, at = pixels[3:], at+stride {
		*(*[3]byte)(out[at : at+3]) = [3]byte(pixels)
	}
}

// interleaveFour is the usual stack, eight pixels at a time.
//
//  1. It pairs the bytes of a with b's and of c with d's, for the even pixels and for the odd.
//  2. It pairs those pairs, which leaves pixels i and i+4 in word i.
func interleaveFour(out, a, b, c, d []byte) {
	const even, pairs, low = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0xffffffff
	b, c, d = b[:len(a)], c[:len(a)], d[:len(a)]
	for done := 0; done+run <= len(a); done += run {
		wa, wb, wc, wd := order.Uint64(a[done:done+run]), order.Uint64(b[done:done+run]), order.Uint64(c[done:done+run]), order.Uint64(d[done:done+run])
		evenAB, oddAB, evenCD, oddCD := wa&even|wb&even<<8, wa>>8&even|wb&^even, wc&even|wd&even<<8, wc>>8&even|wd&^even
		w0, w1 := evenAB&pairs|evenCD&pairs<<16, oddAB&pairs|oddCD&pairs<<16
		w2, w3 := evenAB>>16&pairs|evenCD&^pairs, oddAB>>16&pairs|oddCD&^pairs
		to := out[4*done : 4*done+32]
		order.PutUint64(to, w0&low|w1<<32)
		order.PutUint64(to[8:], w2&low|w3<<32)
		order.PutUint64(to[16:], w0>>32|w1&^low)
		order.PutUint64(to[24:], w2>>32|w3&^low)
	}
}
