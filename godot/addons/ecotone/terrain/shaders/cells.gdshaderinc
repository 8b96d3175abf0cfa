// Finds cells and reads their data. A `point` is the x and z of a vertex: in cells, from the centre
// of its chunk's first cell.
#ifndef ECOTONE_CELLS_INCLUDED
#define ECOTONE_CELLS_INCLUDED

#include "common.gdshaderinc"

// The chunk's data, as docs/scene.md describes it: planes with a texel for each cell, and below
// them the rivers.
uniform sampler2D ecotone_piece : filter_linear, repeat_disable;
// 0 for pointy hexes, 1 for flat hexes, 2 for squares.
uniform int ecotone_grid;
uniform int ecotone_style;
// Where the chunk lies, in repeats of the textures, modulo 256.
uniform vec2 ecotone_origin;
// The cells that one repeat of a material's textures covers.
uniform float texture_cells = 4.0;

const float ECOTONE_ROW = 0.8660254;
const int ECOTONE_MARGIN = 3;
const int ECOTONE_WINDOW = 38;
// The styles.
const int ECOTONE_NATURAL = 0;
const int ECOTONE_BOARD = 1;
const int ECOTONE_PRISM = 2;
// The planes. The one after the materials holds those that they are fading from.
const int ECOTONE_MARKS = 0;
const int ECOTONE_MATERIALS = 1;
const int ECOTONE_EDGES = 3;

// Continuous across chunks. Multiply it only by multiples of 1/256.
vec2 ecotone_uv(vec2 point) {
	return ecotone_origin + point / texture_cells;
}

// Flat hexes are pointy ones with x and y swapped.
vec2 ecotone_swap(vec2 value) {
	return ecotone_grid == 1 ? value.yx : value;
}

// The first of the two by two cells around a point, and how much each of them counts there.
vec2 ecotone_patch(vec2 point, out vec4 shares) {
	vec2 at = ecotone_swap(point);
	bool hex = ecotone_grid != 2;
	at.y /= hex ? ECOTONE_ROW : 1.0;
	float row = floor(at.y);
	float t = at.y - row;
	bool odd = (int(row) & 1) == 1;
	at.x -= hex ? 0.5 * (odd ? 1.0 - t : t) : 0.0;
	float s = fract(at.x);
	float last = !hex ? s * t : (odd ? min(s, t) : max(s + t - 1.0, 0.0));
	shares = vec4(1.0 - s - t + last, s - last, t - last, last);
	return ecotone_swap(vec2(floor(at.x), row));
}

// Two filtered reads, one in each of two rows, give the mean of the cells around a point.
struct EcotoneTaps {
	vec2 upper;
	vec2 lower;
	float down;
};

EcotoneTaps ecotone_taps(vec2 point) {
	vec4 shares;
	vec2 first = ecotone_swap(ecotone_patch(point, shares)) + float(ECOTONE_MARGIN) + 0.5;
	float down = shares.z + shares.w;
	vec2 upper = first + vec2(shares.y / max(1.0 - down, 1e-5), 0.0);
	vec2 lower = first + vec2(shares.w / max(down, 1e-5), 1.0);
	return EcotoneTaps(ecotone_swap(upper), ecotone_swap(lower), down);
}

ivec4 ecotone_cell_bytes(int plane, vec2 cell) {
	ivec2 texel = clamp(ivec2(cell) + ECOTONE_MARGIN, 0, ECOTONE_WINDOW - 1) + ivec2(plane * ECOTONE_WINDOW, 0);
	return ivec4(round(texelFetch(ecotone_piece, texel, 0) * 255.0));
}

// A filtered read, `at` texels into a square of the chunk's texture. It never reads outside the square.
vec4 ecotone_read_square(ivec2 corner, int side, vec2 at) {
	vec2 texel = vec2(corner) + clamp(at, 0.5, float(side) - 0.5);
	return textureLod(ecotone_piece, texel / vec2(textureSize(ecotone_piece, 0)), 0.0);
}

vec4 ecotone_read(EcotoneTaps taps, int plane) {
	ivec2 corner = ivec2(plane * ECOTONE_WINDOW, 0);
	vec4 upper = ecotone_read_square(corner, ECOTONE_WINDOW, taps.upper);
	return mix(upper, ecotone_read_square(corner, ECOTONE_WINDOW, taps.lower), taps.down);
}

// A point displaced by noise, by up to this many cells.
vec2 ecotone_roughen(vec2 point, float amount) {
	vec2 push = textureLod(ecotone_noise, ecotone_uv(point) * 0.25, 0.0).ba - 0.5;
	return point + clamp(push * 2.5, -1.0, 1.0) * amount;
}

// The cell under a point, and in zw the way from its centre to the point.
vec4 ecotone_cell(vec2 point) {
	if (ecotone_grid == 2) {
		return vec4(round(point), point - round(point));
	}
	vec2 at = ecotone_swap(point);
	vec2 lattice = vec2(1.0, 2.0 * ECOTONE_ROW);
	vec2 even = round(at / lattice);
	vec2 odd = floor(at / lattice);
	vec2 from_even = at - even * lattice;
	vec2 from_odd = at - (odd + 0.5) * lattice;
	bool is_even = dot(from_even, from_even) < dot(from_odd, from_odd);
	vec2 cell = is_even ? vec2(even.x, 2.0 * even.y) : vec2(odd.x, 2.0 * odd.y + 1.0);
	return vec4(ecotone_swap(cell), ecotone_swap(is_even ? from_even : from_odd));
}

#endif
