// What rivers and open water share.
#ifndef ECOTONE_RIPPLES_INCLUDED
#define ECOTONE_RIPPLES_INCLUDED

#include "cells.gdshaderinc"

uniform vec3 ecotone_shallow_color;
uniform vec3 ecotone_deep_color;
uniform float wave_strength = 0.3;
uniform float wave_speed = 1.0;

// The sizes of the two fields in docs/scene.md.
const int ECOTONE_BANK_SIDE = 144;
const int ECOTONE_FLOW_SIDE = 72;

// The vector to the nearest river's middle, the distance to its bank, and its width. `age` is 1 for
// the rivers before the last change.
vec4 ecotone_river_field(vec2 point, int age) {
	ivec2 corner = ivec2(0, ECOTONE_WINDOW + ECOTONE_FLOW_SIDE + ECOTONE_BANK_SIDE * age);
	return ecotone_read_square(corner, ECOTONE_BANK_SIDE, (point + 2.0) * 4.0);
}

// Negative in the water.
float ecotone_to_bank(vec4 texel) {
	// Between two rivers the way to the middle passes through zero, and the distance rules that out.
	return max(length(texel.rg * 2.0 - 1.0) - texel.a * 0.5, texel.b - 0.6);
}

// 1 away from rivers, and 0 where one flows in: there the shore has no surf.
float ecotone_open_shore(vec2 point) {
	bool has_rivers = textureSize(ecotone_piece, 0).y > ECOTONE_WINDOW;
	return has_rivers ? smoothstep(-0.03, 0.1, ecotone_to_bank(ecotone_river_field(point, 0))) : 1.0;
}

// The slopes of two sets of waves that cross. `dx` and `dy` are the derivatives of `uv`.
vec2 ecotone_waves(vec2 uv, vec2 dx, vec2 dy, float time) {
	// TIME wraps every hour, so these speeds give a whole number of repeats in that time.
	float hours = time * wave_speed / 3600.0;
	mat2 turn = mat2(vec2(0.25, 0.125), vec2(-0.125, 0.25));
	vec2 small = textureGrad(ecotone_noise, uv + hours * vec2(54.0, 72.0), dx, dy).rg - 0.5;
	vec2 large = textureGrad(ecotone_noise, turn * uv - hours * vec2(36.0, -12.0), turn * dx, turn * dy).rg - 0.5;
	return (small + large) * wave_strength;
}

#endif
