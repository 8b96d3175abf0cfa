// Cuts river channels into the ground's shading.
#ifndef ECOTONE_RIVERS_INCLUDED
#define ECOTONE_RIVERS_INCLUDED

#include "overlays.gdshaderinc"
#include "ripples.gdshaderinc"

uniform bool ecotone_has_rivers;

// The vector to the nearest river's middle, the distance to its bank, and half its width. The field
// has the sizes in docs/scene.md, and lies at the bottom of the chunk's texture.
vec4 ecotone_river_field(vec2 point) {
	const int SIDE = 144;
	ivec2 corner = ivec2(0, textureSize(ecotone_piece, 0).y - SIDE);
	return ecotone_read_square(corner, SIDE, (point + 2.0) * 4.0);
}

void ecotone_river(inout EcotoneLook look, inout vec3 normal, vec2 point, vec2 dx, vec2 dy, float time) {
	vec4 texel = ecotone_river_field(point);
	if (texel.b > 0.9) {
		return;
	}
	vec2 uv = ecotone_uv(point);
	vec2 inward = texel.rg * 2.0 - 1.0;
	float half_width = texel.a * 0.5;
	float pixel = max(length(dx), length(dy)) * texture_cells;
	// Between two rivers the way to the middle passes through zero, and the distance rules that out.
	float bank = max(length(inward) - half_width, texel.b - 0.64);
	bank += (textureGrad(ecotone_noise, uv, dx, dy).b - 0.5) * min(half_width, 0.12);
	float water = smoothstep(0.0, 1.0, (0.008 + pixel * 0.7 - bank) / (0.016 + pixel));

	float shore = 1.0 - smoothstep(0.0, 0.17, bank);
	normal.xz += inward / max(length(inward), 0.01) * 2.2 * shore * (1.0 - shore);
	look.albedo *= mix(vec3(0.8, 0.86, 0.76), vec3(1.0), smoothstep(0.04, 0.26, bank));
	look.albedo = mix(look.albedo, vec3(0.56, 0.5, 0.38), 0.6 * (1.0 - smoothstep(0.01, 0.06, bank)));

	vec2 waves = ecotone_waves(uv * 2.0, dx * 2.0, dy * 2.0, time * 2.0);
	vec3 color = mix(ecotone_shallow_color, ecotone_deep_color, 0.2 + 0.4 * smoothstep(0.0, 0.16, -bank));
	// White water where it runs steeply.
	float foam = 1.0 - smoothstep(0.55, 0.9, normal.y + waves.x * 0.9) + 0.25 * smoothstep(-0.03, 0.0, bank + waves.y * 0.1);
	look.albedo = mix(look.albedo, mix(color, vec3(0.9, 0.95, 0.97), min(foam, 0.8)), water);
	look.roughness = mix(look.roughness, 0.22, water);
	look.specular = mix(look.specular, 0.4, water);
	normal = normalize(mix(normal, vec3(waves.x, 1.0, waves.y), water));
}

#endif
