// What rivers and open water share.
#ifndef ECOTONE_RIPPLES_INCLUDED
#define ECOTONE_RIPPLES_INCLUDED

#include "cells.gdshaderinc"

uniform vec3 ecotone_shallow_color;
uniform vec3 ecotone_deep_color;
uniform float wave_strength = 0.3;
uniform float wave_speed = 1.0;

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
