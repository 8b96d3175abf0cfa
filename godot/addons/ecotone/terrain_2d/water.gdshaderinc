// Lakes and seas, drawn on the ground's own triangles.
#ifndef ECOTONE_CANVAS_WATER_INCLUDED
#define ECOTONE_CANVAS_WATER_INCLUDED

#include "../terrain/shaders/overlays.gdshaderinc"
#include "../terrain/shaders/ripples.gdshaderinc"
#include "../terrain/shaders/water_level.gdshaderinc"

uniform bool ecotone_has_water;
// For each cell of the chunk's window: the water's height, its depth, and an alpha of 1 if the cell is
// in or beside water. While the water moves, two more such squares below hold its moves. It is the
// sixth sampler, of the eight that Compatibility leaves a canvas where there are 16 texture units.
uniform sampler2D ecotone_levels : filter_nearest, repeat_disable;
// The depth, in cells, over which the colour goes from shallow to deep.
uniform float color_depth = 0.55;
// The depth up to which there is surf.
uniform float foam_depth = 0.1;

// Over ground of that height. It is negative on land.
float ecotone_water_depth(vec2 point, float height) {
	if (!ecotone_has_water) {
		return -1.0;
	}
	vec4 shares;
	ivec2 first = ivec2(ecotone_patch(point, shares)) + ECOTONE_MARGIN;
	vec2 sum = vec2(0.0);
	bool wet = false;
	for (int corner = 0; corner < 4; corner++) {
		ivec2 at = first + ivec2(ecotone_swap(vec2(ivec2(corner & 1, corner >> 1))));
		vec4 cell = texelFetch(ecotone_levels, at, 0);
		if (ecotone_water_moves) {
			ivec2 below = ivec2(0, ECOTONE_WINDOW);
			cell.xy -= ecotone_rise_to_come(texelFetch(ecotone_levels, at + below, 0).xyz, texelFetch(ecotone_levels, at + 2 * below, 0).xyz);
		}
		sum += vec2(cell.x, 1.0) * cell.a * shares[corner];
		wet = wet || cell.y * shares[corner] > 0.0;
	}
	return wet ? sum.x / sum.y - height : -1.0;
}

// `dx` and `dy` are the derivatives of `point`, and `offshore` is the distance to land. Alpha is
// how much it hides the ground.
EcotoneLook ecotone_water(vec2 point, vec2 dx, vec2 dy, float depth, float offshore, float time) {
	float pixel = max(length(dx), length(dy));
	vec2 uv = ecotone_uv(point);
	dx /= texture_cells;
	dy /= texture_cells;
	vec2 waves = ecotone_waves(uv, dx, dy, time);
	float currents = textureGrad(ecotone_noise, uv / 32.0, dx / 32.0, dy / 32.0).a - 0.5;
	vec3 color = mix(ecotone_deep_color, ecotone_shallow_color, exp(-depth / max(color_depth, 1e-4)));
	color *= 1.0 + 0.14 * currents - 0.3 * (waves.x + waves.y);
	EcotoneLook look = EcotoneLook(color, 0.0, 1.0 - 0.5 * max(exp(-depth * 9.0) - 0.04, 0.0), 0.0, 0.0);

	// Surf keeps to shallow water, and to a strip along the shore.
	float out_to_sea = max(offshore / 0.3, depth / max(foam_depth, 1e-4));
	if (out_to_sea < 1.5 && foam_depth > 0.0) {
		float lace = textureGrad(ecotone_noise, uv + time * vec2(0.01, -0.005), dx, dy).a;
		float swell = sin(out_to_sea * 7.0 + time * wave_speed * TAU / 5.0 + currents * 60.0);
		// Lines that are finer than a pixel would flicker.
		float surf = smoothstep(0.75, 1.25, swell * 0.55 + lace) * (1.0 - smoothstep(0.03, 0.08, pixel));
		float rim = 1.0 - smoothstep(0.3, 1.0, offshore / max(0.07, 1.3 * pixel) + 0.5 - lace);
		ecotone_paint(look, vec3(0.95, 0.98, 1.0), max(0.5 * surf, 0.6 * rim) * (1.0 - smoothstep(0.6, 1.5, out_to_sea)), 0.0);
	}
	ecotone_overlay(look, point, pixel, 1.0);
	return look;
}

#endif
