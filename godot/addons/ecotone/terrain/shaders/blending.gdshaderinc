// Blends the materials of the cells around a point. The library's `material_at` repeats these
// choices for hits: change the two together.
#ifndef ECOTONE_BLENDING_INCLUDED
#define ECOTONE_BLENDING_INCLUDED

#include "cells.gdshaderinc"
#include "materials.gdshaderinc"

// The size of a material's index in a cell's texel.
uniform int ecotone_material_bits = 1;
// 0 blends materials evenly. More narrows the borders between cells, and lets the material whose
// relief is higher show through.
uniform float blend_sharpness = 1.0;

// What decides the mix at a point.
struct EcotonePlace {
	// Moved by noise.
	vec2 point;
	// What the weights of fields, and of snow and ice, are multiplied by.
	float field;
	float snow;
	// Noise that is evenly spread from 0 to 1, and how much is blended around it: 1 is everything.
	float choice;
	float softness;
};

// `up` is the y of the normal. Nobody ploughs a steep slope, and a mountain's snow gathers on ledges
// and at its top.
EcotonePlace ecotone_place(vec2 point, float up, float peak, float choice, float softness) {
	float ledge = exp2(clamp(16.0 * (up - 0.78), -5.0, 1.5));
	float rugged = max(smoothstep(0.0, 0.1, peak), 1.0 - smoothstep(0.7, 0.9, up));
	float snow = mix(1.0, ledge, rugged) + 40.0 * smoothstep(0.42, 0.9, peak);
	return EcotonePlace(point, 0.002 + smoothstep(0.86, 0.95, up), snow, choice, softness);
}

// A column for each of the four cells around a point, and a row for each of their three materials.
struct EcotoneCorners {
	vec4 first;
	vec4 second;
	vec4 third;
	vec4 first_weights;
	vec4 second_weights;
	vec4 third_weights;
};

// A cell's three materials, and their weights.
vec3 ecotone_cell_materials(int plane, vec2 cell, out vec3 weights) {
	uvec4 bytes = uvec4(ecotone_cell_bytes(plane, cell));
	uint bits = bytes.r | bytes.g << 8u | bytes.b << 16u | bytes.a << 24u;
	uint size = uint(ecotone_material_bits);
	uint weight_size = min((32u - 3u * size) / 2u, 8u);
	uint most = (1u << weight_size) - 1u;
	uvec2 shares = uvec2(bits >> (3u * size), bits >> (3u * size + weight_size)) & uvec2(most);
	weights.yz = vec2(shares) / (vec2(2.0, 3.0) * float(most));
	weights.x = 1.0 - weights.y - weights.z;
	if (ecotone_style == ECOTONE_BOARD) {
		// A cell must show what it is, so its strongest material gains.
		weights *= weights / dot(weights, weights);
	}
	return vec3(uvec3(bits, bits >> size, bits >> (2u * size)) & uvec3((1u << size) - 1u));
}

// Returns false if all have the same one material, which is then `corners.first.x`.
bool ecotone_corners(int plane, vec2 point, out EcotoneCorners corners) {
	vec4 shares;
	vec2 cell = ecotone_patch(point, shares);
	if (ecotone_style == ECOTONE_PRISM) {
		cell = ecotone_cell(point).xy;
	}
	vec3 wa;
	vec3 a = ecotone_cell_materials(plane, cell, wa);
	corners.first = vec4(a.x);
	if (ecotone_style == ECOTONE_PRISM || a.x == a.y && wa.x == 1.0) {
		return false;
	}
	vec3 wb;
	vec3 wc;
	vec3 wd;
	vec3 b = ecotone_cell_materials(plane, cell + ecotone_swap(vec2(1.0, 0.0)), wb);
	vec3 c = ecotone_cell_materials(plane, cell + ecotone_swap(vec2(0.0, 1.0)), wc);
	vec3 d = ecotone_cell_materials(plane, cell + 1.0, wd);
	// Favouring the nearest cell lets a material fill its own hex.
	float power = ecotone_style == ECOTONE_BOARD ? 6.0 : 1.0 + clamp(blend_sharpness, 0.0, 16.0);
	shares = pow(max(shares, 1e-9) / max(max(shares.x, shares.y), max(shares.z, shares.w)), vec4(power));
	shares *= step(1e-3, shares);
	corners = EcotoneCorners(
		vec4(a.x, b.x, c.x, d.x), vec4(a.y, b.y, c.y, d.y), vec4(a.z, b.z, c.z, d.z),
		vec4(wa.x, wb.x, wc.x, wd.x) * shares, vec4(wa.y, wb.y, wc.y, wd.y) * shares, vec4(wa.z, wb.z, wc.z, wd.z) * shares);
	return true;
}

// The mean colour of the strongest material of the cell under a point.
vec3 ecotone_wall_color(vec2 point) {
	vec3 weights;
	return ecotone_material_mean(int(ecotone_cell_materials(ECOTONE_MATERIALS, ecotone_cell(point).xy, weights).x)).rgb;
}

const float ECOTONE_NO_MATERIAL = 1e3;

struct EcotoneEntry {
	float index;
	float weight;
	// As in `ecotone_layers`.
	int bits;
};

