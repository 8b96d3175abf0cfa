// What all of Ecotone's shaders share. Colours are mixed in sRGB, so that both renderers agree.
#ifndef ECOTONE_COMMON_INCLUDED
#define ECOTONE_COMMON_INCLUDED

// The terrain's clock, and the length of a fade, in seconds.
uniform sampler2D ecotone_clock : filter_nearest;
// The two slopes of a rippled surface, and two noises.
uniform sampler2D ecotone_noise : filter_linear_mipmap, repeat_enable;
// Scales albedos.
uniform float ecotone_dimming = 1.0;

const float ECOTONE_CLOCK_PERIOD = 32768.0;

// From 0 to 1: how far a fade that began at that time has come.
float ecotone_fade(float since) {
	vec2 clock = texelFetch(ecotone_clock, ivec2(0), 0).rg;
	// Rounding may put the start a moment ahead.
	float age = mod(clock.x - since + 1.0, ECOTONE_CLOCK_PERIOD) - 1.0;
	return clock.y > 0.0 ? clamp(age / clock.y, 0.0, 1.0) : 1.0;
}

// An sRGB colour as ALBEDO and EMISSION take it.
vec3 ecotone_output(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return color;
#else
	return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, step(color, vec3(0.04045)));
#endif
}

#endif
