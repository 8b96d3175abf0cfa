// Cuts river channels into the ground's shading.
#ifndef ECOTONE_RIVERS_INCLUDED
#define ECOTONE_RIVERS_INCLUDED

#include "overlays.gdshaderinc"
#include "ripples.gdshaderinc"

uniform bool ecotone_has_rivers;
uniform bool ecotone_has_old_rivers;

// The vector to the nearest river's middle, the distance to its bank, and half its width. The field
// has the sizes in docs/scene.md, and lies at the bottom of the chunk's texture, below the old one.
vec4 ecotone_river_field(vec2 point, bool old) {
	const int SIDE = 144;
	ivec2 corner = ivec2(0, textureSize(ecotone_piece, 0).y - SIDE * (old ? 2 : 1));
	return ecotone_read_square(corner, SIDE, (point + 2.0) * 4.0);
}

// Negative in the water.
float ecotone_to_bank(vec4 texel) {
	// Between two rivers the way to the middle passes through zero, and the distance rules that out.
	return max(length(texel.rg * 2.0 - 1.0) - texel.a * 0.5, texel.b - 0.64);
}

// The bank of a river that has lost a share of its width, except where the other one covers it.
float ecotone_narrowed(vec4 texel, vec4 other, float share) {
	float bank = ecotone_to_bank(texel);
	return min(bank + share * texel.a * 0.5, max(bank, ecotone_to_bank(other)));
}

void ecotone_river(inout EcotoneLook look, inout vec3 normal, vec4 texel, float bank, vec2 point, vec2 dx, vec2 dy, float time) {
	if (texel.b > 0.9) {
		return;
	}
	vec2 uv = ecotone_uv(point);
	vec2 inward = texel.rg * 2.0 - 1.0;
	float pixel = max(length(dx), length(dy)) * texture_cells;
	bank += (textureGrad(ecotone_noise, uv, dx, dy).b - 0.5) * min(texel.a * 0.5, 0.12);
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

// As `progress` goes from 0 to 1, the old course narrows and fades while the new one widens.
void ecotone_rivers(inout EcotoneLook look, inout vec3 normal, vec2 point, vec2 dx, vec2 dy, float time, float progress) {
	vec4 texel = ecotone_river_field(point, false);
	if (!ecotone_has_old_rivers || progress >= 1.0) {
		ecotone_river(look, normal, texel, ecotone_to_bank(texel), point, dx, dy, time);
		return;
	}
	vec4 old = ecotone_river_field(point, true);
	EcotoneLook old_look = look;
	vec3 old_normal = normal;
	ecotone_river(old_look, old_normal, old, ecotone_narrowed(old, texel, progress * progress), point, dx, dy, time);
	float left = 1.0 - progress;
	ecotone_river(look, normal, texel, ecotone_narrowed(texel, old, left * left), point, dx, dy, time);
	look.albedo = mix(old_look.albedo, look.albedo, progress);
	look.roughness = mix(old_look.roughness, look.roughness, progress);
	look.specular = mix(old_look.specular, look.specular, progress);
	normal = normalize(mix(old_normal, normal, progress));
}

#endif