// The material with the lowest index above `after`, and its weight at that place.
EcotoneEntry ecotone_next_material(EcotoneCorners corners, float after, EcotonePlace place) {
	vec4 none = vec4(ECOTONE_NO_MATERIAL);
	vec4 zero = vec4(0.0);
	vec4 lowest = min(
		corners.first + none * max(step(corners.first, vec4(after)), step(corners.first_weights, zero)),
		min(corners.second + none * max(step(corners.second, vec4(after)), step(corners.second_weights, zero)),
			corners.third + none * max(step(corners.third, vec4(after)), step(corners.third_weights, zero))));
	vec4 index = vec4(min(min(lowest.x, lowest.y), min(lowest.z, lowest.w)));
	float weight = dot(vec4(equal(corners.first, index)), corners.first_weights)
		+ dot(vec4(equal(corners.second, index)), corners.second_weights)
		+ dot(vec4(equal(corners.third, index)), corners.third_weights);
	int bits = ecotone_layer_bits(int(index.x));
	weight *= ((bits & ECOTONE_FIELD) != 0 ? place.field : 1.0) * ((bits & ECOTONE_FROZEN) != 0 ? place.snow : 1.0);
	return EcotoneEntry(index.x, weight, bits);
}

// How much is blended around `place.choice`. Materials of unlike colours, such as snow and grass, lie
// side by side in a fine grain. Like ones would look spotted that way, so they mix.
float ecotone_softness(EcotoneCorners corners, EcotoneEntry first, EcotonePlace place, out float total) {
	total = 1e-30;
	float soft = 0.0;
	float squares = 0.0;
	// The sums of the colours, and of their squares.
	vec4 colors = vec4(0.0);
	for (EcotoneEntry each = first; each.index < ECOTONE_NO_MATERIAL; each = ecotone_next_material(corners, each.index, place)) {
		vec3 color = ecotone_mean_of(each.bits).rgb;
		colors += vec4(color, dot(color, color)) * each.weight;
		total += each.weight;
		squares += each.weight * each.weight;
		soft += (each.bits & ECOTONE_SOFT) != 0 ? each.weight : 0.0;
	}
	float contrast = sqrt(max(2.0 * (colors.a * total - dot(colors.rgb, colors.rgb)) / max(total * total - squares, 1e-4), 0.0));
	float even = max(max(soft / total, 0.45 * (1.0 - smoothstep(0.25, 0.5, contrast))), max(place.softness, 1.0 - blend_sharpness));
	// Narrower near the ends, so that a rare material still gets pixels of its own.
	return mix(min(0.56 - abs(place.choice - 0.5), 0.22), 1.0, min(even, 1.0));
}

// The weights are laid end to end, and a pixel shows those that lie near its `choice`. So each
// material gets its share of the pixels, and few need their textures read. `frozen` comes back with
// the share of snow and ice: around the point, and in this pixel.
EcotoneTexel ecotone_blend(int plane, EcotonePlace place, vec2 uv, vec2 dx, vec2 dy, out vec2 frozen) {
	EcotoneCorners corners;
	bool mixed = ecotone_corners(plane, place.point, corners);
	EcotoneEntry next = EcotoneEntry(corners.first.x, 1.0, ecotone_layer_bits(int(corners.first.x)));
	// An even blend takes every weight whole, and needs no pass to add them up first.
	vec2 window = vec2(0.0, 1e3);
	float whole = 1.0;
	if (mixed) {
		next = ecotone_next_material(corners, -1.0, place);
		if (place.softness < 1.0) {
			float total;
			float softness = ecotone_softness(corners, next, place, total);
			window = clamp(place.choice + vec2(-softness, softness), 0.0, 1.0) * total;
			whole = window.y - window.x;
		}
	}

	EcotoneTexel sum = EcotoneTexel(vec3(0.0), 0.0, vec2(0.0), 0.0, 0.0);
	float shown = 1e-30;
	float start = 0.0;
	// The material that shows most, its weight, and that of the next.
	vec3 strongest = vec3(next.index, 0.0, 0.0);
	frozen = vec2(0.0);
	while (next.index < ECOTONE_NO_MATERIAL) {
		float end = start + next.weight;
		float weight = (min(end, window.y) - max(start, window.x)) / whole;
		float is_frozen = (next.bits & ECOTONE_FROZEN) != 0 ? 1.0 : 0.0;
		frozen.x += is_frozen * next.weight;
		if (weight > 0.001) {
			EcotoneTexel texel = ecotone_material(int(next.index), uv, dx, dy);
			texel.relief -= ecotone_mean_of(next.bits).a;
			// A game's own height maps decide alone. The built-in ones only fray the borders.
			float strength = (next.bits & ECOTONE_SOFT) != 0 ? 13.0 : 2.0;
			float lead = strength * blend_sharpness * texel.relief * min(weight * 3.0, 1.0);
			// At any sharpness the sum neither overflows nor vanishes.
			weight *= exp2(clamp(lead, -60.0, 60.0));
			sum.color += texel.color * weight;
			sum.relief += texel.relief * weight;
			sum.slope += texel.slope * weight;
			sum.roughness += texel.roughness * weight;
			sum.enlarged += texel.enlarged * weight;
			shown += weight;
			frozen.y += is_frozen * weight;
			strongest = weight > strongest.y ? vec3(next.index, weight, strongest.y) : vec3(strongest.xy, max(strongest.z, weight));
		}
		start = end;
		if (!mixed) {
			break;
		}
		next = ecotone_next_material(corners, next.index, place);
	}
	frozen /= vec2(start, shown);
	EcotoneTexel top = EcotoneTexel(sum.color / shown, sum.relief / shown, sum.slope / shown, sum.roughness / shown, sum.enlarged / shown);
	ecotone_hide_repeats(top, int(strongest.x), (strongest.y - strongest.z) / shown, uv, dx, dy);
	return top;
}

#endif
