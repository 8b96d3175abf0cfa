// What all of Ecotone's shaders share. Colours are mixed in sRGB, so that both renderers agree.
#ifndef ECOTONE_COMMON_INCLUDED
#define ECOTONE_COMMON_INCLUDED

// With 16 texture units, Compatibility leaves a material five samplers, and every one that is
// declared counts. The ground has all five: put new data into one of them.

// The rows below, as lookup_table.gd writes them.
uniform sampler2D ecotone_table : filter_nearest, repeat_disable;
// The two slopes of a rippled surface, and two noises.
uniform sampler2D ecotone_noise : filter_linear_mipmap, repeat_enable;
// Scales albedos.
uniform float ecotone_dimming = 1.0;

// The terrain's clock, the length of a fade and the water's clock, in seconds, in the first texel.
const int ECOTONE_CLOCK_ROW = 0;
// Colours for each of the 256 values of a byte.
const int ECOTONE_HEAT_ROW = 1;
const int ECOTONE_OWNER_ROW = 2;
// The colour and the width of each kind of edge.
const int ECOTONE_EDGE_ROW = 3;
const float ECOTONE_CLOCK_PERIOD = 32768.0;

vec4 ecotone_look_up(int row, int column) {
	return texelFetch(ecotone_table, clamp(ivec2(column, row), ivec2(0), textureSize(ecotone_table, 0) - 1), 0);
}

// From 0 to 1: how far a fade that began at that time has come.
float ecotone_fade(float since) {
	vec2 clock = ecotone_look_up(ECOTONE_CLOCK_ROW, 0).rg;
	// Rounding may put the start slightly in the future.
	float age = mod(clock.x - since + 1.0, ECOTONE_CLOCK_PERIOD) - 1.0;
	return clock.y > 0.0 ? clamp(age / clock.y, 0.0, 1.0) : 1.0;
}

// An sRGB colour as ALBEDO and EMISSION take it.
vec3 ecotone_output(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return max(color, 0.0);
#else
	vec3 curved = pow(max((color + 0.055) / 1.055, 0.0), vec3(2.4));
	return mix(curved, max(color, 0.0) / 12.92, step(color, vec3(0.04045)));
#endif
}

#endif
